/* A batch is read only under its exclusive flock(), and deleted only once its records are synced
 * elsewhere. Each step can be repeated, so a kill at any point loses and doubles nothing. */
#include "cache/feedback/batches.h"

#include "base/clock.h"
#include "base/files/file.h"
#include "base/files/path.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

/* A compile compacts at most this many batches. It adds only one, so a backlog still shrinks. */
enum { BATCHES_PER_COMPILE = 2 };

static const char batch_prefix[] = "batch-";
/* Ends the name of a batch whose build records have been dropped. */
static const char trimmed_suffix[] = "-measurements";

struct strings batches_list(const char *directory)
{
    return directory_paths_starting(directory, batch_prefix);
}

/* Puts the records of an open batch somewhere durable, and names the damaged ones in `faults`. */
typedef bool batch_saver(struct feedback_db *feedback_db, int fd, const char *path,
                         struct strings *faults);

/* Saves a batch and deletes it, unless a writer still has it. Returns false if saving failed. */
static bool consume(struct feedback_db *feedback_db, const char *path, batch_saver *save,
                    struct strings *problems)
{
    /* NFS gives an exclusive lock only on a file that is open for writing. */
    const int fd = file_is_regular(path) ? open(path, O_RDWR | O_CLOEXEC) : -1;
    struct strings faults = {0};
    bool works = true;
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0) {
        const char *const aside = string_format("%s/" FEEDBACK_DB_DAMAGED_PREFIX "%s",
                                                feedback_db->directory, path_base(path));
        works = save(feedback_db, fd, path, &faults);
        if (works && faults.count == 0)
            unlink(path);
        else if (works && rename(path, aside) == 0)
            strings_add(problems,
                        string_format("'%s' has a damaged record; the others were kept", aside));
    }
    if (fd >= 0)
        close(fd);
    return works;
}

static bool keep_measurement(const struct record *record, const char *bytes, size_t length,
                             void *kept)
{
    if (!record_is_of_compile(record))
        text_append(kept, bytes, length);
    return !record_is_of_compile(record);
}

static bool save_measurements(struct feedback_db *feedback_db, int fd, const char *path,
                              struct strings *faults)
{
    (void)feedback_db;
    struct text kept = {0};
    return record_stream_file(fd, path, keep_measurement, &kept, faults) &&
           (kept.length == 0 ||
            file_publish(string_format("%s%s", path, trimmed_suffix), kept.data, kept.length));
}

/* Drops the build records of the oldest batches, until the untouched ones are within the limit. */
static void trim(struct feedback_db *feedback_db, const struct strings *batches, size_t most,
                 struct strings *problems)
{
    struct strings untouched = {0};
    uint64_t total = 0;
    for (size_t i = 0; i < batches->count; i++) {
        if (!string_ends(batches->items[i], trimmed_suffix)) {
            strings_add(&untouched, batches->items[i]);
            total += file_size(batches->items[i]);
        }
    }
    for (size_t i = 0; i + 1 < untouched.count && i < most && total > feedback_db->build_limit;
         i++) {
        total -= file_size(untouched.items[i]);
        consume(feedback_db, untouched.items[i], save_measurements, problems);
    }
}

void batches_compact(struct feedback_db *feedback_db, struct strings *problems)
{
    rename(path_join(feedback_db->directory, INBOX_NAME),
           string_format("%s/%s%020.6f-%d", feedback_db->directory, batch_prefix,
                         clock_read(CLOCK_REALTIME), (int)getpid()));
    const struct strings batches = batches_list(feedback_db->directory);
    const size_t most = feedback_db->may_wait ? SIZE_MAX : BATCHES_PER_COMPILE;
    if (feedback_db->on_network) {
        trim(feedback_db, &batches, most, problems);
        return;
    }
    bool works = true;
    for (size_t i = 0; works && i < batches.count && i < most; i++)
        works = consume(feedback_db, batches.items[i], feedback_db_add, problems);
    if (works && batches.count > 0)
        feedback_db_trim(feedback_db);
}
