#include "train/corpus/recipe.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/files/path.h"
#include "base/host.h"
#include "base/project.h"
#include "predict/rules/cpu.h"

#include <sys/stat.h>

/* With every function at the start of a cache line, one that grows does not disturb the others. */
const char *recipe_speed_options(enum family family, enum base_level base)
{
    const bool pads = cpu_has_jump_erratum(host_cpu_name());
    return string_format("-O%d -falign-functions=64%s%s", base == BASE_O3 ? 3 : 2, pads ? " " : "",
                         pads ? cpu_branch_padding_option(family) : "");
}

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

bool recipe_list(struct strings *names)
{
    struct child child = script("list", NULL, NULL, NULL);
    if (!run_script(&child))
        return false;
    *names = strings_split(text_string(&child.output[0]), "\n");
    return true;
}

/* The shell command for a step of corpus.sh. */
static const char *command(const char *verb, const char *program, const char *folder)
{
    return string_format("exec sh %s %s %s %s",
                         string_quote(layout_path(LAYOUT_CORPUS "/corpus.sh")), verb,
                         string_quote(program), string_quote(folder));
}

/* None of the user's own settings or build flags may reach the measurements. */
static struct strings environment_of(const struct recipe *recipe, const char *home,
                                     const char *tree)
{
    struct strings environment =
        strings_split("CPPFLAGS LDFLAGS MAKEFLAGS MLCC_DISABLE=0 MLCC_EXCLUDE= "
                      "MLCC_OBJECTIVE=auto MLCC_PREFIX= MLCC_TIMEOUT=",
                      " ");
    strings_add(&environment, string_format("CC=%s", layout_path(LAYOUT_WRAPPER)));
    strings_add(&environment, string_format("CXX=%s", layout_path(LAYOUT_CXX_WRAPPER)));
    strings_add(&environment, string_format("CFLAGS=%s", recipe->options));
    strings_add(&environment, string_format("CXXFLAGS=%s", recipe->options));
    strings_add(&environment, string_format("MLCC_COMPILER=%s", recipe->compiler));
    strings_add(&environment, string_format("MLCC_DIR=%s/store", home));
    strings_add(&environment, string_format("MLCC_LOG=%s/log", home));
    strings_add(&environment, string_format("MLCC_PLAN=%s/" PLAN_FILE, tree));
    return environment;
}

bool recipe_set_up(struct recipe *recipe, struct engine *engine)
{
    const double longest_run_seconds = 120;
    const char *const name = recipe->name;
    const char *const home = string_format("%s/programs/%s", recipe->work, name);
    const char *const tree = path_join(home, "tree");
    struct child executable = script("executable", name, NULL, NULL);
    struct child shares = script("shares", name, NULL, NULL);
    struct child setup = script("setup", name, recipe->work, tree);
    struct child input = script("input", name, recipe->work, NULL);
    setup.environment = environment_of(recipe, home, tree);
    strings_add(&setup.environment, "MLCC_DISABLE=1");
    if (!run_script(&executable) || !run_script(&shares) || !directory_make(home) ||
        directory_try_lock(home, "another collection") < 0 ||
        !directory_remove(path_join(home, "store")) || !run_script(&setup) || !run_script(&input))
        return false;

    const char *const library = string_trim(text_string(&shares.output[0]));
    recipe->shares = *library ? library : NULL;
    recipe->request = (struct measure_request){
        .build = command("build", name, tree),
        .objective = "speed",
        .time_limit = longest_run_seconds,
        .environment = environment_of(recipe, home, tree),
        .executable = path_join(tree, string_trim(text_string(&executable.output[0]))),
        .separate_statics = true,
    };
    strings_add(&recipe->request.runs, command("run", name, recipe->work));
    *engine = (struct engine){.request = &recipe->request};
    return session_open_disposable(tree, path_join(home, "session"), &engine->session) &&
           workspace_open(&engine->session, false, &engine->workspace);
}

void recipe_use_probes(struct recipe *recipe, bool use)
{
    strings_add(&recipe->request.environment, use ? "MLCC_EFFORT=standard" : "MLCC_EFFORT=quick");
}
