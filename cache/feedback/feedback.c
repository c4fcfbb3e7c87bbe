/* A writer holds a shared flock() on the inbox while it appends. Compacting the inbox into the
 * database, reading the database and repairing it take an exclusive flock() on the folder. */
#include "cache/feedback/feedback.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "cache/feedback/batches.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { COMPACT_AT_BYTES = 2 << 20, APPEND_TRIES = 16, LONG_WAIT_MS = 10000, WAIT_STEP_MS = 10 };

const char *feedback_directory(const struct settings *settings)
{
    const char *const parent = settings_state_directory(settings);
    return parent ? path_join(parent, string_format("feedback%s", STORE_NAME_SUFFIX)) : NULL;
}

/* Returns the descriptor that holds the lock, or -1. */
static int lock_folder(const char *directory, bool may_wait)
{
    const int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int waited = 0; fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0; waited += WAIT_STEP_MS) {
        if (!may_wait || errno != EWOULDBLOCK || waited >= LONG_WAIT_MS) {
            close(fd);
            return -1;
        }
        usleep(1000 * WAIT_STEP_MS);
    }
    return fd;
}

/* Whether the descriptor, now locked, is still the inbox and not yet a batch. */
static bool hold_inbox(int fd, const char *path, struct stat *status)
{
    struct stat named;
    return (flock(fd, LOCK_SH | LOCK_NB) == 0 || errno != EWOULDBLOCK) && fstat(fd, status) == 0 &&
           stat(path, &named) == 0 && named.st_ino == status->st_ino;
}

static bool append(const char *directory, const struct text *records, bool durable, off_t *size)
{
    if (!directory)
        return error_set("there is no home folder to keep feedback in");
    if (!directory_make(directory))
        return false;
    const char *const path = path_join(directory, INBOX_NAME);
    for (int tries = 0; tries < APPEND_TRIES; tries++) {
        const int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0600);
        if (fd < 0)
            break;
        struct stat status;
        const bool current = hold_inbox(fd, path, &status);
        const bool written = current && file_write_descriptor(fd, records->data, records->length) &&
                             (!durable || fsync(fd) == 0);
        close(fd);
        if (written) {
            *size = status.st_size;
            return true;
        }
        if (current)
            break;
    }
    return error_from_errno("write", path);
}

static bool add(const char *directory, const struct text *records, bool durable)
{
    off_t size = 0;
    if (!append(directory, records, durable, &size))
        return false;
    const int lock = durable || size > COMPACT_AT_BYTES ? lock_folder(directory, durable) : -1;
    if (lock >= 0) {
        const uint64_t mark = arena_mark();
        struct feedback_db feedback_db = feedback_db_at(directory, durable);
        batches_compact(&feedback_db, &(struct strings){0});
        arena_release(mark);
        close(lock);
    }
    return true;
}

bool feedback_add(const char *directory, const struct text *records)
{
    return add(directory, records, false);
}

bool feedback_add_durably(const char *directory, const struct text *records)
{
    return add(directory, records, true);
}

/* One reading of the store. */
struct reading {
    struct feedback_db feedback_db;
    int lock;      /* on the folder, or -1 if another process would not let go of it */
    bool writable; /* whether the database may be repaired and indexed */
    record_reader *reader;
    void *context;
    struct strings *problems;
};

/* Returns false if there is no store. */
static bool start_reading(const char *directory, struct reading *reading)
{
    if (!directory || access(directory, F_OK) != 0)
        return false;
    reading->lock = lock_folder(directory, true);
    reading->feedback_db = feedback_db_at(directory, true);
    reading->writable = reading->lock >= 0 && !reading->feedback_db.on_network;
    if (reading->lock >= 0)
        batches_compact(&reading->feedback_db, reading->problems);
    return true;
}

static void read_file(const struct reading *reading, const char *path, struct strings *problems)
{
    const int fd = file_open_regular(path);
    if (fd < 0)
        return;
    if (!record_stream_file(fd, path, reading->reader, reading->context, problems)) {
        error_from_errno("read", path);
        strings_add(problems, string_copy(error_last()));
    }
    close(fd);
}

/* Reads the records that could not be moved into the database, and releases the lock. */
static void finish_reading(const struct reading *reading)
{
    const struct strings batches = batches_list(reading->feedback_db.directory);
    for (size_t i = 0; i < batches.count; i++)
        read_file(reading, batches.items[i], reading->problems);
    /* The inbox may end in a record that a compile is still writing. */
    read_file(reading, path_join(reading->feedback_db.directory, INBOX_NAME), &(struct strings){0});
    if (reading->lock >= 0)
        close(reading->lock);
}

static bool deliver(const char *bytes, size_t length, void *context)
{
    const struct reading *const reading = context;
    return record_deliver(bytes, length, reading->reader, reading->context);
}

/* Verifies the database, and repairs it if it can. Returns NULL if it is then sound. Otherwise
 * returns the records that could be salvaged, for the caller to free. */
static struct record_set *repair_or_salvage(struct reading *reading)
{
    struct feedback_db *const feedback_db = &reading->feedback_db;
    /* Compacting the waiting batches after a repair can reveal damage to the other copy. */
    for (size_t repairs = 0; !feedback_db_verify(feedback_db); repairs++) {
        struct record_set *const salvaged = record_set_new();
        feedback_db_salvage(feedback_db, salvaged, reading->problems);
        if (!reading->writable || repairs == FEEDBACK_DB_COPIES ||
            !feedback_db_repair(feedback_db, salvaged))
            return salvaged;
        record_set_free(salvaged);
        batches_compact(feedback_db, reading->problems);
    }
    if (reading->writable && !feedback_db_is_indexed(feedback_db)) {
        feedback_db_index(feedback_db);
        feedback_db_trim(feedback_db);
    }
    return NULL;
}

/* Reads the salvaged records and frees them, or reads the database if `salvaged` is NULL. */
static void read_all(struct reading *reading, struct record_set *salvaged)
{
    const bool whole =
        salvaged ? record_set_each(salvaged, deliver, reading)
                 : feedback_db_stream(&reading->feedback_db, reading->reader, reading->context);
    if (!whole)
        strings_add(reading->problems, string_copy(error_last()));
    if (salvaged)
        record_set_free(salvaged);
}

void feedback_stream(const char *directory, record_reader *reader, void *context,
                     struct strings *problems)
{
    struct reading reading = {.reader = reader, .context = context, .problems = problems};
    if (!start_reading(directory, &reading))
        return;
    read_all(&reading, repair_or_salvage(&reading));
    finish_reading(&reading);
}

void feedback_find_builds(const char *directory, const struct strings *names, record_reader *reader,
                          void *context)
{
    struct strings problems = {0};
    struct reading reading = {.reader = reader, .context = context, .problems = &problems};
    if (!start_reading(directory, &reading))
        return;
    const bool found = reading.writable && feedback_db_is_indexed(&reading.feedback_db) &&
                       feedback_db_find_builds(&reading.feedback_db, names, reader, context);
    if (!found)
        read_all(&reading, repair_or_salvage(&reading));
    finish_reading(&reading);
}

struct visit {
    record_visitor *visit;
    void *context;
};

static bool visit_and_keep(const struct record *record, const char *bytes, size_t length,
                           void *context)
{
    const struct visit *const visit = context;
    visit->visit(record, bytes, length, visit->context);
    return true;
}

void feedback_each(const char *directory, record_visitor *visit, void *context,
                   struct strings *problems)
{
    feedback_stream(directory, visit_and_keep, &(struct visit){visit, context}, problems);
}

struct strings feedback_set_aside(const char *directory)
{
    return directory_paths_starting(directory, FEEDBACK_DB_DAMAGED_PREFIX);
}
