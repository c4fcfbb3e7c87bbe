/* The feedback records that training reads: baselines, trials, sweeps, relinks, runs, tuned
 * decisions, evolved networks and builds for size. A dataset holds each record once, however many
 * files or stores it came from. All of its memory is in the arena. */
#ifndef MLCC_TRAIN_DATASET_H
#define MLCC_TRAIN_DATASET_H

#include "base/compiler/family.h"
#include "cache/feedback/record_stream.h"
#include "predict/model/size_target.h"
#include "predict/model/speed_model.h"

#define DATASET_SUFFIX ".feedback"

/* A zeroed struct is empty. Records are sorted by kind and id, so that what is learnt from them
 * does not depend on the order in which they were added. */
struct dataset {
    struct record *records;
    size_t count;
    size_t built_functions;  /* in its records of builds */
    struct strings problems; /* a message for each record or file that had to be left out */
};

/* Adds every feedback file in a folder, compressed or not. Fails only if the folder cannot be
 * listed. */
bool dataset_add_folder(struct dataset *dataset, const char *folder);

/* These add the records of one file, or of a feedback store. Whatever cannot be read is reported in
 * `problems`. */
void dataset_add_file(struct dataset *dataset, const char *path);
void dataset_add_store(struct dataset *dataset, const char *feedback_directory);

/* Returns the record with this kind and id, or NULL. It is valid until more records are added. */
const struct record *dataset_find(const struct dataset *dataset, enum record_kind kind,
                                  const char *id);

/* Returns the sorted names of the programs that have a baseline, a sweep or a relink. */
struct strings dataset_programs(const struct dataset *dataset);

/* Returns a copy without the records of the given programs, or of those that share code with
 * them. */
struct dataset dataset_without(const struct dataset *dataset, const struct strings *programs);

/* These return a copy with only the records that one part of the model is trained on: baselines and
 * trials for speed, sweeps for size, and relinks for links. */
struct dataset dataset_for_speed(const struct dataset *dataset, enum family family,
                                 enum base_level base);
struct dataset dataset_for_size(const struct dataset *dataset, enum size_target target);
struct dataset dataset_for_links(const struct dataset *dataset);

/* Returns a hash of all the records, which tells whether two datasets are the same. */
struct hash dataset_digest(const struct dataset *dataset);

#endif
