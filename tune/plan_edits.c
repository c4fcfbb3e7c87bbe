#include "tune/plan_edits.h"

#include "base/files/file.h"
#include "base/files/path.h"

/* Makes the workspace's copy of the plan, if it has one, the same as the real plan. */
static bool fetch_real_plan(struct tuner *tuner, bool *changed)
{
    const char *const path = tuner->engine->program.plan_path;
    struct text real = {0};
    if (!workspace_unmount(&tuner->engine->workspace))
        return false;
    const bool exists = file_read(path, &real);
    const struct hash hash = exists ? hash_bytes(real.data, real.length) : (struct hash){0};
    *changed = !hash_equal(hash, tuner->engine->program.plan_hash);
    tuner->engine->program.plan_hash = hash;
    if (!workspace_mount(&tuner->engine->workspace))
        return false;
    if (!*changed || !workspace_protects(&tuner->engine->workspace, path_directory(path)))
        return true;
    /* The copy may be a link that leads out of the workspace. */
    return directory_remove(path) && (!exists || file_publish(path, real.data, real.length));
}

static bool is_pinned(const struct program *program, const struct program_function *function)
{
    for (size_t i = 0; i < function->place_count; i++)
        if (plan_find_function(&program->pins, program->units[function->places[i].unit].name,
                               function->name, function->shared, false))
            return true;
    return false;
}

struct build *plan_edits_follow(struct tuner *tuner, struct build *best)
{
    struct program *const program = &tuner->engine->program;
    struct program edited;
    bool changed = false;
    if (engine_has_stopped(tuner->engine))
        return best;
    if (!fetch_real_plan(tuner, &changed) ||
        (changed &&
         !program_read_units(&tuner->engine->builder, &tuner->engine->plain_log, &edited))) {
        engine_stop(tuner->engine);
        return best;
    }
    if (!changed)
        return best;
    program->pins = edited.pins;
    program->configurations = edited.configurations;
    struct variant variant = variant_copy(program, &best->variant);
    for (size_t i = 0; i < program->unit_count; i++)
        if (plan_find_file(&program->pins, program->units[i].name))
            variant.files[i] = NULL;
    for (size_t i = 0; i < program->function_count; i++)
        if (is_pinned(program, &program->functions[i]))
            variant.functions[i] = NULL;
    return engine_build(tuner->engine, &variant);
}
