/* Maps the samples of one binary to places in its source, through libdw. A sample measures time and
 * not a count, but all the instructions of a basic block run equally often. So each gets the
 * block's mean. */
#ifndef MLCC_PROFILE_SAMPLES_DEBUG_PLACES_H
#define MLCC_PROFILE_SAMPLES_DEBUG_PLACES_H

#include "profile/samples/binaries.h"
#include "profile/samples/line_samples.h"

/* Where in a binary's file each sample was. */
struct sample_offsets {
    uint64_t *items;
    size_t count;
};

/* Appends an item for each place and copy in the functions that have samples, in no order. `number`
 * is this binary's alone. The offsets are changed. On failure, sets the last error. */
bool debug_places_add(const struct sampled_binary *binary, struct sample_offsets *offsets,
                      uint64_t number, struct line_samples *samples);

#endif
