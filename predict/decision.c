#include "predict/decision.h"

#include "base/error.h"

#include <string.h>

static bool refuse(const struct knob_table *table, const char *option)
{
    const bool for_file = table == &file_knob_table;
    size_t knob;
    size_t choice;
    if (knob_find(for_file ? &function_knob_table : &file_knob_table, option, strlen(option), &knob,
                  &choice))
        return error_set("'%s' is on the allow-list only for a line that starts with '%s ='",
                         option, for_file ? "FILE:FUNCTION" : "FILE");
    struct strings all = {0};
    for (knob = 0; knob < table->count; knob++)
        for (choice = 0; choice < KNOB_MOST_CHOICES && table->knobs[knob].choices[choice]; choice++)
            strings_add(&all, table->knobs[knob].choices[choice]);
    const char *const nearest = strings_nearest(&all, option);
    return error_set("'%s' is not on the allow-list%s", option,
                     nearest ? string_format("; did you mean '%s'?", nearest) : "");
}

bool decision_read(const struct knob_table *table, const char *options, struct decision *decision)
{
    *decision = (struct decision){0};
    while (*(options += strspn(options, " \t"))) {
        const size_t length = strcspn(options, " \t");
        size_t knob;
        size_t choice;
        if (!knob_find(table, options, length, &knob, &choice))
            return refuse(table, string_slice(options, length));
        decision->of[knob] = (uint8_t)(choice + 1);
        options += length;
    }
    return true;
}

char *decision_spell(const struct knob_table *table, const struct decision *decision)
{
    struct strings options = {0};
    for (size_t knob = 0; knob < table->count; knob++)
        if (decision->of[knob])
            strings_add(&options, table->knobs[knob].choices[decision->of[knob] - 1]);
    return strings_join(&options, " ");
}

bool decision_parse(const char *options, struct decision *decision)
{
    return decision_read(&function_knob_table, options, decision);
}

char *decision_to_string(const struct decision *decision)
{
    return decision_spell(&function_knob_table, decision);
}

bool decision_is_empty(const struct decision *decision)
{
    static const struct decision empty;
    return memcmp(decision, &empty, sizeof empty) == 0;
}

size_t decision_distance(const struct decision *a, const struct decision *b)
{
    size_t distance = 0;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        distance += a->of[knob] != b->of[knob];
    return distance;
}

size_t decision_length(const struct decision *decision)
{
    return decision_distance(decision, &(const struct decision){0});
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
    }
    struct reserved_knobs reserved = {0};
    for (size_t knob = 0; given.count > 0 && knob < table->count; knob++) {
        struct strings names = strings_split(table->knobs[knob].overruled_by, " ");
        const char *const own = bare_name(table->knobs[knob].choices[0]);
        if (own)
            strings_add(&names, own);
        for (size_t i = 0; i < names.count; i++)
            reserved.of[knob] |= strings_contain(&given, names.items[i]);
    }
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

bool decision_yield(struct decision *decision, const struct reserved_knobs *reserved)
{
    bool dropped = false;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        if (reserved->of[knob] && decision->of[knob]) {
            decision->of[knob] = 0;
            dropped = true;
        }
    }
    return dropped;
}
