#include "predict/options/user_options.h"

#include "base/arena.h"
#include "base/compiler/inner_options.h"

#include <string.h>

/* The NAME in "-fNAME", "-fno-NAME", "-fNAME=VALUE", the same with -m, or "--param=NAME=VALUE".
 * NULL for any other option. */
static const char *bare_name(const char *option)
{
    static const char *const prefixes[] = {"--param=", "-fno-", "-f", "-mno-", "-m"};
    const char *start = NULL;
    for (size_t i = 0; !start && i < COUNT_OF(prefixes); i++)
        start = string_after(option, prefixes[i]);
    if (!start)
        return NULL;
    char *const name = string_slice(start, strcspn(start, "="));
    for (char *at = name; (at = strchr(at, '_'));)
        *at = '-'; /* GCC takes either in a param's name */
    return name;
}

/* Replaces each value of -mllvm by the driver's options on the same subject. */
static struct strings with_driver_spellings(const struct strings *options)
{
    struct strings spelled = {0};
    for (size_t i = 0; i < options->count; i++) {
        const char *const equivalent = i > 0 && string_equal(options->items[i - 1], "-mllvm")
                                           ? inner_options_llvm_equivalent(options->items[i])
                                           : NULL;
        const struct strings words =
            equivalent ? strings_split(equivalent, " ") : (struct strings){options->items + i, 1};
        strings_extend(&spelled, &words);
    }
    return spelled;
}

struct reserved_knobs knobs_reserved_by(const struct strings *user_options)
{
    const struct strings options = with_driver_spellings(user_options);
    struct strings given = {0};
    for (size_t i = 0; i < options.count; i++) {
        const char *const name = bare_name(options.items[i]);
        if (name)
            strings_add(&given, name);
        if (name && !string_after(options.items[i] + 2, "no-"))
            strings_add(&given, string_format("+%s", name));
    }
    struct reserved_knobs reserved = {0};
    for (size_t knob = 0; given.count > 0 && knob < KNOB_COUNT; knob++) {
        struct strings names = strings_split(knobs[knob].overruled_by, " ");
        const char *const own = bare_name(knobs[knob].options[0]);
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
