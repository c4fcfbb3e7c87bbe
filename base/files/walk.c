#include "base/files/walk.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/process/signals.h"

#include <fcntl.h>
#include <fts.h>
#include <limits.h>
#include <unistd.h>

enum { MOST_WALKED = 500000 };

struct walk walk_folder(const char *top, const struct strings *skipped, const char *patterns)
{
    struct walk walk = {0};
    /* Below "/" are /proc and /sys. */
    const int options = FTS_PHYSICAL | FTS_NOCHDIR | (string_equal(top, "/") ? FTS_XDEV : 0);
    FTS *const tree = fts_open((char *const[]){string_copy(top), NULL}, options, NULL);
    if (!tree)
        return walk;
    for (FTSENT *entry; walk.count < MOST_WALKED && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_DP || entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR ||
            entry->fts_info == FTS_DNR)
            continue;
        const bool skip = entry->fts_info == FTS_D && entry->fts_level > 0 &&
                          (string_matches(entry->fts_path, patterns) ||
                           (skipped && strings_contain(skipped, entry->fts_path)));
        if (skip)
            fts_set(tree, entry, FTS_SKIP);
        if (entry->fts_info == FTS_F)
            walk.bytes += (uint64_t)entry->fts_statp->st_size;
        *ARENA_PUSH(walk.items, walk.count) =
            (struct walk_entry){string_copy(entry->fts_path), *entry->fts_statp, skip};
    }
    fts_close(tree);
    walk.complete = walk.count > 0 && walk.count < MOST_WALKED;
    return walk;
}

struct hash walk_signature(const struct walk *walk)
{
    struct hash signature = {0};
    for (const struct walk_entry *it = walk->items; it < walk->items + walk->count; it++) {
        if (it->skipped)
            continue;
        hash_add_string(&signature, it->path);
        hash_add_number(&signature, (uint64_t)it->status.st_ctim.tv_sec);
        hash_add_number(&signature, (uint64_t)it->status.st_ctim.tv_nsec);
    }
    return signature;
}

static bool copy_entry(const struct walk_entry *entry, const char *to)
{
    char target[PATH_MAX] = {0};
    if (S_ISREG(entry->status.st_mode))
        return file_copy(entry->path, to);
    /* Its owner must be able to fill it, and to empty it later. */
    if (S_ISDIR(entry->status.st_mode))
        return mkdir(to, (entry->status.st_mode & 0777) | 0700) == 0 ||
               error_from_errno("create", to);
    if (!S_ISLNK(entry->status.st_mode))
        return file_append(to, "", 0);
    return (readlink(entry->path, target, sizeof target - 1) > 0 && symlink(target, to) == 0) ||
           error_from_errno("copy", entry->path);
}

static const char *path_of_copy(const struct walk *walk, size_t index, const char *to)
{
    return index == 0 ? to
                      : path_join(to, path_below(walk->items[index].path, walk->items[0].path));
}

bool walk_copy(const struct walk *walk, const char *to)
{
    if (!directory_remove(to) || !directory_make(path_directory(to)))
        return false;
    for (size_t i = 0; i < walk->count; i++) {
        if (signals_interrupted())
            return error_set("interrupted");
        if (!copy_entry(&walk->items[i], path_of_copy(walk, i, to)) &&
            access(walk->items[i].path, R_OK) == 0)
            return false;
    }
    /* Filling a folder changes its time, so times come last. */
    for (size_t i = 0; i < walk->count; i++) {
        const struct stat *const status = &walk->items[i].status;
        if (!S_ISREG(status->st_mode))
            utimensat(AT_FDCWD, path_of_copy(walk, i, to),
                      (const struct timespec[]){status->st_atim, status->st_mtim},
                      AT_SYMLINK_NOFOLLOW);
    }
    return true;
}

const char *path_below(const char *path, const char *top)
{
    const char *const rest = string_after(path, string_equal(top, "/") ? "" : top);
    return rest && *rest == '/' ? rest + 1 : NULL;
}
