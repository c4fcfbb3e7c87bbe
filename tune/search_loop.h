/* The search around one build. Each trial gives every target a candidate of its own, and one run
 * measures them all. A trial is run again only while that could change which candidate is best. */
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
    double credit;                       /* seconds earned for running trials again */
    size_t stalled;                      /* trials in a row that made no new code */
};

/* `gain` is the log of the reference's speed-up over the plain build. */
struct search *search_start(struct tuner *tuner, struct build *reference, enum search_scope scope,
                            double gain, double variance);

/* Each of these takes at most about `seconds`. */
void search_run(struct search *search, double seconds);
/* Builds the best few of each target once more, and races them. */
void search_retest(struct search *search, double seconds);
/* Returns how many flags it took from the best decisions. */
size_t search_simplify(struct search *search, double seconds);

/* The log of the speed-up that the best decisions are cautiously believed to bring. */
double search_gain(const struct search *search);
/* False if there are none. `aligned` keeps the hot functions aligned as they were when timed. */
bool search_best(struct search *search, bool aligned, struct variant *variant);

/* The share of the run time that doubling the code must save, unless a cap asks for more. */
extern const double size_penalty;

#endif
