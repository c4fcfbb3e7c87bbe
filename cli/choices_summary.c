#include "cli/choices_summary.h"

#include "predict/options/decision.h"
#include "predict/options/user_options.h"

/* If `choices` has all of these options, takes them out. */
static bool take_all(struct choices *choices, enum scope scope, const char *options)
{
    struct choices group;
    choices_parse(scope, options, &group);
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        if (group.of[knob] && group.of[knob] != choices->of[knob])
            return false;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        choices->of[knob] = group.of[knob] ? 0 : choices->of[knob];
    return true;
}

const char *choices_summary(const struct choices *choices)
{
    struct choices rest = *choices;
    struct strings parts = {0};
    if (take_all(&rest, SCOPE_FUNCTION, string_format("%s -fpeel-inner-loops", level_adds("3"))))
        strings_add(&parts, "[-O3's loop options]");
    if (take_all(&rest, SCOPE_FILE, GCC_O3_INLINING))
        strings_add(&parts, "[-O3's inlining]");
    if (rest.networks[POLICY_NEST].count > 0)
        strings_add(&parts, "[a network for nests]");
    rest.networks[POLICY_NEST] = (struct network){0};
    if (!choices_is_empty(&rest))
        strings_add(&parts, choices_to_string(&rest));
    return strings_join(&parts, " ");
}
