/* The best build so far. A candidate replaces it only by winning a fresh A/B test. */
#ifndef MLCC_TUNE_INCUMBENT_H
#define MLCC_TUNE_INCUMBENT_H

#include "tune/search_loop.h"

struct incumbent {
    struct build *best;
    double gain, variance;      /* the log of its speed-up over the plain build */
    double whole_cost;          /* seconds to build all of it */
    struct search *functions;   /* its search by function; NULL until that begins */
    struct ab_test by_function; /* the test that the result of that search won, if it won */
};

enum acceptance {
    MUST_WIN,
    MUST_NOT_LOSE, /* for a candidate that is simpler or smaller */
    /* For one that changes how memory is got. Two runs at once would flatter it. Its allocator's
     * code has no price. */
    MUST_WIN_IN_TURN,
};

/* Marks the current stage as kept, with the figures of the best build. `note` may be NULL. */
void incumbent_keep_stage(struct tuner *tuner, const struct incumbent *incumbent, const char *note);

/* The seconds that the A/B test of a challenge usually takes. */
double challenge_cost(const struct tuner *tuner);

/* Builds the variant and times it against the best build. If it wins, it replaces that and true is
 * returned. Either way the current stage gets the outcome, and `ab_test` the measurements. */
bool incumbent_challenge(struct tuner *tuner, struct incumbent *incumbent,
                         const struct variant *variant, enum acceptance acceptance,
                         struct ab_test *ab_test);

#endif
