#include "tune/stage_results.h"

#include "base/arena.h"

#include <math.h>

static struct tune_stage *find_stage(const struct tuner *tuner, const char *name)
{
    for (size_t i = 0; i < tuner->result->stage_count; i++)
        if (string_equal(tuner->result->stages[i].name, name))
            return &tuner->result->stages[i];
    return NULL;
}

struct tune_stage *stage_current(const struct tuner *tuner)
{
    return find_stage(tuner, tuner->progress.stage);
}

void stage_leave(struct tuner *tuner)
{
    struct tune_result *const result = tuner->result;
    struct tune_stage *const stage = stage_current(tuner);
    double seconds = tuner_time_spent(tuner);
    size_t builds = tuner->engine->counts.builds;
    for (size_t i = 0; i < result->stage_count; i++) {
        seconds -= result->stages[i].seconds;
        builds -= result->stages[i].builds;
    }
    if (stage) {
        stage->seconds += seconds;
        stage->builds += builds;
    }
}

void stage_enter(struct tuner *tuner, const char *name)
{
    stage_leave(tuner);
    if (!find_stage(tuner, name))
        ARENA_PUSH(tuner->result->stages, tuner->result->stage_count)->name = name;
    tuner->progress.stage = name;
}

void stage_note(struct tuner *tuner, const char *note)
{
    struct tune_stage *const stage = stage_current(tuner);
    stage_leave(tuner);
    stage->note = note;
    if (stage->status == STAGE_SKIPPED && stage->builds > 0)
        stage->status = STAGE_DROPPED;
}

void stage_withdraw(struct tuner *tuner, const char *name, const char *note)
{
    struct tune_stage *const stage = find_stage(tuner, name);
    if (stage && stage->status == STAGE_KEPT) {
        stage->status = STAGE_DROPPED;
        stage->note = note;
    }
}

void stage_add_candidate(const struct tuner *tuner, double size, double gain, bool won)
{
    struct tune_result *const result = tuner->result;
    *ARENA_PUSH(result->candidates, result->candidate_count) = (struct tune_candidate){
        .stage = tuner->progress.stage,
        .seconds = tuner_time_spent(tuner),
        .speedup = exp(gain),
        .size_ratio = size / (double)tuner->engine->builds[0]->size,
        .won = won,
    };
}
