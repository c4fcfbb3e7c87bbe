/* The functions that networks evolve on, and the builds that measure their fitness. Every build is
 * appended to a log, from which a resumed evolution restores its transition caches. Functions that
 * fail set the last error. */
#ifndef MLCC_TRAIN_EVOLVE_FITNESS_H
#define MLCC_TRAIN_EVOLVE_FITNESS_H

#include "train/corpus/corpus_trial.h"
#include "train/evolve/evolution.h"
#include "train/evolve/transition_cache.h"

struct fitness_program {
    struct corpus_program program;
    size_t first, end; /* the range of its functions in `transition_caches` */
};

struct fitness {
    const struct evolution *evolution;
    const char *log;                            /* a path */
    struct fitness_program *programs;           /* one for each of the evolution's programs */
    struct transition_cache *transition_caches; /* one per function; the weights add up to 1 */
    size_t count;
};

/* Builds the evolution's programs, selects the functions to evolve on, and replays the log at the
 * path `log` if there is one. `evolution` must outlive `fitness`. */
bool fitness_open(const struct evolution *evolution, const char *log, struct fitness *fitness);

/* `individuals` has one entry for each transition cache. Compiles each function with its
 * individual, unless that is empty, and caches the result. Adds to `*new_versions` the number of
 * functions whose machine code had not been seen before, and so had to be measured. */
bool fitness_measure(const struct fitness *fitness, const struct individual *individuals,
                     size_t *new_versions);

#endif
