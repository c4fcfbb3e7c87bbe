/* From timed pairs to a speed-up with its interval. Pairing removes fast noise but not slow drift,
 * so neighbouring pairs are not independent: they are pooled in blocks, and the interval is taken
 * across the blocks. */
#ifndef MLCC_MEASURE_INTERVAL_H
#define MLCC_MEASURE_INTERVAL_H

#include <stddef.h>

/* Even, so that each side goes first equally often. */
enum { PAIRS_PER_BLOCK = 4 };

struct interval {
    double speedup, low, high; /* 95% */
};

/* The speed-up and its interval, from the log of each pair's ratio. `log_ratios` holds at least two
 * blocks, one after the other. */
struct interval interval_of_blocks(const double *log_ratios, size_t blocks, size_t pairs_per_block);

/* The interval around `gain`, the log of a speed-up, when its variance is taken as known. */
struct interval interval_around(double gain, double variance);

/* The same where the variance was estimated from `count` values, at least two. */
struct interval interval_estimated(double gain, double variance, size_t count);

/* The mean, without the two extremes if there are at least four values. */
double trimmed_mean(const double *values, size_t count);

#endif
