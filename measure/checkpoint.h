/* The results of a tune's builds and runs, written to a file as they come, and the tune's clock.
 *
 * The search depends on nothing else, so an interrupted tune resumes simply by starting again. It
 * asks for the same builds and runs, and gets each stored result at once. Each moves the clock on
 * by the time that it took the first time. */
#ifndef MLCC_MEASURE_CHECKPOINT_H
#define MLCC_MEASURE_CHECKPOINT_H

#include "base/pack.h"

struct checkpoint_entry;

struct checkpoint {
    const char *path;
    struct text contents;
    struct checkpoint_entry *entries; /* those of earlier tunes */
    size_t count;
    size_t reused; /* how many of them have been looked up */
    double spent;  /* seconds */
    double cost;   /* the seconds that the latest result took */
    double since;  /* the executor's clock at that result */
};

/* `since` is when the tune began, by the executor's clock. A damaged end of the file is cut off.
 * With a `path` of NULL nothing is kept, and the checkpoint is only a clock. */
void checkpoint_open(const char *path, double since, struct checkpoint *checkpoint);

/* `spent`, plus the time since the latest result. */
double checkpoint_now(const struct checkpoint *checkpoint);

/* Whether checkpoint_lookup() would find a result. */
bool checkpoint_has(const struct checkpoint *checkpoint, struct hash key);
/* Finds a result that an earlier tune stored under `key`, and moves the clock on. Each is returned
 * only once, since a run may be repeated. It stays valid until the next checkpoint_store(). */
bool checkpoint_lookup(struct checkpoint *checkpoint, struct hash key, struct unpacker *result);
/* Stores `text` under `key`, with the time since the latest result as its cost. `result` gets it as
 * from checkpoint_lookup(), in memory that outlasts the caller's arena mark. Fails, setting the
 * last error, if the file cannot be written. */
bool checkpoint_store(struct checkpoint *checkpoint, struct hash key, const struct text *text,
                      struct unpacker *result);

#endif
