#include "predict/rules/cpu.h"

#include "base/host.h"
#include "predict/plan/plan.h"

#include <stdlib.h>
#include <string.h>

/* The value of the last of these options, or NULL. */
static const char *last_value(const struct strings *options, const char *prefix)
{
    const char *value = NULL;
    for (size_t i = 0; options && i < options->count; i++)
        value =
            string_after(options->items[i], prefix) ? options->items[i] + strlen(prefix) : value;
    return value;
}

/* As for the compilers, -mtune wins over -march. A level such as x86-64-v3 names no processor. */
static const char *named_by_options(const struct strings *options)
{
    const char *const tune = last_value(options, "-mtune=");
    const char *const name = tune ? tune : last_value(options, "-march=");
    return name && !string_after(name, "x86-64") ? name : NULL;
}

struct cpu cpu_choose(const struct settings *settings, const struct cpu_context *context)
{
    if (context->compiler && !strstr(context->compiler, "-x86_64-"))
        return (struct cpu){CPU_GENERIC, "the compiler's target is not x86-64"};
    const char *const setting = settings_get(settings, SETTING_CPU);
    const char *const option = named_by_options(context->options);
    if (setting && !string_equal(setting, "native"))
        return (struct cpu){setting, "the 'cpu' setting names it"};
    if (option && !string_equal(option, "native"))
        return (struct cpu){option, "the compiler's options name it"};
    if (!setting && !option)
        return (struct cpu){CPU_GENERIC, "nothing names a processor"};
    if (context->tuned_plan)
        return (struct cpu){CPU_GENERIC, "a tuned plan builds alike on every machine"};
    if (getenv("SOURCE_DATE_EPOCH"))
        return (struct cpu){CPU_GENERIC, "SOURCE_DATE_EPOCH is set"};
    const char *const host = host_cpu_name();
    return host ? (struct cpu){host, "it is this machine's"}
                : (struct cpu){CPU_GENERIC,
                               "there are no measurements for this machine's processor"};
}

struct cpu cpu_of_project(const struct project *project, const char *compiler)
{
    struct plan plan = {0};
    const bool tuned =
        project->plan_path && plan_load(project->plan_path, &plan) && plan.configurations.count > 0;
    return cpu_choose(&project->settings, &(const struct cpu_context){compiler, NULL, tuned});
}

bool cpu_has_jump_erratum(const char *name)
{
    return name && string_matches(name, "skylake skylake-avx512 skx cascadelake cooperlake");
}

bool cpu_needs_branch_padding(const char *name)
{
    return string_equal(name, CPU_GENERIC) || cpu_has_jump_erratum(name);
}

const char *cpu_branch_padding_option(enum family family)
{
    return family == FAMILY_GCC ? "-Wa,-mbranches-within-32B-boundaries"
                                : "-mbranches-within-32B-boundaries";
}

uint8_t cpu_tune_choice(const char *name)
{
    /* GCC 12 knows no later Zen. */
    const char *const nearest = cpu_has_jump_erratum(name)           ? "skylake"
                                : string_matches(name, "znver[4-9]") ? "znver3"
                                                                     : name;
    const char *const option = string_format("-mtune=%s", nearest);
    size_t knob;
    size_t choice;
    return knob_find(option, strlen(option), &knob, &choice) ? (uint8_t)(choice + 1) : 0;
}

bool cpu_gains_from_alignment(const char *name)
{
    return string_matches(name, "znver[2-5]");
}

const char *cpu_effect(const char *name)
{
    if (cpu_needs_branch_padding(name))
        return "branches are padded";
    return cpu_gains_from_alignment(name) ? "hot code is aligned" : "nothing is added";
}
