/* Measures decisions on a corpus program. Each round is one build with a different decision on
 * every hot function, or other inlining settings for their files, run in pairs with the plain build
 * and sampled function by function. */
#ifndef MLCC_TRAIN_CORPUS_COLLECT_H
#define MLCC_TRAIN_CORPUS_COLLECT_H

#include "base/compiler/family.h"
#include "train/dataset.h"

struct collection {
    const char *work; /* absolute; for downloads and builds */
    const char *compiler;
    enum family family;
    const struct dataset *earlier; /* rounds found here are not run again */
    const struct dataset *bundled; /* nor are these, and they do not count towards `rounds` */
    uint64_t rounds;               /* how many each program should have in all */
    uint64_t pairs;                /* paired runs in a round */
    double deadline;               /* by clock_seconds(); no round starts after it */
    /* Gets each record as soon as it is complete. Returning false stops the collection. */
    bool (*keep)(const struct record *record, void *context);
    void *context;
};

bool collect_program(const struct collection *collection, const char *program);

#endif
