#include "predict/model/scores.h"

#include "base/arena.h"

/* On the training programs, a token of source and an instruction of the IR become about this much
 * code at -O2. */
static const double bytes_per_token = 1.7, bytes_per_instruction = 6.9;
/* One compile cannot know the size of its program, so shares are those of a typical one. */
static const double program_bytes = 100000;
/* Even a decision that adds no code has a risk and takes compile time; this is that as a growth. */
static const double fixed_cost = 0.05;
/* A smaller gain is lost in the luck of code placement. */
static const double least_gain = 0.008;

enum { ATTRIBUTIONS_SHOWN = 3 };

bool features_show_loop(const struct features *features)
{
    if (features->known[GROUP_IR])
        return features->of[IR_LOOPS] > 0;
    if (features->known[GROUP_ELF] && features->of[ELF_BACKWARD_BRANCHES] == 0)
        return false;
    return features->of[SOURCE_LOOPS] + features->of[SOURCE_CALLEE_LOOPS] > 0;
}

bool features_show_nest(const struct features *features)
{
    return features->known[GROUP_IR]
               ? features->of[IR_WORK_IN_NESTED_KERNELS] > 0
               : features->of[SOURCE_LOOP_DEPTH] + features->of[SOURCE_CALLEE_LOOP_DEPTH] > 1;
}

static double bytes_of(const struct features *features)
{
    if (features->known[GROUP_ELF])
        return features->of[ELF_SIZE];
    return features->known[GROUP_IR] ? bytes_per_instruction * features->of[IR_INSTRUCTIONS]
                                     : bytes_per_token * features->of[SOURCE_TOKENS];
}

struct model_input model_input_make(const struct speed_model *model,
                                    const struct features *features, double seen_share)
{
    const bool all = features->known[GROUP_ELF] && features->known[GROUP_IR];
    const bool has_ir = features->known[GROUP_IR];
    const enum feature_set without_elf = has_ir ? FEATURE_SET_IR : FEATURE_SET_SOURCE;
    struct model_input function = {
        .model = model,
        .predictor = &model->predictors[all ? FEATURE_SET_ALL : without_elf],
        .feature_vector = scaler_transform(&model->scaler, features),
        .known = {true, all, has_ir},
        .has_loop = features_show_loop(features),
        .is_kernel =
            has_ir ? features->of[IR_WORK_IN_KERNELS] >= 80 : features->of[SOURCE_SIMPLE_LOOPS] > 0,
        .bytes = 1 + bytes_of(features),
        .features = *features,
        .seen_share = seen_share,
    };
    const double likely =
        portable_exp(forest_trace(&function.predictor->hotness, &function.feature_vector, 0, NULL));
    const double seen = seen_share * program_bytes / function.bytes;
    function.hotness = seen > likely ? seen : likely;
    return function;
}

double model_input_share(const struct model_input *function)
{
    const double share = function->hotness * function->bytes / program_bytes;
    return share < 1 ? share : 1;
}

struct candidate_scores scores_of_function(const struct model_input *function)
{
    const struct speed_model *const model = function->model;
    struct candidate_scores candidate_scores = {.hotness = function->hotness};
    if (!function->has_loop)
        return candidate_scores;
    if (model->by_neighbours) {
        struct choices *const mode = arena_alloc(1, sizeof *mode);
        const struct knn_result near =
            knn_search(&model->timed, &function->feature_vector, function->known);
        const struct effect sum = knn_mode(&model->timed, &near, mode);
        candidate_scores.count = 1;
        candidate_scores.decisions = mode;
        candidate_scores.gains[0] = (float)(1 - portable_exp(-sum.gain));
        candidate_scores.growths[0] = (float)(portable_exp(sum.growth) - 1);
        return candidate_scores;
    }
    candidate_scores.count = model->functions.spellings.count;
    candidate_scores.decisions = model->functions.decisions;
    estimator_apply(&function->predictor->gain, &function->feature_vector, candidate_scores.count,
                    candidate_scores.gains);
    forest_score(&function->predictor->growth, &function->feature_vector, candidate_scores.count,
                 candidate_scores.growths);
    return candidate_scores;
}

/* The time that a candidate should save, less a penalty for its bytes. */
static double utility_of(const struct candidate_scores *candidate_scores, size_t candidate,
                         double size_penalty)
{
    const double growth = candidate_scores->growths[candidate];
    return candidate_scores->hotness * (candidate_scores->gains[candidate] - least_gain) -
           size_penalty * (fixed_cost + (growth > 0 ? growth : 0));
}

size_t scores_best(const struct candidate_scores *candidate_scores, double size_penalty)
{
    size_t best = candidate_scores->count;
    double most = 0;
    for (size_t i = 0; i < candidate_scores->count; i++) {
        const double utility = utility_of(candidate_scores, i, size_penalty);
        if (utility > most && !choices_is_empty(&candidate_scores->decisions[i])) {
            most = utility;
            best = i;
        }
    }
    return best;
}

/* The features that did most to raise the time that the candidate should save. */
static const char *attribution_for(const struct model_input *function,
                                   const struct candidate_scores *candidate_scores,
                                   size_t candidate)
{
    const struct estimator *const estimator = &function->predictor->gain;
    float attribution[FEATURE_COUNT] = {0};
    const size_t class = estimator->class_count > 0
                             ? estimator_classify(estimator, &function->feature_vector)
                             : candidate;
    forest_trace(&estimator->forest, &function->feature_vector, class, attribution);
    for (const struct term *it = estimator->terms; it < estimator->terms + estimator->term_count;
         it++)
        if (it->candidate == candidate)
            attribution[it->feature] +=
                it->weight * (float)function->feature_vector.at[it->feature];
    /* The hotness forest predicts a logarithm, so its attributions are relative. Dividing by the
     * gain makes these relative too, so that the two can be added. */
    for (enum feature i = 0; i < FEATURE_COUNT; i++)
        attribution[i] /= candidate_scores->gains[candidate];
    forest_trace(&function->predictor->hotness, &function->feature_vector, 0, attribution);

    struct text names = {0};
    for (int shown = 0; shown < ATTRIBUTIONS_SHOWN; shown++) {
        enum feature best = 0;
        for (enum feature i = 1; i < FEATURE_COUNT; i++)
            best = attribution[i] > attribution[best] ? i : best;
        if (attribution[best] > 0)
            text_format(&names, shown > 0 ? " %s" : "%s", feature_table[best].name);
        attribution[best] = 0;
    }
    return names.data;
}

struct prediction scores_predict(const struct model_input *function, double price)
{
    const struct candidate_scores scores = scores_of_function(function);
    const size_t candidate = scores_best(&scores, price * function->predictor->size_penalty);
    struct prediction prediction = {.share = model_input_share(function)};
    if (candidate == scores.count)
        return prediction;
    const struct knn_index *const timed = &function->model->timed;
    const struct knn_result near = knn_search(timed, &function->feature_vector, function->known);
    struct text names = {0};
    for (size_t i = 0; i < near.count && i < ATTRIBUTIONS_SHOWN; i++) {
        text_add(&names, i > 0 ? " " : "");
        text_add(&names, timed->names.items[near.indexes[i]]);
    }
    prediction.choices = scores.decisions[candidate];
    prediction.learnt = true;
    prediction.gain = scores.gains[candidate];
    prediction.confidence = knn_confidence(timed, &near, &prediction.choices);
    prediction.attribution = attribution_for(function, &scores, candidate);
    prediction.neighbours = names.data;
    return prediction;
}
