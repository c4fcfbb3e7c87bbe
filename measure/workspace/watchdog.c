#include "measure/workspace/watchdog.h"

#include "base/error.h"
#include "base/files/undo.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/wait.h>
#include <unistd.h>

/* The reapers of builds and runs inherit the pipe, so it closes only once their work is done. */
bool watchdog_start(const struct session *session, struct watchdog *watchdog)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_from_errno("start", "the tune's watchdog");
    *watchdog = (struct watchdog){fork(), ends[1]};
    if (watchdog->pid == 0) {
        char nothing;
        setsid();
        close(ends[1]);
        if (TEMP_FAILURE_RETRY(read(ends[0], &nothing, 1)) == 0)
            undo_replay(session->undo_log);
        _exit(0);
    }
    close(ends[0]);
    return watchdog->pid > 0 || error_from_errno("start", "the tune's watchdog");
}

void watchdog_stop(const struct watchdog *watchdog)
{
    close(watchdog->pipe);
    TEMP_FAILURE_RETRY(waitpid(watchdog->pid, NULL, 0));
}
