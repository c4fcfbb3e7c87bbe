/* A folder cannot be opened for writing, so it can only take read locks, which never conflict. A
 * tune therefore sets its own and then asks whether anyone else has one. These are fcntl() locks,
 * which do not get in the way of a build that uses flock() on its folder. */
#include "measure/workspace/tree_lock.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/files/path.h"
#include "base/process/signals.h"

#include <fcntl.h>
#include <unistd.h>

/* The bytes of a folder that stand for "is being tuned" and "has a folder below it that is". */
enum { TUNED_HERE = 0x6D6C6363, TUNED_BELOW };

/* The watchdog of a tune that was just killed keeps its locks until it has repaired the tree. */
static const double patience_seconds = 3;

static int descriptor_of(struct tree_lock *lock, const char *folder)
{
    size_t index = strings_index(&lock->folders, folder);
    if (index < lock->folders.count)
        return lock->descriptors[index];
    strings_add(&lock->folders, folder);
    return *ARENA_PUSH(lock->descriptors, index) = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
}

static void set_byte(int fd, off_t byte, short type)
{
    fcntl(fd, F_OFD_SETLK, &(struct flock){.l_type = type, .l_start = byte, .l_len = 1});
}

static bool another_holds(int fd, off_t byte)
{
    struct flock query = {.l_type = F_WRLCK, .l_start = byte, .l_len = 1};
    return fcntl(fd, F_OFD_GETLK, &query) == 0 && query.l_type != F_UNLCK;
}

/* Sets or clears the marks for `folder`. Returns a folder where another tune's conflict, or NULL.
 */
static const char *mark(struct tree_lock *lock, const char *folder, short type)
{
    const int own = descriptor_of(lock, folder);
    set_byte(own, TUNED_HERE, type);
    const char *conflict =
        another_holds(own, TUNED_HERE) || another_holds(own, TUNED_BELOW) ? folder : NULL;
    for (const char *above = folder; !string_equal(above, "/");) {
        above = path_directory(above);
        const int fd = descriptor_of(lock, above);
        set_byte(fd, TUNED_BELOW, type);
        if (another_holds(fd, TUNED_HERE))
            conflict = above;
    }
    return conflict;
}

bool tree_lock_add(struct tree_lock *lock, const char *folder)
{
    const bool first = lock->folders.count == 0;
    const double until = clock_seconds() + patience_seconds;
    for (const char *conflict; (conflict = mark(lock, folder, F_RDLCK));) {
        if (clock_seconds() > until || signals_interrupted())
            return error_set("another tune is running in '%s'; wait for it to end", conflict);
        /* Two tunes that start together see each other. Each steps back for a different time. */
        if (first)
            mark(lock, folder, F_UNLCK);
        usleep(20000 + 1000 * (unsigned)(getpid() % 50));
    }
    return true;
}
