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
#include <string.h>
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

/* The kernel gives such a port to a socket that sends without having been bound. */
static bool is_ephemeral(const char *address)
{
    char *rest;
    const unsigned long first =
        strtoul(file_read_generated("/proc/sys/net/ipv4/ip_local_port_range"), &rest, 10);
    const char *const colon = strrchr(address, ':');
    const unsigned long port = colon ? strtoul(colon + 1, NULL, 16) : 0;
    return port >= first && port <= strtoul(rest, NULL, 10);
}

static void add_listeners(pid_t pid, size_t table, bool any_port, struct strings *links)
{
    FILE *const file = fopen(string_format("/proc/%d/net/%s", (int)pid, tables[table].name), "re");
    if (!file)
        return;
    char *line = NULL;
    for (size_t room = 0; getline(&line, &room, file) > 0;) {
        const struct strings columns = strings_split(line, " \n");
        if (columns.count > tables[table].inode &&
            string_equal(columns.items[tables[table].state], tables[table].listening) &&
            (any_port || !string_after(tables[table].name, "udp") ||
             !is_ephemeral(columns.items[1])))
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

bool network_is_listening(pid_t root, bool any_port)
{
    const uint64_t mark = arena_mark();
    const struct processes all = descendants_list(root);
    struct strings links = {0};
    for (size_t table = 0; table < COUNT_OF(tables); table++)
        add_listeners(all.items[all.count - 1], table, any_port, &links);
    bool listening = false;
    for (size_t i = 1; !listening && i < all.count; i++)
        listening = has_descriptor(all.items[i], &links);
    arena_release(mark);
    return listening;
}
