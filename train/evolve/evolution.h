/* The request for an evolution, which breeds the networks of one policy on corpus programs. The
 * other modules of this folder all read it. */
#ifndef MLCC_TRAIN_EVOLVE_EVOLUTION_H
#define MLCC_TRAIN_EVOLVE_EVOLUTION_H

#include "predict/model/policy_table.h"
#include "train/corpus/recipe.h"

struct evolution_progress {
    uint64_t round, generation;
    size_t functions;    /* that it evolves on */
    size_t new_versions; /* of their machine code, which this round measured */
    /* The share of those functions' time or bytes that is saved by the best general network, by the
     * best networks of the classes together, and by the best of the baseline method. */
    double general, classes, baseline;
    struct strings inputs; /* the names of the networks' inputs, if this round chose them */
};

struct evolution {
    const char *work; /* absolute; for downloads, builds and checkpoints */
    const char *compiler;
    enum family family;
    enum policy policy;
    bool for_size;
    struct strings programs, holdout;   /* to evolve on, and to evaluate the result on */
    const struct policy_set *incumbent; /* the current model's networks, which must be beaten */
    uint64_t seed, rounds;
    double deadline; /* by clock_seconds(); after it, only the closing rounds and the holdout run */
    void (*show)(const struct evolution_progress *progress); /* called after each round */
};

/* The compiler options that its programs are built with. */
const char *evolution_options(const struct evolution *evolution);

/* The recipe that builds the named corpus program with its compiler and those options. */
struct recipe evolution_recipe(const struct evolution *evolution, const char *name);

#endif
