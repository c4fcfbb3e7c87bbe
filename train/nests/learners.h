/* Learns the network for nests from measured effects, after Coons et al. Its output is added to the
 * estimate's score, so the empty network stands for the estimate with its hand-set margin. */
#ifndef MLCC_TRAIN_NESTS_LEARNERS_H
#define MLCC_TRAIN_NESTS_LEARNERS_H

#include "train/nests/effects.h"

struct nest_learner {
    const char *name;
    bool is_evolved;   /* NEAT goes on from what the lasso has found */
    bool has_clusters; /* each cluster of nests gets a network of its own */
};

enum { NEST_LEARNER_COUNT = 4 };
extern const struct nest_learner nest_learners[NEST_LEARNER_COUNT];

struct network nest_learner_fit(const struct nest_learner *learner,
                                const struct measured_nests *nests, uint64_t seed);

/* What the ways that a network takes do to some nests. */
struct nest_outcome {
    double speed_up;     /* the geometric mean */
    double slower_share; /* of the nests, that run below 0.95 */
    /* What the learners seek: the mean gain, with a price for bytes and a higher one for a loss. */
    double merit;
};

/* With NULL for a network, each nest gets the way that was best for it. */
struct nest_outcome nest_outcome_of(const struct network *network,
                                    const struct measured_nests *nests);

#endif
