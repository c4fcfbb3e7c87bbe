#include "base/files/file.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/files/path.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_HIGH_DESCRIPTOR = 40 };

int file_open_regular(const char *path)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        error_set("cannot read '%s': not a regular file", path);
        errno = EINVAL;
        return -1;
    }
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0)
        error_from_errno("read", path);
    return fd;
}

bool file_read_descriptor(int fd, struct text *out)
{
    struct stat status;
    if (fstat(fd, &status) != 0)
        return false;
    char *const start = text_reserve(out, (size_t)status.st_size);
    off_t done = 0;
    ssize_t got = 1;
    while (done < status.st_size &&
           (got = TEMP_FAILURE_RETRY(
                pread(fd, start + done, (size_t)(status.st_size - done), done))) > 0)
        done += got;
    start[done] = '\0';
    out->length += (size_t)done;
    return got >= 0;
}

bool file_read(const char *path, struct text *out)
{
    const int fd = file_open_regular(path);
    if (fd < 0)
        return false;
    const bool done = file_read_descriptor(fd, out) || error_from_errno("read", path);
    close(fd);
    return done;
}

const char *file_read_generated(const char *path)
{
    FILE *const file = fopen(path, "re");
    char *text = NULL;
    const bool has_text = file && getdelim(&text, &(size_t){0}, '\0', file) > 0;
    const char *const copy = string_copy(has_text ? text : "");
    free(text);
    if (file)
        fclose(file);
    return copy;
}

bool file_write_descriptor(int fd, const void *bytes, size_t length)
{
    for (size_t done = 0; done < length;) {
        const ssize_t wrote =
            TEMP_FAILURE_RETRY(write(fd, (const char *)bytes + done, length - done));
        if (wrote < 0)
            return false;
        done += (size_t)wrote;
    }
    return true;
}

bool file_publish_with(const char *path, bool (*fill)(int, void *), void *context)
{
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return error_set("cannot write '%s': it is not a regular file", path);
    char *const temporary = string_format("%s.XXXXXX", path);
    const int fd = mkostemp(temporary, O_CLOEXEC);
    if (fd < 0)
        return error_from_errno("write", path);
    const mode_t mask = umask(0);
    umask(mask);
    const bool done = fill(fd, context) && fchmod(fd, 0666 & ~mask) == 0 && fsync(fd) == 0 &&
                      rename(temporary, path) == 0;
    if (!done) {
        error_from_errno("write", path);
        unlink(temporary);
    }
    close(fd);
    return done;
}

struct contents {
    const void *bytes;
    size_t length;
};

static bool write_contents(int fd, void *context)
{
    const struct contents *const contents = context;
    return file_write_descriptor(fd, contents->bytes, contents->length);
}

bool file_publish(const char *path, const void *bytes, size_t length)
{
    return file_publish_with(path, write_contents, &(struct contents){bytes, length});
}

bool file_append(const char *path, const void *bytes, size_t length)
{
    const int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
    if (fd < 0)
        return error_from_errno("write", path);
    const bool done = file_write_descriptor(fd, bytes, length) || error_from_errno("write", path);
    close(fd);
    return done;
}

bool file_copy(const char *from, const char *to)
{
    unlink(to);
    const int source = file_open_regular(from);
    if (source < 0)
        return false;
    const int copy = open(to, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    ssize_t sent = copy < 0 ? -1 : 1;
    while (sent > 0)
        sent = TEMP_FAILURE_RETRY(sendfile(copy, source, NULL, 1 << 30));
    struct stat status;
    const bool done =
        sent == 0 && fstat(source, &status) == 0 && fchmod(copy, status.st_mode & 0777) == 0 &&
        futimens(copy, (const struct timespec[]){status.st_atim, status.st_mtim}) == 0;
    if (!done) {
        error_from_errno("write", to);
        unlink(to);
    }
    if (copy >= 0)
        close(copy);
    close(source);
    return done;
}

int file_move_high(int low)
{
    const int high = low < 0 ? -1 : fcntl(low, F_DUPFD_CLOEXEC, FIRST_HIGH_DESCRIPTOR);
    if (high < 0)
        error_from_errno("create", "a file descriptor");
    if (low >= 0)
        close(low);
    return high;
}

int file_anonymous(void)
{
    return file_move_high(memfd_create("mlcc", MFD_CLOEXEC));
}

bool file_is_regular(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode);
}

uint64_t file_size(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? (uint64_t)status.st_size : 0;
}

struct hash file_signature(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return (struct hash){0};
    const int64_t fields[] = {
        (int64_t)status.st_dev, (int64_t)status.st_ino, status.st_size,
        status.st_mtim.tv_sec,  status.st_mtim.tv_nsec, status.st_ctim.tv_sec,
        status.st_ctim.tv_nsec,
    };
    return hash_bytes(fields, sizeof fields);
}

double file_change_time(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? clock_to_seconds(status.st_ctim) : 0;
}

bool file_hash(const char *path, struct hash *hash)
{
    const uint64_t mark = arena_mark();
    struct text contents = {0};
    const bool done = file_read(path, &contents);
    *hash = hash_bytes(contents.data, contents.length);
    arena_release(mark);
    return done;
}

static bool make_with_mode(const char *path, mode_t mode)
{
    struct strings missing = {0};
    struct stat status;
    const char *existing = path;
    while (stat(existing, &status) != 0) {
        const char *const parent = path_directory(existing);
        if (errno != ENOENT || string_equal(parent, existing))
            return error_from_errno("create", path);
        strings_add(&missing, existing);
        existing = parent;
    }
    if (!S_ISDIR(status.st_mode))
        return error_set("cannot use '%s': not a directory", existing);
    if (mode == S_IRWXU && status.st_uid != 0 && geteuid() == 0)
        return error_set("cannot use '%s' as root: it belongs to another user", existing);
    while (missing.count > 0)
        if (mkdir(missing.items[--missing.count], mode) != 0 && errno != EEXIST)
            return error_from_errno("create", path);
    return true;
}

bool directory_make(const char *path)
{
    return make_with_mode(path, S_IRWXU);
}

bool directory_make_shared(const char *path)
{
    return make_with_mode(path, S_IRWXU | S_IRWXG | S_IRWXO);
}

bool directory_list(const char *path, struct strings *names)
{
    DIR *const directory = opendir(path);
    if (!directory)
        return error_from_errno("list", path);
    for (const struct dirent *entry; (entry = readdir(directory));)
        if (!string_equal(entry->d_name, ".") && !string_equal(entry->d_name, ".."))
            strings_add(names, string_copy(entry->d_name));
    closedir(directory);
    strings_sort(names);
    return true;
}

struct strings directory_paths_starting(const char *path, const char *prefix)
{
    struct strings names = {0};
    struct strings wanted = {0};
    directory_list(path, &names);
    for (size_t i = 0; i < names.count; i++)
        if (string_after(names.items[i], prefix))
            strings_add(&wanted, path_join(path, names.items[i]));
    return wanted;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *walk)
{
    (void)status, (void)type, (void)walk;
    return remove(path) == 0 || errno == ENOENT ? 0 : -1;
}

bool directory_remove(const char *path)
{
    return nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0 || errno == ENOENT ||
           error_from_errno("remove", path);
}

int directory_try_lock(const char *path, const char *holder)
{
    const char *const lock_path = path_join(path, "lock");
    const int fd = open(lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (fd < 0) {
        error_from_errno("create", lock_path);
        return -1;
    }
    /* Some network file systems have no locks, and the work must go on there. */
    if (flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return fd;
    close(fd);
    error_set("%s is using '%s'", holder, path);
    return -1;
}

/* To make, libtool's object is the .lo file beside it or above its .libs folder. */
void file_remove_output(const char *path)
{
    unlink(path);
    if (!string_ends(path, ".o"))
        return;
    const char *const folder = path_directory(path);
    const char *const name = path_base(path);
    unlink(string_format("%s/%.*s.lo",
                         string_ends(folder, "/.libs") ? path_directory(folder) : folder,
                         (int)strlen(name) - 2, name));
}
