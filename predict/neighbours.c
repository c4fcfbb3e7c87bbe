/* After Fursin et al., Milepost GCC (2011), section 5.1. Each training function has a distribution
 * over its good solutions in which the knobs are independent. A new function takes the mixture of
 * its nearest neighbours' distributions, and the decision is the mode of that. Here the mode must
 * also pay for its bytes, which depends on how hot functions like this one turned out to be. */
#include "predict/neighbours.h"

#include "base/arena.h"
#include "predict/nearest.h"

/* On the training programs, a token of source becomes about this much code at -O2. */
static const double bytes_per_token = 1.7;

/* The weights fall with distance and add up to 1. A function's own twin outweighs all the rest. */
static double *weigh(const struct nearest *nearest)
{
    double *const weights = arena_alloc(nearest->count, sizeof *weights);
    double total = 0;
    for (size_t i = 0; i < nearest->count; i++)
        total += weights[i] = 1 / (1.0 + nearest->items[i].distance);
    for (size_t i = 0; i < nearest->count; i++)
        weights[i] /= total;
    return weights;
}

static double predict_share(const struct model *model, const struct point *point, const bool *known)
{
    struct nearest nearest = nearest_of((size_t)model->policy.share_neighbours);
    for (size_t i = 0; i < model->example_count; i++)
        nearest_offer(&nearest, i, space_distance(point, &model->examples[i].point, known));
    const double *const weights = weigh(&nearest);
    double share = 0;
    for (size_t i = 0; i < nearest.count; i++)
        share += weights[i] * model->examples[nearest.items[i].index].share;
    return share;
}

/* In a function that nothing helps, the good solutions are only the lucky ones. So a neighbour's
 * distribution also counts by what it had at stake. */
static struct effect mix(const struct model *model, const struct nearest *nearest,
                         const double *weights, size_t knob, size_t choice)
{
    struct effect mixed = {0};
    for (size_t i = 0; i < nearest->count; i++) {
        const struct measured_example *const neighbour = &model->measured[nearest->items[i].index];
        const struct effect *const effect = &neighbour->effects[knob][choice];
        mixed.good += (float)weights[i] * neighbour->stake * effect->good;
        mixed.gain += (float)weights[i] * effect->gain;
        mixed.growth += (float)weights[i] * effect->growth;
    }
    return mixed;
}

/* Fills in the decision and its gain. Returns the log of the growth in code. */
static double take_mode(const struct model *model, const struct nearest *nearest,
                        const struct reserved_knobs *settled, struct prediction *prediction)
{
    const struct policy *const policy = &model->policy;
    const double *const weights = weigh(nearest);
    double total_growth = 0;
    for (size_t knob = 0; knob < KNOB_COUNT; knob++) {
        if (settled && settled->of[knob])
            continue;
        struct effect best = {0};
        for (size_t choice = 0; choice < knobs[knob].departures; choice++) {
            const struct effect mixed = mix(model, nearest, weights, knob, choice);
            const float growth = mixed.growth > 0 ? mixed.growth : 0;
            if (mixed.good > best.good &&
                mixed.gain > policy->least_gain + policy->gain_per_growth * growth) {
                best = mixed;
                prediction->decision.of[knob] = (uint8_t)(choice + 1);
            }
        }
        prediction->gain += best.gain;
        total_growth += best.growth;
    }
    return total_growth;
}

static struct nearest nearest_measured(const struct model *model, const struct point *point,
                                       const bool *known)
{
    struct nearest nearest = nearest_of((size_t)model->policy.neighbours);
    for (size_t i = 0; i < model->measured_count; i++)
        nearest_offer(
            &nearest, i,
            space_distance(point, &model->examples[model->measured[i].example].point, known));
    return nearest;
}

void model_expect(const struct model *model, const struct features *features,
                  struct effect effects[KNOB_COUNT][KNOB_MOST_CHOICES])
{
    const struct point point = space_place(&model->space, features);
    const struct nearest nearest = nearest_measured(model, &point, features->known);
    const double *const weights = weigh(&nearest);
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        for (size_t choice = 0; choice < knobs[knob].departures; choice++)
            effects[knob][choice] = mix(model, &nearest, weights, knob, choice);
}

bool features_show_loop(const struct features *features)
{
    if (features->known[GROUP_ELF] && features->of[ELF_BACKWARD_BRANCHES] == 0)
        return false;
    return features->of[SOURCE_LOOPS] + features->of[SOURCE_CALLEE_LOOPS] > 0;
}

double model_share(const struct model *model, const struct features *features)
{
    const uint64_t mark = arena_mark();
    const struct point point = space_place(&model->space, features);
    const double share = predict_share(model, &point, features->known);
    arena_release(mark);
    return share;
}

bool model_pays_for(const struct model *model, double saved, double bytes, double added)
{
    /* Even a decision that adds no code costs a second compile of the function. */
    return saved >= model->policy.price / 1024 * (added > 0.1 * bytes ? added : 0.1 * bytes);
}

static struct prediction predict(const struct model *model, const struct features *features,
                                 const struct reserved_knobs *settled, bool priced)
{
    struct prediction prediction = {.note = "it has no loop"};
    if (!features_show_loop(features))
        return prediction;

    const uint64_t mark = arena_mark();
    const struct point point = space_place(&model->space, features);
    const struct nearest nearest = nearest_measured(model, &point, features->known);
    const double growth = take_mode(model, &nearest, settled, &prediction);
    const size_t closest = nearest.items[0].index;
    if (!decision_is_empty(&prediction.decision))
        prediction.share = predict_share(model, &point, features->known);
    arena_release(mark);

    const double bytes = features->known[GROUP_ELF] ? features->of[ELF_SIZE]
                                                    : bytes_per_token * features->of[SOURCE_TOKENS];
    if (decision_is_empty(&prediction.decision)) {
        prediction.note = "similar functions gained nothing";
    } else if (priced &&
               !model_pays_for(model, prediction.gain * prediction.share, bytes, bytes * growth)) {
        prediction.decision = (struct decision){0};
        prediction.note = "the likely gain is not worth the bytes";
    } else {
        prediction.note = string_format("it is most like %s", model->measured[closest].name);
    }
    return prediction;
}

struct prediction model_predict(const struct model *model, const struct features *features,
                                const struct reserved_knobs *settled)
{
    return predict(model, features, settled, true);
}

struct prediction model_predict_at_any_price(const struct model *model,
                                             const struct features *features,
                                             const struct reserved_knobs *settled)
{
    return predict(model, features, settled, false);
}
