#include "tune/stages/stage.h"

#include "tune/stage_results.h"

bool stage_can_afford(struct tuner *tuner, double build_seconds)
{
    const double pairs = tuner->engine->for_size ? 1 : 2;
    if (tuner_time_left(tuner) >= build_seconds + pairs * tuner->engine->pair_cost)
        return true;
    tuner->short_of_time = true;
    stage_note(tuner, STAGE_NO_TIME);
    return false;
}
