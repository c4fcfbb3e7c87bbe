#include "base/files/undo.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/file_time.h"
#include "base/files/path.h"
#include "base/files/walk.h"
#include "base/pack.h"
#include "base/process/descendants.h"
#include "base/trial_protocol.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

/* How long after the tune's last sign of life a write may still be its own. */
enum { LAST_WRITE_SECONDS = 3 };

void undo_add(struct undo_entries *entries, struct undo_entry entry)
{
    *ARENA_PUSH(entries->items, entries->count) = entry;
}

static void pack_time(struct text *out, struct timespec time)
{
    pack_number(out, (uint64_t)time.tv_sec, 8);
    pack_number(out, (uint64_t)time.tv_nsec, 4);
}

static struct timespec unpack_time(struct unpacker *in)
{
    const time_t seconds = (time_t)unpack_number(in, 8);
    return (struct timespec){seconds, (long)unpack_number(in, 4)};
}

/* Another tune removes the folder of logs when it finds it empty. */
static int open_for_writing(const char *log)
{
    int fd;
    do
        fd = open(log, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    while (fd < 0 && errno == ENOENT && directory_make(path_directory(log)));
    return fd;
}

bool undo_write(const char *log, const struct undo_entries *entries)
{
    struct text out = {0};
    for (const struct undo_entry *it = entries->items; it < entries->items + entries->count; it++) {
        const size_t start = out.length;
        pack_number(&out, it->action, 1);
        pack_string(&out, it->path);
        pack_string(&out, it->other ? it->other : "");
        pack_time(&out, it->before);
        pack_time(&out, it->after);
        pack_hash(&out, hash_bytes(out.data + start, out.length - start));
    }
    if (out.length == 0)
        return true;
    const int fd = open_for_writing(log);
    if (fd < 0)
        return error_from_errno("write", log);
    const bool done = (file_write_descriptor(fd, out.data, out.length) && fdatasync(fd) == 0) ||
                      error_from_errno("write", log);
    close(fd);
    return done;
}

/* An entry that was cut short is dropped: its change was never made. */
static struct undo_entries read_entries(int fd)
{
    struct text contents = {0};
    struct undo_entries entries = {0};
    file_read_descriptor(fd, &contents);
    for (struct unpacker in = {contents.data, contents.length, false}; in.left > 0;) {
        const char *const start = in.at;
        struct undo_entry entry = {.action = (enum undo_action)unpack_number(&in, 1)};
        entry.path = unpack_string(&in);
        entry.other = unpack_string(&in);
        entry.before = unpack_time(&in);
        entry.after = unpack_time(&in);
        const struct hash checksum = hash_bytes(start, (size_t)(in.at - start));
        if (!hash_equal(unpack_hash(&in), checksum) || in.failed)
            break;
        undo_add(&entries, entry);
    }
    return entries;
}

void undo_mark_alive(const char *log)
{
    utimensat(AT_FDCWD, log, NULL, 0);
}

static struct strings paths_with(const struct undo_entries *entries, enum undo_action action)
{
    struct strings paths = {0};
    for (size_t i = 0; i < entries->count; i++)
        if (entries->items[i].action == action)
            strings_add(&paths, entries->items[i].path);
    return paths;
}

static bool is_as_saved(const struct undo_entry *entry)
{
    return file_size(entry->path) == file_size(entry->other) &&
           time_compare(file_time(entry->path), file_time(entry->other)) == 0;
}

/* Removes the files that trial builds wrote, which needs no room on the disk and makes some.
 * Returns the entries whose copies are to be put back. A file written after `last_write` comes from
 * a later build, which may have linked a trial's objects: it stays, to be made again by the next
 * build. */
static struct undo_entries remove_trials(const struct undo_entries *entries, time_t last_write)
{
    const struct strings kept = paths_with(entries, UNDO_KEEP);
    struct undo_entries restored = {0};
    for (const struct undo_entry *it = entries->items; it < entries->items + entries->count; it++) {
        if (it->action < UNDO_RESTORE_OBJECT || it->action > UNDO_RESTORE_DERIVED ||
            strings_contain(&kept, it->path))
            continue;
        if (last_write > 0 && file_time(it->path).tv_sec > last_write) {
            if (it->action != UNDO_RESTORE_DERIVED)
                file_set_time(it->path, UNDO_OUTDATED_TIME);
            continue;
        }
        /* A copy is missing only if an earlier replay got as far as removing it. */
        if (file_is_regular(it->other) && !is_as_saved(it))
            unlink(it->path);
        undo_add(&restored, *it);
    }
    return restored;
}

/* A file that is written after `last_write` may have been linked from instrumented objects. */
static void remove_outputs(const struct undo_entries *entries, time_t last_write)
{
    const struct strings outputs = paths_with(entries, UNDO_REMOVE_OUTPUT);
    for (size_t i = 0; i < outputs.count; i++) {
        if (last_write > 0 && file_time(outputs.items[i]).tv_sec > last_write)
            file_set_time(outputs.items[i], UNDO_OUTDATED_TIME);
        else if (file_is_regular(outputs.items[i]))
            file_remove_output(outputs.items[i]);
    }
}

/* Whether a file below the entry's folder was written after its time `after`. The hidden files that
 * build tools and editors keep do not count. */
static bool has_newer_file(const struct undo_entry *folder)
{
    const struct strings own = {(const char *[]){folder->other, NULL}, 1};
    const struct walk walk = walk_folder(folder->path, &own, WALK_VERSION_CONTROL);
    for (const struct walk_entry *it = walk.items; it < walk.items + walk.count; it++)
        if (S_ISREG(it->status.st_mode) && path_base(it->path)[0] != '.' &&
            time_compare(it->status.st_mtim, folder->after) > 0)
            return true;
    return !walk.complete;
}

static void outdate(const struct undo_entries *entries)
{
    bool relink = false;
    for (const struct undo_entry *it = entries->items; it < entries->items + entries->count; it++) {
        if (it->action == UNDO_OUTDATE && time_compare(file_time(it->path), it->after) >= 0)
            file_set_time(it->path, UNDO_OUTDATED_TIME);
        relink = relink || (it->action == UNDO_CHECK_FOLDER && has_newer_file(it));
    }
    const struct strings linked = paths_with(entries, UNDO_RESTORE_LINKED);
    for (size_t i = 0; relink && i < linked.count; i++)
        file_set_time(linked.items[i], UNDO_OUTDATED_TIME);
}

static void remove_folders(const struct undo_entries *entries, enum undo_action action)
{
    const struct strings folders = paths_with(entries, action);
    for (size_t i = 0; i < folders.count; i++)
        directory_remove(folders.items[i]);
}

/* Each step can be repeated, so a replay that is itself killed is simply made again. `last_write`
 * is 0 if nothing but the tune can have built in the tree. */
static void apply_entries(const struct undo_entries *entries, time_t last_write)
{
    const struct strings markers = paths_with(entries, UNDO_KILL);
    for (size_t i = 0; i < markers.count; i++)
        processes_kill_marked(markers.items[i]);
    for (size_t i = entries->count; i > 0; i--) {
        const struct undo_entry *const it = &entries->items[i - 1];
        if (it->action == UNDO_TIME && time_compare(file_time(it->path), it->after) == 0)
            file_set_time(it->path, it->before);
    }
    remove_outputs(entries, last_write);
    const struct undo_entries restored = remove_trials(entries, last_write);
    remove_folders(entries, UNDO_REMOVE_FIRST);
    for (size_t i = 0; i < restored.count; i++)
        if (!file_is_regular(restored.items[i].path))
            file_copy(restored.items[i].other, restored.items[i].path);
    outdate(entries);
    remove_folders(entries, UNDO_REMOVE_LAST);
}

void undo_apply(const struct undo_entries *entries)
{
    apply_entries(entries, 0);
}

void undo_discard(const char *log)
{
    unlink(log);
    rmdir(path_directory(log));
}

void undo_replay(const char *log)
{
    const int fd = open(log, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return;
    const struct undo_entries entries = read_entries(fd);
    close(fd);
    apply_entries(&entries, 0);
    undo_discard(log);
}

/* The compiles of a parallel build all find the log. One repairs, and the others wait for it. */
static void repair(const char *log, const char *lock_path)
{
    const int fd = open(log, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    if (fd < 0)
        return;
    const int lock = open(lock_path, O_RDWR | O_CLOEXEC);
    const bool lock_is_gone = lock < 0 && errno == ENOENT;
    struct stat status;
    if (flock(fd, LOCK_EX) == 0 && (lock_is_gone || flock(lock, LOCK_EX | LOCK_NB) == 0) &&
        fstat(fd, &status) == 0 && status.st_nlink > 0 && status.st_uid == geteuid()) {
        const struct undo_entries entries = read_entries(fd);
        apply_entries(&entries, status.st_mtime + LAST_WRITE_SECONDS);
        undo_discard(log);
    }
    if (lock >= 0)
        close(lock);
    close(fd);
}

void undo_repair_abandoned(const struct settings *settings)
{
    const char *const state = settings_state_directory(settings);
    if (!state || getenv(TRIAL_OWNER_VARIABLE))
        return;
    const char *const logs = path_join(state, UNDO_LOGS_FOLDER);
    struct strings names = {0};
    if (access(logs, F_OK) != 0 || !directory_list(logs, &names))
        return;
    for (size_t i = 0; i < names.count; i++)
        repair(path_join(logs, names.items[i]),
               string_format("%s/" UNDO_TUNES_FOLDER "/%s/" UNDO_LOCK_FILE, state, names.items[i]));
}
