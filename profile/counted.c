#include "profile/counted.h"

#include "base/arena.h"
#include "base/files/build_folder.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/trial_protocol.h"
#include "profile/clang_counts.h"
#include "profile/gcda_reader.h"

#include <stdlib.h>
#include <string.h>

/* A line of the file TRIAL_COUNTED. */
struct copy {
    struct profile_line key;
    const char *counts;
    uint32_t ident;
};

/* A profile names a file in the same way in every checkout, and for every build folder. */
static const char *portable_name(const char *path, const char *root)
{
    struct build_folder build;
    if (build_folder_find(path_directory(path), &build))
        return path_relative(path, build.top);
    if (path_is_within(path, root))
        return path_relative(path, root);
    return string_after(path, "/usr/") ? path : path_base(path);
}

static size_t read_copies(const struct session *session, const char *root, struct copy **copies)
{
    struct text text = {0};
    file_read(session_path(session, TRIAL_COUNTED), &text);
    struct strings lines = strings_split(text_string(&text), "\n");
    strings_sort_unique(&lines); /* a source may have been compiled twice */
    struct strings paths = {0};
    struct strings names = {0};
    size_t count = 0;
    for (size_t i = 0; i < lines.count; i++) {
        const struct strings fields = strings_split(lines.items[i], "\t");
        if (fields.count != 5)
            continue;
        const size_t file = strings_index(&paths, fields.items[4]);
        if (file >= names.count) {
            struct text name = {0};
            text_add_escaped(
                &name, portable_name(string_unescape(string_copy(fields.items[4])), root), "#");
            strings_add(&paths, fields.items[4]);
            strings_add(&names, text_string(&name));
        }
        *ARENA_PUSH(*copies, count) = (struct copy){
            {.file = names.items[file], .symbol = fields.items[1], .shape = fields.items[2]},
            fields.items[0],
            (uint32_t)strtoul(fields.items[3], NULL, 10)};
    }
    return count;
}

static bool clear_runs(const struct session *session)
{
    const char *const raw = session_path(session, TRIAL_RAW_COUNTS);
    return directory_remove(session_path(session, TRIAL_PROCESSES)) && directory_remove(raw) &&
           directory_make(raw);
}

bool counted_clear(const struct session *session)
{
    return directory_remove(session_path(session, TRIAL_COUNTED)) &&
           directory_remove(session_path(session, TRIAL_GRAPHS)) &&
           directory_remove(session_path(session, TRIAL_NOT_ATOMIC)) &&
           directory_remove(session_path(session, TRIAL_LINKED)) &&
           directory_remove(session_path(session, TRIAL_BRANCHES)) && clear_runs(session);
}

struct counted_functions counted_begin_runs(const struct session *session,
                                            const struct program *program)
{
    clear_runs(session);
    struct copy *copies = NULL;
    const size_t count = read_copies(session, program->root, &copies);
    if (count > 1)
        qsort(copies, count, sizeof *copies, profile_line_compare);
    struct counted_functions functions = {0};
    for (size_t i = 0; i < count; i++)
        if (i == 0 || profile_line_compare(&copies[i - 1], &copies[i]) != 0)
            ARENA_PUSH(functions.items, functions.count)->key = copies[i].key;
    return functions;
}

struct counted_function *counted_find(const struct counted_functions *functions,
                                      const struct profile_line *key)
{
    return functions->count > 0 ? bsearch(key, functions->items, functions->count,
                                          sizeof *functions->items, profile_line_compare)
                                : NULL;
}

static void add_gcc_counts(const char *folder, const struct copy *copies, size_t count,
                           struct counted_functions *functions)
{
    struct gcda gcda = {0};
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || !string_equal(copies[i - 1].counts, copies[i].counts))
            gcda = gcda_read(path_join(folder, copies[i].counts));
        struct counted_function *const function = counted_find(functions, &copies[i].key);
        const struct gcc_counters *const counters = gcda_find(&gcda, copies[i].ident);
        if (function && counters) {
            gcc_counters_add(&function->counters, counters);
            function->ran = gcc_counters_peak(&function->counters) > 0;
        }
    }
}

bool counted_read(const struct session *session, const struct program *program,
                  struct counted_functions *functions)
{
    const char *const raw = session_path(session, TRIAL_RAW_COUNTS);
    if (program->family == FAMILY_CLANG) {
        struct strings ran = {0};
        const bool done = clang_counts_list(program, raw, &ran);
        for (size_t i = 0; i < functions->count; i++)
            functions->items[i].ran = strings_sorted_contain(&ran, functions->items[i].key.symbol);
        return done;
    }
    struct copy *copies = NULL;
    const size_t count = read_copies(session, program->root, &copies);
    struct strings names = {0};
    directory_list(raw, &names);
    add_gcc_counts(raw, copies, count, functions);
    for (size_t i = 0; i < names.count; i++)
        if (!file_is_regular(path_join(raw, names.items[i])))
            add_gcc_counts(path_join(raw, names.items[i]), copies, count, functions);
    return true;
}

struct strings counted_names(const struct session *session, const struct program *program)
{
    struct copy *copies = NULL;
    const size_t count = read_copies(session, program->root, &copies);
    struct strings names = {0};
    for (size_t i = 0; i < count; i++)
        strings_add(&names,
                    program->family == FAMILY_GCC ? copies[i].counts : copies[i].key.symbol);
    strings_sort_unique(&names);
    return names;
}
