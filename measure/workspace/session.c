#include "measure/workspace/session.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/trial_protocol.h"
#include "measure/workspace/interception.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/statvfs.h>
#include <unistd.h>

static const char *folder_for(const char *state, const char *kind, const char *subject)
{
    struct hash hash = {0};
    hash_add_string(&hash, subject);
    return string_format("%s/%s/%.16s", state, kind, hash_to_string(hash));
}

/* A call of mlcc that looks for abandoned undo logs holds the lock for a moment. */
static bool lock(const struct session *session)
{
    const char *const path = session_path(session, UNDO_LOCK_FILE);
    const int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0)
        return error_from_errno("create", path);
    for (int tries = 0; tries < 60; tries++) {
        if (flock(fd, LOCK_EX | LOCK_NB) == 0)
            return true;
        usleep(50000);
    }
    return error_set("another tune is running in '%s'; wait for it to end", session->top);
}

/* A compiler cache in front of mlcc would answer every trial with the same object. */
static void start_environment(struct session *session, const char *state_of_user)
{
    strings_add(&session->environment, session->marker);
    strings_add(&session->environment, "CCACHE_DISABLE=1");
    if (state_of_user && !getenv(TRIAL_STATE_VARIABLE))
        strings_add(&session->environment,
                    string_format(TRIAL_STATE_VARIABLE "=%s", state_of_user));
}

bool session_open(const struct settings *settings, struct session *session)
{
    const char *state = settings_state_directory(settings);
    *session = (struct session){.top = path_resolve(".")};
    if (!session->top)
        return error_from_errno("find", "the current folder");
    if (!state)
        return error_set("there is no home folder to keep measurements in; set MLCC_DIR");
    if (!directory_make(state))
        return error_set("%s; set MLCC_DIR to a folder that can be written", error_last());
    state = session->state = path_resolve(state);
    session->folder = folder_for(state, UNDO_TUNES_FOLDER, session->top);
    session->undo_log = folder_for(state, UNDO_LOGS_FOLDER, session->top);
    session->marker = string_format(TRIAL_OWNER_VARIABLE "=%s", session->folder);
    start_environment(session, state);
    interception_set_compilers(&session->environment);
    if (!tree_lock_add(&session->tree_lock, session->top))
        return false;
    undo_repair_abandoned(settings);
    if (!directory_make(session->folder) || !lock(session))
        return false;
    undo_replay(session->undo_log);
    return interception_prepare(state, &session->environment);
}

bool session_open_disposable(const char *top, const char *folder, struct session *session)
{
    *session = (struct session){.top = top,
                                .state = folder,
                                .folder = folder,
                                .disposable = true,
                                .marker = string_format(TRIAL_OWNER_VARIABLE "=%s", folder)};
    struct settings of_user;
    settings_load(&of_user);
    start_environment(session, settings_state_directory(&of_user));
    return directory_remove(folder) && directory_make(folder);
}

bool session_log(const struct session *session, const struct undo_entries *entries)
{
    return session->disposable || undo_write(session->undo_log, entries);
}

void session_mark_alive(const struct session *session)
{
    if (!session->disposable)
        undo_mark_alive(session->undo_log);
}

const char *session_path(const struct session *session, const char *name)
{
    return path_join(session->folder, name);
}

void session_clear(const struct session *session)
{
    struct strings names = {0};
    directory_list(session->folder, &names);
    for (size_t i = 0; i < names.count; i++)
        if (!string_equal(names.items[i], UNDO_LOCK_FILE))
            directory_remove(session_path(session, names.items[i]));
}

static bool is_nearly_full(const char *path)
{
    struct statvfs disk;
    return statvfs(path, &disk) == 0 && disk.f_blocks > 0 &&
           disk.f_bavail * disk.f_frsize < 1 << 18;
}

bool session_is_short_of_room(const struct session *session, const char *message)
{
    return strstr(message, strerror(ENOSPC)) || strstr(message, strerror(EDQUOT)) ||
           strstr(message, strerror(EFBIG)) || strstr(message, strsignal(SIGXFSZ)) ||
           is_nearly_full(session->top) || is_nearly_full(session->folder);
}
