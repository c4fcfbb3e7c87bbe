#include "predict/options/choices_text.h"

#include "base/arena.h"
#include "base/error.h"
#include "predict/options/pass_sequencer.h"

#include <string.h>

static bool refuse_option(enum scope scope, const char *option)
{
    size_t knob;
    size_t choice;
    if (string_matches(option, ORDER_OPTION "* --*-network=*") ||
        knob_find(option, strlen(option), &knob, &choice))
        return error_set(
            "'%s' is on the allow-list only for a line that starts with '%s ='", option,
            knob_find(option, strlen(option), &knob, &choice) && knob_fits(knob, SCOPE_FILE)
                ? "FILE"
                : "FILE:FUNCTION");
    struct strings all = {0};
    for (knob = 0; knob < KNOB_COUNT; knob++)
        for (choice = 0;
             knob_fits(knob, scope) && choice < KNOB_MOST_OPTIONS && knobs[knob].options[choice];
             choice++)
            strings_add(&all, knobs[knob].options[choice]);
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

bool choices_parse(enum scope scope, const char *options, struct choices *choices)
{
    switch (choices_read(scope, &options, choices)) {
    case CHOICES_UNKNOWN_OPTION:
        return refuse_option(scope, string_slice(options, strcspn(options, " \t")));
    case CHOICES_UNKNOWN_PASS:
        return refuse_pass(string_slice(options, strcspn(options, ", \t")));
    case CHOICES_STOCK_TWICE:
        return error_set("'stock' may come only once in an order");
    case CHOICES_TOO_MANY_PASSES:
        return error_set("an order may have at most %d passes", ORDER_LONGEST);
    case CHOICES_BAD_LINK:
        return error_set("'%.*s' is not a valid link for this network, or is out of order; see "
                         "'mlcc help networks'",
                         (int)strcspn(options, ", \t"), options);
    case CHOICES_OK:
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

char *choices_to_string(const struct choices *choices)
{
    char text[CHOICES_LONGEST];
    choices_format(choices, text);
    return string_copy(text);
}

const struct choices *choices_copy(const struct choices *choices)
{
    return !choices || choices_is_empty(choices)
               ? NULL
               : memcpy(arena_alloc(1, sizeof *choices), choices, sizeof *choices);
}

void choices_split(const struct choices *choices, struct strings *flags, struct strings *passes)
{
    struct choices rest = choices ? *choices : (struct choices){0};
    *passes = (struct strings){0};
    for (size_t i = 0; i < rest.order.length; i++)
        strings_add(passes, pass_table[rest.order.steps[i]].name);
    rest.order = (struct order){0};
    *flags = strings_split(choices_to_string(&rest), " ");
}
