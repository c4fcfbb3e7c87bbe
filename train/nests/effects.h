/* Measures what each way to jam or to tile does to random nests. */
#ifndef MLCC_TRAIN_NESTS_EFFECTS_H
#define MLCC_TRAIN_NESTS_EFFECTS_H

#include "train/evolve/evolution.h"

/* Three widths, each of scalars and of vectors. */
enum { NEST_MOST_WAYS = 6 };

struct way_effect {
    struct nest_way way;
    bool is_usual; /* the plugin considers it even without a network */
    double gain;   /* the logarithm to base 2 of its speed-up */
};

/* A nest that can be changed in at least one way. For a tile, the speed-up is over the jammed nest.
 */
struct measured_nest {
    struct way_effect effects[NEST_MOST_WAYS];
    size_t count;
};

struct measured_nests {
    struct measured_nest *items;
    size_t count;
};

/* Appends the nests of the source with this number. They are built and timed only if the
 * evolution's work folder does not have their results yet. Failures set the last error. */
bool nest_effects_measure(const struct evolution *evolution, uint64_t number,
                          struct measured_nests *nests);

#endif
