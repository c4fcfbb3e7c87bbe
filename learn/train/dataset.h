/* The measurements that learners read: profiles, trials and sweeps, each once, wherever they came
 * from. */
#ifndef MLCC_LEARN_TRAIN_DATASET_H
#define MLCC_LEARN_TRAIN_DATASET_H

#include "cache/record.h"

#define DATASET_SUFFIX ".feedback"

/* A zeroed struct is empty. Records are sorted by kind and id, so that what is learnt from them
 * does not depend on the order in which they were added. */
struct dataset {
    struct record *records;
    size_t count;
    struct strings problems; /* about what had to be left out */
};

/* Adds every feedback file in a folder. Fails only if the folder cannot be listed. */
bool dataset_add_folder(struct dataset *dataset, const char *folder);
void dataset_add_store(struct dataset *dataset, const char *feedback_directory);

const struct record *dataset_find(const struct dataset *dataset, const char *kind, const char *id);

/* The names of the programs that have a profile or a sweep, sorted. */
struct strings dataset_programs(const struct dataset *dataset);

/* A copy without the given programs' records. */
struct dataset dataset_without(const struct dataset *dataset, const struct strings *programs);

#endif
