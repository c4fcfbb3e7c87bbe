#include "predict/model/speed_model.h"

#include "base/arena.h"

#include <string.h>

struct features features_in_set(const struct features *features, enum feature_set feature_set)
{
    struct features part = *features;
    part.known[GROUP_ELF] &= feature_set == FEATURE_SET_ALL;
    part.known[GROUP_IR] &= feature_set != FEATURE_SET_SOURCE;
    for (enum feature i = 0; i < FEATURE_COUNT; i++)
        part.of[i] = part.known[feature_group_of(i)] ? part.of[i] : 0;
    return part;
}

struct candidate_set candidate_set_read(struct strings spellings)
{
    const struct candidate_set candidate_set = {
        spellings, arena_alloc(spellings.count, sizeof *candidate_set.decisions)};
    for (size_t i = 0; i < spellings.count; i++) {
        const char *options = spellings.items[i];
        if (choices_read(SCOPE_FUNCTION, &options, &candidate_set.decisions[i]) != CHOICES_OK)
            candidate_set.decisions[i] = (struct choices){0};
    }
    return candidate_set;
}

size_t estimator_classify(const struct estimator *estimator,
                          const struct feature_vector *feature_vector)
{
    float scores[MOST_CANDIDATES];
    forest_score(&estimator->forest, feature_vector, estimator->class_count, scores);
    size_t best = 0;
    for (size_t i = 1; i < estimator->class_count; i++)
        best = scores[i] > scores[best] ? i : best;
    return best;
}

void estimator_apply(const struct estimator *estimator, const struct feature_vector *feature_vector,
                     size_t count, float gains[MOST_CANDIDATES])
{
    if (estimator->class_count > 0)
        memcpy(gains, estimator->table + estimator_classify(estimator, feature_vector) * count,
               count * sizeof *gains);
    else
        forest_score(&estimator->forest, feature_vector, count, gains);
    for (const struct term *it = estimator->terms; it < estimator->terms + estimator->term_count;
         it++)
        gains[it->candidate] += it->weight * (float)feature_vector->at[it->feature];
}

static void estimator_pack(struct text *out, const struct estimator *estimator, size_t width)
{
    forest_pack(out, &estimator->forest);
    pack_number(out, estimator->term_count, 4);
    for (size_t i = 0; i < estimator->term_count; i++) {
        pack_number(out, estimator->terms[i].feature, 2);
        pack_number(out, estimator->terms[i].candidate, 2);
        pack_float(out, estimator->terms[i].weight);
    }
    pack_number(out, estimator->class_count, 4);
    for (size_t i = 0; i < estimator->class_count * width; i++)
        pack_float(out, estimator->table[i]);
}

static struct estimator estimator_unpack(struct unpacker *in, const struct feature_layout *layout,
                                         size_t width)
{
    struct estimator estimator = {.forest = forest_unpack(in, layout)};
    estimator.term_count = unpack_count(in, 8);
    estimator.terms = arena_alloc(estimator.term_count, sizeof *estimator.terms);
    for (struct term *it = estimator.terms; it < estimator.terms + estimator.term_count; it++) {
        it->feature = (uint16_t)feature_unpack(in, layout);
        it->candidate = (uint16_t)unpack_number(in, 2);
        it->weight = unpack_finite(in);
        in->failed |= it->candidate >= width;
    }
    const size_t classes = (size_t)unpack_number(in, 4);
    in->failed |= classes > MOST_CANDIDATES;
    estimator.class_count = in->failed ? 0 : classes;
    estimator.table = arena_alloc(estimator.class_count * width, sizeof *estimator.table);
    for (size_t i = 0; i < estimator.class_count * width; i++)
        estimator.table[i] = unpack_finite(in);
    return estimator;
}

/* The format has room for a list of candidates for whole files, and for two forests in each
 * predictor that score them. They are written empty, and are skipped when they are read. */
enum { FORESTS_FOR_FILES = 2 };

void speed_model_pack(struct text *out, const struct speed_model *model)
{
    pack_string(out, model->compiler);
    pack_string(out, model->learner);
    pack_number(out, model->by_neighbours, 1);
    scaler_pack(out, &model->scaler);
    pack_strings(out, &model->functions.spellings);
    pack_strings(out, &(const struct strings){0});
    knn_index_pack(out, &model->timed);
    for (const struct predictor *it = model->predictors; it < model->predictors + FEATURE_SET_COUNT;
         it++) {
        forest_pack(out, &it->hotness);
        estimator_pack(out, &it->gain, model->functions.spellings.count);
        forest_pack(out, &it->growth);
        for (int i = 0; i < FORESTS_FOR_FILES; i++)
            forest_pack(out, &(const struct forest){0});
        pack_float(out, it->size_penalty);
        pack_float(out, it->cold);
    }
}

static struct candidate_set candidate_set_unpack(struct unpacker *in)
{
    const struct strings spellings = unpack_strings(in);
    in->failed |= spellings.count > MOST_CANDIDATES;
    return candidate_set_read(in->failed ? (struct strings){0} : spellings);
}

void speed_model_unpack(struct unpacker *in, struct speed_model *model)
{
    model->compiler = unpack_string(in);
    model->learner = unpack_string(in);
    model->by_neighbours = unpack_number(in, 1);
    const struct feature_layout layout = scaler_unpack(in, &model->scaler);
    model->functions = candidate_set_unpack(in);
    unpack_strings(in);
    knn_index_unpack(in, &layout, &model->timed);
    for (struct predictor *it = model->predictors; it < model->predictors + FEATURE_SET_COUNT;
         it++) {
        /* The first models had no predictor for use during a compile. */
        if (it == &model->predictors[FEATURE_SET_IR] && in->left == 0) {
            *it = model->predictors[FEATURE_SET_SOURCE];
            break;
        }
        it->hotness = forest_unpack(in, &layout);
        it->gain = estimator_unpack(in, &layout, model->functions.spellings.count);
        it->growth = forest_unpack(in, &layout);
        for (int i = 0; i < FORESTS_FOR_FILES; i++)
            forest_unpack(in, &layout);
        it->size_penalty = unpack_finite(in);
        it->cold = unpack_finite(in);
    }
}
