#include "predict/decision.h"

#include "base/error.h"

#include <string.h>

static bool refuse(const char *option)
{
    struct strings all = {0};
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        for (size_t choice = 0; choice < KNOB_MOST_CHOICES && knobs[knob].choices[choice]; choice++)
            strings_add(&all, knobs[knob].choices[choice]);
    const char *const nearest = strings_nearest(&all, option);
    return error_set("'%s' is not on the allow-list%s", option,
                     nearest ? string_format("; did you mean '%s'?", nearest) : "");
}

bool decision_parse(const char *options, struct decision *decision)
{
    *decision = (struct decision){0};
    while (*(options += strspn(options, " \t"))) {
        const size_t length = strcspn(options, " \t");
        size_t knob;
        size_t choice;
        if (!knob_find(options, length, &knob, &choice))
            return refuse(string_slice(options, length));
        decision->of[knob] = (uint8_t)(choice + 1);
        options += length;
    }
    return true;
}

struct strings decision_options(const struct decision *decision)
{
    struct strings options = {0};
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        if (decision->of[knob])
            strings_add(&options, knobs[knob].choices[decision->of[knob] - 1]);
    return options;
}

char *decision_to_string(const struct decision *decision)
{
    const struct strings options = decision_options(decision);
    return strings_join(&options, " ");
}

bool decision_is_empty(const struct decision *decision)
{
    static const struct decision empty;
    return memcmp(decision, &empty, sizeof empty) == 0;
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

struct reserved_knobs knobs_reserved_by(const struct strings *user_options)
{
    struct strings given = {0};
    for (size_t i = 0; i < user_options->count; i++) {
        const char *const name = bare_name(user_options->items[i]);
        if (name)
            strings_add(&given, name);
    }
    struct reserved_knobs reserved = {0};
    for (size_t knob = 0; given.count > 0 && knob < KNOB_COUNT; knob++) {
        struct strings names = strings_split(knobs[knob].overruled_by, " ");
        strings_add(&names, bare_name(knobs[knob].choices[0]));
        for (size_t i = 0; i < names.count; i++)
            reserved.of[knob] |= strings_contain(&given, names.items[i]);
    }
    return reserved;
}

struct reserved_knobs knobs_raised_by_level(const char *level)
{
    static const char added_by_o3[] =
        "-fgcse-after-reload -floop-interchange -floop-unroll-and-jam -fpeel-loops "
        "-fpredictive-commoning -fsplit-loops -fsplit-paths -ftree-loop-distribution "
        "-ftree-partial-pre -funswitch-loops -fvect-cost-model=dynamic -fversion-loops-for-strides";
    const struct strings options =
        strings_split(string_matches(level, "[3-9] [1-9][0-9]* fast") ? added_by_o3 : "", " ");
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
