/* The state of one tune: its measuring engine, its budget and the result so far. */
#ifndef MLCC_TUNE_TUNER_H
#define MLCC_TUNE_TUNER_H

#include "measure/engine.h"
#include "tune/request.h"
#include "tune/result.h"

struct tuner {
    const struct tune_request *request;
    struct tune_result *result;
    struct engine *engine;
    const struct model *model; /* or NULL */
    double budget;             /* seconds */
    double reserve;            /* those of them that are kept for validation and the last build */
    bool brief;                /* there is time for one candidate, and no search */
    bool short_of_time;        /* a stage that matters was left out or cut short */
    struct tune_progress progress;
};

/* The seconds that the tune has used, with those of the measurements that it resumed from. */
double tuner_time_spent(const struct tuner *tuner);

/* The seconds that the stages may still use. Minus infinity once the engine has stopped. */
double tuner_time_left(const struct tuner *tuner);

/* Whether --stages lets the stage with that key run. */
bool tuner_allows_stage(const struct tuner *tuner, const char *key);

/* Passes the progress to the request's `show`. `context` is the tuner. */
void tuner_show_progress(void *context);

/* Shows a build as the best so far, if the low end of its interval is the highest yet. `gain` is
 * the log of its speed-up over the plain build. */
void tuner_offer_best(struct tuner *tuner, double gain, double variance);

#endif
