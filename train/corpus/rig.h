/* A corpus program's plain build, and the building and timing of trials beside it. */
#ifndef MLCC_TRAIN_CORPUS_RIG_H
#define MLCC_TRAIN_CORPUS_RIG_H

#include "train/corpus/workspace.h"

/* With every function at the start of a cache line, one that grows does not disturb the others. */
#define RIG_SPEED_OPTIONS "-O2 -falign-functions=64"

struct rig {
    struct workspace workspace; /* set by the caller */
    struct build plain;
    struct trial_record all;        /* every function of every unit, with code or not */
    struct baseline_record profile; /* those with code; it has samples only once it is timed */
    struct hash output;             /* what the workload must print */
};

bool rig_open(struct rig *rig);

/* Runs a build against the plain one, and fills in the record's times, samples and outcome. */
bool rig_time(const struct rig *rig, const struct build *build, uint64_t pairs,
              struct trial_record *record);
/* The same for the plain build and the profile. */
bool rig_profile(struct rig *rig, uint64_t pairs);
bool rig_is_hot(const struct rig *rig, const struct function_record *function);

/* Lists a function in a trial, and gives it a decision unless that is NULL. */
struct function_record *trial_add(struct trial_record *trial, struct plan *plan,
                                  const struct function_record *function,
                                  const struct choices *choices);
/* Compiles the sources of the trial's functions again, and fills in what became of each. */
bool rig_build(const struct rig *rig, struct plan *plan, struct trial_record *trial,
               struct build *build);

#endif
