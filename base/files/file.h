/* Whole-file input and output. Failures set the last error and errno. */
#ifndef MLCC_BASE_FILES_FILE_H
#define MLCC_BASE_FILES_FILE_H

#include "base/hash.h"
#include "base/text.h"

/* Opens a regular file for reading, or returns -1. A pipe or device is neither opened nor read. */
int file_open_regular(const char *path);
/* Appends the contents of a regular file to `out`. */
bool file_read(const char *path, struct text *out);
/* Appends everything in the seekable file `fd`, from its start. */
bool file_read_descriptor(int fd, struct text *out);
/* The text of a file in /proc, which has no size; or "" if it cannot be read. */
const char *file_read_generated(const char *path);
bool file_write_descriptor(int fd, const void *bytes, size_t length);

/* Replaces `path` atomically and durably: readers see the old contents or the new. */
bool file_publish(const char *path, const void *bytes, size_t length);
/* Like file_publish(), for contents that `fill` writes to a descriptor. On failure, `fill` must set
 * errno and return false. */
bool file_publish_with(const char *path, bool (*fill)(int fd, void *context), void *context);
/* Appends with a single write, so that concurrent appends do not interleave. */
bool file_append(const char *path, const void *bytes, size_t length);

/* Replaces `to` by a copy with the same mode and times. On failure, `to` does not exist. */
bool file_copy(const char *from, const char *to);

/* Closes the descriptor `low` and returns a copy of it, or -1. The copy's number is clear of the
 * low ones that a make jobserver may claim in MAKEFLAGS. */
int file_move_high(int low);
/* Creates a file in memory that has no name, and returns such a descriptor or -1. The caller closes
 * it. */
int file_anonymous(void);

/* Removes a file that a compiler wrote, so that the build makes it again. */
void file_remove_output(const char *path);

bool file_is_regular(const char *path);
/* In bytes, or 0 if the file does not exist. */
uint64_t file_size(const char *path);
/* A hash of the file's inode, size and times, which changes whenever it is replaced or written.
 * Zero if it does not exist. */
struct hash file_signature(const char *path);

/* When the file was last written or replaced, in seconds since 1970. 0 if it does not exist. */
double file_change_time(const char *path);
/* Sets `hash` to that of the file's contents. */
bool file_hash(const char *path, struct hash *hash);

/* Creates a private directory and its parents. Root is refused inside another user's directory,
 * so that `sudo make install` leaves no file there that its owner cannot change. */
bool directory_make(const char *path);
/* Creates a directory of the user's project, and its parents, which others may read. */
bool directory_make_shared(const char *path);
/* Appends the names in a directory to `names`, without "." and "..", and sorts that list. */
bool directory_list(const char *path, struct strings *names);
/* The sorted paths of a directory's entries whose names start with `prefix`. Empty if it cannot be
 * listed. */
struct strings directory_paths_starting(const char *path, const char *prefix);
/* Locks the file "lock" in a directory without waiting, and returns the descriptor that holds the
 * lock. If another process holds it, returns -1 with the error "`holder` is using 'PATH'". */
int directory_try_lock(const char *path, const char *holder);
/* Removes a file or a whole directory. One that does not exist counts as removed. */
bool directory_remove(const char *path);

#endif
