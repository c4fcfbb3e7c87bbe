#include "base/process/descendants.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/files/file.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

struct process {
    pid_t pid, parent;
};

/* Fields of /proc/PID/stat, counted from 1 as in proc(5). */
enum { STAT_PARENT = 4, STAT_CHILDREN_USER_TICKS = 16, STAT_CHILDREN_SYSTEM_TICKS = 17 };

/* The file reads "PID (NAME) STATE PARENT ...", and NAME may hold any character. Returns 0 for a
 * process that is gone. */
static long stat_field(pid_t pid, int field)
{
    const char *at = strrchr(file_read_generated(string_format("/proc/%d/stat", (int)pid)), ')');
    for (int passed = 2; at && passed < field; passed++)
        at = strchr(at + 1, ' ');
    return at ? strtol(at, NULL, 10) : 0;
}

struct processes descendants_list(pid_t root)
{
    struct strings names = {0};
    directory_list("/proc", &names);
    struct process *const all = arena_alloc(names.count, sizeof *all);
    for (size_t i = 0; i < names.count; i++) {
        uint64_t pid;
        if (string_to_number(names.items[i], &pid))
            all[i] = (struct process){(pid_t)pid, (pid_t)stat_field((pid_t)pid, STAT_PARENT)};
    }
    struct processes found = {arena_alloc(names.count + 1, sizeof *found.items), 1};
    found.items[0] = root;
    for (size_t next = 0; next < found.count; next++)
        for (size_t i = 0; i < names.count && found.count <= names.count; i++)
            if (all[i].parent == found.items[next])
                found.items[found.count++] = all[i].pid;
    return found;
}

static void signal_tree(pid_t root, bool with_root, int number)
{
    const uint64_t mark = arena_mark();
    const struct processes found = descendants_list(root);
    for (size_t i = !with_root; i < found.count; i++)
        kill(found.items[i], number);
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

/* A process's own clock has nanoseconds. Only clock ticks are on record for its ended children. */
double descendants_cpu_seconds(pid_t root)
{
    const struct processes found = descendants_list(root);
    double seconds = 0;
    for (size_t i = 0; i < found.count; i++) {
        clockid_t clock;
        struct timespec own;
        if (clock_getcpuclockid(found.items[i], &clock) == 0 && clock_gettime(clock, &own) == 0)
            seconds += clock_to_seconds(own);
        seconds += (double)(stat_field(found.items[i], STAT_CHILDREN_USER_TICKS) +
                            stat_field(found.items[i], STAT_CHILDREN_SYSTEM_TICKS)) /
                   (double)sysconf(_SC_CLK_TCK);
    }
    return seconds;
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

static bool kill_marked(const char *marker)
{
    const uint64_t mark = arena_mark();
    struct strings names = {0};
    bool any = false;
    directory_list("/proc", &names);
    for (size_t i = 0; i < names.count; i++) {
        uint64_t pid;
        if (string_to_number(names.items[i], &pid) && (pid_t)pid != getpid() &&
            has_marker(names.items[i], marker))
            any |= kill((pid_t)pid, SIGKILL) == 0;
    }
    arena_release(mark);
    return any;
}

void processes_kill_marked(const char *marker)
{
    for (int tries = 0; tries < 200 && kill_marked(marker); tries++)
        usleep(5000);
}
