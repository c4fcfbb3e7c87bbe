#include "ccwrap/link/link_decision.h"
#include "base/files/path.h"
#include "ccwrap/link/memory_decision.h"
#include "ccwrap/link/unit_objects.h"
#include "predict/rules/link.h"

static bool was_prepared(struct bytes object)
{
    return object_has_embedded_ir(object) || object_is_marked_for_trimming(object);
}

/* A plan's line for all files also holds for the links of their objects. */
static struct choices choices_for_all_files(const struct plan *plan)
{
    const struct decision *const line = plan_find_file(plan, "*");
    return line ? choices_in_phase(&line->choices, PHASE_LINK) : (struct choices){0};
}

bool link_begin(const struct call *call, const char *output, struct link *link)
{
    *link = (struct link){.output = path_absolute(output), .decision.scope = SCOPE_LINK};
    if (call->unit_count > 0)
        link->project = call->units[0].setup.project;
    else
        project_find_for_build(path_directory(link->output), &call->settings, &link->project);
    const struct settings *const settings = &link->project.settings;
    if (settings_is(settings, SETTING_DISABLE, "true") || settings->problems.count > 0 ||
        (link->project.plan_path && !plan_load(link->project.plan_path, &link->plan)) ||
        !link_command_read(&call->arguments, &link->command))
        return false;
    link->decision.unit = link->name = path_relative(link->output, link->project.root);
    const struct decision *const line = plan_find_link(&link->plan, link->name);
    bool any = line ? !choices_is_empty(&line->choices)
                    : settings_get(settings, SETTING_ALLOW) ||
                          choices_for_all_files(&link->plan).of[KNOB_BIND_LOCAL];
    for (size_t i = 0; i < call->unit_count; i++)
        any |= unit_object_is_unfinished(&call->units[i]) && !call->command.lto;
    return any || link_command_any_object(&link->command, was_prepared);
}

/* The link's own command often has no level, so its objects count too. */
static bool is_for_size(const struct call *call, const struct link *link, size_t marked)
{
    const struct settings *const settings = &link->project.settings;
    if (!settings_is(settings, SETTING_OBJECTIVE, "auto"))
        return settings_is(settings, SETTING_OBJECTIVE, "size");
    return string_matches(call->command.level, "s z") || 2 * marked > link->inputs.count;
}

/* Why mlcc may change nothing but what LTO does in a link of this kind, or NULL. */
static const char *reason_against_options(const struct link *link)
{
    const struct link_command *const command = &link->command;
    if (link_command_has(command, LINK_PARTIAL_OPTIONS))
        return "the link is a partial one";
    if (link_command_has(command, LINK_SCRIPT_OPTIONS))
        return "the link has a linker script";
    if (link_command_has(command, "-nostdlib -nostartfiles -nodefaultlibs -nolibc -ffreestanding"))
        return "the link does without the usual C library or start-up code";
    return link_command_has(command, "-O0 -Og") && !link_command_has(command, "-O[2-9sz] -Ofast")
               ? "the link is for debugging"
               : NULL;
}

static bool has_ir(const struct link *link)
{
    bool any = false;
    for (size_t i = 0; i < link->inputs.count; i++)
        any |= link->inputs.items[i].has_ir;
    return any;
}

void link_decide(struct call *call, struct link *link)
{
    struct choices *const choices = &link->decision.choices;
    const struct decision *line = plan_find_link(&link->plan, link->name);
    if (line && line->tuned_for && link->plan.compiler &&
        !compilers_are_compatible(link->plan.compiler, call->toolchain.name))
        line = NULL;
    const struct consent consent = settings_consent(&link->project.settings);
    size_t marked = 0;
    for (size_t i = 0; i < link->inputs.count; i++)
        marked += object_is_marked_for_trimming(link->inputs.items[i].contents);
    link->for_size = is_for_size(call, link, marked);
    if (line) {
        *choices = line->choices;
        link->decision.origin = ORIGIN_PLAN;
        strings_add(&link->notes, choices_is_empty(choices) ? "the plan leaves it alone"
                                                            : "the plan has a line for it");
    } else {
        const struct choices planned = choices_for_all_files(&link->plan);
        *choices = link_choices_by_rule(&consent, link->for_size);
        choices_merge(choices, &planned);
        choices->of[KNOB_LTO] = 1;
        choices->of[KNOB_TRIM] |= marked > 0;
        link->decision.origin = consent.words.count > 0 ? ORIGIN_RULE : ORIGIN_PLAN;
        strings_add(&link->notes,
                    consent.words.count > 0
                        ? string_format("'allow' has %s", strings_join(&consent.words, ", "))
                        : "its sources were compiled for that");
    }
    choices->of[KNOB_LTO] &= has_ir(link) && !call->command.lto;
    choices->of[KNOB_BIND_LOCAL] &= link->is_library;
    if (link_command_has(&link->command,
                         "-Bsymbolic* -Bno-symbolic --dynamic-list* -fsemantic-interposition"))
        link_withhold(link, KNOB_BIND_LOCAL, "the link has an option of its own for that");
    if (link_command_has(&link->command, "--no-gc-sections"))
        link_withhold(link, KNOB_TRIM, "the link turns that off");
    const char *const against = reason_against_options(link);
    for (size_t knob = 0; against && knob < KNOB_COUNT; knob++)
        if (knob != KNOB_LTO)
            link_withhold(link, knob, against);
    if (!against)
        memory_decide(call, link, line ? NULL : &consent);
}
