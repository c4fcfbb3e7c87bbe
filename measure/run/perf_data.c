#include "measure/run/perf_data.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/compiler/compiler.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/process/child.h"
#include "base/process/descendants.h"
#include "base/process/signals.h"
#include "measure/run/sampler.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* As in perf's perf.data-file-format.txt. After the data, each feature has a section. */
struct file_section {
    uint64_t offset, size;
};

struct file_header {
    char magic[8];
    uint64_t size, attribute_size;
    struct file_section attributes, data, event_types;
    uint64_t features[4];
};

static const char magic[] = "PERFILE2";

static bool read_at(const char *path, void *to, size_t size, uint64_t offset)
{
    const int fd = file_open_regular(path);
    const bool done = fd >= 0 && pread(fd, to, size, (off_t)offset) == (ssize_t)size;
    if (fd >= 0)
        close(fd);
    return done;
}

bool perf_data_is(const char *path)
{
    char start[sizeof magic] = "";
    return read_at(path, start, sizeof magic - 1, 0) && string_equal(start, magic);
}

/* perf reads what it can of a file that was cut short, and does not always say so. */
static bool is_whole(const char *path)
{
    struct file_header header;
    if (!read_at(path, &header, sizeof header, 0) || header.size != sizeof header ||
        header.data.size == 0)
        return false;
    uint64_t table = header.data.offset + header.data.size;
    struct file_section section = header.data;
    bool fits = table <= file_size(path);
    for (size_t bit = 0; fits && bit < 8 * sizeof header.features; bit++) {
        if (!(header.features[bit / 64] >> bit % 64 & 1))
            continue;
        fits = read_at(path, &section, sizeof section, table) &&
               section.offset + section.size <= file_size(path);
        table += sizeof section;
    }
    return fits;
}

static bool prepare_perf(const char *arguments, struct child *child)
{
    const struct strings found = program_candidates("perf");
    if (found.count == 0)
        return error_set("there is no perf; install it, which on Debian is the package linux-perf");
    *child = (struct child){.path = found.items[0],
                            .arguments = strings_split(arguments, " "),
                            .streams = STREAMS_CAPTURED};
    strings_add(&child->environment, "DEBUGINFOD_URLS");
    return true;
}

static bool ask_perf(const char *arguments, const char *path, char **answer)
{
    struct child child;
    if (!prepare_perf(arguments, &child))
        return false;
    strings_add(&child.arguments, string_format("--input=%s", path));
    if (!child_run(&child))
        return error_set("perf cannot read '%s': %s", path, error_last());
    *answer = text_string(&child.output[0]);
    return true;
}

/* Such a line is like: 12 PERF_RECORD_MMAP2 12/12: [0x55d0(0x2000) @ 0x1000 fe:00 5 0]: r-xp
 * /bin/app */
static bool read_mapping(const char *line, struct mapping *mapping)
{
    char *at = strstr(line, ": [");
    const char *const end = at ? strstr(at, "]: ") : NULL;
    const char *const file = end ? strchr(end + strlen("]: "), ' ') : NULL;
    if (!file)
        return false;
    mapping->start = strtoull(at + strlen(": ["), &at, 16);
    mapping->length = strtoull(at + 1, &at, 16);
    mapping->offset = strtoull(at + strspn(at, ") @"), NULL, 16);
    mapping->file = file + 1;
    return true;
}

/* perf has named the sample's file, so the process need not be known: a worker that was only forked
 * has no mappings of its own. */
static struct sample locate(const struct mapping *mappings, size_t count, uint64_t address,
                            const char *file)
{
    for (const struct mapping *it = mappings + count; it-- > mappings;)
        if (address - it->start < it->length && string_equal(it->file, file))
            return (struct sample){it->file, address - it->start + it->offset};
    return (struct sample){0};
}

static struct samples read_events(char *text)
{
    struct samples samples = {0};
    struct mapping *mappings = NULL;
    size_t count = 0;
    for (char *line; (line = strsep(&text, "\n"));) {
        struct mapping mapping = {0};
        char *file;
        const uint64_t address = strtoull(line, &file, 16);
        if (strstr(line, "PERF_RECORD_MMAP") && read_mapping(line, &mapping)) {
            *ARENA_PUSH(mappings, count) = mapping;
        } else if (string_after(file, " (") && string_ends(file, ")")) {
            file[strlen(file) - 1] = '\0';
            *ARENA_PUSH(samples.items, samples.count) =
                locate(mappings, count, address, file + strlen(" ("));
        }
    }
    return samples;
}

bool perf_data_read(const char *path, struct perf_data *data)
{
    char *files = NULL;
    char *events = NULL;
    if (!is_whole(path))
        return error_set("'%s' is truncated or damaged, or perf wrote it to a pipe; copy it again, "
                         "or record it again with 'perf record -o FILE'",
                         path);
    if (!ask_perf("perf buildid-list --force --with-hits", path, &files) ||
        !ask_perf("perf script --force --hide-call-graph --show-mmap-events --fields=ip,dso", path,
                  &events))
        return false;
    *data = (struct perf_data){.samples = read_events(events)};
    for (char *line; (line = strsep(&files, "\n"));) {
        const char *const id = strsep(&line, " ");
        if (line && *id) {
            strings_add(&data->build_ids, id);
            strings_add(&data->files, string_trim(line));
        }
    }
    return true;
}

bool perf_data_record(pid_t pid, double seconds, const char *path)
{
    if (kill(pid, 0) != 0)
        return error_from_errno("sample", string_format("process %d", (int)pid));
    const struct processes processes = descendants_list(pid);
    struct strings ids = {0};
    for (size_t i = 0; i < processes.count; i++)
        if (processes.items[i] != getpid())
            strings_add(&ids, string_format("%d", (int)processes.items[i]));
    struct child child;
    if (!prepare_perf(
            string_format("perf record --no-buildid-cache --event=cpu-clock:u --count=%d --pid=%s",
                          SAMPLER_PERIOD_NS, strings_join(&ids, ",")),
            &child))
        return false;
    strings_add(&child.arguments, string_format("--output=%s", path));
    child.no_kill_timeout = true;
    if (!child_start(&child))
        return false;
    const double deadline = clock_read(CLOCK_MONOTONIC) + seconds;
    while (!child_has_ended(&child) && !signals_interrupted() &&
           (seconds == 0 || clock_read(CLOCK_MONOTONIC) < deadline))
        usleep(20000);
    kill(child.pid, SIGINT);
    const bool has_ended = child_wait(&child);
    signals_forget_interruption();
    /* perf finishes its file, and then ends by the signal that stopped it. */
    return has_ended && ((WIFSIGNALED(child.status) && is_whole(path)) || child_succeeded(&child) ||
                         error_set("perf cannot sample process %d: %s", (int)pid, error_last()));
}
