/* The results of a tune's builds and runs, written down as they come, and its clock.
 *
 * The search depends on nothing else, so a rerun resumes simply by starting again: it asks the same
 * questions, and gets the noted answers at once, each moving the clock on by what it once cost. */
#ifndef MLCC_MEASURE_CHECKPOINT_H
#define MLCC_MEASURE_CHECKPOINT_H

#include "base/pack.h"

struct checkpoint_entry;

struct checkpoint {
    const char *path;
    struct text contents;
    struct checkpoint_entry *entries; /* those of earlier tunes */
    size_t count;
    size_t reused;
    double spent; /* seconds */
    double cost;  /* of the latest answer */
    double since; /* the real clock at that answer */
};

/* `since` is when the tune began, by the executor's clock. A damaged end of the file is cut off.
 * With a `path` of NULL nothing is kept, and the checkpoint is only a clock. */
void checkpoint_open(const char *path, double since, struct checkpoint *checkpoint);

/* `spent`, plus the time since the latest answer. */
double checkpoint_now(const struct checkpoint *checkpoint);

/* Each noted answer is given once. It stays valid until the next checkpoint_store(). */
bool checkpoint_lookup(struct checkpoint *checkpoint, struct hash key, struct unpacker *result);
/* Charges the time since the latest answer to this one, and hands it back as checkpoint_lookup()
 * would, in memory that outlasts the caller's arena mark. */
bool checkpoint_store(struct checkpoint *checkpoint, struct hash key, const struct text *text,
                      struct unpacker *result);

#endif
