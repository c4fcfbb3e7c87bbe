#include "predict/plan/plan_fit.h"

#include "base/compiler/command.h"
#include "predict/profile_format/profile_table.h"

#include <string.h>

/* These are about messages, debugging, linking or hardening, or repeat a default. None of them
 * makes other optimisations the better choice. */
static const char harmless[] =
    "-f*diagnostics* -f*show-* -fansi-escape-codes -fmessage-length=* -fmax-errors=* "
    "-ferror-limit=* -ftemplate-* -fconstexpr-* -fpermissive -f*debug* -f*var-tracking* -f*ident "
    "-f*record-gcc-switches -f*unwind-tables -f*omit-frame-pointer -m*omit-leaf-frame-pointer "
    "-f*function-sections -f*data-sections -fvisibility* -f*common -f*plt -f*pie -f*PIE "
    "-fuse-ld=* -f*stack-protector* -f*stack-clash-protection -fcf-protection* "
    "-fmodule* -fplugin* -fno-pch-timestamp -fpch-* -mbranch-protection=* -m64 -march=x86-64 "
    "-mtune=generic";

static const char *target_of(const char *compiler)
{
    const char *const version = strchr(compiler, '-');
    const char *const target = version ? strchr(version + 1, '-') : NULL;
    return target ? target : "";
}

bool compilers_are_compatible(const char *a, const char *b)
{
    return a && b && string_equal(profile_compiler(a), profile_compiler(b)) &&
           string_equal(target_of(a), target_of(b));
}

bool compilers_share_machine(const char *a, const char *b)
{
    const char *const target = target_of(a);
    return *target && strncmp(target, target_of(b), strcspn(target + 1, "-") + 2) == 0;
}

/* The options that matter and are in force, sorted. */
static struct strings essence_of(const char *configuration)
{
    const struct strings options = strings_split(configuration, " ");
    struct strings subjects = {0};
    struct strings essence = {0};
    for (size_t i = options.count; i-- > 0;) {
        const char *const subject = option_subject(options.items[i]);
        if (!strings_contain(&subjects, subject) && !string_matches(options.items[i], harmless))
            strings_add(&essence, options.items[i]);
        strings_add(&subjects, subject);
    }
    strings_sort(&essence);
    return essence;
}

const char *plan_close_configuration(const struct plan *plan, const char *configuration)
{
    if (strings_contain(&plan->configurations, configuration))
        return configuration;
    const struct strings wanted = essence_of(configuration);
    for (size_t i = 0; i < plan->configurations.count; i++) {
        const struct strings own = essence_of(plan->configurations.items[i]);
        if (string_equal(strings_join(&own, " "), strings_join(&wanted, " ")))
            return plan->configurations.items[i];
    }
    return NULL;
}

static bool is_for_size(const char *configuration)
{
    const struct strings essence = essence_of(configuration);
    return strings_contain(&essence, "-Os") || strings_contain(&essence, "-Oz");
}

static bool has_same_goal(const struct plan *plan, const char *configuration)
{
    for (size_t i = 0; i < plan->configurations.count; i++)
        if (is_for_size(plan->configurations.items[i]) == is_for_size(configuration))
            return true;
    return false;
}

/* An exclusion holds for every compiler and every set of options, and so does a pin for a link.
 * Returns whether a tuned profile is among what is kept. */
static bool keep_exclusions(struct plan *plan, bool and_profile)
{
    size_t kept = 0;
    bool any = false;
    for (struct decision *it = plan->entries; it < plan->entries + plan->count; it++) {
        const bool profiled = and_profile && it->tuned_for && it->choices.of[KNOB_PROFILE];
        if (profiled) {
            const struct choices linking = choices_in_phase(&it->choices, PHASE_LINK);
            it->choices = choices_in_phase(&it->choices, PHASE_PROFILE);
            choices_merge(&it->choices, &linking);
        }
        any |= profiled;
        if (profiled || (it->scope == SCOPE_LINK && (and_profile || !it->tuned_for)) ||
            (!it->tuned_for && choices_is_empty(&it->choices) && !decision_is_catch_all(it)))
            plan->entries[kept++] = *it;
    }
    plan->count = kept;
    return any;
}

static bool has_tuned_flags(const struct plan *plan)
{
    bool any = false;
    for (const struct decision *it = plan->entries; it < plan->entries + plan->count; it++)
        any |= it->tuned_for && it->scope != SCOPE_LINK &&
               (it->scope == SCOPE_FUNCTION || !string_equal(it->unit, "*"));
    return any;
}

enum plan_fit plan_keep_what_fits(struct plan *plan, const char *compiler, bool has_profile,
                                  const char *configuration, const char **purpose)
{
    const bool is_served = has_profile && compilers_share_machine(plan->compiler, compiler);
    const bool compatible = !plan->compiler || compilers_are_compatible(plan->compiler, compiler) ||
                            (is_served && !has_tuned_flags(plan));
    const bool any_options = plan->configurations.count == 0;
    const char *const close =
        any_options ? configuration : plan_close_configuration(plan, configuration);
    if (compatible && close)
        return close == configuration && (!plan->compiler || string_equal(plan->compiler, compiler))
                   ? FIT_EXACT
                   : FIT_CLOSE;
    *purpose = compatible
                   ? string_format("the options %s", strings_join(&plan->configurations, ", or "))
                   : plan->compiler;
    if (keep_exclusions(plan, (compatible || is_served) && has_same_goal(plan, configuration)))
        return FIT_PROFILE;
    *plan = (struct plan){.entries = plan->entries, .count = plan->count};
    return FIT_NONE;
}
