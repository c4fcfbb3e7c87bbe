/* The decisions that mlcc makes without a tune, which are where its searches start. */
#ifndef MLCC_TUNE_DEFAULTS_H
#define MLCC_TUNE_DEFAULTS_H

#include "tune/tuner.h"

/* The processor that is tuned for, as from cpu_choose(). */
const char *defaults_cpu(const struct tuner *tuner);

/* For the function with that index, in a build with the files' choices of `variant`. `share` is its
 * part of the samples. */
struct choices defaults_for_function(const struct tuner *tuner, const struct variant *variant,
                                     size_t function, double share);

/* The inlining settings for the unit with that index. None if it has a profile. */
struct choices defaults_for_unit(const struct tuner *tuner, const struct variant *variant,
                                 size_t unit);

/* Adds both to `variant`, for the functions that have samples in `sampled`. */
void defaults_add(const struct tuner *tuner, const struct build *sampled, struct variant *variant);

#endif
