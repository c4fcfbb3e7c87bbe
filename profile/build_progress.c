#include "profile/build_progress.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/trial_protocol.h"

#include <string.h>
#include <unistd.h>

/* Each call appends its records with one write, so none is seen in part. */
size_t build_progress_read(struct build_progress *progress, const struct session *session)
{
    static const char start_of_build[] = "\tkind=build\t";
    const uint64_t mark = arena_mark();
    const char *const path = session_path(session, TRIAL_LOG);
    const uint64_t size = file_size(path);
    if (size < progress->bytes_read)
        *progress = (struct build_progress){.is_building = progress->is_building};
    const size_t added = size - progress->bytes_read;
    const int fd = added > 0 ? file_open_regular(path) : -1;
    char *const text = arena_alloc(added + 1, 1);
    if (fd >= 0 && pread(fd, text, added, (off_t)progress->bytes_read) > 0)
        progress->bytes_read = size;
    for (const char *at = text; (at = strstr(at, start_of_build)); at++)
        progress->compiled++;
    if (fd >= 0)
        close(fd);
    arena_release(mark);
    return progress->compiled;
}
