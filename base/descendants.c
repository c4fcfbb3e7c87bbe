#include "base/descendants.h"

#include "base/arena.h"
#include "base/file.h"

#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct process {
    pid_t pid, parent;
};

/* /proc/PID/stat reads "PID (NAME) STATE PARENT ...", and NAME may hold any character. */
static pid_t parent_of(const char *pid)
{
    char line[256] = {0};
    const int fd = open(string_format("/proc/%s/stat", pid), O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    const char *const end = read(fd, line, sizeof line - 1) > 0 ? strrchr(line, ')') : NULL;
    close(fd);
    return end && strlen(end) > 4 ? (pid_t)strtol(end + 4, NULL, 10) : 0;
}

static void signal_tree(pid_t root, bool with_root, int number)
{
    const uint64_t mark = arena_mark();
    struct strings names = {0};
    directory_list("/proc", &names);
    struct process *const all = arena_alloc(names.count, sizeof *all);
    for (size_t i = 0; i < names.count; i++) {
        uint64_t pid;
        if (string_to_number(names.items[i], &pid))
            all[i] = (struct process){(pid_t)pid, parent_of(names.items[i])};
    }
    pid_t *const found = arena_alloc(names.count + 1, sizeof *found);
    size_t count = 0;
    found[count++] = root;
    for (size_t next = 0; next < count; next++) {
        if (next > 0 || with_root)
            kill(found[next], number);
        for (size_t i = 0; i < names.count && count <= names.count; i++)
            if (all[i].parent == found[next])
                found[count++] = all[i].pid;
    }
    arena_release(mark);
}

void descendants_signal(pid_t root, int number)
{
    signal_tree(root, true, number);
}

void descendants_signal_below(pid_t root, int number)
{
    signal_tree(root, false, number);
}

static bool has_marker(const char *pid, const char *marker)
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

bool processes_signal_marked(const char *marker, int number)
{
    const uint64_t mark = arena_mark();
    struct strings names = {0};
    bool any = false;
    directory_list("/proc", &names);
    for (size_t i = 0; i < names.count; i++) {
        uint64_t pid;
        if (string_to_number(names.items[i], &pid) && (pid_t)pid != getpid() &&
            has_marker(names.items[i], marker))
            any |= kill((pid_t)pid, number) == 0;
    }
    arena_release(mark);
    return any;
}

void processes_kill_marked(const char *marker)
{
    for (int tries = 0; tries < 200 && processes_signal_marked(marker, SIGKILL); tries++)
        usleep(5000);
}
