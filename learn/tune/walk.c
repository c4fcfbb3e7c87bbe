#include "learn/tune/walk.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/file.h"
#include "base/path.h"

#include <fts.h>
#include <limits.h>
#include <unistd.h>

enum { MOST_WALKED = 500000, MOST_COPIED = 50000, MOST_COPIED_BYTES = 1 << 30 };

struct walk walk_tree(const struct session *session, const char *top)
{
    struct walk walk = {0};
    FTS *const tree = fts_open((char *const[]){string_copy(top), NULL},
                               FTS_PHYSICAL | FTS_NOCHDIR | FTS_XDEV, NULL);
    if (!tree)
        return walk;
    for (FTSENT *entry; walk.count < MOST_WALKED && (entry = fts_read(tree));) {
        if (entry->fts_info == FTS_D && (string_matches(entry->fts_name, ".git .hg .svn") ||
                                         string_equal(entry->fts_path, session->folder)))
            fts_set(tree, entry, FTS_SKIP);
        else if (entry->fts_info != FTS_DP && entry->fts_info != FTS_NS &&
                 entry->fts_info != FTS_ERR && entry->fts_info != FTS_DNR)
            *ARENA_PUSH(walk.items, walk.count) =
                (struct walked){string_copy(entry->fts_path), *entry->fts_statp};
    }
    fts_close(tree);
    walk.complete = walk.count > 0 && walk.count < MOST_WALKED;
    return walk;
}

struct hash walk_stamp(const struct walk *walk)
{
    struct hash stamp = {0};
    for (size_t i = 0; i < walk->count; i++) {
        hash_add_string(&stamp, walk->items[i].path);
        hash_add_number(&stamp, (uint64_t)walk->items[i].status.st_ctim.tv_sec);
        hash_add_number(&stamp, (uint64_t)walk->items[i].status.st_ctim.tv_nsec);
    }
    return stamp;
}

static bool copy_entry(const struct walked *entry, const char *to)
{
    char target[PATH_MAX] = {0};
    if (S_ISREG(entry->status.st_mode))
        return file_copy(entry->path, to);
    if (S_ISDIR(entry->status.st_mode))
        return mkdir(to, 0700) == 0 || error_from_errno("create", to);
    return (readlink(entry->path, target, sizeof target - 1) > 0 && symlink(target, to) == 0) ||
           error_from_errno("copy", entry->path);
}

bool walk_copy(const struct walk *walk, const char *to)
{
    off_t bytes = 0;
    for (size_t i = 0; i < walk->count; i++)
        bytes += walk->items[i].status.st_size;
    if (!walk->complete || walk->count > MOST_COPIED || bytes > MOST_COPIED_BYTES)
        return error_set("the tree is too large to copy");
    bool done = directory_remove(to) && directory_make(to);
    for (size_t i = 1; done && i < walk->count; i++)
        done = copy_entry(&walk->items[i],
                          path_join(to, path_below(walk->items[i].path, walk->items[0].path)));
    return done;
}

const char *path_below(const char *path, const char *top)
{
    const char *const rest = string_after(path, string_equal(top, "/") ? "" : top);
    return rest && *rest == '/' ? rest + 1 : NULL;
}
