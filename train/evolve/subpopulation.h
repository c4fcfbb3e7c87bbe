/* A population of decisions, and the way that it breeds: by NEAT, or as the papers' baseline does.
 */
#ifndef MLCC_TRAIN_EVOLVE_SUBPOPULATION_H
#define MLCC_TRAIN_EVOLVE_SUBPOPULATION_H

#include "train/evolve/transition_cache.h"
#include "train/neat/population.h"

/* There is a team for each role, and then the baseline: a genetic search for one fixed order, or
 * annealing of the weights of a linear priority. */
enum { SUBPOPULATION_BASELINE = FUNCTION_CLASS_COUNT, SUBPOPULATION_COUNT };

struct subpopulation {
    struct individual *individuals; /* the caller gives them their fitness */
    size_t count;

    /* Private. */
    enum policy policy;
    bool is_baseline;
    struct population population; /* the baseline uses only its lineage and its generation */
};

struct subpopulation_options {
    enum family family;
    enum policy policy;
    size_t size;
    bool is_baseline;
    const struct network *ancestor; /* or NULL */
    struct hash seed;
};

struct subpopulation subpopulation_create(const struct subpopulation_options *rules);
void subpopulation_advance(struct subpopulation *subpopulation);

/* Unpacks into a team that was founded by the same rules. */
void subpopulation_pack(struct text *out, const struct subpopulation *subpopulation);
void subpopulation_unpack(struct unpacker *in, struct subpopulation *subpopulation);

#endif
