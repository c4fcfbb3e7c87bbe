/* A population of individuals that is bred by NEAT, or by the simpler method that the papers use as
 * their baseline. */
#ifndef MLCC_TRAIN_EVOLVE_SUBPOPULATION_H
#define MLCC_TRAIN_EVOLVE_SUBPOPULATION_H

#include "train/evolve/transition_cache.h"
#include "train/neat/population.h"

/* There is a subpopulation for each function class, and then the baseline. For orders that is a
 * genetic search for one fixed order. For schedules it anneals the weights of a linear priority. */
enum { SUBPOPULATION_BASELINE = FUNCTION_CLASS_COUNT, SUBPOPULATION_COUNT };

struct subpopulation {
    struct individual *individuals; /* the caller sets their fitness */
    size_t count;

    /* Private. */
    enum policy policy;
    bool is_baseline;
    struct population population; /* the baseline uses only its context and generation */
};

struct subpopulation_options {
    enum family family;
    enum policy policy;
    size_t size;
    bool is_baseline;
    const struct network *ancestor; /* a network to start from, or NULL */
    struct hash seed;
};

/* Returns the first generation, in the arena. */
struct subpopulation subpopulation_create(const struct subpopulation_options *options);

/* Replaces the individuals with the next generation, bred according to their fitness. */
void subpopulation_advance(struct subpopulation *subpopulation);

/* As population_ignore_inputs(). It does nothing to the baseline, which has no inputs to choose. */
void subpopulation_ignore_inputs(struct subpopulation *subpopulation, uint64_t ignored);

/* These write and read a checkpoint. Unpack only into a subpopulation that was created with the
 * same options. */
void subpopulation_pack(struct text *out, const struct subpopulation *subpopulation);
void subpopulation_unpack(struct unpacker *in, struct subpopulation *subpopulation);

#endif
