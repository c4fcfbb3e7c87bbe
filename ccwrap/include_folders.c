#include "ccwrap/include_folders.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/files/path.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* The most folders in an #include's name that are followed. The limit also ends a loop of symbolic
 * links. */
enum { MOST_DEPTH = 4 };

/* Every name in the headers' paths, sorted. */
static struct strings names_in(const struct strings *headers)
{
    struct strings names = {0};
    for (size_t i = 0; i < headers->count; i++) {
        const struct strings parts = strings_split(headers->items[i], "/");
        strings_extend(&names, &parts);
    }
    strings_sort(&names);
    return names;
}

/* Hashes those of the folder's entries that are among `names`, and adds their paths to `found`. */
static struct hash hash_entries(const char *folder, const struct strings *names,
                                struct strings *found)
{
    struct strings entries = {0};
    struct hash hash = {0};
    directory_list(folder, &entries);
    for (size_t i = 0; i < entries.count; i++) {
        if (strings_sorted_contain(names, entries.items[i])) {
            hash_add_string(&hash, entries.items[i]);
            strings_add(found, path_join(folder, entries.items[i]));
        }
    }
    return hash;
}

static void add_once(struct strings *folders, const char *folder)
{
    if (!strings_contain(folders, folder))
        strings_add(folders, folder);
}

/* The compiler's own folders change only with an upgrade, which replaces the old headers too. */
static struct strings searched_folders(const struct strings *options, const char *source,
                                       const struct strings *headers)
{
    static const char *const prefixes[] = {"-I",       "-Wp,-I",     "-iquote",
                                           "-isystem", "-idirafter", "--include-directory"};
    static const char *const variables[] = {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"};
    struct strings folders = strings_split(". /usr/local/include", " ");
    add_once(&folders, path_directory(source));
    for (size_t i = 0; i < options->count; i++) {
        for (size_t j = 0; j < COUNT_OF(prefixes); j++) {
            const char *const rest = string_after(options->items[i], prefixes[j]);
            if (rest && (*rest || i + 1 < options->count))
                add_once(&folders, *rest ? rest + (*rest == '=') : options->items[i + 1]);
        }
    }
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const char *const value = getenv(variables[i]);
        const struct strings listed = strings_split(value ? value : "", ":");
        strings_extend(&folders, &listed);
    }
    for (size_t i = 0; i < headers->count; i++)
        if (!string_after(headers->items[i], "/usr/"))
            add_once(&folders, path_directory(headers->items[i]));
    return folders;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

void include_folders_pack(const struct strings *options, const char *source,
                          const struct strings *headers, double racy_since, struct text *out)
{
    static const struct hash never_matches = {1, 0};
    const struct strings names = names_in(headers);
    struct strings level = searched_folders(options, source, headers);
    struct strings done = {0};
    for (int depth = 0; depth <= MOST_DEPTH && headers->count > 0; depth++) {
        struct strings below = {0};
        for (size_t i = 0; i < level.count; i++) {
            const char *const folder = level.items[i];
            if ((depth > 0 && !is_folder(folder)) || strings_contain(&done, folder))
                continue;
            strings_add(&done, folder);
            pack_string(out, folder);
            pack_hash(out, file_change_time(folder) < racy_since ? file_signature(folder)
                                                                 : never_matches);
            pack_hash(out, hash_entries(folder, &names, &below));
        }
        level = below;
    }
    pack_string(out, "");
}

bool include_folders_are_unchanged(struct unpacker *in, const struct strings *headers)
{
    struct strings names = {0};
    for (const char *folder; *(folder = unpack_string(in));) {
        const struct hash signature = unpack_hash(in);
        const struct hash entries = unpack_hash(in);
        if (hash_equal(signature, file_signature(folder)))
            continue;
        if (names.count == 0)
            names = names_in(headers);
        if (!hash_equal(entries, hash_entries(folder, &names, &(struct strings){0})))
            return false;
    }
    return true;
}
