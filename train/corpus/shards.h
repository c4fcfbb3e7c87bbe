/* A collection, split by program and run as a Slurm job array. Each shard appends to its programs'
 * files in one shared folder, and leaves a mark there when it has finished. A record's id says what
 * it measured, so a shard that runs again resumes, and merging counts nothing twice. */
#ifndef MLCC_TRAIN_CORPUS_SHARDS_H
#define MLCC_TRAIN_CORPUS_SHARDS_H

#include "base/text.h"

struct shards {
    size_t count;
    const char *folder;     /* absolute, and the same on every node */
    struct strings command; /* a collection; each shard adds --shard, --data and --work */
    struct strings options; /* for sbatch */
};

/* Those of the programs that belong to a shard, which counts from 1. Their order is no matter. */
struct strings shard_programs(const struct strings *programs, size_t shard, size_t count);

/* Writes the job's script, and cancels what a killed collection may have left in the queue. */
bool shards_prepare(const struct shards *shards);
bool shard_is_done(const struct shards *shards, size_t shard);
/* Submits those that are not done, and waits. Fails only if Slurm does not take the job, or on a
 * request to stop, which cancels it. */
bool shards_run(const struct shards *shards);

const char *shards_data_folder(const struct shards *shards);
const char *shard_log(const struct shards *shards, size_t shard);

#endif
