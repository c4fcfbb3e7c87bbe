/* Splits a collection by program into shards, and runs them as a Slurm job array. Each shard
 * appends to its programs' feedback files in one shared folder, and creates N.done there when it
 * has finished. A record's id says what it measured, so a shard that runs again resumes, and
 * merging counts nothing twice. Functions that fail set the last error. */
#ifndef MLCC_TRAIN_CORPUS_SHARDS_H
#define MLCC_TRAIN_CORPUS_SHARDS_H

#include "base/text.h"

struct shards {
    size_t count;
    const char *folder;     /* absolute, and the same on every node */
    struct strings command; /* `mlcc-retrain collect`; each shard adds --shard, --data and --work */
    struct strings options; /* for sbatch */
};

/* Returns the programs that belong to shard number `shard`, from 1 to `count`. The split does not
 * depend on the order of `programs`. */
struct strings shard_programs(const struct strings *programs, size_t shard, size_t count);

/* Writes the job's script, and cancels what a killed collection may have left in the queue. */
bool shards_prepare(const struct shards *shards);

/* Whether the shard, counted from 1, has finished without an error. */
bool shard_is_done(const struct shards *shards, size_t shard);
/* Submits the shards that are not done, and waits for them. Fails only if Slurm does not take the
 * job, or on a signal to stop, which cancels the job. Use shard_is_done() to see which
 * succeeded. */
bool shards_run(const struct shards *shards);

/* The paths of the folder that the shards write feedback to, and of one shard's log. */
const char *shards_data_folder(const struct shards *shards);
const char *shard_log(const struct shards *shards, size_t shard);

#endif
