#include "base/project.h"

#include "base/files/build_folder.h"
#include "base/files/path.h"
#include "base/trial_protocol.h"

#include <glob.h>
#include <stdlib.h>

void project_find(const char *directory, const struct settings *user_settings,
                  struct project *project)
{
    project->settings = *user_settings;
    const char *const file = path_find_upward(directory, SETTINGS_FILE);
    project->settings_folder = file ? path_directory(file) : NULL;
    if (file)
        settings_add_project(&project->settings, file);

    const char *const trial = getenv(TRIAL_FOLDER_VARIABLE);
    const char *const trial_root = getenv(TRIAL_ROOT_VARIABLE);
    if (trial && trial_root) {
        project->plan_path = path_join(trial, PLAN_FILE);
        project->root = trial_root;
        return;
    }

    project->plan_path = settings_get(&project->settings, SETTING_PLAN);
    if (!project->plan_path)
        project->plan_path = path_find_upward(directory, PLAN_FILE);
    else if (string_equal(project->plan_path, "none"))
        project->plan_path = NULL;

    const char *root_file = project->plan_path ? project->plan_path : file;
    if (!root_file)
        root_file = path_find_upward(directory, ".git");
    project->root = path_resolve(root_file ? path_directory(root_file) : ".");
    if (!project->root)
        project->root = directory;
}

void project_find_for_build(const char *directory, const struct settings *user_settings,
                            struct project *project)
{
    project_find(directory, user_settings, project);
    struct build_folder build;
    if (project->plan_path || settings_get(&project->settings, SETTING_PLAN) ||
        !build_folder_find(directory, &build))
        return;
    struct project of_sources;
    project_find(build.sources, user_settings, &of_sources);
    if (of_sources.plan_path || (of_sources.settings_folder && !project->settings_folder &&
                                 settings_get(&of_sources.settings, SETTING_ALLOW)))
        *project = of_sources;
}

/* The build may reach the files behind a link by their real paths, as CMake and `make -C` do. */
static bool names_link_to(const struct project *project, const char *pattern, const char *path)
{
    const char *const base = project->settings_folder ? project->settings_folder : project->root;
    glob_t found = {0};
    bool covers = false;
    glob(path_join(base, pattern), GLOB_NOSORT, NULL, &found);
    for (size_t i = 0; !covers && i < found.gl_pathc; i++) {
        const char *const target = path_resolve(found.gl_pathv[i]);
        covers = target && path_is_within(path, target);
    }
    globfree(&found);
    return covers;
}

bool project_excludes(const struct project *project, const char *path)
{
    const char *const setting = settings_get(&project->settings, SETTING_EXCLUDE);
    if (!setting)
        return false;
    /* Err on the side of excluding too much: a pattern may match at any depth, and a folder covers
     * all that is in it. */
    const struct strings patterns = strings_split(setting, " \t,:;");
    for (size_t i = 0; i < patterns.count; i++) {
        const char *pattern = patterns.items[i];
        if (string_after(pattern, "./"))
            pattern += 2;
        const char *const anchor = pattern[0] == '/' ? "" : "*/";
        const char *const inside = string_ends(pattern, "/") ? "*" : "/*";
        if (string_matches(
                path, string_format("%s%s %s%s%s", anchor, pattern, anchor, pattern, inside)) ||
            names_link_to(project, pattern, path))
            return true;
    }
    return false;
}
