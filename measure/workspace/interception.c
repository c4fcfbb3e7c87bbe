#include "measure/workspace/interception.h"

#include "base/compiler/compiler.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/files/path.h"
#include "base/intercept_protocol.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool link_wrapper(const char *folder, const char *name)
{
    const char *const path = path_join(folder, name);
    return symlink(layout_path(LAYOUT_WRAPPER), path) == 0 || errno == EEXIST ||
           error_from_errno("create", path);
}

/* A link for every compiler on the search path, for builds that name theirs. The links are never
 * removed, because a build that configures itself may have stored the path of one. */
static bool link_compilers(const char *folder, const char *search_path)
{
    bool done =
        directory_make(folder) && link_wrapper(folder, "mlcc") && link_wrapper(folder, "mlc++");
    const struct strings directories = strings_split(search_path, ":");
    for (size_t i = 0; done && i < directories.count; i++) {
        struct strings names = {0};
        directory_list(directories.items[i], &names);
        for (size_t j = 0; done && j < names.count; j++)
            if (compiler_name_is_known(names.items[j]) &&
                !string_matches(names.items[j], "c[89]9*"))
                done = link_wrapper(folder, names.items[j]);
    }
    return done;
}

/* Puts mlcc in front of the compiler that the user's variable names. */
static const char *compiler_variable(const char *variable, const char *name)
{
    const char *const folder = path_directory(layout_path(LAYOUT_WRAPPER));
    const char *const wrapper = strpbrk(folder, " \t'\"$&;()") ? name : path_join(folder, name);
    const char *const given = getenv(variable);
    const struct strings words = strings_split(given ? given : "", " \t");
    if (words.count == 0)
        return string_format("%s=%s", variable, wrapper);
    if (string_matches(path_base(words.items[0]), "mlcc mlc++ mlcc-*"))
        return string_format("%s=%s", variable, given);
    return string_format("%s=%s %s", variable, wrapper, given);
}

void interception_set_compilers(struct strings *environment)
{
    strings_add(environment, compiler_variable("CC", "mlcc"));
    strings_add(environment, compiler_variable("CXX", "mlc++"));
}

/* The loader splits its list at spaces and colons, and has no way to quote them. */
static void preload(struct strings *environment)
{
    const char *const library = layout_path(LAYOUT_INTERCEPT);
    const char *const others = getenv("LD_PRELOAD");
    if (strpbrk(library, " :"))
        return;
    strings_add(environment, others && *others ? string_format("LD_PRELOAD=%s:%s", others, library)
                                               : string_format("LD_PRELOAD=%s", library));
    strings_add(environment, string_format(INTERCEPT_VARIABLE "=%s", layout_path(LAYOUT_WRAPPER)));
    const struct strings copied = strings_split(INTERCEPT_COPIED, " ");
    for (size_t i = 0; i < copied.count; i++)
        if (getenv(copied.items[i]))
            strings_add(environment, string_format(INTERCEPT_COPY_PREFIX "%s=%s", copied.items[i],
                                                   getenv(copied.items[i])));
}

bool interception_prepare(const char *state, struct strings *environment)
{
    const char *const inherited = getenv("PATH");
    const char *const search_path = inherited ? inherited : "/usr/local/bin:/usr/bin:/bin";
    struct hash name = {0};
    hash_add_string(&name, string_format("%s %s", layout_path(LAYOUT_WRAPPER), search_path));
    const char *const links = string_format("%s/compilers/%.16s", state, hash_to_string(name));
    strings_add(environment, string_format("PATH=%s:%s", links, search_path));
    preload(environment);
    return link_compilers(links, search_path);
}
