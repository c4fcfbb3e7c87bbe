/* Tunes a copy of a registered project again, to collect more measurements. The project's own tree
 * is only read. */
#ifndef MLCC_TRAIN_NIGHTLY_RETUNE_H
#define MLCC_TRAIN_NIGHTLY_RETUNE_H

#include "train/dataset.h"
#include "train/registry/tuned_projects.h"

struct retune {
    const struct settings *settings;
    const char *work;              /* absolute; the copy goes here */
    const struct dataset *earlier; /* records to skip; a tuned one is replaced only by a better */
    double deadline;               /* by clock_seconds() */
    /* Gets each new record. After it returns false it gets no more, and the retune fails. */
    bool (*keep)(const struct record *record, void *context);
    void *context;
};

/* Returns the reason why the project cannot be tuned again, or NULL if it can. */
const char *retune_skip_reason(const struct tuned_project *project);

/* Copies the project, tunes the copy until the deadline, gives the new records to `keep` and
 * removes the copy. On failure it sets the last error, but still hands over what was measured. */
bool retune_project(const struct retune *retune, const struct tuned_project *project);

#endif
