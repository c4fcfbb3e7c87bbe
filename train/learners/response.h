/* A function's response: an estimate, from all of its trials, of what any set of choices does to
 * its time and its size. */
#ifndef MLCC_TRAIN_LEARNERS_RESPONSE_H
#define MLCC_TRAIN_LEARNERS_RESPONSE_H

#include "predict/model/speed_model.h"
#include "train/learners/effects.h"

/* What some choices do to a function, a file or a program. */
struct impact {
    double saved;  /* the share of its own time */
    double growth; /* the share of its own bytes */
};

/* A fitted Gaussian process. */
struct surface {
    double variance; /* before any trial */
    double *weights; /* for the plain build, then each trial */
};

struct response {
    struct trials trials; /* set by the caller */
    struct surface gain, growth;
    struct impact impacts[MOST_CANDIDATES]; /* of each candidate */
    double certainty[MOST_CANDIDATES]; /* from 0, where no trial was like the candidate, to 1 */
};

/* Fills in the rest of `response` from its trials, which must have been through effects_fit(). */
void response_fit(struct response *response, const struct candidate_set *candidate_set);

/* Returns the estimated impact of any choices, whether or not they were tried. */
struct impact response_to(const struct response *response, const struct choices *choices);

#endif
