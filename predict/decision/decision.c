#include "predict/decision/decision.h"

#include "base/error.h"
#include "predict/decision/pass_sequencer.h"

#include <string.h>

static bool refuse(const struct knob_table *table, const char *option)
{
    const bool for_file = table == &file_knob_table;
    size_t knob;
    size_t choice;
    if (string_matches(option, ORDER_OPTION "* --*-network=*") ||
        knob_find(for_file ? &function_knob_table : &file_knob_table, option, strlen(option), &knob,
                  &choice))
        return error_set("'%s' is on the allow-list only for a line that starts with '%s ='",
                         option, for_file ? "FILE:FUNCTION" : "FILE");
    struct strings all = {0};
    for (knob = 0; knob < table->count; knob++)
        for (choice = 0; choice < KNOB_MOST_OPTIONS && table->knobs[knob].options[choice]; choice++)
            strings_add(&all, table->knobs[knob].options[choice]);
    const char *const nearest = strings_nearest(&all, option);
    return error_set("'%s' is not on the allow-list%s", option,
                     nearest ? string_format("; did you mean '%s'?", nearest) : "");
}

static bool refuse_pass(const char *name)
{
    struct strings all = {0};
    for (size_t pass = 0; pass < PASS_COUNT; pass++)
        strings_add(&all, pass_table[pass].name);
    const char *const nearest = strings_nearest(&all, name);
    return error_set("the pass '%s' is not on the allow-list; %s", name,
                     nearest && *name ? string_format("did you mean '%s'?", nearest)
                                      : "see 'mlcc help passes'");
}

bool choices_parse_in(const struct knob_table *table, const char *options, struct choices *choices)
{
    switch (choices_read(table, &options, choices)) {
    case CHOICES_UNKNOWN_OPTION:
        return refuse(table, string_slice(options, strcspn(options, " \t")));
    case CHOICES_UNKNOWN_PASS:
        return refuse_pass(string_slice(options, strcspn(options, ", \t")));
    case CHOICES_STOCK_TWICE:
        return error_set("'stock' may come only once in an order");
    case CHOICES_TOO_MANY_PASSES:
        return error_set("an order may have at most %d passes", ORDER_LONGEST);
    case CHOICES_BAD_LINK:
        return error_set(
            "'%.*s' is no link of such a network, or is out of its place; see 'mlcc help networks'",
            (int)strcspn(options, ", \t"), options);
    case CHOICES_SOUND:
        break;
    }
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        struct choices kept = *choices;
        choices_keep_for(&kept, family);
        if (choices_passes(&kept) == choices_passes(choices))
            return true;
    }
    return error_set("the order mixes GCC's passes with Clang's; see 'mlcc help passes'");
}

char *choices_spell(const struct knob_table *table, const struct choices *choices)
{
    char text[CHOICES_LONGEST];
    choices_format(table, choices, text);
    return string_copy(text);
}

bool choices_parse(const char *options, struct choices *choices)
{
    return choices_parse_in(&function_knob_table, options, choices);
}

char *choices_to_string(const struct choices *choices)
{
    return choices_spell(&function_knob_table, choices);
}

void choices_merge(struct choices *choices, const struct choices *over)
{
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        choices->of[knob] = over->of[knob] ? over->of[knob] : choices->of[knob];
    for (enum policy policy = 0; policy < POLICY_COUNT; policy++)
        if (over->networks[policy].count > 0)
            choices->networks[policy] = over->networks[policy];
    struct order *const order = &choices->order;
    if (order->length == 0 || order_replaces(&over->order)) {
        *order = over->order;
        return;
    }
    const size_t stock = order_stock_at(&over->order);
    for (size_t i = 0; i < over->order.length; i++)
        if (i != stock)
            order_insert(order, i < stock ? order_stock_at(order) : order->length,
                         over->order.steps[i]);
}

void choices_split(const char *options, struct strings *flags, struct strings *passes)
{
    const struct strings words = strings_split(options ? options : "", " ");
    *flags = *passes = (struct strings){0};
    for (size_t i = 0; i < words.count; i++) {
        const char *const names = string_after(words.items[i], ORDER_OPTION);
        if (names)
            *passes = strings_split(names, ",");
        else
            strings_add(flags, words.items[i]);
    }
}

/* The fewest steps to insert, remove or change. */
static size_t order_distance(const struct order *a, const struct order *b)
{
    size_t row[ORDER_LONGEST + 1];
    for (size_t j = 0; j <= b->length; j++)
        row[j] = j;
    for (size_t i = 0; i < a->length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= b->length; j++) {
            const size_t changed = diagonal + (a->steps[i] != b->steps[j - 1]);
            const size_t moved = 1 + (row[j] < row[j - 1] ? row[j] : row[j - 1]);
            diagonal = row[j];
            row[j] = changed < moved ? changed : moved;
        }
    }
    return row[b->length];
}

size_t choices_distance(const struct choices *a, const struct choices *b)
{
    size_t distance = order_distance(&a->order, &b->order);
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        distance += a->of[knob] != b->of[knob];
    for (enum policy policy = 0; policy < POLICY_COUNT; policy++)
        distance += memcmp(&a->networks[policy], &b->networks[policy], sizeof(struct network)) != 0;
    return distance;
}

size_t choices_length(const struct choices *choices)
{
    return choices_distance(choices, &(const struct choices){0});
}

static const char *bare_name(const char *option)
{
    size_t length;
    const char *const start = knob_option_name(option, &length);
    if (!start)
        return NULL;
    char *const name = string_slice(start, length);
    for (char *at = name; (at = strchr(at, '_'));)
        *at = '-'; /* GCC takes either in a param's name */
    return name;
}

struct reserved_knobs knobs_reserved_in(const struct knob_table *table,
                                        const struct strings *user_options)
{
    struct strings given = {0};
    for (size_t i = 0; i < user_options->count; i++) {
        const char *const name = bare_name(user_options->items[i]);
        if (name)
            strings_add(&given, name);
        if (name && !string_after(user_options->items[i] + 2, "no-"))
            strings_add(&given, string_format("+%s", name));
    }
    struct reserved_knobs reserved = {0};
    for (size_t knob = 0; given.count > 0 && knob < table->count; knob++) {
        struct strings names = strings_split(table->knobs[knob].overruled_by, " ");
        const char *const own = bare_name(table->knobs[knob].options[0]);
        if (own)
            strings_add(&names, own);
        for (size_t i = 0; i < names.count; i++)
            reserved.of[knob] |= strings_contain(&given, names.items[i]);
    }
    for (size_t pass = 0; pass < PASS_COUNT; pass++)
        for (size_t i = 0; *pass_table[pass].overruled_by && i < given.count; i++)
            reserved.passes[pass] |= string_matches(given.items[i], pass_table[pass].overruled_by);
    return reserved;
}

struct reserved_knobs knobs_reserved_by(const struct strings *user_options)
{
    return knobs_reserved_in(&function_knob_table, user_options);
}

const char *level_adds(const char *level)
{
    static const char added_by_o3[] =
        "-fgcse-after-reload -floop-interchange -floop-unroll-and-jam -fpeel-loops "
        "-fpredictive-commoning -fsplit-loops -fsplit-paths -ftree-loop-distribution "
        "-ftree-partial-pre -funswitch-loops -fvect-cost-model=dynamic -fversion-loops-for-strides";
    return string_matches(level, "[3-9] [1-9][0-9]* fast") ? added_by_o3 : "";
}

struct reserved_knobs knobs_raised_by_level(const char *level)
{
    const struct strings options = strings_split(level_adds(level), " ");
    return knobs_reserved_by(&options);
}

bool choices_drop_user_options(struct choices *choices, const struct reserved_knobs *reserved)
{
    bool dropped = false;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        if (reserved->of[knob] && choices->of[knob]) {
            choices->of[knob] = 0;
            dropped = true;
        }
    }
    for (size_t i = choices->order.length; i-- > 0;) {
        if (i < choices->order.length && reserved->passes[choices->order.steps[i]]) {
            order_remove(&choices->order, i);
            dropped = true;
        }
    }
    struct network *const network = &choices->networks[POLICY_ORDER];
    for (size_t i = network->count; i-- > 0;) {
        const size_t pass = (size_t)network->links[i].to - FIRST_OUTPUT;
        if (pass < PASS_COUNT && reserved->passes[pass]) {
            network_remove(network, i);
            dropped = true;
        }
    }
    return dropped;
}

void choices_keep_inlining(struct choices *choices)
{
    choices->of[FILE_KNOB_PROFILE] = choices->of[FILE_KNOB_LTO] = 0;
}
