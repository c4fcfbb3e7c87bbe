/* A tune's private folder, and the environment that puts mlcc into the user's build. */
#ifndef MLCC_MEASURE_WORKSPACE_SESSION_H
#define MLCC_MEASURE_WORKSPACE_SESSION_H

#include "base/settings.h"
#include "measure/workspace/tree_lock.h"

struct session {
    const char *top;    /* the current folder, where all commands run */
    const char *state;  /* the state folder */
    const char *folder; /* one for each `top`, in the state folder */
    const char *undo_log;
    struct tree_lock tree_lock;
    const char *marker; /* "NAME=VALUE", in the environment of every process that the tune starts */
    struct strings environment; /* for builds */
};

/* Locks the current folder and the session's, for as long as this process and its forks live, and
 * replays the undo log that an earlier tune may have left. */
bool session_open(const struct settings *settings, struct session *session);
/* A file or folder in the session's folder. */
const char *session_path(const struct session *session, const char *name);
/* Removes all that a rerun could resume from. */
void session_clear(const struct session *session);
/* Whether something that failed, and said `message`, may only have run out of room. */
bool session_is_short_of_room(const struct session *session, const char *message);

#endif
