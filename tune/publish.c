#include "tune/publish.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/undo.h"
#include "predict/plan/plan_update.h"
#include "profile/link_lines.h"
#include "profile/profile_writer.h"

/* A date in the program can move its data, and so change the code's bytes but not their number. */
static bool tree_matches(const struct tuner *tuner, const struct build *best)
{
    uint64_t size = 0;
    for (size_t i = 0; i < tuner->engine->artifacts.linked; i++) {
        struct object object;
        if (tuner->engine->used[i] &&
            object_read_path(tuner->engine->artifacts.paths.items[i], false, &object))
            size += object.text_size;
    }
    return size == best->size;
}

/* "'a.c'", or "'a.c' and 2 other files". */
static const char *name_files(const struct strings *paths)
{
    if (paths->count == 1)
        return string_format("'%s'", paths->items[0]);
    return string_format("'%s' and %zu other file%s", paths->items[0], paths->count - 1,
                         paths->count > 2 ? "s" : "");
}

/* Says where the tree is not what was measured. */
static void report_changed_inputs(const struct tuner *tuner)
{
    struct tune_result *const result = tuner->result;
    const struct strings rewritten = inputs_rewritten(&tuner->engine->inputs);
    if (rewritten.count > 0)
        strings_add(&result->warnings,
                    string_format("every build rewrites %s; the tune takes that to have no effect "
                                  "on speed",
                                  name_files(&rewritten)));
    result->changed = inputs_differing(&tuner->engine->inputs);
    if (result->changed.count > 0)
        strings_add(&result->warnings,
                    string_format("%s changed during the tune. The figures are for the sources as "
                                  "they were when it began; tune again to measure the present ones",
                                  name_files(&result->changed)));
}

static bool return_to_real_tree(struct tuner *tuner)
{
    const bool checked = artifacts_check_derived(&tuner->engine->artifacts);
    tuner->engine->artifacts.derived.count = 0;
    return workspace_close(&tuner->engine->workspace) && checked;
}

static const double *shares_of(const struct program *program, const struct build *build)
{
    double *const shares = arena_alloc(program->function_count, sizeof *shares);
    for (size_t i = 0; build->sample_total > 0 && i < program->function_count; i++)
        shares[i] = build->samples[i] / build->sample_total;
    return shares;
}

static bool write_plan(struct tuner *tuner, const struct build *best)
{
    const struct program *const program = &tuner->engine->program;
    struct plan plan = variant_lasting_plan(program, &best->variant, shares_of(program, best));
    link_lines_name_libraries(&plan, program->driver);
    tuner->result->libraries = plan.libraries;
    if (!hash_equal(plan_file_hash(program->plan_path), tuner->engine->program.plan_hash))
        return error_set("'%s' was edited after the last measurement, and is left as it is",
                         program->plan_path);
    if (!artifacts_outdate_on_undo(&tuner->engine->artifacts, &tuner->engine->workspace,
                                   tuner->engine->artifacts.paths.count) ||
        (variant_has(program, &best->variant, KNOB_PROFILE) &&
         !profile_install(&tuner->engine->session, program)) ||
        !plan_update(program->plan_path, &plan))
        return false;
    profile_remove_unused(program, &plan);
    tuner->result->requirement = plan_requirement(&plan);
    return true;
}

/* After an edit, the build may rightly leave out a source that the tune knows. */
static bool build_with_plan(struct tuner *tuner, const struct build *best)
{
    if (engine_build_in_tree(tuner->engine, &best->variant, BUILD_FINAL) == BUILD_DONE)
        return true;
    const char *const cause = string_copy(error_last());
    const struct strings changed = inputs_differing(&tuner->engine->inputs);
    if (changed.count == 0)
        return error_set("%s", cause);
    tuner->engine->builder.has_plan = true;
    return builder_update(&tuner->engine->builder) ||
           error_set("%s changed during the tune, and now %s", name_files(&changed), error_last());
}

bool publish(struct tuner *tuner, const struct build *best)
{
    if (!return_to_real_tree(tuner) || !write_plan(tuner, best))
        return false;
    tuner->engine->counts.builds++;
    if (!build_with_plan(tuner, best))
        return error_set("'%s' is written, but the tree could not be built with it: %s",
                         tuner->engine->program.plan_path, error_last());
    undo_discard(tuner->engine->session.undo_log);
    tuner->result->everyday_command =
        everyday_command_for(&tuner->engine->builder, &tuner->engine->program);
    report_changed_inputs(tuner);
    if (tuner->result->changed.count == 0 && !tree_matches(tuner, best))
        strings_add(&tuner->result->warnings,
                    "the last build's code differs from the code that was measured; look for "
                    "another plan further down the tree, or a build step that is not reproducible");
    return true;
}

bool publish_nothing(struct tuner *tuner)
{
    if (!return_to_real_tree(tuner))
        return false;
    tuner->engine->builder.has_plan = file_is_regular(tuner->engine->program.plan_path);
    if (tuner->engine->builder.has_plan)
        strings_add(&tuner->result->warnings,
                    string_format("'%s' is left as it was", tuner->engine->program.plan_path));
    if (!builder_update(&tuner->engine->builder))
        return error_set("nothing won, and the tree could not be built again: %s", error_last());
    report_changed_inputs(tuner);
    return true;
}
