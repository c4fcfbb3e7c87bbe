/* Modification times, which are how build tools tell what is out of date. */
#ifndef MLCC_BASE_FILES_FILE_TIME_H
#define MLCC_BASE_FILES_FILE_TIME_H

#include <time.h>

/* Zero if the file does not exist. */
struct timespec file_time(const char *path);
/* Does nothing if the time cannot be set. */
void file_set_time(const char *path, struct timespec time);
/* No file that is written from now on gets an earlier time than this. */
struct timespec file_time_now(void);
/* Negative, zero or positive as `a` is before, the same as or after `b`. */
int time_compare(struct timespec a, struct timespec b);

#endif
