/* Tunes a copy of a registered project again, for the measurements. Its own tree is only read. */
#ifndef MLCC_TRAIN_NIGHTLY_RETUNE_H
#define MLCC_TRAIN_NIGHTLY_RETUNE_H

#include "train/dataset.h"
#include "train/registry/tuned_projects.h"

struct retune {
    const struct settings *settings;
    const char *work;              /* absolute; the copy goes here */
    const struct dataset *earlier; /* a tuned build is kept only if it beats its like among these */
    double deadline;               /* by clock_seconds() */
    /* Gets each new record. Returning false stops the replay. */
    bool (*keep)(const struct record *record, void *context);
    void *context;
};

/* Why the project cannot be replayed, or NULL. */
const char *retune_skip_reason(const struct tuned_project *project);

/* What was measured before a failure is kept. */
bool retune_project(const struct retune *retune, const struct tuned_project *project);

#endif
