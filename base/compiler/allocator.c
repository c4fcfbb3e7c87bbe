#include "base/compiler/allocator.h"
#include "base/compiler/identity.h"
#include "base/files/file.h"
#include "base/files/path.h"

/* A compiler that does not find the file prints its name as it was given. */
static const char *find_library(const struct compiler *compiler, const char *name,
                                const char *suffix)
{
    struct child child = compiler_scratch_run(compiler);
    strings_add(&child.arguments, string_format("-print-file-name=lib%s%s", name, suffix));
    const char *const path = child_run(&child) ? string_trim(text_string(&child.output[0])) : "";
    return *path == '/' && file_is_regular(path) ? path : NULL;
}

struct allocator allocator_find(const struct compiler *compiler, const char *name, bool only_static)
{
    const char *path = find_library(compiler, name, "_pic.a");
    path = path ? path : find_library(compiler, name, ".a");
    if (path || only_static)
        return (struct allocator){path, false};
    path = find_library(compiler, name, ".so");
    return (struct allocator){path && path_is_system_library(path) ? path : NULL, true};
}

const char *allocator_missing(const char *name)
{
    return string_format("this machine lacks %s; install the package lib%s-dev", name, name);
}
