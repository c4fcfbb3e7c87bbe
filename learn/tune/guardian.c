#include "learn/tune/guardian.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/file.h"
#include "learn/tune/products.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

static bool carries(const char *pid, const char *marker)
{
    FILE *const environment = fopen(string_format("/proc/%s/environ", pid), "re");
    if (!environment)
        return false;
    char *entry = NULL;
    size_t room = 0;
    bool found = false;
    while (!found && getdelim(&entry, &room, '\0', environment) > 0)
        found = string_equal(entry, marker);
    free(entry);
    fclose(environment);
    return found;
}

/* Orphans have lost their ancestry, and Ninja gives each compile a process group of its own. What
 * they all keep is their environment. Returns whether any was found. */
static bool kill_marked(const char *marker)
{
    const uint64_t mark = arena_mark();
    struct strings names = {0};
    bool any = false;
    directory_list("/proc", &names);
    for (size_t i = 0; i < names.count; i++) {
        uint64_t pid;
        if (string_to_number(names.items[i], &pid) && (pid_t)pid != getpid() &&
            carries(names.items[i], marker))
            any |= kill((pid_t)pid, SIGKILL) == 0;
    }
    arena_release(mark);
    return any;
}

void guardian_tidy(const struct session *session)
{
    for (int tries = 0; tries < 200 && kill_marked(session->marker); tries++)
        usleep(5000);
    products_return(session);
}

bool guardian_start(const struct session *session, struct guardian *guardian)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_from_errno("start", "the tune's guardian");
    *guardian = (struct guardian){fork(), ends[1]};
    if (guardian->pid == 0) {
        char dismissal;
        setsid();
        close(ends[1]);
        if (TEMP_FAILURE_RETRY(read(ends[0], &dismissal, 1)) != 1)
            guardian_tidy(session);
        _exit(0);
    }
    close(ends[0]);
    return guardian->pid > 0 || error_from_errno("start", "the tune's guardian");
}

void guardian_dismiss(const struct guardian *guardian)
{
    file_write_descriptor(guardian->lifeline, "", 1);
    close(guardian->lifeline);
    TEMP_FAILURE_RETRY(waitpid(guardian->pid, NULL, 0));
}
