/* The functions that networks evolve on, and the builds that measure them. Every build is logged,
 * and a field that is opened again knows all that it knew. */
#ifndef MLCC_TRAIN_EVOLVE_FITNESS_H
#define MLCC_TRAIN_EVOLVE_FITNESS_H

#include "train/corpus/corpus_trial.h"
#include "train/evolve/evolution.h"
#include "train/evolve/transition_cache.h"

struct fitness_program {
    struct corpus_program program;
    size_t first, end; /* its terrains */
};

struct fitness {
    const struct evolution *evolution;
    const char *log;
    struct fitness_program *programs;           /* one for each program */
    struct transition_cache *transition_caches; /* their weights add up to 1 */
    size_t count;
};

bool fitness_open(const struct evolution *evolution, const char *log, struct fitness *fitness);

/* Builds each function with its entrant, unless that is empty, and learns from the result. Adds to
 * `bodies` the number that had to be timed or sized. */
bool fitness_measure(const struct fitness *fitness, const struct individual *individuals,
                     size_t *new_versions);

#endif
