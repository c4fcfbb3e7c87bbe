/* File names. Results live in the arena. */
#ifndef MLCC_BASE_FILES_PATH_H
#define MLCC_BASE_FILES_PATH_H

#include "base/text.h"

/* `name` itself if it is absolute, else `directory`/`name`. */
char *path_join(const char *directory, const char *name);
/* What follows the last '/'. It points into `path`. */
const char *path_base(const char *path);
/* What comes before the last '/', or "." if there is none. */
char *path_directory(const char *path);
/* The last '.' of the base name and what follows it, or "". */
const char *path_suffix(const char *path);

/* The absolute path with every link resolved, or NULL if there is no such file. */
char *path_resolve(const char *path);
/* An absolute name for a file that need not exist: its folder is resolved, its own name is kept. */
char *path_absolute(const char *path);
/* The absolute names of a file, without repeats: path_absolute(), then with every link resolved,
 * then with none resolved, from the current folder as the shell names it. */
struct strings path_aliases(const char *path);
/* The path that leads from `directory` to `path`, which may start with "../". Both arguments are
 * absolute and hold no "." or "..". */
char *path_relative(const char *path, const char *directory);
/* Whether `path` is `directory` or lies below it. Both are as for path_relative(). */
bool path_is_within(const char *path, const char *directory);

/* `name` in the absolute `directory` or its nearest ancestor that has one, or NULL. */
char *path_find_upward(const char *directory, const char *name);

/* Whether the file is in one of the folders that the dynamic loader searches unasked. */
bool path_is_system_library(const char *path);

#endif
