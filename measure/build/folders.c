#include "measure/build/folders.h"

#include "base/files/path.h"

#include <stdlib.h>
#include <sys/stat.h>

bool folder_is_shared(const char *folder)
{
    const char *const home = getenv("HOME") ? path_resolve(getenv("HOME")) : NULL;
    struct stat status;
    return stat(folder, &status) != 0 || !S_ISDIR(status.st_mode) || (status.st_mode & S_ISVTX) ||
           string_equal(folder, "/") || (home && path_is_within(home, folder));
}

static void add_folder(struct strings *folders, const char *folder)
{
    if (folder && !folder_is_shared(folder) && !strings_contain(folders, folder))
        strings_add(folders, folder);
}

/* Where `cd PATH` leads. The folders on the way may not exist until the command makes them. */
static const char *follow(const char *current, const char *path)
{
    const struct strings steps = strings_split(path, "/");
    const char *folder = path[0] == '/' ? "/" : current;
    for (size_t i = 0; i < steps.count; i++) {
        if (string_equal(steps.items[i], ".."))
            folder = path_directory(folder);
        else if (!string_equal(steps.items[i], "."))
            folder = path_join(folder, steps.items[i]);
    }
    return folder;
}

struct strings folders_of_command(const char *command, const char *top)
{
    const struct strings words = strings_split(command, " \t\n;&|()'\"=");
    struct strings folders = {0};
    const char *current = top;
    for (size_t i = 0; i < words.count; i++) {
        const char *const before = i > 0 ? words.items[i - 1] : "";
        const char *const path = string_matches(before, "cd -C --directory --build")
                                     ? words.items[i]
                                     : string_after(words.items[i], "-C");
        if (!path || !*path)
            continue;
        const char *const folder = follow(current, path);
        add_folder(&folders, path_resolve(folder));
        if (string_equal(before, "cd"))
            current = folder;
    }
    return folders;
}

struct strings folders_of_outputs(const struct workspace *workspace,
                                  const struct trial_log *trial_log)
{
    struct strings folders = {0};
    for (size_t i = 0; i < trial_log->call_count; i++) {
        const char *const output = trial_log_output(&trial_log->calls[i]);
        if (output && !workspace_covers(workspace, output) &&
            !path_is_within(output, workspace->session->state))
            add_folder(&folders, path_directory(output));
    }
    if (folders.count == 0)
        return folders;
    /* What a build derives from its outputs is usually beside or above them. */
    const char *common = folders.items[0];
    for (size_t i = 1; i < folders.count; i++)
        while (!path_is_within(folders.items[i], common))
            common = path_directory(common);
    struct strings one = {0};
    add_folder(&one, common);
    strings_sort(&folders);
    return one.count > 0 ? one : folders;
}

struct strings folders_of_sources(const struct workspace *workspace,
                                  const struct trial_log *trial_log, const char *root)
{
    struct strings folders = {0};
    for (const struct call_record *it = trial_log->calls;
         it < trial_log->calls + trial_log->call_count; it++)
        if (folders.count == 0 && it->source && path_is_within(it->source, root) &&
            !workspace_covers(workspace, it->source))
            add_folder(&folders, root);
    return folders;
}
