/* The undo log of a tune: how to take back each change that it makes to the user's files. An entry
 * is on disk before its change is made, so the log can be replayed however the tune ends: by the
 * tune, by its watchdog, or by any later call of mlcc.
 *
 * A tune with the folder STATE/tunes/NAME holds the lock STATE/tunes/NAME/lock while it lives, and
 * its log is STATE/undo/NAME. The folder of logs exists only while there is one. */
#ifndef MLCC_BASE_FILES_UNDO_H
#define MLCC_BASE_FILES_UNDO_H

#include "base/settings.h"

#include <time.h>

#define UNDO_LOGS_FOLDER "undo"
#define UNDO_TUNES_FOLDER "tunes"
#define UNDO_LOCK_FILE "lock"

enum undo_action {
    /* Kill the processes that have `path`, which is "NAME=VALUE", in their environment. */
    UNDO_KILL,
    /* Remove the tune's own folder `path`. FIRST does so before files are restored, to free disk
     * space, and LAST afterwards. */
    UNDO_REMOVE_FIRST,
    UNDO_REMOVE_LAST,
    /* Set the time of `path` back to `before`, if it is still `after`. */
    UNDO_TIME,
    /* Restore `path` from its saved copy `other`. The three are for an object, for a program or
     * library, and for a file that the build makes from those. */
    UNDO_RESTORE_OBJECT,
    UNDO_RESTORE_LINKED,
    UNDO_RESTORE_DERIVED,
    /* Cancel the restoring of `path`, which someone else has written. */
    UNDO_KEEP,
    /* Make `path` look out of date, if it was written at or after `after`. */
    UNDO_OUTDATE,
    /* If a file below the folder `path` was written after `after` and is not restored, it may have
     * been made from a trial. Make the programs and libraries look out of date, so that the next
     * build makes it again. The folder `other` is left out. */
    UNDO_CHECK_FOLDER,
    /* Remove `path`, which an instrumented build wrote. It may then be restored. */
    UNDO_REMOVE_OUTPUT,
};

struct undo_entry {
    enum undo_action action;
    const char *path;
    const char *other; /* or NULL */
    struct timespec before, after;
};

struct undo_entries {
    struct undo_entry *items;
    size_t count;
};

/* The modification time that makes a file look older than any source. Ninja takes a time of 0 to
 * mean that there is no such file, and 1 to stand for 0. */
#define UNDO_OUTDATED_TIME ((struct timespec){2, 0})

/* Appends an entry to a list in the arena. Nothing is written until undo_write(). */
void undo_add(struct undo_entries *entries, struct undo_entry entry);
/* Appends the entries to the log at the path `log`, durably. On failure, sets the last error. */
bool undo_write(const char *log, const struct undo_entries *entries);
/* Notes that the tune is still alive. A repair by a later call does not overwrite a file that was
 * written well after the last such note. */
void undo_mark_alive(const char *log);

/* Carries out entries that need not be in a log. */
void undo_apply(const struct undo_entries *entries);
/* Carries out the log, if there is one, and removes it. The caller holds the tune's lock. */
void undo_replay(const char *log);
/* Removes the log without carrying it out. */
void undo_discard(const char *log);

/* Replays the logs of this user's tunes that died without doing so. Never fails, and costs one
 * system call when there is no log. */
void undo_repair_abandoned(const struct settings *settings);

#endif
