#include "tune/pgo_merge.h"

#include "base/compiler/identity.h"
#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "predict/decision/pgo_profile.h"

#include <stdio.h>
#include <string.h>

bool pgo_counts_clear(const struct program *program, const char *folder)
{
    return directory_remove(program->family == FAMILY_GCC ? folder
                                                          : path_join(folder, PROFILE_RAW_FOLDER));
}

/* After GCC's magic number and version comes the time of the compile, which it never reads back. */
static bool clear_time_stamps(const char *folder)
{
    enum { STAMP_AT = 8, STAMP_BYTES = 4 };
    struct strings names = {0};
    bool done = true;
    directory_list(folder, &names);
    for (size_t i = 0; done && i < names.count; i++) {
        const char *const path = path_join(folder, names.items[i]);
        struct text contents = {0};
        done = file_read(path, &contents);
        if (done && contents.length >= STAMP_AT + STAMP_BYTES) {
            memset(contents.data + STAMP_AT, 0, STAMP_BYTES);
            done = file_publish(path, contents.data, contents.length);
        }
    }
    return done;
}

/* The raw format is that of one version of LLVM, so the tool must be the compiler's own. */
static bool merge(const struct program *program, const char *raw, const char *merged)
{
    struct compiler compiler;
    if (!compiler_find(program->driver, &compiler))
        return false;
    const struct strings found =
        program_candidates(compiler_ask(&compiler, "-print-prog-name=llvm-profdata"));
    if (found.count == 0)
        return error_set("%s has no llvm-profdata; install its llvm package", program->compiler);
    struct child child = {.path = found.items[0], .streams = STREAMS_CAPTURED};
    child.arguments = strings_split("llvm-profdata merge -j=1 -o", " ");
    strings_add(&child.arguments, merged);
    strings_add(&child.arguments, raw);
    return child_run(&child) || error_set("llvm-profdata failed: %s", error_last());
}

static bool share_among_units(const struct program *program, const char *folder)
{
    const char *const raw = path_join(folder, PROFILE_RAW_FOLDER);
    const char *const merged = path_join(folder, "merged");
    struct strings names = {0};
    struct hash contents;
    if (!directory_list(raw, &names) || names.count == 0)
        return directory_remove(folder);
    if (!merge(program, raw, merged) || !file_hash(merged, &contents) || !directory_remove(raw))
        return false;
    const char *const name = string_format("%.16s" PROFILE_SHARED_SUFFIX, hash_to_string(contents));
    const char *const line = string_format("%s\n", name);
    bool done = rename(merged, path_join(folder, name)) == 0 || error_from_errno("rename", merged);
    names = (struct strings){0};
    directory_list(folder, &names);
    for (size_t i = 0; done && i < names.count; i++)
        if (string_ends(names.items[i], PROFILE_CLANG_SUFFIX))
            done = file_publish(path_join(folder, names.items[i]), line, strlen(line));
    return done;
}

bool pgo_counts_merge(const struct program *program, const char *folder)
{
    if (program->family == FAMILY_GCC ? clear_time_stamps(folder)
                                      : share_among_units(program, folder))
        return true;
    const char *const why = string_copy(error_last());
    directory_remove(folder);
    return error_set("%s", why);
}
