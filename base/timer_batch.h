/* The format in which the sampling timer, a library that is preloaded into a workload, hands its
 * samples to mlcc. Both come from one installation, so the format is never stored and may
 * change. */
#ifndef MLCC_BASE_TIMER_BATCH_H
#define MLCC_BASE_TIMER_BATCH_H

#include <stdint.h>

/* The environment variable that holds "DESCRIPTOR INODE" of the file to append to. The inode tells
 * whether the program has closed the descriptor and used its number again. */
#define TIMER_VARIABLE "MLCC_TIMER"

/* Followed by `count` 64-bit addresses, then by the text of the process's /proc/self/maps. */
struct timer_batch {
    uint32_t count, maps_length;
};

#endif
