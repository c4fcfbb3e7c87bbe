/* What an evolution is asked to do. */
#ifndef MLCC_TRAIN_EVOLVE_EVOLUTION_H
#define MLCC_TRAIN_EVOLVE_EVOLUTION_H

#include "predict/model/policy_table.h"
#include "train/corpus/recipe.h"

struct evolution_progress {
    uint64_t round, generation;
    size_t functions, new_versions;    /* that it evolves on, and that this round measured */
    double general, classes, baseline; /* the share that each one's best saves those functions */
};

struct evolution {
    const char *work; /* absolute; for downloads, builds and what lets it resume */
    const char *compiler;
    enum family family;
    enum policy policy;
    bool for_size;
    struct strings programs, holdout;
    const struct policy_set *incumbent; /* in the model in force */
    uint64_t seed, rounds;
    double deadline; /* by clock_seconds(); then it goes on to the judges */
    void (*show)(const struct evolution_progress *progress);
};

/* The compiler options that its programs are built with. */
const char *evolution_options(const struct evolution *evolution);

/* The recipe that builds the named corpus program with its compiler and those options. */
struct recipe evolution_recipe(const struct evolution *evolution, const char *name);

#endif
