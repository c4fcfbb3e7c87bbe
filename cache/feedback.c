/* A writer holds a shared flock() on the inbox while it appends. To fold, the inbox is renamed to
 * a numbered batch, and a batch is read only under the exclusive lock and deleted only once LMDB
 * has synced it. Each step can be repeated, so a kill at any point loses and doubles nothing. */
#include "cache/feedback.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "cache/store.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FOLD_AT_BYTES = 2 << 20, APPEND_TRIES = 4 };

static const char inbox_name[] = "inbox";
static const char batch_prefix[] = "batch-";
static const char damaged_prefix[] = "damaged-";

const char *feedback_directory(const struct settings *settings)
{
    const char *const parent = settings_state_directory(settings);
    return parent ? path_join(parent, "feedback") : NULL;
}

static struct store feedback_store(const char *directory, bool patient)
{
    return (struct store){
        .directory = directory,
        .version = RECORD_VERSION,
        .size_limit = (size_t)1 << (sizeof(size_t) > 4 ? 34 : 30),
        .patient = patient,
    };
}

static void queue_record(const struct record *record, const char *bytes, size_t length, void *store)
{
    struct text value = {0};
    text_append(&value, bytes, length);
    store_put(store, record_key(record), value);
}

static void fold_batch(struct store *store, const char *name)
{
    const char *const path = path_join(store->directory, name);
    const int fd = file_open_regular(path);
    struct text contents = {0};
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0 && file_read_descriptor(fd, &contents)) {
        struct strings problems = {0};
        record_scan(&contents, path, queue_record, store, &problems);
        if (store_commit(store)) {
            if (problems.count == 0)
                unlink(path);
            else
                rename(path, string_format("%s/%s%s", store->directory, damaged_prefix, name));
        }
    }
    if (fd >= 0)
        close(fd);
}

static void fold(struct store *store)
{
    rename(path_join(store->directory, inbox_name),
           string_format("%s/%s%020.6f-%d", store->directory, batch_prefix,
                         clock_read(CLOCK_REALTIME), (int)getpid()));
    struct strings names = {0};
    directory_list(store->directory, &names);
    for (size_t i = 0; i < names.count && store->health == STORE_USABLE; i++) {
        if (string_after(names.items[i], batch_prefix)) {
            fold_batch(store, names.items[i]);
            if (!store->patient)
                break; /* a compile takes on no more than its share */
        }
    }
}

bool feedback_add(const char *directory, const struct text *records)
{
    if (!directory)
        return error_set("there is no home folder to keep feedback in");
    if (!directory_make(directory))
        return false;
    const char *const path = path_join(directory, inbox_name);
    for (int tries = 0; tries < APPEND_TRIES; tries++) {
        const int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0600);
        if (fd < 0)
            break;
        struct stat status;
        const bool current =
            flock(fd, LOCK_SH | LOCK_NB) == 0 && fstat(fd, &status) == 0 && status.st_nlink > 0;
        const bool written = current && file_write_descriptor(fd, records->data, records->length);
        close(fd);
        if (written && status.st_size > FOLD_AT_BYTES) {
            struct store store = feedback_store(directory, false);
            fold(&store);
            store_close(&store);
        }
        if (written)
            return true;
        if (current)
            break;
    }
    return error_from_errno("write", path);
}

bool feedback_add_durably(const char *directory, const struct text *records)
{
    if (!feedback_add(directory, records))
        return false;
    struct store store = feedback_store(directory, true);
    fold(&store);
    store_close(&store);
    return true;
}

struct reading {
    const char *directory;
    record_visitor *visit;
    void *context;
    struct strings *problems;
};

static void read_value(const char *bytes, size_t length, void *context)
{
    const struct reading *const reading = context;
    const struct text value = {.data = string_slice(bytes, length), .length = length};
    record_scan(&value, reading->directory, reading->visit, reading->context, reading->problems);
}

void feedback_each(const char *directory, record_visitor *visit, void *context,
                   struct strings *problems)
{
    if (!directory || access(directory, F_OK) != 0)
        return;
    struct store store = feedback_store(directory, true);
    fold(&store);
    if (!store_each(&store, read_value, &(struct reading){directory, visit, context, problems}))
        strings_add(problems, string_copy(error_last()));
    store_close(&store);

    /* Whatever could not be folded is still feedback. */
    struct strings names = {0};
    directory_list(directory, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *const path = path_join(directory, names.items[i]);
        struct text contents = {0};
        if ((string_after(names.items[i], batch_prefix) ||
             string_equal(names.items[i], inbox_name)) &&
            file_read(path, &contents))
            record_scan(&contents, path, visit, context, problems);
        else if (string_after(names.items[i], damaged_prefix))
            strings_add(problems,
                        string_format("'%s' has a damaged record; the others were kept", path));
    }
}
