/* Maps the samples of one binary to places in its source, through libdw. A sample measures time and
 * not a count, but all the instructions of a basic block run equally often. So each gets the
 * block's mean. */
#ifndef MLCC_PROFILE_SAMPLES_DEBUG_PLACES_H
#define MLCC_PROFILE_SAMPLES_DEBUG_PLACES_H

#include "profile/samples/binaries.h"

struct place_frequency {
    uint64_t place;
    uint64_t copy;    /* tells apart the copies of a function that were inlined in several places */
    double frequency; /* in samples for each instruction */
    bool has_samples; /* otherwise `frequency` is only what could have gone unseen */
};

struct line_samples {
    struct place_frequency *items; /* sorted, with one for each place */
    size_t count;
    size_t samples; /* that were in code with debug information */
};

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
