#include "base/compiler/compiler.h"

#include "base/error.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/files/path.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_distributor(const char *name)
{
    return string_matches(path_base(name), "distcc icecc");
}

bool compiler_name_is_launcher(const char *name)
{
    return string_matches(path_base(name), "ccache sccache") || is_distributor(name);
}

bool launcher_distributes(const struct strings *launcher)
{
    const char *const prefix = getenv("CCACHE_PREFIX");
    struct strings words = strings_split(prefix && launcher->count > 0 ? prefix : "", " ");
    strings_extend(&words, launcher);
    for (size_t i = 0; i < words.count; i++)
        if (is_distributor(words.items[i]))
            return true;
    return false;
}

bool compiler_name_is_wrapper(const char *name)
{
    return string_equal(path_base(name), path_base(LAYOUT_WRAPPER));
}

const char *compiler_behind_wrapper(const char *name)
{
    const char *const rest = string_after(path_base(name), "mlcc-");
    return rest && compiler_name_is_known(rest) ? rest : NULL;
}

size_t compiler_position(const struct strings *words)
{
    return words->count > 1 && compiler_name_is_launcher(words->items[0]);
}

static bool is_executable(const char *path)
{
    return file_is_regular(path) && access(path, X_OK) == 0;
}

/* Steps through the places where `name` may be. `rest` starts as search_path(name). */
static const char *next_candidate(const char *name, char **rest)
{
    while (*rest) {
        const char *const directory = strsep(rest, ":");
        const char *const path =
            strchr(name, '/') ? name : path_join(*directory ? directory : ".", name);
        if (is_executable(path))
            return path;
    }
    return NULL;
}

static char *search_path(const char *name)
{
    const char *const path = strchr(name, '/') ? "" : getenv("PATH");
    return string_copy(path ? path : "/usr/local/bin:/usr/bin:/bin");
}

struct strings program_candidates(const char *name)
{
    struct strings found = {0};
    char *rest = search_path(name);
    for (const char *path; (path = next_candidate(name, &rest));)
        strings_add(&found, path);
    return found;
}

struct strings compiler_command(const struct settings *settings)
{
    /* If another wrapper has called mlcc back, the setting names that wrapper, so it is ignored. */
    const char *const setting =
        getenv(COMPILER_LOOP_MARKER) ? "" : settings->of[SETTING_COMPILER].value;
    struct strings words = {0};
    if (is_executable(setting))
        strings_add(&words, setting); /* its path may have a space in it */
    else
        words = strings_split(setting, " \t");
    if (words.count == 0 || compiler_name_is_wrapper(words.items[0]))
        return strings_split("cc", " ");
    return words;
}

static const char *inode_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return "(none)";
    return string_format("(%ju.%ju)", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
}

/* A binary with a compiler's name calls nothing back, so its environment can stay untouched. */
static bool is_plain_compiler(const char *resolved)
{
    char magic[4] = {0};
    const int fd = compiler_name_is_known(resolved) ? file_open_regular(resolved) : -1;
    if (fd < 0)
        return false;
    const bool binary = read(fd, magic, sizeof magic) > 0 && memcmp(magic, "\177ELF", 4) == 0;
    close(fd);
    return binary;
}

static bool search(const char *name, struct compiler *compiler)
{
    const char *const marker = getenv(COMPILER_LOOP_MARKER);
    const char *const tried = marker ? marker : "";
    const char *const self = inode_of("/proc/self/exe");
    bool first = getenv("PATH") != NULL;
    char *rest = search_path(name);
    for (const char *path; (path = next_candidate(name, &rest)); first = false) {
        const char *const inode = inode_of(path);
        const char *const resolved = path_resolve(path);
        if (!resolved || string_equal(inode, self) || strstr(tried, inode) ||
            compiler_name_is_wrapper(resolved))
            continue;
        *compiler = (struct compiler){
            .path = path,
            .name = first ? name : path,
            .cplusplus = strstr(path_base(name), "++") != NULL,
            .distributes = is_distributor(resolved),
            .marker = is_plain_compiler(resolved)
                          ? NULL
                          : string_format(COMPILER_LOOP_MARKER "=%s%s", tried, inode),
        };
        return true;
    }
    return false;
}

bool compiler_find(const char *name, struct compiler *compiler)
{
    /* If the path is a link to mlcc with a compiler's name, look for that name on PATH instead. */
    if (search(name, compiler) ||
        (strchr(name, '/') && is_executable(name) && search(path_base(name), compiler)))
        return true;
    return error_set("cannot find the compiler '%s'%s", name,
                     strchr(name, '/') ? "" : " on PATH, other than mlcc itself");
}
