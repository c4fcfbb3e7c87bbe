/* A line of builds, each of which beat the one before it on runs of their own, and the table of
 * stages that tells its story. */
#ifndef MLCC_TUNE_INCUMBENT_H
#define MLCC_TUNE_INCUMBENT_H

#include "tune/search_loop.h"

struct incumbent {
    struct build *best;
    double gain, variance;      /* the log of its speed-up over the plain build */
    double whole_cost;          /* seconds to build all of it */
    struct search *functions;   /* once it has begun */
    struct ab_test by_function; /* the contest that the search by function won, if it did */
};

enum acceptance {
    MUST_WIN,
    MUST_NOT_LOSE, /* for a challenger that is simpler or smaller */
};

/* Marks the current stage as kept, with the figures of the best build. `note` may be NULL. */
void incumbent_keep_stage(struct tuner *tuner, const struct incumbent *incumbent, const char *note);

/* Seconds that a contest usually takes, beside its build. */
double challenge_cost(const struct tuner *tuner);

/* Builds the candidate and times it against the lane's best, which it replaces if it wins.
 * `ab_test` gets the measurements. */
bool incumbent_challenge(struct tuner *tuner, struct incumbent *incumbent,
                         const struct variant *variant, enum acceptance acceptance,
                         struct ab_test *ab_test);

#endif
