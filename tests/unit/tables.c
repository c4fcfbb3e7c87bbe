/* The tables that drive mlcc are sound. */
#include "base/compiler/driver_options.h"
#include "extract/schema.h"
#include "predict/options/decision.h"
#include "tests/unit/tap.h"
#include <string.h>

static bool each_rule_finds_itself(void)
{
    size_t count;
    const struct driver_option_rule *const rules = driver_option_rules(&count);
    bool sound = count > 0;
    for (size_t i = 0; i < count; i++)
        sound &= driver_option_find(rules[i].name) == &rules[i] &&
                 (rules[i].role == ROLE_PASS_THROUGH) == (rules[i].reason != REASON_NONE);
    return sound;
}

static bool each_choice_reads_back(void)
{
    bool sound = true;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        sound &=
            knobs[knob]
                .options[knobs[knob].non_default_count ? knobs[knob].non_default_count - 1 : 0] !=
            NULL;
        for (size_t i = 0; i < KNOB_MOST_OPTIONS && knobs[knob].options[i]; i++) {
            struct choices choices;
            sound &= choices_parse(knobs[knob].scope, knobs[knob].options[i], &choices) &&
                     choices.of[knob] == i + 1 &&
                     string_equal(choices_to_string(&choices), knobs[knob].options[i]);
        }
    }
    return sound;
}

static bool no_choice_changes_meaning(void)
{
    static const char forbidden[] =
        "-m* *math* *fp-* *float* *strict-* *wrapv* *trapv* *stack* *protect* -fomit-* "
        "*null* "
        "*data-races* *short-* *pack* *unwind* *exceptions* *interposition* *patterns* "
        "*jump-tables* *sibling* *builtin* *plt*";
    bool sound = true;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        for (size_t i = 0; i < KNOB_MOST_OPTIONS && knobs[knob].options[i]; i++)
            sound &= (knobs[knob].phase == PHASE_PROCESSOR
                          ? knob_has(knob, KNOB_NOT_SEARCHED)
                          : !string_matches(knobs[knob].options[i], forbidden)) &&
                     (knobs[knob].phase == PHASE_INLINING || knob_has(knob, KNOB_NEEDS_GLIBC) ||
                      !strstr(knobs[knob].options[i], "inlin"));
    return sound;
}

static bool each_pass_reads_back(void)
{
    size_t kinds[FAMILY_COUNT] = {0};
    bool sound = true;
    for (size_t pass = PASS_STOCK + 1; pass < PASS_COUNT; pass++) {
        const char *const name = pass_table[pass].name;
        const char *const text = string_format(ORDER_OPTION "%s,stock,%s", name, name);
        struct choices choices;
        sound &= choices_parse(SCOPE_FUNCTION, text, &choices) && choices.order.steps[2] == pass &&
                 string_equal(choices_to_string(&choices), text);
        for (enum family family = 0; family < FAMILY_COUNT; family++)
            kinds[family] += pass_table[pass].in[family] != NULL;
    }
    return sound && kinds[FAMILY_GCC] >= 20 && kinds[FAMILY_CLANG] >= 20;
}

static bool all_have_names(void)
{
    bool sound = true;
    for (enum feature i = 0; i < FEATURE_COUNT; i++)
        sound &= feature_table[i].name != NULL;
    for (enum reason i = 0; i < REASON_COUNT; i++)
        sound &= reason_name(i) && reason_summary(i);
    return sound;
}

int main(void)
{
    check("no option's row is hidden by another", each_rule_finds_itself());
    check("the longest name wins", driver_option_find("-dumpbase")->value == VALUE_SEPARATE &&
                                       driver_option_find("-undef")->role == ROLE_CODE &&
                                       driver_option_find("-fno-builtin-abs")->role == ROLE_CODE);
    check("every choice belongs to one knob and reads back", each_choice_reads_back());
    check("no choice is of a kind that changes a program's meaning", no_choice_changes_meaning());
    check("each compiler has 20 passes or more, and all read back", each_pass_reads_back());
    check("every feature and reason has a name", all_have_names());
    return finish();
}
