/* What any decision does to one timed function, going by all of its trials. */
#ifndef MLCC_TRAIN_LEARNERS_RESPONSE_H
#define MLCC_TRAIN_LEARNERS_RESPONSE_H

#include "predict/model/speed_model.h"
#include "train/learners/effects.h"

struct impact {
    double saved;  /* the share of its own time */
    double growth; /* the share of its own bytes */
};

struct surface {
    double variance; /* before any trial */
    double *weights; /* for the plain build, then each trial */
};

struct response {
    struct trials trials;
    struct surface gain, growth;
    struct impact impacts[MOST_CANDIDATES];
    double certainty[MOST_CANDIDATES]; /* from 0, where no trial was like the candidate, to 1 */
};

/* The trials' effects must have been fitted. */
void response_fit(struct response *response, const struct candidate_set *candidate_set);
struct impact response_to(const struct response *response, const struct choices *choices);

#endif
