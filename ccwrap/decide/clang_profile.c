#include "ccwrap/decide/clang_profile.h"

#include "base/files/file.h"
#include "base/files/path.h"
#include "predict/profile_format/clang_records.h"

#include <unistd.h>

static const char derived_prefix[] = "derived-";

/* One that is still in use is made again. */
static void remove_old_files(const char *folder, double now)
{
    enum { WEEK = 7 * 24 * 3600 };
    const struct strings paths = directory_paths_starting(folder, derived_prefix);
    for (size_t i = 0; i < paths.count; i++)
        if (file_change_time(paths.items[i]) < now - WEEK)
            unlink(paths.items[i]);
}

const char *clang_profile_binary(const struct call *call, const char *stem,
                                 const struct profile_table *counts, struct hash contents)
{
    /* A package build may have no home, and must still get its profile. */
    const char *const cache = settings_cache_directory(&call->settings);
    const char *const folder = cache && directory_make(cache) && access(cache, W_OK) == 0
                                   ? cache
                                   : path_directory(profile_file(stem, PROFILE_COUNTS_FILE));
    const char *const path =
        string_format("%s/%s%s-%s.profdata", folder, derived_prefix,
                      profile_compiler(call->toolchain.name), hash_to_string(contents));
    if (file_is_regular(path))
        return path;
    const struct clang_tool tool = {call->compiler.path, call->toolchain.name};
    struct strings records = {0};
    remove_old_files(folder, call->started);
    return clang_records_of_profile(&tool, stem, counts, &records) &&
                   clang_records_write(&tool, &records, path)
               ? path
               : NULL;
}
