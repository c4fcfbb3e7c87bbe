/* Clock readings as seconds. */
#ifndef MLCC_BASE_CLOCK_H
#define MLCC_BASE_CLOCK_H

#include <time.h>

static inline double clock_to_seconds(struct timespec time)
{
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static inline double clock_read(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return clock_to_seconds(now);
}

/* Seconds since an arbitrary moment, never going back. */
static inline double clock_seconds(void)
{
    return clock_read(CLOCK_MONOTONIC);
}

#endif
