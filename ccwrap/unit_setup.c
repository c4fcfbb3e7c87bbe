#include "ccwrap/unit_setup.h"

#include "base/arena.h"
#include "base/compiler/fast_math.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/host.h"
#include "ccwrap/decide/exclusions.h"
#include "extract/source/limits.h"
#include "predict/model/model.h"

#include <stdlib.h>
#include <string.h>

static enum reason hash_source(struct call *call, struct unit_setup *setup)
{
    if (!limits_allow_size(file_size(setup->source)))
        return call_note_error(call, REASON_TOO_LARGE);
    return file_hash(setup->source, &setup->source_hash) ? REASON_NONE : REASON_BAD_ARGUMENTS;
}

/* The settings have checked that the value is among the names. */
static unsigned index_of(const char *value, const char *const *names)
{
    unsigned index = 0;
    while (!string_equal(names[index], value))
        index++;
    return index;
}

static enum objective objective_of(const struct command *command, const struct settings *settings)
{
    if (!settings_is(settings, SETTING_OBJECTIVE, "auto"))
        return index_of(settings_get(settings, SETTING_OBJECTIVE), objective_names);
    return string_matches(command->level, "s z") ? OBJECTIVE_SIZE : OBJECTIVE_SPEED;
}

static enum reason choose_objective_and_model(struct call *call, struct unit_setup *setup)
{
    const struct settings *const settings = &setup->project.settings;
    setup->reproducible =
        getenv("SOURCE_DATE_EPOCH") || settings_is(settings, SETTING_RECACHE, "true");
    setup->may_have_secrets = !settings_is(settings, SETTING_SECRETS, "none");
    setup->objective = objective_of(&call->command, settings);
    /* With LTO, a probe shows nothing of the code that the link will make. With the user's own
     * profile, it would make decisions depend on a file that no cache key covers. */
    const bool cannot_probe = call->command.lto || call->command.uses_profile;
    setup->effort = cannot_probe ? EFFORT_QUICK
                                 : index_of(settings_get(settings, SETTING_EFFORT), effort_names);
    /* Freestanding code is changed only on request, and only where its object can be verified. */
    if (call->command.freestanding &&
        (cannot_probe || !settings_is(settings, SETTING_OBJECTIVE, "size")))
        return REASON_FREESTANDING;
    if (call->command.freestanding && setup->effort == EFFORT_QUICK)
        setup->effort = EFFORT_STANDARD;
    if (setup->project.plan_path && !file_read(setup->project.plan_path, &setup->plan_text))
        return call_note_error(call, REASON_BAD_PLAN);
    setup->model = model_path(&setup->project);
    if (setup->model && !model_identify(setup->model, &setup->model_id))
        return call_note_error(call, REASON_BAD_MODEL);
    return REASON_NONE;
}

static enum reason prepare_unit(struct call *call, struct unit_setup *setup)
{
    setup->path = path_absolute(setup->source);
    project_find_for_build(path_directory(setup->path), &call->settings, &setup->project);
    setup->name = path_relative(setup->path, setup->project.root);
    const struct settings *const settings = &setup->project.settings;
    if (settings->problems.count > 0) {
        call->detail = settings->problems.items[0];
        return REASON_BAD_SETTINGS;
    }
    if (settings_is(settings, SETTING_DISABLE, "true"))
        return REASON_DISABLED;
    if (exclusions_cover_source(call, &setup->project, setup->source))
        return REASON_EXCLUDED;
    const enum reason reason = hash_source(call, setup);
    return reason != REASON_NONE ? reason : choose_objective_and_model(call, setup);
}

static bool all_units_are_relaxed(const struct call *call)
{
    bool all = call->unit_count > 0;
    for (size_t i = 0; i < call->unit_count; i++)
        all &=
            settings_is(&call->units[i].setup.project.settings, SETTING_FLOATING_POINT, "relaxed");
    return all;
}

enum reason units_prepare(struct call *call)
{
    const struct strings *const sources = &call->command.sources;
    call->units = arena_alloc(sources->count, sizeof *call->units);
    call->unit_count = sources->count;
    size_t skipped = 0;
    for (size_t i = 0; i < sources->count; i++) {
        struct unit *const unit = &call->units[i];
        unit->setup.source = sources->items[i];
        unit->setup.cplusplus = call->command.cplusplus[i];
        unit->setup.skipped = prepare_unit(call, &unit->setup);
        if (reason_is_fallback(unit->setup.skipped))
            return unit->setup.skipped;
        skipped += unit->setup.skipped != REASON_NONE;
    }
    call->relaxed = all_units_are_relaxed(call) || command_has_fast_math(&call->command);
    return skipped > 0 && skipped == sources->count ? call->units[0].setup.skipped : REASON_NONE;
}

/* With the project's root left out, so that another checkout shares the functions' decisions. */
static struct hash hash_options(const struct call *call, const char *root, const char *current)
{
    struct hash hash = {0};
    for (size_t i = 0; i < call->command.options.count; i++) {
        const char *const option = call->command.options.items[i];
        const char *const inside = strstr(option, root);
        if (inside)
            hash_add_bytes(&hash, option, (size_t)(inside - option));
        hash_add_string(&hash, inside ? inside + strlen(root) : option);
    }
    hash_add_string(&hash, path_relative(current, root));
    hash_add_string(&hash, getenv("CPATH"));
    hash_add_string(&hash, getenv("C_INCLUDE_PATH"));
    hash_add_string(&hash, getenv("CPLUS_INCLUDE_PATH"));
    return hash;
}

static bool targets_build_machine(const struct strings *options)
{
    return strings_contain(options, "-march=native") || strings_contain(options, "-mcpu=native");
}

struct cpu unit_choose_cpu(const struct call *call, const struct unit_setup *setup, bool tuned_plan)
{
    const struct cpu_context context = {call->toolchain.name, &call->command.options, tuned_plan};
    return cpu_choose(&setup->project.settings, &context);
}

void unit_make_key(const struct call *call, struct unit_setup *setup)
{
    const char *const resolved = path_resolve(".");
    const char *const current = resolved ? resolved : "/";
    setup->options_hash = hash_options(call, setup->project.root, current);
    hash_add_number(&setup->options_hash, setup->cplusplus);
    hash_add_string(&setup->settings_hash, settings_get(&setup->project.settings, SETTING_ORDER));
    hash_add_string(&setup->settings_hash,
                    settings_get(&setup->project.settings, SETTING_SCHEDULE));
    hash_add_string(&setup->settings_hash,
                    settings_get(&setup->project.settings, SETTING_DISPATCH));
    hash_add_string(&setup->settings_hash, unit_choose_cpu(call, setup, false).name);
    hash_add_number(&setup->settings_hash, call->relaxed);
    hash_add_number(&setup->settings_hash, setup->may_have_secrets);
    /* Whether a change to the whole file keeps floating-point results depends on the processor's
     * instructions, and a home folder with its cache may be shared between machines. */
    if (targets_build_machine(&call->command.options))
        hash_add_string(&setup->settings_hash, host_cpu());
    if (setup->effort == EFFORT_THOROUGH && !call->toolchain.plugin)
        setup->effort = EFFORT_STANDARD; /* candidates are tried function by function */

    struct hash key = setup->options_hash;
    hash_add_string(&key, MLCC_VERSION);
    hash_add_string(&key, current);
    hash_add_string(&key, setup->source);
    hash_add_string(&key, setup->name);
    hash_add(&key, call->toolchain.signature);
    hash_add(&key, setup->model_id);
    hash_add(&key, setup->settings_hash);
    hash_add_bytes(&key, setup->plan_text.data, setup->plan_text.length);
    hash_add_number(&key, setup->objective);
    hash_add_number(&key, setup->effort);
    hash_add_number(&key, setup->reproducible);
    hash_add_string(&key, settings_get(&setup->project.settings, SETTING_EXCLUDE));
    hash_add_string(&key, settings_get(&setup->project.settings, SETTING_ALLOW));
    /* A failure is remembered for the whole call, so it must not spread to other kinds of call. */
    hash_add_number(&key, call->command.links);
    for (size_t i = 0; i < call->unit_count; i++) {
        hash_add_string(&key, call->units[i].setup.name);
        hash_add_number(&key, call->units[i].setup.skipped);
    }
    setup->key = key;
}
