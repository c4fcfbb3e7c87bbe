#include "train/corpus/workspace.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/file.h"
#include "base/layout.h"
#include "base/path.h"
#include "base/project.h"
#include "base/trial_protocol.h"
#include "cache/feedback.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

/* The arguments after `verb` may be NULL from some point on. */
static struct child script(const char *verb, const char *program, const char *first,
                           const char *second)
{
    const char *const words[] = {
        "sh", layout_path(LAYOUT_CORPUS "/corpus.sh"), verb, program, first, second};
    struct child child = {.path = "/bin/sh", .streams = STREAMS_CAPTURED};
    for (size_t i = 0; i < COUNT_OF(words) && words[i]; i++)
        strings_add(&child.arguments, words[i]);
    return child;
}

static bool run_script(struct child *child)
{
    const char *const *const words = child->arguments.items;
    return child_run(child) || error_set("the corpus step '%s' failed: %s", words[2], error_last());
}

bool corpus_list(struct strings *programs)
{
    struct child child = script("list", NULL, NULL, NULL);
    if (!run_script(&child))
        return false;
    *programs = strings_split(text_string(&child.output[0]), "\n");
    return true;
}

/* None of the user's own settings or build flags may reach the measurements. */
static void set_environment(const struct workspace *workspace, struct child *child, bool probe)
{
    struct strings *const environment = &child->environment;
    *environment = strings_split("CPPFLAGS LDFLAGS MAKEFLAGS MLCC_DISABLE=0 "
                                 "MLCC_EXCLUDE= MLCC_MODEL=none MLCC_OBJECTIVE=auto MLCC_PREFIX= "
                                 "MLCC_RECACHE=1 MLCC_TIMEOUT=",
                                 " ");
    strings_add(environment, string_format("CC=%s", layout_path(LAYOUT_WRAPPER)));
    strings_add(environment, string_format("CXX=%s", layout_path(LAYOUT_CXX_WRAPPER)));
    strings_add(environment, string_format("CFLAGS=%s", workspace->level));
    strings_add(environment, string_format("CXXFLAGS=%s", workspace->level));
    strings_add(environment, string_format("MLCC_COMPILER=%s", workspace->compiler));
    if (workspace->sweep)
        strings_add(environment, string_format(TRIAL_SWEEP_VARIABLE "=%s", workspace->sweep));
    if (workspace->traces)
        strings_add(environment, TRIAL_TRACE_VARIABLE "=1");
    strings_add(environment, string_format("MLCC_EFFORT=%s", probe ? "standard" : "quick"));
    strings_add(environment, string_format("MLCC_DIR=%s/store", workspace->home));
    strings_add(environment, string_format("MLCC_LOG=%s/log", workspace->home));
    strings_add(environment, string_format("MLCC_PLAN=%s/" PLAN_FILE, workspace->tree));
}

/* The lock lasts as long as this process. */
static bool claim(const char *home)
{
    const char *const path = path_join(home, "lock");
    const int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return error_from_errno("create", path);
    return flock(fd, LOCK_EX | LOCK_NB) == 0 || error_set("another collection is using '%s'", home);
}

bool workspace_open(struct workspace *workspace)
{
    const char *const program = workspace->program;
    const char *const work = workspace->work;
    const char *const home = workspace->home =
        path_join(work, string_format("programs/%s", program));
    workspace->tree = path_join(home, "tree");
    struct child executable = script("executable", program, NULL, NULL);
    struct child shares = script("shares", program, NULL, NULL);
    struct child setup = script("setup", program, work, workspace->tree);
    struct child input = script("input", program, work, NULL);
    set_environment(workspace, &setup, false);
    strings_add(&setup.environment, "MLCC_DISABLE=1");
    if (!run_script(&executable) || !run_script(&shares) || !directory_make(home) || !claim(home) ||
        !run_script(&setup) || !run_script(&input))
        return false;
    const char *const library = string_trim(text_string(&shares.output[0]));
    workspace->shares = *library ? library : NULL;
    workspace->executable =
        path_join(workspace->tree, string_trim(text_string(&executable.output[0])));
    return true;
}

/* Touching a source works with every build tool; deleting its object does not with libtool. */
bool workspace_outdate(const struct workspace *workspace, const char *unit)
{
    const char *const source = path_join(workspace->tree, unit);
    return utimensat(AT_FDCWD, source, NULL, 0) == 0 || error_from_errno("touch", source);
}

static void keep_build(const struct record *record, const char *bytes, size_t length, void *context)
{
    (void)bytes, (void)length;
    struct build *const build = context;
    if (record->kind == RECORD_BUILD)
        *ARENA_PUSH(build->units, build->unit_count) = record->build;
}

bool workspace_build(const struct workspace *workspace, struct plan *plan, bool probe,
                     const char *name, struct build *build)
{
    /* Some programs act on their own name, so only the folder differs. */
    const char *const folder = path_join(workspace->home, name);
    *build = (struct build){.path = path_join(folder, path_base(workspace->executable))};
    const char *const store = path_join(workspace->home, "store");
    struct child child = script("build", workspace->program, workspace->tree, NULL);
    set_environment(workspace, &child, probe);
    if (!directory_remove(store) || !plan_save(plan, path_join(workspace->tree, PLAN_FILE)) ||
        !run_script(&child) || !directory_make(folder) ||
        !file_copy(workspace->executable, build->path) ||
        !object_read_path(build->path, true, &build->object))
        return false;
    struct strings problems = {0};
    feedback_each(path_join(store, "feedback"), keep_build, build, &problems);
    if (problems.count > 0)
        return error_set("%s", problems.items[0]);
    return build->unit_count > 0 ||
           error_set("mlcc optimised nothing in the build; see '%s/log'", workspace->home);
}

struct child workspace_workload(const struct workspace *workspace, const struct build *build)
{
    return script("run", workspace->program, workspace->work, build->path);
}

bool symbol_is_function(const struct object_symbol *symbol, const char *unit, const char *name)
{
    return string_equal(symbol->origin, name) &&
           (!symbol->file || string_equal(path_base(symbol->file), path_base(unit)));
}
