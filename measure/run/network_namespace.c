#include "measure/run/network_namespace.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/process/descendants.h"

#include <fcntl.h>
#include <net/if.h>
#include <pthread.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>

/* A namespace belongs to a thread, and a process without privilege could not go back to its own. */
static void *enter_private_network(void *descriptor)
{
    struct ifreq loopback = {.ifr_name = "lo", .ifr_flags = IFF_UP};
    const int fd = unshare(CLONE_NEWNET) == 0 ? socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0) : -1;
    if (fd < 0)
        return NULL;
    if (ioctl(fd, SIOCSIFFLAGS, &loopback) == 0)
        *(int *)descriptor = open("/proc/thread-self/ns/net", O_RDONLY | O_CLOEXEC);
    close(fd);
    return NULL;
}

int network_make_private(void)
{
    int descriptor = -1;
    pthread_t thread;
    if (pthread_create(&thread, NULL, enter_private_network, &descriptor) == 0)
        pthread_join(thread, NULL);
    return descriptor > 0 ? descriptor : 0;
}

/* The tables in /proc/PID/net, with the columns that have a socket's state and its inode. */
static const struct {
    const char *name, *listening;
    size_t state, inode;
} tables[] = {{"tcp", "0A", 3, 9},
              {"tcp6", "0A", 3, 9},
              {"udp", "07", 3, 9},
              {"udp6", "07", 3, 9},
              {"unix", "00010000", 3, 6}};

static void add_listeners(pid_t pid, size_t table, struct strings *links)
{
    FILE *const file = fopen(string_format("/proc/%d/net/%s", (int)pid, tables[table].name), "re");
    if (!file)
        return;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, file) > 0;) {
        const struct strings columns = strings_split(line, " \n");
        if (columns.count > tables[table].inode &&
            string_equal(columns.items[tables[table].state], tables[table].listening))
            strings_add(links, string_format("socket:[%s]", columns.items[tables[table].inode]));
    }
    free(line);
    fclose(file);
}

static bool has_descriptor(pid_t pid, const struct strings *links)
{
    const char *const folder = string_format("/proc/%d/fd", (int)pid);
    struct strings names = {0};
    directory_list(folder, &names);
    for (size_t i = 0; i < names.count; i++) {
        char link[64] = "";
        if (readlink(string_format("%s/%s", folder, names.items[i]), link, sizeof link - 1) > 0 &&
            strings_contain(links, link))
            return true;
    }
    return false;
}

bool network_is_listening(pid_t root)
{
    const uint64_t mark = arena_mark();
    pid_t *processes;
    const size_t count = descendants_list(root, &processes);
    struct strings links = {0};
    for (size_t table = 0; table < COUNT_OF(tables); table++)
        add_listeners(processes[count - 1], table, &links);
    bool listening = false;
    for (size_t i = 1; !listening && i < count; i++)
        listening = has_descriptor(processes[i], &links);
    arena_release(mark);
    return listening;
}
