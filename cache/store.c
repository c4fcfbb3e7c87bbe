/* LMDB's write lock has no timeout, so writers first take an flock() that they can give up on.
 * Readers take no lock. Every call into LMDB runs under a crash guard, because a damaged file makes
 * it fault or abort. A write runs in a child process, because LMDB trusts the sizes in a page that
 * it copies to the heap. Each value starts with its own hash.
 *
 * The pages of the mapped file that have been read count as this process's memory. So a long read
 * is done in parts, and the file is closed in between. */
#include "cache/store.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/filesystem.h"
#include "base/files/path.h"
#include "base/process/crash_guard.h"

#include <errno.h>
#include <fcntl.h>
#include <lmdb.h>
#include <malloc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    DEADLINE_MS = 1000,
    LOCK_WAIT_MS = 40,
    LONG_LOCK_WAIT_MS = 10000,
    MOST_READERS = 510,
    FAULT_AROUND_BYTES = 64 << 10, /* Linux maps this much around each page that is touched */
    MOST_MAPPED_BYTES = 8 << 20,
    WRITES_PER_TRANSACTION = 200,
    WRONG_FORMAT = -1, /* beside LMDB's own codes */
};

struct operation {
    struct store *store;
    int (*work)(struct operation *, MDB_txn *, MDB_dbi);
    bool writes;
    int code;
    struct hash key;
    struct text *out;
    struct store_position *position;
    void (*visit)(const char *, size_t, void *);
    void *context;
    size_t first_write, end_write; /* among the pending ones */
};

static const char writer_lock_name[] = "gate";
static const char version_name[] = "version";
static const MDB_val version_key = {sizeof version_name - 1, (void *)version_name};

static void fail_quietly(MDB_env *environment, const char *message)
{
    (void)environment, (void)message;
    abort(); /* before LMDB prints into the build */
}

static rlim_t address_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 ? limit.rlim_cur : RLIM_INFINITY;
}

const char *store_data_path(const struct store *store)
{
    return path_join(store->directory, STORE_DATA_FILE);
}

/* How much to map. Under `ulimit -v`, that is only the file's size and some room to grow. */
static size_t map_size(const struct store *store)
{
    const rlim_t limit = address_limit();
    const uint64_t needed =
        limit == RLIM_INFINITY ? UINT64_MAX : file_size(store_data_path(store)) + limit / 8;
    return (size_t)(needed < store->size_limit ? needed : store->size_limit) & ~(size_t)0xffff;
}

/* Whether the header counts far more pages than the file has. LMDB believes that count, and would
 * find the store full for ever. A correct count can include a few pages that were freed before they
 * were written. */
static bool counts_absent_pages(MDB_env *environment, int fd)
{
    MDB_envinfo header;
    MDB_stat pages;
    struct stat file;
    return mdb_env_info(environment, &header) == 0 && mdb_env_stat(environment, &pages) == 0 &&
           fstat(fd, &file) == 0 && header.me_last_pgno / 2 > (size_t)file.st_size / pages.ms_psize;
}

static int open_environment(struct store *store)
{
    /* LMDB takes 2 MB from calloc() for each environment, and uses little of it. After the first
     * such block is freed, glibc would take the next from the heap, where it must be cleared. */
    mallopt(M_MMAP_THRESHOLD, 2 << 20);
    int code = mdb_env_create(&store->environment);
    if (code != 0)
        return code;
    mdb_env_set_assert(store->environment, fail_quietly);
    mdb_env_set_mapsize(store->environment, map_size(store));
    mdb_env_set_maxreaders(store->environment, MOST_READERS);
    const unsigned flags = MDB_NOTLS | (store->disposable ? MDB_NOSYNC : 0) |
                           (store->read_only ? MDB_RDONLY | MDB_NOLOCK : 0);
    code = mdb_env_open(store->environment, store->directory, flags, 0600);
    int fd;
    if (code != 0 || mdb_env_get_fd(store->environment, &fd) != 0)
        return code;
    fcntl(fd, F_SETFD, FD_CLOEXEC);
    return counts_absent_pages(store->environment, fd) ? MDB_CORRUPTED : 0;
}

static int check_version(const struct store *store, MDB_txn *transaction, MDB_dbi table,
                         bool writes)
{
    const char *const ours = string_format("%u", store->version);
    MDB_val key = version_key;
    MDB_val value = {strlen(ours), (void *)ours};
    const int code = mdb_get(transaction, table, &key, &value);
    if (code == MDB_NOTFOUND)
        return writes ? mdb_put(transaction, table, &key, &value, 0) : 0;
    if (code != 0)
        return code;
    uint64_t found;
    if (value.mv_size > 9 || !string_to_number(string_slice(value.mv_data, value.mv_size), &found))
        return MDB_CORRUPTED;
    return found == store->version ? 0 : WRONG_FORMAT;
}

static int transact(struct operation *operation)
{
    MDB_env *const environment = operation->store->environment;
    const unsigned flags = operation->writes ? 0 : MDB_RDONLY;
    /* The slot of a reader that was killed would keep every later page from being used again. */
    if (operation->writes)
        mdb_reader_check(environment, NULL);
    MDB_txn *transaction;
    int code = mdb_txn_begin(environment, NULL, flags, &transaction);
    if (code == MDB_READERS_FULL && mdb_reader_check(environment, NULL) == 0)
        code = mdb_txn_begin(environment, NULL, flags, &transaction);
    if (code != 0)
        return code;
    MDB_dbi table;
    code = mdb_dbi_open(transaction, NULL, 0, &table);
    if (code == 0)
        code = check_version(operation->store, transaction, table, operation->writes);
    if (code == 0)
        code = operation->work(operation, transaction, table);
    if (code == 0)
        return mdb_txn_commit(transaction);
    mdb_txn_abort(transaction);
    return code;
}

static int open_and_transact(void *context)
{
    struct operation *const operation = context;
    const int code = operation->store->environment ? 0 : open_environment(operation->store);
    return code == 0 ? transact(operation) : code;
}

static void run_unguarded(void *context)
{
    struct operation *const operation = context;
    operation->code = open_and_transact(operation);
}

static bool give_up(struct store *store, enum store_health health, const char *cause)
{
    store->health = health;
    return error_set("cannot use '%s': %s", store->directory, cause);
}

static bool is_ready(struct store *store)
{
    if (store->health != STORE_USABLE || store->environment || store->read_only)
        return store->health == STORE_USABLE;
    if (!store->directory) {
        error_set("there is no home folder to keep data in");
    } else if (directory_make(store->directory)) {
        const char *const network = filesystem_network_name(store->directory);
        return !network ||
               give_up(store, STORE_UNAVAILABLE,
                       string_format("it is on %s, where LMDB's locks may not work", network));
    }
    store->health = STORE_UNAVAILABLE;
    return false;
}

/* LMDB's own codes are negative. The system's come from a header that asks for an absurd map. */
static bool means_damage(const struct store *store, int code)
{
    if (code < 0)
        return code != MDB_READERS_FULL && code != MDB_MAP_RESIZED;
    return (code == EINVAL || (code == ENOMEM && address_limit() == RLIM_INFINITY)) &&
           file_size(store_data_path(store)) > 0;
}

static bool run(struct operation *operation)
{
    struct store *const store = operation->store;
    const unsigned deadline = store->may_wait ? 0 : DEADLINE_MS;
    if (operation->writes)
        store_close(store); /* an open database does not survive a fork */
    const enum crash_guard_outcome outcome =
        operation->writes
            ? crash_guard_run_apart(open_and_transact, operation, deadline, &operation->code)
            : crash_guard_run(run_unguarded, operation, deadline);
    if (outcome != CRASH_GUARD_FINISHED) {
        store->environment = NULL; /* in an unknown state, so left for process exit to clear up */
        return outcome == CRASH_GUARD_CRASHED
                   ? give_up(store, STORE_DAMAGED, "the database is damaged")
                   : give_up(store, STORE_UNAVAILABLE, "it does not respond");
    }
    switch (operation->code) {
    case 0:
        return true;
    case MDB_NOTFOUND:
        return false;
    case WRONG_FORMAT:
        return give_up(store, STORE_NEWER, "it is in the format of another version of mlcc");
    case MDB_MAP_FULL:
        return give_up(store, STORE_FULL, "it is full");
    default:
        return means_damage(store, operation->code)
                   ? give_up(store, STORE_DAMAGED, "the database is damaged")
                   : give_up(store, STORE_UNAVAILABLE, mdb_strerror(operation->code));
    }
}

/* Removes the checksum from the start of `value`, and returns whether it is right. */
static bool strip_checksum(MDB_val *value)
{
    struct hash stored;
    if (value->mv_size < sizeof stored)
        return false;
    memcpy(&stored, value->mv_data, sizeof stored);
    *value = (MDB_val){value->mv_size - sizeof stored, (char *)value->mv_data + sizeof stored};
    return hash_equal(stored, hash_bytes(value->mv_data, value->mv_size));
}

static int get_one(struct operation *operation, MDB_txn *transaction, MDB_dbi table)
{
    MDB_val key = {sizeof operation->key, &operation->key};
    MDB_val value;
    const int code = mdb_get(transaction, table, &key, &value);
    operation->store->mapped_bytes += FAULT_AROUND_BYTES;
    if (code != 0)
        return code;
    if (!strip_checksum(&value))
        return MDB_NOTFOUND;
    operation->store->mapped_bytes += value.mv_size;
    text_append(operation->out, value.mv_data, value.mv_size);
    return 0;
}

bool store_get(struct store *store, struct hash key, struct text *out)
{
    if (store->may_wait && store->mapped_bytes > MOST_MAPPED_BYTES)
        store_close(store);
    return is_ready(store) &&
           run(&(struct operation){.store = store, .work = get_one, .key = key, .out = out});
}

int store_compare_keys(struct hash a, struct hash b)
{
    return memcmp(&a, &b, sizeof a);
}

/* Moves LMDB's cursor to the first entry that has not been read. */
static int seek(MDB_cursor *cursor, struct store_position *position, MDB_val *key, MDB_val *value)
{
    if (!position->started)
        return mdb_cursor_get(cursor, key, value, MDB_FIRST);
    *key = (MDB_val){sizeof position->last_key, &position->last_key};
    const int code = mdb_cursor_get(cursor, key, value, MDB_SET_RANGE);
    const bool seen = code == 0 && key->mv_size == sizeof position->last_key &&
                      memcmp(key->mv_data, &position->last_key, key->mv_size) == 0;
    return seen ? mdb_cursor_get(cursor, key, value, MDB_NEXT) : code;
}

/* Refuses a key that is out of order, since a damaged file could otherwise be read for ever. */
static bool advance(struct store_position *position, MDB_val key)
{
    struct hash next;
    if (key.mv_size != sizeof next)
        return false;
    memcpy(&next, key.mv_data, sizeof next);
    if (position->started && store_compare_keys(next, position->last_key) <= 0)
        return false;
    position->last_key = next;
    position->started = true;
    return true;
}

static int visit_part(struct operation *operation, MDB_txn *transaction, MDB_dbi table)
{
    struct store *const store = operation->store;
    struct store_position *const position = operation->position;
    MDB_cursor *cursor;
    int code = mdb_cursor_open(transaction, table, &cursor);
    if (code != 0)
        return code;
    MDB_val key;
    MDB_val value;
    uintptr_t last_window = 0;
    for (code = seek(cursor, position, &key, &value);
         code == 0 && store->mapped_bytes <= MOST_MAPPED_BYTES;
         code = mdb_cursor_get(cursor, &key, &value, MDB_NEXT)) {
        const uintptr_t window = (uintptr_t)value.mv_data / FAULT_AROUND_BYTES;
        if (key.mv_size == version_key.mv_size)
            continue;
        store->mapped_bytes += value.mv_size + (window == last_window ? 0 : FAULT_AROUND_BYTES);
        last_window = window;
        if (!advance(position, key)) {
            code = MDB_CORRUPTED;
            break;
        }
        if (strip_checksum(&value))
            operation->visit(value.mv_data, value.mv_size, operation->context);
        else
            position->met_damage = true;
    }
    mdb_cursor_close(cursor);
    position->finished = code == MDB_NOTFOUND;
    if (!position->finished)
        return code;
    return position->met_damage ? MDB_CORRUPTED : 0;
}

/* Visits the next few megabytes. Trouble ends the reading, and shows in the store's health. */
static void read_part(struct store *store, struct store_position *position,
                      void (*visit)(const char *, size_t, void *), void *context)
{
    const bool absent = store->read_only && !file_is_regular(store_data_path(store));
    store_close(store);
    if (absent || !is_ready(store) ||
        !run(&(struct operation){.store = store,
                                 .work = visit_part,
                                 .position = position,
                                 .visit = visit,
                                 .context = context}))
        position->finished = true;
    store_close(store);
}

bool store_each(struct store *store, void (*visit)(const char *, size_t, void *), void *context)
{
    for (struct store_position position = {0}; !position.finished;)
        read_part(store, &position, visit, context);
    return store->health == STORE_USABLE;
}

/* Comes before each value in a cursor's buffer. */
struct buffered_entry {
    struct hash key;
    size_t length;
};

static void buffer_entry(const char *bytes, size_t length, void *context)
{
    struct store_cursor *const cursor = context;
    const struct buffered_entry entry = {cursor->position.last_key, length};
    text_reserve(&cursor->buffer, sizeof entry + length);
    text_append(&cursor->buffer, &entry, sizeof entry);
    text_append(&cursor->buffer, bytes, length);
}

struct store_cursor store_cursor(struct store *store)
{
    struct store_cursor cursor = {.store = store};
    text_reserve(&cursor.buffer,
                 1); /* now, so that the caller may release the arena at each step */
    return cursor;
}

bool store_next(struct store_cursor *cursor)
{
    while (cursor->offset == cursor->buffer.length) {
        if (cursor->position.finished)
            return false;
        cursor->offset = cursor->buffer.length = 0;
        read_part(cursor->store, &cursor->position, buffer_entry, cursor);
    }
    struct buffered_entry entry;
    memcpy(&entry, cursor->buffer.data + cursor->offset, sizeof entry);
    cursor->key = entry.key;
    cursor->bytes = cursor->buffer.data + cursor->offset + sizeof entry;
    cursor->length = entry.length;
    cursor->offset += sizeof entry + entry.length;
    return true;
}

void store_put(struct store *store, struct hash key, struct text value)
{
    *ARENA_PUSH(store->pending, store->pending_count) = (struct store_write){key, value, false};
}

void store_remove(struct store *store, struct hash key)
{
    *ARENA_PUSH(store->pending, store->pending_count) =
        (struct store_write){.key = key, .removes = true};
}

static int write_one(MDB_txn *transaction, MDB_dbi table, struct store_write *write)
{
    MDB_val key = {sizeof write->key, &write->key};
    if (write->removes) {
        const int code = mdb_del(transaction, table, &key, NULL);
        return code == MDB_NOTFOUND ? 0 : code;
    }
    const struct hash checksum = hash_bytes(write->value.data, write->value.length);
    MDB_val value = {sizeof checksum + write->value.length, NULL};
    const int code = mdb_put(transaction, table, &key, &value, MDB_RESERVE);
    if (code == 0)
        memcpy(mempcpy(value.mv_data, &checksum, sizeof checksum),
               write->value.data ? write->value.data : "", write->value.length);
    return code;
}

static int write_pending(struct operation *operation, MDB_txn *transaction, MDB_dbi table)
{
    int code = 0;
    for (size_t i = operation->first_write; code == 0 && i < operation->end_write; i++)
        code = write_one(transaction, table, &operation->store->pending[i]);
    return code;
}

static int take_writer_lock(const struct store *store)
{
    const char *const path = path_join(store->directory, writer_lock_name);
    const int lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock < 0) {
        error_from_errno("open", path);
        return -1;
    }
    const int limit = store->may_wait ? LONG_LOCK_WAIT_MS : LOCK_WAIT_MS;
    for (int waited = 0; waited < limit; waited++) {
        if (flock(lock, LOCK_EX | LOCK_NB) == 0)
            return lock;
        usleep(1000);
    }
    close(lock);
    error_set("cannot write to '%s': another process is holding it", store->directory);
    return -1;
}

bool store_commit(struct store *store)
{
    if (store->pending_count == 0)
        return true;
    const int lock = is_ready(store) ? take_writer_lock(store) : -1;
    const size_t count = store->pending_count;
    const size_t step = store->may_wait ? WRITES_PER_TRANSACTION : count;
    bool done = lock >= 0;
    for (size_t first = 0; done && first < count; first += step)
        done = run(&(struct operation){.store = store,
                                       .work = write_pending,
                                       .writes = true,
                                       .first_write = first,
                                       .end_write = first + step < count ? first + step : count});
    if (lock >= 0)
        close(lock);
    store->pending_count = 0;
    return done;
}

static void close_environment(void *environment)
{
    mdb_env_close(environment);
}

void store_close(struct store *store)
{
    if (store->environment)
        crash_guard_run(close_environment, store->environment,
                        0); /* it writes to the mapped lock file */
    store->environment = NULL;
    store->mapped_bytes = 0;
}

bool store_move_data(struct store *store, const char *path)
{
    store_close(store);
    if (rename(store_data_path(store), path) != 0 && errno != ENOENT)
        return error_from_errno("set aside", store_data_path(store));
    /* This process may still hold it, from the call that met the damage. */
    unlink(path_join(store->directory, "lock.mdb"));
    store->health = STORE_USABLE;
    return true;
}
