/* A search for better decisions, starting from one reference build. Each trial gives every target a
 * candidate of its own, and one run measures them all. A trial is run again only while that could
 * change which candidate is best. */
#ifndef MLCC_TUNE_SEARCH_LOOP_H
#define MLCC_TUNE_SEARCH_LOOP_H

#include "measure/ab_test.h"
#include "tune/targets.h"

struct trial;

struct search {
    struct tuner *tuner;
    struct build *reference;
    struct targets targets;
    double growth_allowed; /* the bytes that the code may grow by */
    struct trial *trials;
    size_t trial_count;
    double trial_cost; /* seconds for a trial's build, lately */

    /* Private. */
    double reference_gain, reference_variance;
    struct choices *latest; /* for each target, the decision that it was last built with */
    struct neat_strategy *neat_strategy; /* NULL unless networks are evolved */
    const bool *hot;                     /* for partial builds; NULL if trials are built whole */
    bool has_run;                        /* some trial has run correctly */
    double credit;                       /* seconds earned for running trials again */
    size_t stalled;                      /* how many trials in a row made no new code */
};

/* Returns a new search, in the arena. `gain` is the log of the reference's speed-up over the plain
 * build, and `variance` is that of `gain`. */
struct search *search_start(struct tuner *tuner, struct build *reference, enum search_scope scope,
                            double gain, double variance);

/* Tries new candidates. This and the next two functions take at most about `seconds`. */
void search_run(struct search *search, double seconds);
/* Builds each target's two best candidates once more, and runs the most promising trials again. */
void search_retest(struct search *search, double seconds);
/* Removes the flags that do not matter from the best decisions, and returns how many it removed. */
size_t search_simplify(struct search *search, double seconds);

/* Whether it has run out of new code to try. */
bool search_is_exhausted(const struct search *search);

/* A cautious estimate of the log of the speed-up that the best decisions give over the reference.
 */
double search_gain(const struct search *search);
/* Makes `variant` the reference with the best decisions, and returns false if they are all empty.
 * `aligned` keeps the hot functions aligned as they were when they were timed. */
bool search_best(struct search *search, bool aligned, struct variant *variant);

/* The share of the run time that a doubling of the code must save. Under --max-growth it may be
 * more. */
extern const double growth_penalty;

#endif
