#include "measure/workspace/workspace.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/files/undo.h"
#include "measure/run/mount_view.h"
#include "measure/workspace/tree_files.h"

#include <fcntl.h>
#include <sys/mount.h>
#include <sys/statvfs.h>
#include <unistd.h>

enum { MOST_COPIED_FILES = 200000, MOST_COPIED_GIB = 4 };

/* Most of a repository's bytes are in these, and files there are only ever added. The rest of it is
 * copied, so that a build which asks for the current commit always gets the same answer. */
static const char history_folders[] = "*/.git/*objects */.hg/store */.svn/pristine";

static const char copies_folder[] = "workspace";

bool workspace_open(struct session *session, bool private, struct workspace *workspace)
{
    *workspace = (struct workspace){.session = session, .private = private};
    struct undo_entries entries = {0};
    undo_add(&entries, (struct undo_entry){.action = UNDO_KILL, .path = session->marker});
    undo_add(&entries, (struct undo_entry){.action = UNDO_REMOVE_FIRST,
                                           .path = session_path(session, copies_folder)});
    undo_add(&entries, (struct undo_entry){.action = UNDO_REMOVE_FIRST,
                                           .path = session_path(session, "builds")});
    if (!session_log(session, &entries))
        return false;
    workspace->unusable = private && !view_enter_namespace();
    return !workspace->unusable || error_from_errno("create", "a mount namespace");
}

static bool bind_over(const char *from, const char *to)
{
    return mount(from, to, NULL, MS_BIND | MS_REC, NULL) == 0 || error_from_errno("mount", to);
}

/* The shared files are opened before the copy hides them. They are mounted at their real paths and
 * never inside the copy's own folder, so that removing the copy cannot reach them. */
static bool mount_folder(const struct workspace_folder *folder)
{
    int *const shared = arena_alloc(folder->shared.count, sizeof *shared);
    for (size_t i = 0; i < folder->shared.count; i++)
        shared[i] = open(folder->shared.items[i], O_PATH | O_CLOEXEC);
    bool done = bind_over(folder->copy, folder->path);
    for (size_t i = 0; i < folder->shared.count; i++) {
        if (shared[i] < 0)
            continue;
        done = done &&
               bind_over(string_format("/proc/self/fd/%d", shared[i]), folder->shared.items[i]);
        close(shared[i]);
    }
    return done;
}

/* The current folder is not looked up again when something is mounted over it. */
static bool enter_top(const struct workspace *workspace)
{
    return chdir(workspace->session->top) == 0 ||
           error_from_errno("enter", workspace->session->top);
}

bool workspace_mount(struct workspace *workspace)
{
    if (!workspace->private)
        return true;
    workspace->mounted = true;
    for (size_t i = workspace->count; i > 0; i--)
        if (!mount_folder(&workspace->folders[i - 1]))
            return false;
    return enter_top(workspace);
}

static bool shows_copy(const struct workspace_folder *folder)
{
    struct stat shown;
    struct stat copy;
    return stat(folder->path, &shown) == 0 && stat(folder->copy, &copy) == 0 &&
           shown.st_dev == copy.st_dev && shown.st_ino == copy.st_ino;
}

bool workspace_unmount(struct workspace *workspace)
{
    if (!workspace->mounted)
        return true;
    for (const struct workspace_folder *it = workspace->folders;
         it < workspace->folders + workspace->count; it++)
        if (shows_copy(it) && umount2(it->path, MNT_DETACH) != 0)
            return error_from_errno("unmount", it->path);
    workspace->mounted = false;
    return enter_top(workspace);
}

static bool can_be_copied(const struct session *session, const char *top, const struct walk *walk)
{
    struct statvfs disk;
    if (string_equal(top, session->state) || string_equal(top, "/"))
        return error_set("'%s' holds mlcc's own files", top);
    if (!walk->complete || walk->count > MOST_COPIED_FILES || walk->bytes >> 30 >= MOST_COPIED_GIB)
        return error_set("'%s' is too large to copy: it has over %d files or %d GiB", top,
                         MOST_COPIED_FILES, MOST_COPIED_GIB);
    if (statvfs(session->folder, &disk) == 0 && disk.f_blocks > 0 &&
        disk.f_bavail * disk.f_frsize < 2 * walk->bytes)
        return error_set("'%s' has too little room for a copy of '%s'", session->state, top);
    return true;
}

/* Earlier folders inside this one have their own copies, which are mounted after it. */
static bool copy_folder(const struct workspace *workspace, struct workspace_folder *folder)
{
    struct strings inner = {0};
    struct strings skipped = {0};
    for (size_t i = 0; i < workspace->count; i++)
        strings_add(&inner, workspace->folders[i].path);
    strings_extend(&skipped, &inner);
    strings_add(&skipped, workspace->session->state);
    const struct walk walk = walk_folder(folder->path, &skipped, history_folders);
    for (const struct walk_entry *it = walk.items; it < walk.items + walk.count; it++) {
        const mode_t mode = it->status.st_mode;
        if (it->skipped ? !strings_contain(&inner, it->path)
                        : !S_ISREG(mode) && !S_ISDIR(mode) && !S_ISLNK(mode))
            strings_add(&folder->shared, it->path);
    }
    folder->copy =
        session_path(workspace->session, string_format("%s/%zu", copies_folder, workspace->count));
    return can_be_copied(workspace->session, folder->path, &walk) && walk_copy(&walk, folder->copy);
}

bool workspace_add(struct workspace *workspace, const char *folder)
{
    if (workspace_covers(workspace, folder))
        return true;
    struct session *const session = workspace->session;
    if (!workspace_unmount(workspace) ||
        (!session->disposable && !tree_lock_add(&session->tree_lock, folder)))
        return false;
    struct workspace_folder added = {.path = folder};
    const bool copied = !workspace->private || copy_folder(workspace, &added);
    if (copied)
        *ARENA_PUSH(workspace->folders, workspace->count) = added;
    workspace->unusable = !copied || !workspace_mount(workspace);
    return !workspace->unusable;
}

bool workspace_close(struct workspace *workspace)
{
    /* If this fails, the watchdog replays the log from outside the namespace. */
    if (!workspace_unmount(workspace))
        return false;
    workspace->private = false;
    undo_replay(workspace->session->undo_log);
    return true;
}

bool workspace_covers(const struct workspace *workspace, const char *path)
{
    for (size_t i = 0; i < workspace->count; i++)
        if (path_is_within(path, workspace->folders[i].path))
            return true;
    return false;
}

bool workspace_protects(const struct workspace *workspace, const char *path)
{
    if (workspace->session->disposable)
        return true;
    if (!workspace->mounted)
        return false;
    const char *const resolved = path_resolve(path);
    return workspace_covers(workspace, resolved ? resolved : path);
}

static bool is_inside_another(const struct workspace *workspace, size_t index)
{
    for (size_t i = index + 1; i < workspace->count; i++)
        if (path_is_within(workspace->folders[index].path, workspace->folders[i].path))
            return true;
    return false;
}

struct walk workspace_walk(const struct workspace *workspace)
{
    struct walk all = {.complete = true};
    for (size_t i = 0; i < workspace->count; i++) {
        if (is_inside_another(workspace, i))
            continue;
        const struct walk walk = walk_tree(workspace->session, workspace->folders[i].path);
        for (size_t j = 0; j < walk.count; j++)
            *ARENA_PUSH(all.items, all.count) = walk.items[j];
        all.bytes += walk.bytes;
        all.complete &= walk.complete;
    }
    return all;
}
