#include "profile/gcc_counters.h"

#include "base/arena.h"

#include <inttypes.h>
#include <stdlib.h>

struct frequency {
    int64_t value, count;
};

/* At one place in the code: how often it ran, and its most common values. */
struct histogram {
    int64_t total;
    struct frequency *items;
    size_t count;
};

static void push(struct counter_list *list, int64_t value)
{
    *ARENA_PUSH(list->values, list->count) = value;
}

static int64_t sum_of(int64_t a, int64_t b)
{
    int64_t sum;
    return __builtin_add_overflow(a, b, &sum) ? INT64_MAX : sum;
}

static bool holds_histograms(enum gcc_kind kind)
{
    return kind == GCC_COMMON_VALUES || kind == GCC_INDIRECT_CALLS;
}

/* Adds the histogram at `*next` of the list to `sum`, and steps over it. It is stored as the total,
 * the number of values, and each value with its count. The total is negative if values were lost.
 */
static void take_histogram(const struct counter_list *list, size_t *next, struct histogram *sum)
{
    if (*next + 2 > list->count) {
        *next = list->count;
        return;
    }
    const int64_t total = list->values[(*next)++];
    sum->total = sum_of(sum->total, total == INT64_MIN ? 0 : llabs(total));
    for (int64_t left = list->values[(*next)++]; left > 0 && *next + 2 <= list->count;
         left--, *next += 2) {
        size_t at = 0;
        while (at < sum->count && sum->items[at].value != list->values[*next])
            at++;
        if (at == sum->count)
            ARENA_PUSH(sum->items, sum->count)->value = list->values[*next];
        sum->items[at].count = sum_of(sum->items[at].count, list->values[*next + 1]);
    }
}

static int by_falling_count(const void *left, const void *right)
{
    const struct frequency *const a = left;
    const struct frequency *const b = right;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : (a->value > b->value) - (a->value < b->value);
}

/* GCC specialises code only for common values, so those under a twentieth are left out. */
static void put_histogram(struct histogram *histogram, struct counter_list *list)
{
    if (histogram->count > 1)
        qsort(histogram->items, histogram->count, sizeof *histogram->items, by_falling_count);
    size_t kept = 0;
    while (kept < histogram->count && histogram->items[kept].count > histogram->total / 20)
        kept++;
    push(list, histogram->total);
    push(list, (int64_t)kept);
    for (size_t i = 0; i < kept; i++) {
        push(list, histogram->items[i].value);
        push(list, histogram->items[i].count);
    }
}

/* Of the addresses that a place saw, only the lowest bit that was ever set counts. Their higher
 * bits depend on where the memory happened to be. */
static int64_t alignment_of(int64_t a, int64_t b)
{
    enum { MOST_ALIGNMENT = 16 };
    const uint64_t bits = (uint64_t)a | (uint64_t)b;
    return bits == 0 ? 0 : INT64_C(1) << __builtin_ctzll(bits | MOST_ALIGNMENT);
}

static int64_t value_at(const struct counter_list *list, size_t index)
{
    return index < list->count ? list->values[index] : 0;
}

static struct counter_list merged(enum gcc_kind kind, const struct counter_list *a,
                                  const struct counter_list *b)
{
    struct counter_list sum = {0};
    for (size_t i = 0, j = 0; i < a->count || j < b->count;) {
        if (holds_histograms(kind)) {
            struct histogram histogram = {0};
            take_histogram(a, &i, &histogram);
            take_histogram(b, &j, &histogram);
            put_histogram(&histogram, &sum);
        } else {
            push(&sum, (kind == GCC_ALIGNMENT ? alignment_of : sum_of)(value_at(a, i++),
                                                                       value_at(b, j++)));
        }
    }
    return sum;
}

void gcc_counters_add(struct gcc_counters *sum, const struct gcc_counters *more)
{
    if (more->of[GCC_ARCS].count == 0 ||
        (sum->of[GCC_ARCS].count > 0 && (sum->graph_checksum != more->graph_checksum ||
                                         sum->of[GCC_ARCS].count != more->of[GCC_ARCS].count)))
        return;
    sum->graph_checksum = more->graph_checksum;
    for (enum gcc_kind kind = 0; kind < GCC_KIND_COUNT; kind++)
        sum->of[kind] = merged(kind, &sum->of[kind], &more->of[kind]);
}

static int64_t largest_of(const struct counter_list *list)
{
    int64_t largest = 0;
    for (size_t i = 0; i < list->count; i++)
        largest = list->values[i] > largest ? list->values[i] : largest;
    return largest;
}

int64_t gcc_counters_peak(const struct gcc_counters *counters)
{
    return largest_of(&counters->of[GCC_ARCS]);
}

/* The most common value at each place, or 0 where there is none. */
static const char *favourites_of(const struct counter_list *list)
{
    struct text text = {0};
    for (size_t next = 0; next < list->count;) {
        struct histogram histogram = {0};
        take_histogram(list, &next, &histogram);
        if (histogram.count > 0 && histogram.items->count > histogram.total / 2)
            text_format(&text, "%" PRId64 " ", histogram.items->value);
    }
    return text_string(&text);
}

bool counts_are_close(int64_t one, int64_t other, int64_t negligible)
{
    return one >= 0 && other >= 0 && (one == 0) == (other == 0) &&
           llabs(one - other) <= negligible + (one > other ? one : other) / 5;
}

bool gcc_counters_are_close(const struct gcc_counters *a, const struct gcc_counters *b)
{
    const struct counter_list *const arcs[] = {&a->of[GCC_ARCS], &b->of[GCC_ARCS]};
    bool close = a->graph_checksum == b->graph_checksum && arcs[0]->count == arcs[1]->count;
    const int64_t negligible = gcc_counters_peak(a) / 1000;
    for (size_t i = 0; close && i < arcs[0]->count; i++)
        close = counts_are_close(arcs[0]->values[i], arcs[1]->values[i], negligible);
    for (enum gcc_kind kind = 0; close && kind < GCC_KIND_COUNT; kind++)
        close = !holds_histograms(kind) ||
                string_equal(favourites_of(&a->of[kind]), favourites_of(&b->of[kind]));
    return close;
}

static void format_list(const struct counter_list *list, struct text *text)
{
    for (size_t i = 0; i < list->count;) {
        size_t zeros = 0;
        while (i + zeros < list->count && list->values[i + zeros] == 0)
            zeros++;
        if (zeros > 1)
            text_format(text, " z%zu", zeros);
        else
            text_format(text, " %" PRId64, list->values[i]);
        i += zeros > 1 ? zeros : 1;
    }
}

const char *gcc_counters_format(const struct gcc_counters *counters)
{
    struct text text = {0};
    text_format(&text, "%" PRId64 " %08" PRIx32, gcc_counters_peak(counters),
                counters->graph_checksum);
    bool has_values = false;
    for (enum gcc_kind kind = GCC_ARCS + 1; kind < GCC_KIND_COUNT; kind++)
        has_values |= largest_of(&counters->of[kind]) > 0;
    for (enum gcc_kind kind = 0; kind < GCC_KIND_COUNT; kind++) {
        /* GCC crashes on a function that has counts of some values but lacks its histograms. */
        const bool is_needed = has_values && holds_histograms(kind) && counters->of[kind].count > 0;
        if (kind != GCC_ARCS && largest_of(&counters->of[kind]) == 0 && !is_needed)
            continue;
        text_format(&text, ";%d", (int)kind);
        format_list(&counters->of[kind], &text);
    }
    return text.data;
}

struct gcc_counters gcc_counters_parse(const char *text)
{
    enum { MOST_ZEROS = 1 << 20 };
    char *at;
    strtoull(text, &at, 10); /* the peak */
    struct gcc_counters counters = {.graph_checksum = (uint32_t)strtoul(at, &at, 16)};
    while (*at == ';') {
        const unsigned long kind = strtoul(at + 1, &at, 10);
        while (*at == ' ' && kind < GCC_KIND_COUNT) {
            const bool zeros = at[1] == 'z';
            const int64_t number = strtoll(at + 1 + zeros, &at, 10);
            for (int64_t i = 0; i < (zeros ? number : 1) && i < MOST_ZEROS; i++)
                push(&counters.of[kind], zeros ? 0 : number);
        }
    }
    return counters;
}
