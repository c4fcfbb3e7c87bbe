#include "measure/build/builder.h"

#include "base/arena.h"
#include "base/compiler/command.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/file_time.h"
#include "base/files/layout.h"
#include "base/files/path.h"
#include "base/process/child.h"
#include "base/process/signals.h"
#include "base/trial_protocol.h"
#include "measure/build/artifacts.h"
#include "measure/build/inputs.h"
#include "measure/build/timestamps.h"
#include "measure/run/executor.h"
#include "measure/run/mount_view.h"
#include "measure/workspace/tree_files.h"

#include <string.h>
#include <unistd.h>

struct strings builder_environment(const struct builder *builder, enum build_kind kind)
{
    const char *const folder = builder->session->folder;
    struct strings environment = strings_split("MLCC_RECACHE=1 MLCC_PREFIX=", " ");
    strings_extend(&environment, &builder->session->environment);
    if (kind == BUILD_ORDINARY && !builder->has_plan)
        strings_add(&environment, "MLCC_DISABLE=1");
    if (kind == BUILD_FINAL || kind == BUILD_ORDINARY) {
        strings_add(&environment, string_format(TRIAL_WATCH_VARIABLE "=%s", folder));
        return environment;
    }
    strings_add(&environment, "MLCC_MODEL=none");
    strings_add(&environment, "MLCC_ALLOW=");
    strings_add(&environment, "MLCC_EFFORT=standard");
    strings_add(&environment, string_format("MLCC_DIR=%s/store", folder));
    strings_add(&environment, string_format(TRIAL_FOLDER_VARIABLE "=%s", folder));
    strings_add(&environment, string_format(TRIAL_ROOT_VARIABLE "=%s", builder->root));
    if (kind != BUILD_INSTRUMENTED)
        return environment;
    const struct strings unset = strings_split(TRIAL_PROFILE_RUNTIME_VARIABLES, " ");
    strings_extend(&environment, &unset);
    strings_add(&environment, builder->threaded ? TRIAL_PGO_RUN_VARIABLE "=atomic"
                                                : TRIAL_PGO_RUN_VARIABLE "=single");
    if (builder->undoes_outputs)
        strings_add(&environment,
                    string_format(TRIAL_UNDO_VARIABLE "=%s", builder->session->undo_log));
    return environment;
}

static bool run_command(const struct builder *builder, enum build_kind kind, const char *command)
{
    struct child child = child_shell(command);
    const struct view view = {.directory = builder->session->top};
    view_attach(&view, &child);
    child.environment = builder_environment(builder, kind);
    strings_extend(&child.environment, &builder->request->environment);
    child.time_limit = builder->time_limit;
    child.contained = true;
    if (!executor.run_build(&child, builder->tick, builder->context))
        return false;
    /* Ninja prints the compiler's errors on stdout. */
    if (child.output[1].length == 0)
        child.output[1] = child.output[0];
    return child_succeeded(&child) || error_set("'%s' failed: %s", command, error_last());
}

static struct trial_log read_trial_log(const char *path)
{
    struct text contents = {0};
    file_read(path, &contents);
    const struct records records = record_list(&contents, path, &(struct strings){0});
    struct trial_log log = {0};
    for (const struct record *it = records.items; it < records.items + records.count; it++) {
        if (it->kind == RECORD_CALL)
            *ARENA_PUSH(log.calls, log.call_count) = it->call;
        else if (it->kind == RECORD_BUILD)
            *ARENA_PUSH(log.builds, log.build_count) = it->build;
        else if (it->kind == RECORD_LINK)
            *ARENA_PUSH(log.links, log.link_count) = it->link;
    }
    return log;
}

struct trial_log builder_latest_log(const struct builder *builder)
{
    return read_trial_log(session_path(builder->session, TRIAL_LOG));
}

static bool run_build(const struct builder *builder, enum build_kind kind, bool clean,
                      struct trial_log *trial_log)
{
    const char *const path = session_path(builder->session, TRIAL_LOG);
    *trial_log = (struct trial_log){0};
    if (clean && !run_command(builder, kind, builder->request->clean))
        return false;
    unlink(path);
    if (!run_command(builder, kind, builder->request->build))
        return false;
    *trial_log = read_trial_log(path);
    return true;
}

/* Runs the build with some files made to look newer, and others older, for as long as it lasts. */
static bool run_with_times(const struct builder *builder, enum build_kind kind,
                           const struct strings *newer, const struct strings *older,
                           struct trial_log *trial_log)
{
    struct undo_entries changes;
    *trial_log = (struct trial_log){0};
    if (!timestamps_change(builder->workspace, newer, older, &changes))
        return false;
    const bool done = run_build(builder, kind, false, trial_log);
    undo_apply(&changes);
    return done;
}

/* Under .SECONDARY, make takes a removed object for one that is not needed, until its source looks
 * newer than whatever was made from it. The link then fails. */
static bool failed_for_missing_object(void)
{
    const char *const cause = string_lower(error_last());
    return !signals_interrupted() &&
           (strstr(cause, ".o: no such file") || strstr(cause, "no such file or directory: '"));
}

static struct strings sources_in(const struct walk *walk)
{
    struct strings sources = {0};
    for (const struct walk_entry *it = walk->items; it < walk->items + walk->count; it++)
        if (S_ISREG(it->status.st_mode) && path_is_source(it->path))
            strings_add(&sources, it->path);
    return sources;
}

bool builder_update(const struct builder *builder)
{
    struct trial_log trial_log;
    if (run_build(builder, BUILD_ORDINARY, builder->outdating == OUTDATE_BY_CLEANING, &trial_log))
        return true;
    if (!failed_for_missing_object())
        return false;
    const struct walk walk = workspace_walk(builder->workspace);
    const struct strings sources = sources_in(&walk);
    return run_with_times(builder, BUILD_ORDINARY, &sources, &(struct strings){0}, &trial_log);
}

const char *trial_log_output(const struct call_record *call)
{
    return call->output && file_is_regular(call->output) &&
                   !string_equal(call->outcome, reason_name(REASON_CONFIGURE))
               ? path_resolve(call->output)
               : NULL;
}

static bool is_object(const struct walk_entry *file)
{
    return S_ISREG(file->status.st_mode) && string_matches(path_suffix(file->path), ".o .lo");
}

static bool was_ever_built(const struct workspace *workspace)
{
    const struct walk walk = workspace_walk(workspace);
    for (const struct walk_entry *it = walk.items; it < walk.items + walk.count; it++)
        if (is_object(it) || (S_ISREG(it->status.st_mode) && (it->status.st_mode & S_IXUSR) &&
                              file_is_artifact(it->path)))
            return true;
    return false;
}

/* In a project with a plan, an object that the plain build replaces must not pass for up to date.
 */
static bool log_planned_objects(const struct builder *builder, const struct strings *objects)
{
    struct undo_entries entries = {0};
    for (size_t i = 0; builder->has_plan && !builder->undoes_outputs && i < objects->count; i++)
        if (!workspace_protects(builder->workspace, objects->items[i]))
            undo_add(&entries, (struct undo_entry){.action = UNDO_OUTDATE,
                                                   .path = objects->items[i],
                                                   .after = file_time_now()});
    return session_log(builder->session, &entries);
}

/* With `outdate`, every source is made to look new and every object old: the workspace may hold
 * only one of the two. */
static bool run_plain(const struct builder *builder, bool outdate, struct trial_log *trial_log,
                      double *seconds)
{
    const struct walk walk = outdate ? workspace_walk(builder->workspace) : (struct walk){0};
    const struct strings sources = sources_in(&walk);
    struct strings objects = {0};
    for (const struct walk_entry *it = walk.items; it < walk.items + walk.count; it++)
        if (is_object(it))
            strings_add(&objects, it->path);
    const double started = executor.now();
    const bool done =
        file_publish(session_path(builder->session, PLAN_FILE), builder->first.plan.data,
                     builder->first.plan.length) &&
        inputs_request(builder->session) && log_planned_objects(builder, &objects) &&
        (builder->request->clean
             ? run_build(builder, builder->first.kind, true, trial_log)
             : run_with_times(builder, builder->first.kind, &sources, &objects, trial_log));
    *seconds = executor.now() - started;
    return done;
}

/* Whether a build that began with no artifact in the workspace must have compiled everything. */
static bool builds_only_inside(const struct workspace *workspace, const struct trial_log *trial_log)
{
    size_t inside = 0;
    for (size_t i = 0; i < trial_log->call_count; i++) {
        const char *const output = trial_log_output(&trial_log->calls[i]);
        if (output && !workspace_covers(workspace, output))
            return false;
        inside += output != NULL;
    }
    return inside > 0;
}

bool builder_run_plain(struct builder *builder, struct trial_log *trial_log, double *seconds)
{
    builder->root = builder->first.root;
    builder->plain = trial_log;
    if (builder->session->disposable)
        return run_plain(builder, false, trial_log, seconds); /* it has never been built */

    /* The user's own objects are first built with the plan, so that the undo log can name them. */
    const bool planned =
        builder->has_plan && !builder->workspace->private && !builder->undoes_outputs;
    if (!planned && builder->request->clean)
        return run_plain(builder, false, trial_log, seconds);
    if (planned || was_ever_built(builder->workspace)) {
        /* A generated source that is out of date would stay so once it was made to look new. */
        return builder_update(builder) && run_plain(builder, true, trial_log, seconds);
    }
    return run_plain(builder, false, trial_log, seconds) &&
           (builds_only_inside(builder->workspace, trial_log) ||
            run_plain(builder, true, trial_log, seconds));
}

static void add_written(const struct walk *walk, const char *patterns, struct timespec since,
                        struct strings *made)
{
    for (const struct walk_entry *it = walk->items; it < walk->items + walk->count; it++)
        if (S_ISREG(it->status.st_mode) && time_compare(it->status.st_mtim, since) >= 0 &&
            string_matches(it->path, patterns))
            strings_add(made, it->path);
}

/* Archives and copies are made without mlcc, so they are looked for near the files that it wrote.
 */
struct strings builder_files_made(const struct builder *builder, const struct trial_log *trial_log,
                                  struct timespec since)
{
    struct strings made = {0};
    struct strings elsewhere = {0};
    for (size_t i = 0; i < trial_log->call_count; i++) {
        const char *const output = trial_log_output(&trial_log->calls[i]);
        if (!output)
            continue;
        strings_add(&made, output);
        if (!workspace_covers(builder->workspace, output) &&
            !strings_contain(&elsewhere, path_directory(output)))
            strings_add(&elsewhere, path_directory(output));
    }
    const struct walk inside = workspace_walk(builder->workspace);
    add_written(&inside, "*", since, &made);
    for (size_t i = 0; i < elsewhere.count; i++) {
        const struct walk near = walk_folder(elsewhere.items[i], NULL, "*");
        add_written(&near, "*.a", since, &made);
    }
    return made;
}

static bool was_compiled(const struct trial_log *trial_log, const char *source)
{
    for (const struct call_record *it = trial_log->calls;
         it < trial_log->calls + trial_log->call_count; it++)
        if (string_equal(it->source, source))
            return true;
    return false;
}

static bool compiled_new_source(const struct builder *builder, const struct trial_log *trial_log)
{
    for (const struct call_record *it = trial_log->calls;
         it < trial_log->calls + trial_log->call_count; it++)
        if (it->source && trial_log_output(it) && file_is_regular(it->source) &&
            !was_compiled(builder->plain, it->source))
            return !error_set("the build now compiles '%s', which the plain build did not, so the "
                              "two cannot be compared. Tune again, and leave the build's files "
                              "alone meanwhile",
                              it->source);
    return false;
}

struct strings trial_log_fallbacks(const struct trial_log *trial_log)
{
    struct strings causes = {0};
    for (const struct call_record *it = trial_log->calls;
         it < trial_log->calls + trial_log->call_count; it++)
        if (string_matches(it->outcome, "attempt_failed internal_error bad_plan"))
            strings_add(&causes, string_format("the compiler failed on '%s': %s",
                                               it->output ? it->output : "a file",
                                               it->note ? it->note : it->outcome));
    return causes;
}

static bool fell_back(const struct trial_log *trial_log)
{
    const struct strings causes = trial_log_fallbacks(trial_log);
    return causes.count > 0 && !error_set("%s", causes.items[0]);
}

static enum build_outcome classify_failure(const struct builder *builder)
{
    if (signals_interrupted())
        return BUILD_IMPOSSIBLE;
    if (!session_is_short_of_room(builder->session, error_last()))
        return BUILD_FAILED;
    error_set("the disk is full: %s", error_last());
    return BUILD_IMPOSSIBLE;
}

/* How many of the steps, from the first on, the log shows to have been compiled. */
static size_t count_compiled(const struct trial_log *log, const struct build_step *steps,
                             size_t count)
{
    size_t compiled = 0;
    while (compiled < count && was_compiled(log, steps[compiled].source))
        compiled++;
    return compiled;
}

static bool run_outdated(const struct builder *builder, enum build_kind kind,
                         const struct build_step *steps, size_t count, struct trial_log *trial_log)
{
    const bool touching = builder->outdating == OUTDATE_BY_TOUCHING;
    /* The last build is the first in the real tree, whose generated sources may be out of date. */
    if (touching && kind == BUILD_FINAL) {
        const bool done = run_build(builder, kind, false, trial_log);
        if (done ? count_compiled(trial_log, steps, count) == count : !failed_for_missing_object())
            return done;
    }
    struct strings sources = {0};
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < steps[i].outputs.count; j++)
            file_remove_output(steps[i].outputs.items[j]);
        strings_add(&sources, steps[i].source);
    }
    return touching
               ? run_with_times(builder, kind, &sources, &(struct strings){0}, trial_log)
               : run_build(builder, kind, builder->outdating == OUTDATE_BY_CLEANING, trial_log);
}

enum build_outcome builder_run(struct builder *builder, enum build_kind kind,
                               const struct build_step *steps, size_t count, struct trial_log *log)
{
    const enum outdating last = builder->request->clean ? OUTDATE_BY_CLEANING : OUTDATE_BY_TOUCHING;
    for (;; builder->outdating++) {
        const bool done = run_outdated(builder, kind, steps, count, log);
        if (!done && builder->outdating == OUTDATE_BY_REMOVING && failed_for_missing_object())
            continue;
        if (!done || (!(kind == BUILD_FINAL && builder->accepts_fallbacks) && fell_back(log)))
            return classify_failure(builder);
        builder->found_new_source = kind != BUILD_FINAL && compiled_new_source(builder, log);
        if (builder->found_new_source)
            return BUILD_IMPOSSIBLE;
        const size_t compiled = count_compiled(log, steps, count);
        if (compiled == count)
            return BUILD_DONE;
        error_set("the build does not compile '%s' again when it changes; give --clean CMD, or a "
                  "build command that always compiles",
                  steps[compiled].source);
        if (builder->outdating == last || classify_failure(builder) == BUILD_IMPOSSIBLE)
            return BUILD_IMPOSSIBLE;
    }
}

bool builder_compile_alone(const struct builder *builder, const struct call_record *call,
                           const char *compiler, const char *options, struct trial_log *log)
{
    const char *const command =
        string_format("cd %s && %s %s %s %s -w -c %s -o %s", string_quote(call->directory),
                      string_quote(layout_path(LAYOUT_WRAPPER)), string_quote(compiler),
                      call->quoted_options, options, string_quote(call->source),
                      string_quote(session_path(builder->session, "alone.o")));
    const char *const path = session_path(builder->session, TRIAL_LOG);
    unlink(path);
    const bool done = run_command(builder, BUILD_TRIAL, command);
    *log = read_trial_log(path);
    return done;
}
