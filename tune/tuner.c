#include "tune/tuner.h"

#include <math.h>

double tuner_time_spent(const struct tuner *tuner)
{
    return tuner->engine->checkpoint.spent;
}

double tuner_time_left(const struct tuner *tuner)
{
    if (engine_has_stopped(tuner->engine))
        return -INFINITY;
    return tuner->budget - tuner->reserve - tuner_time_spent(tuner);
}

bool tuner_allows_stage(const struct tuner *tuner, const char *key)
{
    return tuner->request->stages.count == 0 || strings_contain(&tuner->request->stages, key);
}

void tuner_show_progress(void *context)
{
    struct tuner *const tuner = context;
    tuner->progress.seconds_left =
        fmax(0, tuner->budget - checkpoint_now(&tuner->engine->checkpoint));
    tuner->progress.builds = tuner->engine->counts.builds;
    tuner->request->show(&tuner->progress);
}

void tuner_offer_best(struct tuner *tuner, double gain, double variance)
{
    const struct interval offered = interval_around(gain, variance);
    if (offered.low > tuner->progress.best.low && gain > 0)
        tuner->progress.best = offered;
}
