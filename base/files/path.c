#include "base/files/path.h"

#include "base/array.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

char *path_join(const char *directory, const char *name)
{
    struct text path = {0};
    if (name[0] != '/') {
        text_add(&path, directory);
        if (!string_ends(directory, "/"))
            text_add(&path, "/");
    }
    text_add(&path, name);
    return text_string(&path);
}

const char *path_base(const char *path)
{
    const char *const slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

char *path_directory(const char *path)
{
    const char *const slash = strrchr(path, '/');
    if (!slash)
        return string_copy(".");
    return string_slice(path, slash == path ? 1 : (size_t)(slash - path));
}

const char *path_suffix(const char *path)
{
    const char *const dot = strrchr(path_base(path), '.');
    return dot ? dot : "";
}

char *path_resolve(const char *path)
{
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? string_copy(resolved) : NULL;
}

char *path_absolute(const char *path)
{
    const char *const directory = path_resolve(path_directory(path));
    if (directory)
        return path_join(directory, path_base(path));
    const char *const current = path_resolve(".");
    return path_join(current ? current : "/", path);
}

/* Takes ".." to undo the name before it, as the shell's `cd` does. */
static const char *as_spelt(const char *path)
{
    char *const current = path[0] == '/' ? NULL : get_current_dir_name();
    const struct strings steps = strings_split(path_join(current ? current : "/", path), "/");
    free(current);
    const char *spelt = "/";
    for (size_t i = 0; i < steps.count; i++)
        if (!string_equal(steps.items[i], "."))
            spelt = string_equal(steps.items[i], "..") ? path_directory(spelt)
                                                       : path_join(spelt, steps.items[i]);
    return spelt;
}

struct strings path_aliases(const char *path)
{
    const char *const all[] = {path_absolute(path), path_resolve(path), as_spelt(path)};
    struct strings names = {0};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i] && !strings_contain(&names, all[i]))
            strings_add(&names, all[i]);
    return names;
}

char *path_relative(const char *path, const char *directory)
{
    const struct strings to = strings_split(path, "/");
    const struct strings from = strings_split(directory, "/");
    size_t shared = 0;
    while (shared < to.count && shared < from.count &&
           string_equal(to.items[shared], from.items[shared]))
        shared++;
    struct strings steps = {0};
    for (size_t i = shared; i < from.count; i++)
        strings_add(&steps, "..");
    for (size_t i = shared; i < to.count; i++)
        strings_add(&steps, to.items[i]);
    return steps.count > 0 ? strings_join(&steps, "/") : string_copy(".");
}

char *path_find_upward(const char *directory, const char *name)
{
    for (;;) {
        char *const path = path_join(directory, name);
        if (access(path, F_OK) == 0)
            return path;
        const char *const parent = path_directory(directory);
        if (string_equal(parent, directory))
            return NULL;
        directory = parent;
    }
}

bool path_is_within(const char *path, const char *directory)
{
    const char *const rest = string_after(path, directory);
    return rest && (!*rest || *rest == '/' || string_equal(directory, "/"));
}

bool path_is_system_library(const char *path)
{
    const char *const resolved = path_resolve(path);
    return resolved && string_matches(resolved, "/usr/lib/* /usr/lib64/* /lib/* /lib64/*");
}
