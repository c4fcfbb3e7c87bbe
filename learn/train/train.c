#include "learn/train/train.h"

#include "base/arena.h"
#include "base/error.h"
#include "learn/train/scaling.h"
#include "predict/neighbours.h"

#include <math.h>

static const struct policy policy = {
    .neighbours = 12,
    .share_neighbours = 40,
    .least_gain = 0.012F,
    .gain_per_growth = 0.08F,
    .price = 0.0015F,
};

/* Only functions that could be asked about make useful neighbours. */
static struct subjects candidates_among(const struct subjects *subjects)
{
    struct subjects candidates = {0};
    for (size_t i = 0; i < subjects->count; i++)
        if (features_show_loop(&subjects->items[i].function->features))
            *ARENA_PUSH(candidates.items, candidates.count) = subjects->items[i];
    return candidates;
}

/* One function that runs five times as fast should not speak for all of its neighbours. */
static void take_effects(const struct subject *subject, struct measured_example *measured)
{
    const float most_gain = 0.4F;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        for (size_t choice = 0; choice < KNOB_MOST_CHOICES; choice++) {
            struct effect *const effect = &measured->effects[knob][choice];
            *effect = subject->effects[knob][choice];
            effect->gain = fminf(effect->gain, most_gain);
            measured->stake = fmaxf(measured->stake, effect->gain);
        }
    }
}

bool model_train(const struct subjects *subjects, struct model *model)
{
    const struct subjects candidates = candidates_among(subjects);
    const struct features **const features =
        arena_alloc(candidates.count, sizeof(const struct features *));
    for (size_t i = 0; i < candidates.count; i++)
        features[i] = &candidates.items[i].function->features;
    *model = (struct model){.policy = policy, .space = space_fit(features, candidates.count)};
    for (size_t i = 0; i < candidates.count; i++) {
        const struct subject *const subject = &candidates.items[i];
        *ARENA_PUSH(model->examples, model->example_count) = (struct example){
            space_place(&model->space, &subject->function->features), (float)subject->share};
        if (!subject->effects)
            continue;
        struct measured_example *const measured =
            ARENA_PUSH(model->measured, model->measured_count);
        measured->name = string_format("%s:%s", subject->profile->program, subject->function->name);
        measured->example = i;
        take_effects(subject, measured);
        model->compiler = subject->profile->compiler;
    }
    return model->measured_count > 0 ||
           error_set("no function with a loop has had enough trials; run 'mlcc-retrain collect'");
}

double held_out_gain(const struct dataset *training, const struct subjects *judged,
                     const char *program)
{
    const uint64_t mark = arena_mark();
    const struct dataset rest = dataset_without(training, &(const struct strings){&program, 1});
    const struct subjects others = subjects_gather(&rest);
    struct model model;
    double gain = 0;
    const bool trained = model_train(&others, &model);
    for (size_t i = 0; trained && i < judged->count; i++) {
        const struct subject *const subject = &judged->items[i];
        if (!subject->effects || !string_equal(subject->profile->program, program))
            continue;
        const struct decision decision =
            model_predict(&model, &subject->function->features, NULL).decision;
        for (size_t knob = 0; knob < KNOB_COUNT; knob++)
            if (decision.of[knob])
                gain += subject->share * subject->effects[knob][decision.of[knob] - 1].gain;
    }
    arena_release(mark);
    return gain;
}
