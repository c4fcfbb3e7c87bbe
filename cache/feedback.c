/* A writer holds a shared flock() on the inbox while it appends. To fold, the inbox is renamed to
 * a numbered batch, and a batch is read only under the exclusive lock and deleted only once the
 * vault has synced it. Each step can be repeated, so a kill at any point loses and doubles nothing.
 * Folding and mending take an flock() on the folder. */
#include "cache/feedback.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "cache/vault.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FOLD_AT_BYTES = 2 << 20, APPEND_TRIES = 16, PATIENT_WAIT_MS = 10000, WAIT_STEP_MS = 10 };

static const char inbox_name[] = "inbox";
static const char batch_prefix[] = "batch-";

const char *feedback_directory(const struct settings *settings)
{
    const char *const parent = settings_state_directory(settings);
    return parent ? path_join(parent, string_format("feedback%s", STORE_NAME_SUFFIX)) : NULL;
}

static struct strings names_with(const char *directory, const char *prefix)
{
    struct strings names = {0};
    struct strings wanted = {0};
    directory_list(directory, &names);
    for (size_t i = 0; i < names.count; i++)
        if (string_after(names.items[i], prefix))
            strings_add(&wanted, path_join(directory, names.items[i]));
    return wanted;
}

/* Returns the descriptor that holds the lock, or -1. */
static int lock_folder(const char *directory, bool patient)
{
    const int fd = open(directory, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (int waited = 0; fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) != 0; waited += WAIT_STEP_MS) {
        if (!patient || errno != EWOULDBLOCK || waited >= PATIENT_WAIT_MS) {
            close(fd);
            return -1;
        }
        usleep(1000 * WAIT_STEP_MS);
    }
    return fd;
}

/* Returns false if the vault takes nothing. */
static bool fold_batch(struct vault *vault, const char *path, struct strings *problems)
{
    const int fd = file_open_regular(path);
    struct text contents = {0};
    struct strings faults = {0};
    bool works = true;
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) == 0 && file_read_descriptor(fd, &contents)) {
        const char *const aside =
            string_format("%s/" VAULT_DAMAGED_PREFIX "%s", vault->directory, path_base(path));
        works = vault_add(vault, &contents, path, &faults);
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

static void fold(struct vault *vault, bool patient, struct strings *problems)
{
    rename(path_join(vault->directory, inbox_name),
           string_format("%s/%s%020.6f-%d", vault->directory, batch_prefix,
                         clock_read(CLOCK_REALTIME), (int)getpid()));
    const struct strings batches = names_with(vault->directory, batch_prefix);
    /* A compile takes on no more than its share, which still works off a backlog. */
    for (size_t i = 0; i < batches.count && (patient || i < 2); i++)
        if (!fold_batch(vault, batches.items[i], problems))
            break;
}

/* Without the folder's lock, the vault is only read. */
static struct holdings read_vault(struct vault *vault, bool locked, struct strings *problems)
{
    struct holdings holdings;
    if (!vault_read(vault, &holdings, problems) && locked && vault_mend(vault, &holdings)) {
        fold(vault, true, problems);
        vault_read(vault, &holdings, problems);
    }
    return holdings;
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
    const char *const path = path_join(directory, inbox_name);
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
    const int lock = durable || size > FOLD_AT_BYTES ? lock_folder(directory, durable) : -1;
    if (lock >= 0) {
        struct vault vault = vault_at(directory, durable);
        fold(&vault, durable, &(struct strings){0});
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

void feedback_each(const char *directory, record_visitor *visit, void *context,
                   struct strings *problems)
{
    if (!directory || access(directory, F_OK) != 0)
        return;
    const int lock = lock_folder(directory, true);
    struct vault vault = vault_at(directory, true);
    if (lock >= 0)
        fold(&vault, true, problems);
    const struct holdings holdings = read_vault(&vault, lock >= 0, problems);

    /* Whatever could not be folded is still feedback. */
    struct strings paths = names_with(directory, batch_prefix);
    strings_add(&paths, path_join(directory, inbox_name));
    struct text *const loose = arena_alloc(paths.count, sizeof *loose);
    for (size_t i = 0; i < paths.count; i++)
        file_read(paths.items[i], &loose[i]);
    if (lock >= 0)
        close(lock);

    for (size_t i = 0; i < holdings.count; i++)
        record_scan(&holdings.records[i], directory, visit, context, problems);
    /* The inbox may end in a record that a compile is still writing. */
    for (size_t i = 0; i < paths.count; i++)
        record_scan(&loose[i], paths.items[i], visit, context,
                    i + 1 < paths.count ? problems : &(struct strings){0});
}

struct strings feedback_set_aside(const char *directory)
{
    return names_with(directory, VAULT_DAMAGED_PREFIX);
}
