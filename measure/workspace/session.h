/* A session of measuring: its folder for snapshots and other files of its own, its locks, its undo
 * log, and the environment that puts mlcc into the user's build. Failures set the last error. */
#ifndef MLCC_MEASURE_WORKSPACE_SESSION_H
#define MLCC_MEASURE_WORKSPACE_SESSION_H

#include "base/files/undo.h"
#include "base/settings.h"
#include "measure/workspace/tree_lock.h"

struct session {
    const char *top;      /* where all commands run; for a tune, the current folder */
    const char *state;    /* the state folder */
    const char *folder;   /* one for each `top`, in the state folder */
    const char *undo_log; /* NULL if the tree is disposable */
    bool disposable;      /* the tree is not the user's, so nothing in it needs to be protected */
    struct tree_lock tree_lock;
    const char *marker; /* "NAME=VALUE", in the environment of every process that the tune starts */
    struct strings environment; /* for builds */
};

/* Locks the current folder and the session's, for as long as this process and its forks live, and
 * replays the undo log that an earlier tune may have left. */
bool session_open(const struct settings *settings, struct session *session);
/* Starts a session for a disposable tree, which the caller has to itself. Both paths are resolved.
 * `folder` is emptied, and the compilers on PATH are not replaced. */
bool session_open_disposable(const char *top, const char *folder, struct session *session);

/* These are undo_write() and undo_mark_alive() for the session's undo log, if it has one. */
bool session_log(const struct session *session, const struct undo_entries *entries);
void session_mark_alive(const struct session *session);

/* A file or folder in the session's folder. */
const char *session_path(const struct session *session, const char *name);
/* Empties the session's folder, so that the next tune starts afresh and does not resume. */
void session_clear(const struct session *session);
/* Whether a command that failed with `message` may only have run out of disk space. */
bool session_is_short_of_room(const struct session *session, const char *message);

#endif
