#include "ccwrap/unit.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "ccwrap/exclusions.h"
#include "ccwrap/floating_point.h"
#include "extract/limits.h"
#include "predict/model/model.h"

#include <stdlib.h>
#include <string.h>

static enum reason hash_source(struct call *call, struct unit *unit)
{
    if (!limits_allow_size(file_size(unit->source)))
        return call_explain(call, REASON_TOO_LARGE);
    return file_hash(unit->source, &unit->source_hash) ? REASON_NONE : REASON_BAD_ARGUMENTS;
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

static enum reason choose_deciders(struct call *call, struct unit *unit)
{
    const struct settings *const settings = &unit->project.settings;
    unit->reproducible =
        getenv("SOURCE_DATE_EPOCH") || settings_is(settings, SETTING_RECACHE, "true");
    unit->objective = objective_of(&call->command, settings);
    /* A probe shows nothing of the code that a link will make, and would tie decisions to a profile
     * that is in no key. */
    const bool blind = call->command.lto || call->command.uses_profile;
    unit->effort =
        blind ? EFFORT_QUICK : index_of(settings_get(settings, SETTING_EFFORT), effort_names);
    /* Freestanding code is changed only on request, and only where its object can be vetted. */
    if (call->command.freestanding && (blind || !settings_is(settings, SETTING_OBJECTIVE, "size")))
        return REASON_FREESTANDING;
    if (call->command.freestanding && unit->effort == EFFORT_QUICK)
        unit->effort = EFFORT_STANDARD;
    if (unit->project.plan_path && !file_read(unit->project.plan_path, &unit->plan))
        return call_explain(call, REASON_BAD_PLAN);
    unit->model = model_path(&unit->project);
    if (unit->model && !model_identify(unit->model, &unit->model_id))
        return call_explain(call, REASON_BAD_MODEL);
    return REASON_NONE;
}

static enum reason prepare(struct call *call, struct unit *unit)
{
    unit->path = path_absolute(unit->source);
    project_find(path_directory(unit->path), &call->settings, &unit->project);
    unit->name = path_relative(unit->path, unit->project.root);
    const struct settings *const settings = &unit->project.settings;
    if (settings->problems.count > 0) {
        call->detail = settings->problems.items[0];
        return REASON_BAD_SETTINGS;
    }
    if (settings_is(settings, SETTING_DISABLE, "true"))
        return REASON_DISABLED;
    if (exclusions_cover_source(&unit->project, unit->path))
        return REASON_EXCLUDED;
    const enum reason reason = hash_source(call, unit);
    return reason != REASON_NONE ? reason : choose_deciders(call, unit);
}

enum reason units_prepare(struct call *call)
{
    const struct strings *const sources = &call->command.sources;
    call->units = arena_alloc(sources->count, sizeof *call->units);
    call->unit_count = sources->count;
    size_t skipped = 0;
    for (size_t i = 0; i < sources->count; i++) {
        struct unit *const unit = &call->units[i];
        unit->source = sources->items[i];
        unit->cplusplus = call->command.cplusplus[i];
        unit->skipped = prepare(call, unit);
        if (reason_is_trouble(unit->skipped))
            return unit->skipped;
        skipped += unit->skipped != REASON_NONE;
    }
    return skipped > 0 && skipped == sources->count ? call->units[0].skipped : REASON_NONE;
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

void unit_make_key(const struct call *call, struct unit *unit)
{
    const char *const resolved = path_resolve(".");
    const char *const current = resolved ? resolved : "/";
    unit->options_hash = hash_options(call, unit->project.root, current);
    hash_add_number(&unit->options_hash, unit->cplusplus);
    hash_add_string(&unit->settings_hash, settings_get(&unit->project.settings, SETTING_ORDER));
    hash_add_string(&unit->settings_hash, settings_get(&unit->project.settings, SETTING_SCHEDULE));
    hash_add_number(&unit->settings_hash, floating_point_is_relaxed(call));
    if (unit->effort == EFFORT_THOROUGH && !call->toolchain.plugin)
        unit->effort = EFFORT_STANDARD; /* candidates are tried function by function */

    struct hash key = unit->options_hash;
    hash_add_string(&key, MLCC_VERSION);
    hash_add_string(&key, current);
    hash_add_string(&key, unit->source);
    hash_add_string(&key, unit->name);
    hash_add(&key, call->toolchain.stamp);
    hash_add(&key, unit->model_id);
    hash_add(&key, unit->settings_hash);
    hash_add_bytes(&key, unit->plan.data, unit->plan.length);
    hash_add_number(&key, unit->objective);
    hash_add_number(&key, unit->effort);
    hash_add_number(&key, unit->reproducible);
    hash_add_string(&key, settings_get(&unit->project.settings, SETTING_EXCLUDE));
    /* A failure is remembered for the whole call, so it must not spread to other kinds of call. */
    hash_add_number(&key, call->command.links);
    for (size_t i = 0; i < call->unit_count; i++) {
        hash_add_string(&key, call->units[i].name);
        hash_add_number(&key, call->units[i].skipped);
    }
    unit->key = key;
}
