/* Tries one way for a build's programs to get their memory. A tune and a collection both do. */
#ifndef MLCC_MEASURE_RELINK_TRIAL_H
#define MLCC_MEASURE_RELINK_TRIAL_H

#include "measure/ab_test.h"

struct relink_trial {
    struct build *build;
    const char *refusal; /* why it was not measured, or NULL; nothing below is set then */
    /* For the feedback store. The caller names the program. */
    struct relink_record record;
};

/* Links `reference` again with `choices` added, measures its peak memory, and times it for `pairs`
 * pairs. */
struct relink_trial relink_trial_run(struct engine *engine, struct build *reference,
                                     const struct choices *choices, size_t pairs);

#endif
