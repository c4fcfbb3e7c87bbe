/* The cache and the feedback store, under kills, stops and damage at seeded random places. */
#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/process/signals.h"
#include "base/rng.h"
#include "cache/decisions/cache.h"
#include "cache/feedback/feedback.h"
#include "tests/unit/tap.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MOST_IDS = 1 << 20, KILLS = 1000, STOPS = 30, DAMAGES = 60, STORED = 60 };
/* Only a hang takes this long. */
enum { HANG_SECONDS = 120 };

static const char *top;
static struct settings settings;
static struct hash rng = {1, 0};
/* Shared with the children: the next id, and which records have been acknowledged. */
struct ledger {
    unsigned next;
    bool committed[MOST_IDS];
};
static struct ledger *ledger;

static const char *start_afresh(const char *name)
{
    setenv("MLCC_DIR", path_join(top, name), 1);
    settings_load(&settings);
    memset(ledger, 0, sizeof *ledger);
    return feedback_directory(&settings);
}

/* Some fit in a page of the database, and some take several. */
static struct text record_for(unsigned id)
{
    struct text text = {0};
    record_write(&(const struct record){RECORD_RUN, .run = {.id = string_format("%u", id),
                                                            .program = string_format(
                                                                "%0*d", id % 7 ? 100 : 6000, 0)}},
                 &text);
    return text;
}

static void add_record(bool durably)
{
    const unsigned id = __atomic_fetch_add(&ledger->next, 1, __ATOMIC_RELAXED) % MOST_IDS;
    const struct text text = record_for(id);
    if ((durably ? feedback_add_durably : feedback_add)(feedback_directory(&settings), &text))
        ledger->committed[id] = true;
}

/* False if the cache gives back anything but what was put in. */
static bool use_cache(unsigned id)
{
    struct cache cache = cache_of(&settings, false);
    const struct hash key = cache_key(TABLE_FUNCTION, (struct hash){id % 2000, 0});
    const struct text value = record_for(id % 2000);
    struct text found = {0};
    const bool right = !cache_get(&cache, key, &found) || string_equal(found.data, value.data);
    cache_put(&cache, key, value);
    cache_flush(&cache);
    return right;
}

static void tick_off(const struct record *record, const char *bytes, size_t length, void *seen)
{
    (void)bytes, (void)length;
    ((bool *)seen)[strtoul(record->id, NULL, 10) % MOST_IDS] = true;
}

static size_t count_lost(void)
{
    bool *const seen = arena_alloc(MOST_IDS, sizeof *seen);
    feedback_each(feedback_directory(&settings), tick_off, seen, &(struct strings){0});
    size_t lost = 0;
    for (size_t id = 0; id < ledger->next && id < MOST_IDS; id++)
        lost += ledger->committed[id] && !seen[id];
    return lost;
}

/* No child outlives the test. */
static pid_t start_child(void)
{
    const pid_t child = fork();
    if (child < 0) {
        perror("fork");
        exit(1);
    }
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        alarm(HANG_SECONDS);
    }
    return child;
}

static pid_t start_writer(unsigned round)
{
    const pid_t child = start_child();
    if (child > 0)
        return child;
    for (unsigned i = round;; i++) {
        const uint64_t mark = arena_mark();
        if (!use_cache(ledger->next))
            _exit(1);
        add_record(i % 3 == 0);
        if (i % 50 == 0)
            count_lost();
        arena_release(mark);
    }
}

/* Returns the child's status. The SIGCHLD for a writer that has stopped can come late, and then
 * interrupts the wait for another child. */
static int wait_for(pid_t child, int options)
{
    int status = 0;
    if (TEMP_FAILURE_RETRY(waitpid(child, &status, options)) != child) {
        perror("waitpid");
        exit(1);
    }
    return status;
}

static bool kill_writer(pid_t writer)
{
    kill(writer, SIGKILL);
    const int status = wait_for(writer, 0);
    return WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
}

/* In a process of its own, as a compile is. */
static bool apart(bool (*work)(void))
{
    const pid_t child = start_child();
    if (child == 0)
        _exit(!work());
    return wait_for(child, 0) == 0;
}

static bool nothing_is_lost(void)
{
    const size_t lost = count_lost();
    if (lost > 0)
        printf("# %zu of %u records are lost\n", lost, ledger->next);
    return ledger->next > 0 && lost == 0;
}

static bool compile_goes_on(void)
{
    const unsigned id = ledger->next;
    add_record(false);
    if (!ledger->committed[id])
        printf("# record %u was not added: %s\n", id, error_last());
    return use_cache(id) && ledger->committed[id];
}

static bool cache_works(void)
{
    struct cache cache = cache_of(&settings, false);
    cache_put(&cache, (struct hash){1, 1}, record_for(1));
    const bool written = cache_flush(&cache);
    cache = cache_of(&settings, false);
    return written && cache_get(&cache, (struct hash){1, 1}, &(struct text){0});
}

static void check_kills(void)
{
    start_afresh("kills");
    bool sound = true;
    for (unsigned round = 0; round < KILLS; round += 2) {
        const pid_t writers[] = {start_writer(round), start_writer(round + 1)};
        for (size_t i = 0; i < COUNT_OF(writers); i++) {
            usleep((useconds_t)rng_below(&rng, 8000));
            sound &= kill_writer(writers[i]);
        }
    }
    check("under 1,000 kills no writer crashes or reads a wrong value", sound);
    check("and no acknowledged record is lost", apart(nothing_is_lost));
    apart(cache_works); /* it may first have to set one aside */
    check("and the cache works afterwards", apart(cache_works));
}

static void check_stops(void)
{
    start_afresh("stops");
    bool recorded = true;
    bool survived = true;
    for (unsigned round = 0; round < STOPS; round++) {
        const pid_t writer = start_writer(round);
        usleep((useconds_t)rng_below(&rng, 8000));
        kill(writer, SIGSTOP);
        wait_for(writer, WUNTRACED);
        recorded &= apart(compile_goes_on);
        kill(writer, SIGCONT);
        usleep(2000);
        survived &= kill_writer(writer);
    }
    check("a writer that is stopped anywhere keeps no compile from recording", recorded);
    check("it goes on unharmed afterwards", survived);
    check("and nothing is lost", apart(nothing_is_lost));
}

static void die_reading(const char *bytes, size_t length, void *context)
{
    (void)bytes, (void)length, (void)context;
    raise(SIGKILL);
}

static bool read_and_die(void)
{
    struct cache cache = cache_of(&settings, false);
    store_each(&cache.recent, die_reading, NULL);
    return true;
}

static void check_dead_readers(void)
{
    enum { READERS = 600 };
    start_afresh("readers");
    apart(cache_works);
    /* LMDB clears its table of readers whenever nobody has it open. */
    struct cache held = cache_of(&settings, false);
    cache_get(&held, (struct hash){0}, &(struct text){0});
    size_t dead = 0;
    for (size_t i = 0; i < READERS; i++)
        dead += !apart(read_and_die);
    check("more readers can die reading than LMDB has room for",
          dead == READERS && apart(cache_works));
    cache_close(&held);
}

/* Cuts the file short, or overwrites bytes: a few in LMDB's two headers, or many anywhere. */
static void damage(const char *path, size_t round)
{
    struct text bytes = {0};
    file_read(path, &bytes);
    for (size_t i = 0; round % 3 == 1 && i < 4; i++)
        bytes.data[rng_below(&rng, 2) * 4096 + rng_below(&rng, 152)] = (char)rng_below(&rng, 256);
    for (size_t i = 0; round % 3 == 2 && i < 200; i++)
        bytes.data[rng_below(&rng, bytes.length)] = (char)rng_below(&rng, 256);
    const int fd = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    file_write_descriptor(fd, bytes.data, round % 3 ? bytes.length : rng_below(&rng, bytes.length));
    close(fd);
}

static const char *fill_feedback(const char *name)
{
    const char *const folder = start_afresh(name);
    for (size_t i = 1; i <= STORED; i++)
        add_record(i % 30 == 0);
    return folder;
}

static bool is_repaired(void)
{
    struct strings problems = {0};
    add_record(true);
    const bool whole = count_lost() == 0;
    feedback_each(feedback_directory(&settings), tick_off, arena_alloc(MOST_IDS, 1), &problems);
    return whole && problems.count == 0;
}

static void check_damaged_feedback(void)
{
    size_t repaired = 0;
    size_t set_aside = 0;
    for (size_t round = 0; round < DAMAGES; round++) {
        const char *const folder = fill_feedback(string_format("feedback-%zu", round));
        /* Damaging the other copy next shows that the first was really repaired. */
        bool sound = true;
        for (size_t copy = round; copy < round + 2; copy++) {
            damage(path_join(folder, copy % 2 ? "data.mdb" : "spare/data.mdb"), round / 2);
            sound &= apart(is_repaired);
        }
        repaired += sound;
        set_aside += feedback_set_aside(folder).count > 0;
        directory_remove(folder);
    }
    printf("# %zu of %d rounds set a file aside\n", set_aside, DAMAGES);
    check("damage to either copy of the feedback loses no record", repaired == DAMAGES);
    check("and the damaged file is kept", set_aside > DAMAGES / 2);
}

static void check_salvage(void)
{
    const char *const folder = fill_feedback("salvage");
    const char *const path = path_join(folder, "data.mdb");
    struct text bytes = {0};
    file_read(path, &bytes);
    memset(bytes.data, 'x', 8192);
    file_publish(path, bytes.data, bytes.length);
    file_publish(path_join(folder, "spare/data.mdb"), bytes.data, 8192);
    check("with both copies beyond LMDB, the records are salvaged from the bytes",
          apart(nothing_is_lost) && feedback_set_aside(folder).count == 2);
}

static bool cache_is_right(void)
{
    bool right = true;
    for (unsigned id = 0; id < 8; id++)
        right &= use_cache(id);
    return right;
}

static void check_damaged_cache(void)
{
    size_t right = 0;
    size_t recovered = 0;
    for (size_t round = 0; round < DAMAGES; round++) {
        start_afresh(string_format("cache-%zu", round));
        cache_is_right();
        const struct cache cache = cache_of(&settings, false);
        damage(store_data_path(&cache.recent), round);
        right += apart(cache_is_right);
        apart(cache_works);
        recovered += apart(cache_works);
    }
    check("a damaged cache gives no wrong value", right == DAMAGES);
    check("and comes to work again by itself", recovered == DAMAGES);
}

/* Sets one byte of the count of pages, in both of LMDB's headers. */
static void inflate_page_count(const char *path, size_t byte)
{
    enum { COUNT_OFFSET = 136 };
    const int fd = open(path, O_WRONLY | O_CLOEXEC);
    for (off_t page = 0; page < 2; page++)
        if (pwrite(fd, "\xff", 1, page * getpagesize() + COUNT_OFFSET + (off_t)byte) != 1)
            exit(1);
    close(fd);
}

static void check_page_counts(void)
{
    bool caches = true;
    bool feedback = true;
    for (size_t byte = 0; byte < sizeof(size_t); byte++) {
        const char *const folder = fill_feedback(string_format("pages-%zu", byte));
        inflate_page_count(path_join(folder, "data.mdb"), byte);
        feedback &= apart(is_repaired) && feedback_set_aside(folder).count == 1;
        cache_is_right();
        const struct cache cache = cache_of(&settings, false);
        inflate_page_count(store_data_path(&cache.recent), byte);
        apart(cache_works);
        caches &= apart(cache_works) &&
                  file_is_regular(path_join(cache_set_aside_path(&cache), "data.mdb"));
    }
    check("a cache whose header counts too many pages starts afresh", caches);
    check("and such feedback is repaired", feedback);
}

int main(void)
{
    /* In memory where that can be, since the feedback is synced thousands of times. */
    top = mkdtemp(string_copy("/dev/shm/mlcc-XXXXXX"));
    top = top ? top : mkdtemp(string_copy("/tmp/mlcc-XXXXXX"));
    ledger = mmap(NULL, sizeof *ledger, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (!top || ledger == MAP_FAILED)
        return 1;
    setvbuf(stdout, NULL, _IONBF, 0);
    signals_take();
    setenv("MLCC_CACHE_SIZE", "1M", 1);
    check_kills();
    check_stops();
    check_dead_readers();
    check_damaged_feedback();
    check_salvage();
    check_damaged_cache();
    check_page_counts();
    directory_remove(top);
    return finish();
}
