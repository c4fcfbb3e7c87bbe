/* The measurements that learners read: profiles, trials, sweeps, runs and tuned decisions, each
 * once, wherever they came from. */
#ifndef MLCC_TRAIN_DATASET_H
#define MLCC_TRAIN_DATASET_H

#include "base/compiler/family.h"
#include "cache/record_stream.h"

#define DATASET_SUFFIX ".feedback"

/* A zeroed struct is empty. Records are sorted by kind and id, so that what is learnt from them
 * does not depend on the order in which they were added. */
struct dataset {
    struct record *records;
    size_t count;
    struct strings problems; /* about what had to be left out */
};

/* Adds every feedback file in a folder, compressed or not. Fails only if the folder cannot be
 * listed. */
bool dataset_add_folder(struct dataset *dataset, const char *folder);
void dataset_add_file(struct dataset *dataset, const char *path);
void dataset_add_store(struct dataset *dataset, const char *feedback_directory);

const struct record *dataset_find(const struct dataset *dataset, enum record_kind kind,
                                  const char *id);

/* The names of the programs that have a profile or a sweep, sorted. */
struct strings dataset_programs(const struct dataset *dataset);

/* A copy without the records of the given programs, or of those that share code with them. */
struct dataset dataset_without(const struct dataset *dataset, const struct strings *programs);

/* A copy with only what one compiler's model for speed, or for size, is trained on. */
struct dataset dataset_part(const struct dataset *dataset, enum family family, bool for_size);

/* Changes with any record. */
struct hash dataset_digest(const struct dataset *dataset);

#endif
