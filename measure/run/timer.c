#include "measure/run/timer.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/pack.h"
#include "base/timer_batch.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

bool timer_attach(struct child *child)
{
    const int fd = file_anonymous();
    if (fd < 0)
        return false;
    child->shared[0] = fd;
    struct stat status = {0};
    fstat(fd, &status);
    fcntl(fd, F_SETFL, O_APPEND);
    child_preload(child, layout_path(LAYOUT_TIMER));
    strings_add(&child->environment,
                string_format(TIMER_VARIABLE "=%d %ju", fd, (uintmax_t)status.st_ino));
    return true;
}

/* A line of /proc/PID/maps reads "START-END MODE OFFSET DEVICE INODE PATH". */
static size_t read_maps(const char *text, struct mapping **mappings)
{
    size_t count = 0;
    const struct strings lines = strings_split(text, "\n");
    for (size_t i = 0; i < lines.count; i++) {
        char *at;
        const uint64_t start = strtoull(lines.items[i], &at, 16);
        const char *const file = strchr(at, '/');
        if (!file)
            continue;
        const uint64_t end = strtoull(at + 1, &at, 16);
        const char *const offset = strchr(at + 1, ' ');
        if (offset)
            *ARENA_PUSH(*mappings, count) =
                (struct mapping){0, start, end - start, strtoull(offset, NULL, 16), file};
    }
    return count;
}

struct samples timer_detach(struct child *child)
{
    struct text contents = {0};
    struct samples samples = {0};
    if (child->shared[0] <= 0)
        return samples;
    file_read_descriptor(child->shared[0], &contents);
    close(child->shared[0]);
    child->shared[0] = 0;
    struct unpacker in = {contents.data, contents.length, false};
    for (const void *head; (head = unpack_bytes(&in, sizeof(struct timer_batch)));) {
        struct timer_batch batch;
        memcpy(&batch, head, sizeof batch);
        const char *const addresses = unpack_bytes(&in, batch.count * sizeof(uint64_t));
        const char *const maps = unpack_bytes(&in, batch.maps_length);
        if (in.failed)
            break;
        struct mapping *mappings = NULL;
        const size_t count = read_maps(string_slice(maps, batch.maps_length), &mappings);
        for (size_t i = 0; i < batch.count; i++) {
            uint64_t address;
            memcpy(&address, addresses + i * sizeof address, sizeof address);
            *ARENA_PUSH(samples.items, samples.count) = sample_locate(mappings, count, 0, address);
        }
    }
    return samples;
}
