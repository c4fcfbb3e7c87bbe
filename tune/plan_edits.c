#include "tune/plan_edits.h"

#include "base/file.h"
#include "base/path.h"

struct hash plan_file_hash(const char *path)
{
    struct hash hash;
    return file_hash(path, &hash) ? hash : (struct hash){0};
}

/* Makes the workspace's copy of the plan, if it has one, the same as the real plan. */
static bool fetch_real_plan(struct lab *lab, bool *changed)
{
    const char *const path = lab->program.plan_path;
    struct text real = {0};
    if (!workspace_unmount(&lab->workspace))
        return false;
    const bool exists = file_read(path, &real);
    const struct hash hash = exists ? hash_bytes(real.data, real.length) : (struct hash){0};
    *changed = !hash_equal(hash, lab->plan_hash);
    lab->plan_hash = hash;
    if (!workspace_mount(&lab->workspace))
        return false;
    if (!*changed || !workspace_protects(&lab->workspace, path_directory(path)))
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

struct build *plan_edits_follow(struct lab *lab, struct build *best)
{
    struct program *const program = &lab->program;
    struct program edited;
    bool changed = false;
    if (lab_has_stopped(lab))
        return best;
    if (!fetch_real_plan(lab, &changed) ||
        (changed && !program_read_units(&lab->builder, &lab->journal, &edited))) {
        lab_stop(lab);
        return best;
    }
    if (!changed)
        return best;
    program->pins = edited.pins;
    program->configurations = edited.configurations;
    struct candidate candidate = candidate_copy(program, &best->candidate);
    for (size_t i = 0; i < program->unit_count; i++)
        if (plan_find_file(&program->pins, program->units[i].name))
            candidate.files[i] = NULL;
    for (size_t i = 0; i < program->function_count; i++)
        if (is_pinned(program, &program->functions[i]))
            candidate.functions[i] = NULL;
    return lab_build(lab, &candidate);
}
