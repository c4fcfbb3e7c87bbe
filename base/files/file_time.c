#include "base/files/file_time.h"

#include <fcntl.h>
#include <sys/stat.h>

struct timespec file_time(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 ? status.st_mtim : (struct timespec){0};
}

void file_set_time(const char *path, struct timespec time)
{
    utimensat(AT_FDCWD, path, (const struct timespec[]){{0, UTIME_OMIT}, time}, 0);
}

struct timespec file_time_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return now;
}

int time_compare(struct timespec a, struct timespec b)
{
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? -1 : 1;
    return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}
