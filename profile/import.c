#include "profile/import.h"

#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/trial_protocol.h"
#include "profile/clang_counts.h"
#include "profile/counted.h"
#include "profile/gcda_reader.h"

static struct strings files_of_counts(const char *folder)
{
    struct strings names = {0};
    struct strings paths = {0};
    directory_list(folder, &names);
    for (size_t i = 0; i < names.count; i++)
        if (string_matches(names.items[i], "*.gcda *.profraw"))
            strings_add(&paths, path_join(folder, names.items[i]));
    return paths;
}

bool import_has_counts(const struct strings *folders)
{
    for (size_t i = 0; i < folders->count; i++)
        if (files_of_counts(folders->items[i]).count == 0)
            return error_set("'%s' is no folder with counts, and no file of 'perf record'; build "
                             "with 'mlcc profile --instrument', "
                             "and run the programs with " COUNTS_FOLDER_VARIABLE "=FOLDER",
                             folders->items[i]);
    return true;
}

static bool refuse_as_foreign(const char *path)
{
    return error_set("'%s' is from another program or build; --from needs the sources, the folder, "
                     "the compiler and the options that --instrument had",
                     path);
}

static bool refuse_as_damaged(const char *path)
{
    return error_set("'%s' is truncated or damaged; copy it again, or remove it", path);
}

static bool check_clang_file(const struct program *program, const struct strings *known,
                             const char *path)
{
    if (!string_ends(path, ".profraw"))
        return refuse_as_foreign(path);
    const struct strings symbols = clang_counts_symbols(program, path);
    for (size_t i = 0; i < symbols.count; i++)
        if (!strings_sorted_contain(known, symbols.items[i]))
            return refuse_as_foreign(path);
    return symbols.count > 0 || refuse_as_damaged(path);
}

static bool check_gcc_file(const struct strings *known, const char *path)
{
    if (!strings_sorted_contain(known, path_base(path)))
        return refuse_as_foreign(path);
    return gcda_read(path).is_whole || refuse_as_damaged(path);
}

bool import_counts(const struct session *session, const struct program *program,
                   const struct strings *folders)
{
    const struct strings known = counted_names(session, program);
    const char *const raw = session_path(session, TRIAL_RAW_COUNTS);
    const bool gcc = program->family == FAMILY_GCC;
    for (size_t i = 0; i < folders->count; i++) {
        const struct strings paths = files_of_counts(folders->items[i]);
        for (size_t j = 0; j < paths.count; j++) {
            const char *const path = paths.items[j];
            const char *const own = string_format("%s/%zu", raw, i);
            if (!directory_make(own) || !file_copy(path, path_join(own, path_base(path))) ||
                !(gcc ? check_gcc_file(&known, path) : check_clang_file(program, &known, path)))
                return false;
        }
    }
    return true;
}
