#include "train/learners/links.h"
#include "base/arena.h"

#include <math.h>

/* The penalty counts as this many examples with no effect. Cross-validation chose it. An effect is
 * clamped, so that no one program decides the fit. */
static const double ridge_penalty = 10, most_gain = 1, most_memory = 2;

enum { SWEEPS = 60 };

static struct link_example *example_for(struct link_examples *examples,
                                        const struct relink_record *record)
{
    for (struct link_example *it = examples->items; it < examples->items + examples->count; it++)
        if (string_equal(it->program, record->program))
            return it;
    struct link_example *const example = ARENA_PUSH(examples->items, examples->count);
    *example = (struct link_example){.program = record->program,
                                     .group = record->shares ? record->shares : record->program,
                                     .features = link_features_parse(record->features)};
    return example;
}

struct link_examples link_examples_gather(const struct dataset *dataset)
{
    struct link_examples examples = {0};
    for (const struct record *it = dataset->records; it < dataset->records + dataset->count; it++) {
        const struct relink_record *const record = &it->relink;
        if (it->kind != RECORD_RELINK || !record->choices || !record->program ||
            record->base_peak_kb == 0 || record->peak_kb == 0)
            continue;
        const size_t index = link_candidate_find(record->choices);
        if (index == LINK_CANDIDATE_COUNT)
            continue;
        struct link_example *const example = example_for(&examples, record);
        const struct link_effect effect = link_effect_measured(
            record->base_cpu_us, record->cpu_us, record->base_peak_kb, record->peak_kb);
        struct link_effect *const mean = &example->effects.of[index];
        const float count = (float)++example->counts[index];
        mean->gain += (effect.gain - mean->gain) / count;
        mean->memory += (effect.memory - mean->memory) / count;
        example->peak_ratios[index] +=
            ((double)record->peak_kb / (double)record->base_peak_kb - example->peak_ratios[index]) /
            count;
    }
    return examples;
}

struct design {
    const struct link_example **examples;
    double (*inputs)[LINK_INPUT_COUNT]; /* with a mean of 0 and a deviation of 1 */
    double deviations[LINK_INPUT_COUNT];
    size_t count;
};

static void standardise(struct design *design, size_t input, struct link_model *model)
{
    double sum = 0;
    double squares = 0;
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t i = 0; i < design->count; i++) {
        sum += design->inputs[i][input];
        least = fmin(least, design->inputs[i][input]);
        most = fmax(most, design->inputs[i][input]);
    }
    model->means[input] = (float)(sum / (double)design->count);
    model->least[input] = (float)least;
    model->most[input] = (float)most;
    for (size_t i = 0; i < design->count; i++) {
        design->inputs[i][input] -= model->means[input];
        squares += design->inputs[i][input] * design->inputs[i][input];
    }
    design->deviations[input] = sqrt(squares / (double)design->count) + 1e-3;
    for (size_t i = 0; i < design->count; i++)
        design->inputs[i][input] /= design->deviations[input];
}

static float *response_of(struct link_effects *effects, size_t candidate, bool of_memory)
{
    return of_memory ? &effects->of[candidate].memory : &effects->of[candidate].gain;
}

/* By coordinate descent. The weight after the inputs' is the constant, which has no penalty. */
static void fit(const struct design *design, size_t candidate, bool of_memory,
                struct link_model *model)
{
    double *const residuals = arena_alloc(design->count, sizeof *residuals);
    const double limit = of_memory ? most_memory : most_gain;
    for (size_t i = 0; i < design->count; i++) {
        struct link_effects measured = design->examples[i]->effects;
        residuals[i] = fmax(-limit, fmin(limit, *response_of(&measured, candidate, of_memory)));
    }
    double weights[LINK_INPUT_COUNT + 1] = {0};
    for (size_t step = 0; step < SWEEPS * COUNT_OF(weights); step++) {
        const size_t input = LINK_INPUT_COUNT - step % COUNT_OF(weights);
        const double penalty = input < LINK_INPUT_COUNT ? ridge_penalty : 1e-9;
        double slope = -penalty * weights[input];
        double curvature = penalty;
        for (size_t i = 0; i < design->count; i++) {
            const double value = input < LINK_INPUT_COUNT ? design->inputs[i][input] : 1;
            const bool is_measured = design->examples[i]->counts[candidate] > 0;
            slope += is_measured * value * residuals[i];
            curvature += is_measured * value * value;
        }
        weights[input] += slope / curvature;
        for (size_t i = 0; i < design->count; i++)
            residuals[i] -=
                slope / curvature * (input < LINK_INPUT_COUNT ? design->inputs[i][input] : 1);
    }
    *response_of(&model->mean, candidate, of_memory) = (float)weights[LINK_INPUT_COUNT];
    for (size_t input = 0; input < LINK_INPUT_COUNT; input++)
        *response_of(&model->slopes[input], candidate, of_memory) =
            (float)(weights[input] / design->deviations[input]);
}

struct link_model links_train(const struct link_examples *examples, const char *group)
{
    const uint64_t mark = arena_mark();
    struct design design = {.examples =
                                arena_alloc(examples->count, sizeof(const struct link_example *)),
                            .inputs = arena_alloc(examples->count, sizeof *design.inputs)};
    for (const struct link_example *it = examples->items; it < examples->items + examples->count;
         it++) {
        if (!string_equal(it->group, group)) {
            link_inputs_of(&it->features, design.inputs[design.count]);
            design.examples[design.count++] = it;
        }
    }
    struct link_model model = {.programs = design.count};
    for (size_t input = 0; design.count > 0 && input < LINK_INPUT_COUNT; input++)
        standardise(&design, input, &model);
    for (size_t candidate = 0; design.count > 0 && candidate < LINK_CANDIDATE_COUNT; candidate++) {
        fit(&design, candidate, false, &model);
        fit(&design, candidate, true, &model);
    }
    arena_release(mark);
    return model;
}

size_t links_choose_unseen(const struct link_examples *training, const struct link_example *example)
{
    const struct link_model model = links_train(training, example->group);
    const struct link_effects effects = link_model_predict(&model, &example->features);
    bool excluded[LINK_CANDIDATE_COUNT];
    for (size_t i = 0; i < LINK_CANDIDATE_COUNT; i++)
        excluded[i] = example->counts[i] == 0;
    return link_effects_best(&effects, excluded);
}

double links_worth(const struct link_examples *training, const struct link_examples *judged)
{
    double worth = 0;
    for (const struct link_example *it = judged->items; it < judged->items + judged->count; it++) {
        const size_t chosen = links_choose_unseen(training, it);
        if (chosen < LINK_CANDIDATE_COUNT)
            worth += link_effect_worth(it->effects.of[chosen]) / (double)judged->count;
    }
    return worth;
}
