#include "measure/build/timestamps.h"

#include "base/files/file_time.h"

static void plan_changes(const struct strings *paths, struct timespec time,
                         struct undo_entries *changes)
{
    for (size_t i = 0; i < paths->count; i++)
        undo_add(changes, (struct undo_entry){.action = UNDO_TIME,
                                              .path = paths->items[i],
                                              .before = file_time(paths->items[i]),
                                              .after = time});
}

static bool log_unprotected(const struct workspace *workspace, const struct undo_entries *changes)
{
    struct undo_entries logged = {0};
    for (size_t i = 0; i < changes->count; i++)
        if (!workspace_protects(workspace, changes->items[i].path))
            undo_add(&logged, changes->items[i]);
    return session_log(workspace->session, &logged);
}

bool timestamps_change(const struct workspace *workspace, const struct strings *newer,
                       const struct strings *older, struct undo_entries *changes)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    *changes = (struct undo_entries){0};
    plan_changes(newer, now, changes);
    plan_changes(older, UNDO_OUTDATED_TIME, changes);
    if (!log_unprotected(workspace, changes))
        return false;
    struct undo_entries rounded = {0};
    for (struct undo_entry *it = changes->items; it < changes->items + changes->count; it++) {
        /* One that was edited while the log was written keeps the time of that edit. */
        if (time_compare(file_time(it->path), it->before) != 0)
            continue;
        file_set_time(it->path, it->after);
        /* Some file systems keep coarser times. */
        const struct timespec stored = file_time(it->path);
        if (time_compare(stored, it->after) < 0) {
            it->after = stored;
            undo_add(&rounded, *it);
        }
    }
    log_unprotected(workspace, &rounded);
    return true;
}
