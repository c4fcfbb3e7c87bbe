#include "predict/model/speed.h"

#include "base/arena.h"

/* On the training programs, a token of source becomes about this much code at -O2. */
static const double bytes_per_token = 1.7;
/* One compile cannot know the size of its program, so shares are those of a typical one. */
static const double program_bytes = 100000;
/* Even a decision that adds no code costs a second compile; this is that cost as a growth. */
static const double bother = 0.05;
/* A smaller gain is lost in the luck of code placement. */
static const double least_gain = 0.008;

enum { GROUNDS_SHOWN = 3 };

bool features_show_loop(const struct features *features)
{
    if (features->known[GROUP_IR])
        return features->of[IR_LOOPS] > 0;
    if (features->known[GROUP_ELF] && features->of[ELF_BACKWARD_BRANCHES] == 0)
        return false;
    return features->of[SOURCE_LOOPS] + features->of[SOURCE_CALLEE_LOOPS] > 0;
}

struct sighting speed_sight(const struct speed_model *model, const struct features *features,
                            double seen_share)
{
    const bool all = features->known[GROUP_ELF] && features->known[GROUP_IR];
    struct sighting function = {
        .model = model,
        .predictor = &model->predictors[all ? SIGHT_ALL : SIGHT_SOURCE],
        .point = space_place(&model->space, features),
        .known = {true, all, all},
        .has_loop = features_show_loop(features),
        .is_kernel =
            all ? features->of[IR_WORK_IN_KERNELS] >= 80 : features->of[SOURCE_SIMPLE_LOOPS] > 0,
        .bytes = 1 + (features->known[GROUP_ELF] ? features->of[ELF_SIZE]
                                                 : bytes_per_token * features->of[SOURCE_TOKENS]),
    };
    const double likely =
        portable_exp(forest_trace(&function.predictor->heat, &function.point, 0, NULL));
    const double seen = seen_share * program_bytes / function.bytes;
    function.heat = seen > likely ? seen : likely;
    return function;
}

double sighting_share(const struct sighting *function)
{
    const double share = function->heat * function->bytes / program_bytes;
    return share < 1 ? share : 1;
}

/* The candidate that the settled knobs come nearest to is taken to be in force already. */
static void discount_settled(struct outlook *outlook, const struct reserved_knobs *settled)
{
    float gain = 0;
    float growth = 0;
    size_t longest = 0;
    bool spent[MOST_CANDIDATES];
    for (size_t i = 0; i < outlook->count; i++) {
        struct decision rest = outlook->decisions[i];
        spent[i] = decision_yield(&rest, settled) && decision_is_empty(&rest);
        if (spent[i] && decision_length(&outlook->decisions[i]) > longest) {
            longest = decision_length(&outlook->decisions[i]);
            gain = outlook->gains[i];
            growth = outlook->growths[i];
        }
    }
    for (size_t i = 0; i < outlook->count; i++) {
        outlook->gains[i] = spent[i] ? 0 : outlook->gains[i] - (gain > 0 ? gain : 0);
        outlook->growths[i] -= growth < outlook->growths[i] / 2 ? growth : outlook->growths[i] / 2;
    }
}

struct outlook speed_outlook(const struct sighting *function, const struct reserved_knobs *settled)
{
    const struct speed_model *const model = function->model;
    struct outlook outlook = {.heat = function->heat, .bytes = function->bytes};
    if (!function->has_loop)
        return outlook;
    if (model->by_neighbours) {
        struct decision *const mode = arena_alloc(1, sizeof *mode);
        const struct vicinity near = vicinity_of(&model->timed, &function->point, function->known);
        const struct effect sum = vicinity_mode(&model->timed, &near, settled, mode);
        outlook.count = 1;
        outlook.decisions = mode;
        outlook.gains[0] = (float)(1 - portable_exp(-sum.gain));
        outlook.growths[0] = (float)(portable_exp(sum.growth) - 1);
        return outlook;
    }
    outlook.count = model->functions.spellings.count;
    outlook.decisions = model->functions.decisions;
    estimator_apply(&function->predictor->gain, &function->point, outlook.count, outlook.gains);
    forest_score(&function->predictor->growth, &function->point, outlook.count, outlook.growths);
    if (settled)
        discount_settled(&outlook, settled);
    return outlook;
}

void speed_outlook_add_to_file(const struct sighting *function, struct outlook *file)
{
    float gains[MOST_CANDIDATES];
    float growths[MOST_CANDIDATES];
    file->count = function->model->files.spellings.count;
    file->decisions = function->model->files.decisions;
    forest_score(&function->predictor->file_gain, &function->point, file->count, gains);
    forest_score(&function->predictor->file_growth, &function->point, file->count, growths);
    const double time = function->heat * function->bytes;
    const double all_time = time + file->heat * file->bytes;
    file->bytes += function->bytes;
    file->heat = all_time / file->bytes;
    for (size_t i = 0; i < file->count; i++) {
        file->gains[i] += (gains[i] - file->gains[i]) * (float)(time / all_time);
        file->growths[i] +=
            (growths[i] - file->growths[i]) * (float)(function->bytes / file->bytes);
    }
}

double outlook_worth(const struct outlook *outlook, size_t candidate, double growth, double price)
{
    return outlook->heat * (outlook->gains[candidate] - least_gain) -
           price * (bother + (growth > 0 ? growth : 0));
}

size_t outlook_best(const struct outlook *outlook, double price)
{
    size_t best = outlook->count;
    double most = 0;
    for (size_t i = 0; i < outlook->count; i++) {
        const double worth = outlook_worth(outlook, i, outlook->growths[i], price);
        if (worth > most && !decision_is_empty(&outlook->decisions[i])) {
            most = worth;
            best = i;
        }
    }
    return best;
}

/* The features that did most to raise the time that the candidate should save. */
static const char *grounds_for(const struct sighting *function, const struct outlook *outlook,
                               size_t candidate)
{
    const struct estimator *const estimator = &function->predictor->gain;
    float credit[FEATURE_COUNT] = {0};
    const size_t class =
        estimator->class_count > 0 ? estimator_classify(estimator, &function->point) : candidate;
    forest_trace(&estimator->forest, &function->point, class, credit);
    for (const struct term *it = estimator->terms; it < estimator->terms + estimator->term_count;
         it++)
        if (it->candidate == candidate)
            credit[it->feature] += it->weight * (float)function->point.at[it->feature];
    /* Heat is a logarithm, so its credit is for a share of the gain. */
    for (enum feature i = 0; i < FEATURE_COUNT; i++)
        credit[i] /= outlook->gains[candidate];
    forest_trace(&function->predictor->heat, &function->point, 0, credit);

    struct text names = {0};
    for (int shown = 0; shown < GROUNDS_SHOWN; shown++) {
        enum feature best = 0;
        for (enum feature i = 1; i < FEATURE_COUNT; i++)
            best = credit[i] > credit[best] ? i : best;
        if (credit[best] > 0)
            text_format(&names, shown > 0 ? " %s" : "%s", feature_table[best].name);
        credit[best] = 0;
    }
    return names.data;
}

struct prediction speed_conclude(const struct sighting *function, const struct outlook *outlook,
                                 size_t candidate, const struct reserved_knobs *settled)
{
    struct prediction prediction = {.share = sighting_share(function), .note = "it has no loop"};
    if (outlook->count == 0)
        return prediction;
    if (candidate == outlook->count) {
        prediction.note = outlook_best(outlook, 0) < outlook->count
                              ? "the likely gain is not worth the bytes"
                              : "similar functions gained nothing";
        return prediction;
    }
    const struct neighbourhood *const timed = &function->model->timed;
    const struct vicinity near = vicinity_of(timed, &function->point, function->known);
    struct text names = {0};
    for (size_t i = 0; i < near.count && i < GROUNDS_SHOWN; i++) {
        text_add(&names, i > 0 ? " " : "");
        text_add(&names, timed->names.items[near.indexes[i]]);
    }
    prediction.decision = outlook->decisions[candidate];
    if (settled)
        decision_yield(&prediction.decision, settled);
    prediction.gain = outlook->gains[candidate];
    prediction.confidence = vicinity_confidence(timed, &near, &prediction.decision);
    prediction.note = function->heat >= 1 ? "it is likely to be hot, and similar functions gained"
                                          : "similar functions gained much for few bytes";
    prediction.grounds = grounds_for(function, outlook, candidate);
    prediction.neighbours = names.data;
    return prediction;
}

struct prediction speed_predict(const struct sighting *function,
                                const struct reserved_knobs *settled)
{
    const struct outlook outlook = speed_outlook(function, settled);
    return speed_conclude(function, &outlook, outlook_best(&outlook, function->predictor->price),
                          settled);
}
