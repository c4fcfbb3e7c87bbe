#include "train/registry/tuned_projects.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"

#include <stdlib.h>
#include <string.h>

/* The variables that a build or a workload may rely on. They are saved, because the nightly job
 * does not run in the user's environment. */
static const char kept_variables[] =
    "PATH CC CXX CFLAGS CXXFLAGS CPPFLAGS LDFLAGS LDLIBS CPATH LIBRARY_PATH LD_LIBRARY_PATH "
    "PKG_CONFIG_PATH MLCC_COMPILER MLCC_EXCLUDE MLCC_PLUGIN";

static const char *tuned_projects_folder(const struct settings *settings)
{
    const char *const state = settings_state_directory(settings);
    return state ? path_join(state, "projects") : NULL;
}

static const char *first_line(void)
{
    return string_format("mlcc-project=%d", TUNED_PROJECTS_VERSION);
}

static void add_line(struct text *out, const char *key, const char *value)
{
    if (!value)
        return;
    text_format(out, "%s=", key);
    text_add_escaped(out, value, "");
    text_add(out, "\n");
}

bool tuned_projects_add(const struct settings *settings, struct tuned_project *project,
                        const char *root, const struct strings *files)
{
    project->tree = path_is_within(project->directory, root) ? root : project->directory;
    project->outside = path_is_within(root, project->tree) ? NULL : root;
    for (size_t i = 0; !project->outside && i < files->count; i++)
        project->outside = path_is_within(files->items[i], project->tree) ? NULL : files->items[i];
    struct text out = {0};
    text_format(&out, "%s\n", first_line());
    add_line(&out, "program", project->program);
    add_line(&out, "directory", project->directory);
    add_line(&out, "tree", project->tree);
    add_line(&out, "outside", project->outside);
    for (size_t i = 0; i < project->arguments.count; i++)
        add_line(&out, "argument", project->arguments.items[i]);
    const struct strings names = strings_split(kept_variables, " ");
    for (size_t i = 0; i < names.count; i++)
        if (getenv(names.items[i]))
            add_line(&out, "variable",
                     string_format("%s=%s", names.items[i], getenv(names.items[i])));
    const char *const folder = tuned_projects_folder(settings);
    const char *const name =
        hash_to_string(hash_bytes(project->directory, strlen(project->directory)));
    return folder && directory_make(folder) &&
           file_publish(string_format("%s/%.16s.project", folder, name), out.data, out.length);
}

static void take_line(const char *key, const char *value, struct tuned_project *project)
{
    if (string_equal(key, "program"))
        project->program = value;
    else if (string_equal(key, "directory"))
        project->directory = value;
    else if (string_equal(key, "tree"))
        project->tree = value;
    else if (string_equal(key, "outside"))
        project->outside = value;
    else if (string_equal(key, "argument"))
        strings_add(&project->arguments, value);
    else if (string_equal(key, "variable"))
        strings_add(&project->variables, value);
}

static bool read_project(const char *path, struct tuned_project *project)
{
    struct text contents = {0};
    if (!file_read(path, &contents))
        return false;
    const struct strings lines = strings_split(text_string(&contents), "\r\n");
    if (lines.count == 0 || !string_equal(lines.items[0], first_line()))
        return error_set("'%s' is no project of format version %d", path, TUNED_PROJECTS_VERSION);
    for (size_t i = 1; i < lines.count; i++) {
        char *value = string_copy(lines.items[i]);
        const char *const key = strsep(&value, "=");
        if (value)
            take_line(key, string_unescape(value), project);
    }
    return (project->program && project->directory && project->tree && project->tree[0] == '/' &&
            path_is_within(project->directory, project->tree)) ||
           error_set("'%s' is damaged; delete it, or tune the project again", path);
}

size_t tuned_projects_list(const struct settings *settings, struct tuned_project **projects,
                           struct strings *problems)
{
    const char *const folder = tuned_projects_folder(settings);
    struct strings names = {0};
    size_t count = 0;
    *projects = NULL;
    if (folder)
        directory_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        struct tuned_project project = {0};
        if (!string_ends(names.items[i], ".project"))
            continue;
        if (read_project(path_join(folder, names.items[i]), &project))
            *ARENA_PUSH(*projects, count) = project;
        else
            strings_add(problems, string_copy(error_last()));
    }
    return count;
}
