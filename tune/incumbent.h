/* A line of builds, each of which beat the one before it on runs of their own, and the table of
 * stages that tells its story. */
#ifndef MLCC_TUNE_INCUMBENT_H
#define MLCC_TUNE_INCUMBENT_H

#include "tune/search_loop.h"

struct lane {
    struct build *best;
    double gain, variance;         /* the log of its speed-up over the plain build */
    double whole_cost;             /* seconds to build all of it */
    struct exploration *functions; /* once it has begun */
    struct duel by_function;       /* the contest that the search by function won, if it did */
};

enum terms {
    MUST_WIN,
    MUST_NOT_LOSE, /* for a challenger that is simpler or smaller */
};

/* Makes this the stage that builds and time count towards, and that the calls below report to. */
void stage_enter(struct lab *lab, const char *name);
/* Says why the present stage was not tried, or remarks on its outcome. */
void stage_note(struct lab *lab, const char *note);
/* Marks the present stage as kept, with the figures of the lane's best. */
void stage_keep(struct lab *lab, const struct lane *lane, const char *note);
/* Marks a stage that had won as lost after all. */
void stage_withdraw(struct lab *lab, const char *name, const char *note);
/* Closes the present stage's account. */
void stage_leave(struct lab *lab);

/* Seconds that a contest usually takes, beside its build. */
double contest_cost(const struct lab *lab);

/* Builds the candidate and times it against the lane's best, which it replaces if it wins.
 * `duel` gets the measurements. */
bool lane_challenge(struct lab *lab, struct lane *lane, const struct candidate *candidate,
                    enum terms terms, struct duel *duel);

#endif
