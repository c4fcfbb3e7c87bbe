/* How often the code at each place in the source ran, going by samples of an optimised build. The
 * places are as in predict/profile_format/profile_line.h. Failures set the last error. */
#ifndef MLCC_PROFILE_SAMPLES_LINE_SAMPLES_H
#define MLCC_PROFILE_SAMPLES_LINE_SAMPLES_H

#include "base/text.h"
#include "profile/samples/debug_places.h"

/* Adds up some files of `perf record`. Their programs are looked for below the `folders` too. */
bool line_samples_read(const struct strings *paths, const struct strings *folders,
                       struct line_samples *samples, struct strings *warnings);

/* NULL if no sampled function has code from that place. */
const struct place_frequency *line_samples_find(const struct line_samples *samples, uint64_t place);

#endif
