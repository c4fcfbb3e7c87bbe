/* Collects training data for speed on a corpus program. Each round makes one trial build, which has
 * a different decision on every hot function, or other inlining settings for their files. The trial
 * runs in pairs with the plain build, and the samples are counted function by function. */
#ifndef MLCC_TRAIN_CORPUS_COLLECT_H
#define MLCC_TRAIN_CORPUS_COLLECT_H

#include "base/compiler/family.h"
#include "train/dataset.h"

struct collection {
    const char *work; /* absolute; for downloads and builds */
    const char *compiler;
    const char *compiler_name; /* as in records */
    enum family family;
    enum base_level base; /* of the plain build */
    /* Rounds in `earlier` are not run again, and count towards `rounds`. Those in `bundled` are not
     * run again either, but do not count. */
    const struct dataset *earlier; /* the user's own measurements */
    const struct dataset *bundled; /* the measurements that come with mlcc */
    uint64_t rounds;               /* how many each program should have in all */
    uint64_t pairs;                /* paired runs in a round */
    double deadline;               /* by clock_seconds(); no round starts after it */
    /* Gets each record as soon as it is complete. Returning false stops the collection. */
    bool (*keep)(const struct record *record, void *context);
    void *context;
};

/* Builds and measures the named corpus program until it has its rounds or the deadline passes. On
 * failure, sets the last error; records already given to `keep` remain valid. */
bool collect_program(const struct collection *collection, const char *program);

#endif
