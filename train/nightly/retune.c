/* Build files hold absolute paths, so a mount namespace makes the copy appear at the project's real
 * path. Where namespaces are refused, the copy is tuned where it lies, provided that nothing in it
 * mentions the real path. */
#include "train/nightly/retune.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/files/path.h"
#include "base/trial_protocol.h"
#include "cache/feedback/feedback.h"
#include "measure/run/mount_view.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { MOST_GIB = 8 };

/* A shell command with `first` and `second` as $1 and $2. */
static struct child shell_with(const char *command, const char *first, const char *second)
{
    struct child child = child_shell(command);
    strings_add(&child.arguments, "sh");
    strings_add(&child.arguments, first);
    strings_add(&child.arguments, second);
    return child;
}

const char *retune_skip_reason(const struct tuned_project *project)
{
    if (access(project->directory, X_OK) != 0)
        return string_format("'%s' is gone", project->directory);
    if (project->outside)
        return string_format("'%s' is outside '%s'; tune from a folder that holds both",
                             project->outside, project->tree);
    struct child size = shell_with("du -sk \"$1\"", project->tree, "");
    child_run(&size);
    return strtoull(text_string(&size.output[0]), NULL, 10) >> 20 >= MOST_GIB
               ? string_format("'%s' is over %d GiB, too much to copy", project->tree, MOST_GIB)
               : NULL;
}

static bool mentions_original_path(const struct tuned_project *project, const char *copy)
{
    struct child search = shell_with("grep -rqIF --exclude-dir=.git -e \"$1\" \"$2\" || "
                                     "find \"$2\" -type l -printf '%l\\n' | grep -qF -e \"$1\"",
                                     project->tree, copy);
    return strstr(strings_join(&project->arguments, " "), project->tree) ||
           strstr(strings_join(&project->variables, " "), project->tree) || child_run(&search);
}

static struct child tune_command(const struct retune *retune, const struct tuned_project *project,
                                 const char *store)
{
    struct child child = {
        .path = layout_path(LAYOUT_TOOL), .streams = STREAMS_CAPTURED, .no_kill_timeout = true};
    /* The model is trained only on trials without PGO. A new seed makes the search try other
     * decisions. */
    child.arguments = strings_split(string_format("mlcc tune --no-pgo --seed %jd --budget %.0fs",
                                                  (intmax_t)time(NULL),
                                                  fmax(1, retune->deadline - clock_seconds())),
                                    " ");
    strings_extend(&child.arguments, &project->arguments);
    strings_extend(&child.environment, &project->variables);
    strings_add(&child.environment, "MLCC_PLAN");
    strings_add(&child.environment, string_format("MLCC_DIR=%s", store));
    const char *const state = path_resolve(settings_state_directory(retune->settings));
    if (state)
        strings_add(&child.environment, string_format(TRIAL_STATE_VARIABLE "=%s", state));
    return child;
}

static bool tune_copy(const struct retune *retune, const struct tuned_project *project,
                      const char *home)
{
    const char *const copy = path_join(home, "tree");
    const char *const store = path_join(home, "store");
    struct child copying = shell_with("cp -a --reflink=auto \"$1/.\" \"$2\"", project->tree, copy);
    if (!directory_make(store) || !child_run(&copying))
        return error_set("it cannot be copied: %s", error_last());

    struct view view = {.directory = project->directory};
    struct child tune = tune_command(retune, project, store);
    if (view_is_allowed(home))
        view_bind(&view, copy, project->tree);
    else if (mentions_original_path(project, copy))
        return error_set("its files or commands name '%s', and this machine refuses the namespace "
                         "that would put a copy there",
                         project->tree);
    else
        view.directory = path_join(copy, path_relative(project->directory, project->tree));
    strings_add(&tune.environment, string_format("PWD=%s", view.directory));
    view_attach(&view, &tune);
    return child_run(&tune);
}

struct record_import {
    const struct retune *retune;
    const char *program;
    bool failed;
};

/* By the objective that both were tuned for. */
static bool is_better(const struct tuned_record *tuned, const struct tuned_record *other)
{
    if (string_equal(tuned->objective, "size"))
        return tuned->size < other->size;
    return (double)tuned->base_cpu_us * (double)other->cpu_us >
           (double)other->base_cpu_us * (double)tuned->cpu_us;
}

static void import_record(const struct record *found, const char *bytes, size_t length,
                          void *context)
{
    (void)bytes, (void)length;
    struct record_import *const import = context;
    const struct record *const known =
        dataset_find(import->retune->earlier, found->kind, found->id);
    if (import->failed ||
        (known && !(found->kind == RECORD_TUNED && is_better(&found->tuned, &known->tuned))))
        return;
    /* A program's name in records depends on its folder, so restore the original's. */
    struct record record = *found;
    if (record.kind == RECORD_BASELINE)
        record.baseline.program = import->program;
    else if (record.kind == RECORD_TRIAL)
        record.trial.program = import->program;
    else if (record.kind == RECORD_TUNED)
        record.tuned.program = import->program;
    else
        return;
    import->failed = !import->retune->keep(&record, import->retune->context);
}

static bool clear(const char *home)
{
    struct child unlock = shell_with("chmod -R u+rwX \"$1\"", path_join(home, "tree"), "");
    child_run(&unlock);
    return directory_remove(path_join(home, "tree")) && directory_remove(path_join(home, "store"));
}

bool retune_project(const struct retune *retune, const struct tuned_project *project)
{
    if (path_is_within(retune->work, project->tree))
        return error_set("the folder '%s' for its copy is inside it; give --work", retune->work);
    struct hash place = {0};
    hash_add_string(&place, project->directory);
    const char *const home = string_format("%s/replays/%.16s", retune->work, hash_to_string(place));
    if (!directory_make(home))
        return false;
    const int lock = directory_try_lock(home, "another collection");
    if (lock < 0)
        return false;
    bool done = clear(home) && tune_copy(retune, project, home);
    const char *const cause = string_copy(error_last());
    struct record_import import = {retune, project->program, false};
    feedback_each(path_join(home, "store/feedback"), import_record, &import, &(struct strings){0});
    const char *const failure = import.failed ? string_copy(error_last()) : cause;
    clear(home);
    done = (done && !import.failed) || error_set("%s", failure);
    close(lock);
    return done;
}
