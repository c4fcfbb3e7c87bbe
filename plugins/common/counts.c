#include "plugins/common/counts.h"

#include "plugins/common/job.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A function in another file may only have the same name, so this much of it must match. */
enum { LEAST_PERCENT_IF_MOVED = 50 };

struct table {
    const char *name;
    bool loaded;
    char *text;
    struct profile_line *lines; /* sorted by symbol */
    size_t count;
};

static struct table counters = {.name = PROFILE_COUNTS_FILE};
static struct table branch_counts = {.name = PROFILE_BRANCHES_FILE};

static int by_symbol_and_file(const void *left, const void *right)
{
    const struct profile_line *const a = left;
    const struct profile_line *const b = right;
    int order = strcmp(a->symbol, b->symbol);
    order = order ? order : strcmp(a->file, b->file);
    return order ? order : strcmp(a->shape, b->shape);
}

static void load(struct table *table)
{
    if (table->loaded)
        return;
    table->loaded = true;
    char *path;
    if (asprintf(&path, "%s%s", job.counts_stem, table->name) < 0)
        end_compiler(EXIT_FAILURE);
    FILE *const file = fopen(path, "re");
    free(path);
    if (!file)
        return;
    const bool read = getdelim(&table->text, &(size_t){0}, '\0', file) > 0;
    fclose(file);
    if (!read)
        return;
    size_t most = 1;
    for (const char *at = table->text; (at = strchr(at, '\n')); at++)
        most++;
    table->lines = or_exit(calloc(most, sizeof *table->lines));
    for (char *rest = table->text; profile_line_next(&rest, &table->lines[table->count]);)
        if (++table->count == most)
            break;
    qsort(table->lines, table->count, sizeof *table->lines, by_symbol_and_file);
}

/* How many of their last components two paths have in common. */
static int common_components(const char *a, const char *b)
{
    int count = 0;
    for (size_t i = strlen(a), j = strlen(b);; i--, j--) {
        count += (i == 0 || a[i - 1] == '/') && (j == 0 || b[j - 1] == '/');
        if (i == 0 || j == 0 || a[i - 1] != b[j - 1])
            return count;
    }
}

/* Of the sound lines with the function's symbol, the one whose file is most like its own. */
static const struct profile_line *find(struct table *table, const struct counted_function *function,
                                       bool same_shape)
{
    load(table);
    size_t first = 0;
    for (size_t end = table->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (strcmp(table->lines[middle].symbol, function->symbol) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    const struct profile_line *best = NULL;
    for (size_t i = first; i < table->count; i++) {
        const struct profile_line *const line = &table->lines[i];
        if (strcmp(line->symbol, function->symbol) != 0)
            break;
        if ((!same_shape || strtoul(line->shape, NULL, 16) == (uint32_t)function->shape) &&
            (!best || common_components(line->file, function->file) >
                          common_components(best->file, function->file)) &&
            profile_line_is_sound(line))
            best = line;
    }
    return best;
}

void counts_report_instrumented(const struct counted_function *function, uint32_t ident)
{
    report_format("counted\t%s\t" SHAPE_FORMAT "\t%" PRIu32 "\t", function->symbol,
                  (uint32_t)function->shape, ident);
    report_path(function->file);
    report_format("\n");
}

const struct profile_line *counts_find(const struct counted_function *function)
{
    return job.only_carries ? NULL : find(&counters, function, true);
}

uint64_t counts_peak(void)
{
    load(&counters);
    uint64_t peak = 1;
    for (size_t i = 0; i < counters.count; i++) {
        const uint64_t own = strtoull(counters.lines[i].data, NULL, 10);
        peak = own > peak && profile_line_is_sound(&counters.lines[i]) ? own : peak;
    }
    return peak;
}

/* Two digits are enough for a probability, and keep the file small. */
static void report_rounded(const char *prefix, uint64_t number)
{
    int zeros = 0;
    for (; number >= 100; zeros++)
        number = (number + 5) / 10;
    report_format("%s%" PRIu64, prefix, number);
    if (zeros > 0)
        report_format("e%d", zeros);
}

static uint64_t read_rounded(const char **text)
{
    char *end;
    const double number = strtod(*text, &end);
    *text = end;
    return number > 0 && number < 1e17 ? (uint64_t)number : 0;
}

void counts_report_used(const struct profile_line *line, unsigned number,
                        const struct function_branches *branches)
{
    const uint64_t id = profile_line_id(line);
    report_format("covered\t%016" PRIx64 "\t100\t%u\nbranches\t%016" PRIx64, id, number, id);
    report_rounded("\t", branches->weight);
    report_rounded(" ", branches->calls);
    for (size_t i = 0; i < branches->count; i++) {
        report_format(" %05" PRIx32, branches->edges[i].anchor);
        if (branches->edges[i].count > 0)
            report_rounded("=", branches->edges[i].count);
    }
    report_format("\n");
}

/* The caller frees the edges. */
static struct function_branches parse_branches(const char *data)
{
    struct function_branches old = {.edges = or_exit(calloc(strlen(data) + 1, sizeof *old.edges))};
    old.weight = read_rounded(&data);
    old.calls = read_rounded(&data);
    while (*data == ' ') {
        char *end;
        struct branch_edge *const edge = &old.edges[old.count++];
        edge->anchor = (uint32_t)strtoul(data + 1, &end, 16);
        data = end + (*end == '=');
        edge->count = *end == '=' ? read_rounded(&data) : 0;
    }
    return old;
}

bool counts_carry_over(const struct counted_function *function, struct function_branches *branches)
{
    const struct profile_line *const same = find(&branch_counts, function, true);
    const struct profile_line *const nearest = find(&branch_counts, function, false);
    const bool is_unchanged = same && strcmp(same->file, nearest->file) == 0;
    const struct profile_line *const line = is_unchanged ? same : nearest;
    if (!line)
        return false;
    const struct function_branches old = parse_branches(line->data);
    anchors_match(old.edges, old.count, branches->edges, branches->count);
    const bool moved = common_components(line->file, function->file) == 0;
    /* The function's entry counts as one more branch, which always matches in the same file. */
    double all = (double)old.calls + 1;
    double matched = moved ? 0 : all;
    for (size_t i = 0; i < old.count; i++) {
        all += (double)old.edges[i].count;
        matched += old.edges[i].matched ? (double)old.edges[i].count : 0;
    }
    free(old.edges);
    const int percent = is_unchanged && !moved ? 100 : (int)(99.5 * matched / all);
    if (moved && percent < LEAST_PERCENT_IF_MOVED)
        return false;
    branches->calls = old.calls;
    report_format("covered\t%016" PRIx64 "\t%d\n", profile_line_id(line), percent);
    return true;
}
