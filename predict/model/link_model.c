#include "predict/model/link_model.h"
#include "predict/model/scaler.h"
#include "predict/options/choices_text.h"

#include <stdlib.h>

/* The model's file has them in this order. */
static const char *const candidates[LINK_CANDIDATE_COUNT] = {
    "-fallocator=mimalloc -fhuge-pages", "-fhuge-pages", "-fallocator=mimalloc",
    "-fallocator=jemalloc -fhuge-pages", "-fallocator=jemalloc"};

struct choices link_candidate(size_t index)
{
    struct choices choices;
    choices_parse(SCOPE_LINK, candidates[index], &choices);
    return choices;
}

size_t link_candidate_find(const struct choices *choices)
{
    size_t index = 0;
    while (index < LINK_CANDIDATE_COUNT &&
           !string_equal(candidates[index], choices_to_string(choices)))
        index++;
    return index;
}

void link_inputs_of(const struct link_features *features, double inputs[LINK_INPUT_COUNT])
{
    /* Each input is the log of one count over another, or of one count alone. */
    static const enum link_feature ratios[LINK_INPUT_COUNT][2] = {
        {LINK_CODE_BYTES, LINK_FEATURE_COUNT},
        {LINK_STATIC_BYTES, LINK_FEATURE_COUNT},
        {LINK_ALLOCATIONS, LINK_CODE_BYTES},
        {LINK_ALLOCATIONS_IN_LOOPS, LINK_CODE_BYTES},
        {LINK_ALLOCATIONS_BY_HELPERS, LINK_CODE_BYTES},
        {LINK_ALLOCATOR_ADDRESSES, LINK_FEATURE_COUNT},
        {LINK_NEW_CALLS, LINK_FEATURE_COUNT},
        {LINK_REALLOCATIONS, LINK_ALLOCATIONS},
        {LINK_STRING_CALLS, LINK_CODE_BYTES},
        {LINK_MATH_CALLS, LINK_FEATURE_COUNT},
        {LINK_CALL_INSTRUCTIONS, LINK_INSTRUCTIONS},
        {LINK_FLOAT_INSTRUCTIONS, LINK_INSTRUCTIONS},
        {LINK_BIT_INSTRUCTIONS, LINK_INSTRUCTIONS},
        {LINK_MULTIPLICATIONS, LINK_INSTRUCTIONS},
    };
    for (size_t i = 0; i < LINK_INPUT_COUNT; i++) {
        const uint64_t below = ratios[i][1] < LINK_FEATURE_COUNT ? features->of[ratios[i][1]] : 0;
        inputs[i] = portable_log((1 + (double)features->of[ratios[i][0]]) / (1 + (double)below));
    }
}

struct link_effects link_model_predict(const struct link_model *model,
                                       const struct link_features *features)
{
    double inputs[LINK_INPUT_COUNT];
    link_inputs_of(features, inputs);
    struct link_effects effects = model->mean;
    /* Of code that could not be read, only the mean is known. */
    for (size_t i = 0; features->of[LINK_INSTRUCTIONS] > 0 && i < LINK_INPUT_COUNT; i++) {
        const float above = (float)inputs[i] > model->least[i] ? (float)inputs[i] : model->least[i];
        const float input = (above < model->most[i] ? above : model->most[i]) - model->means[i];
        for (size_t j = 0; j < LINK_CANDIDATE_COUNT; j++) {
            effects.of[j].gain += input * model->slopes[i].of[j].gain;
            effects.of[j].memory += input * model->slopes[i].of[j].memory;
        }
    }
    return effects;
}

double memory_limit_kb(double plain_kb)
{
    const double least_kb = 16 * 1024;
    return plain_kb / 4 > least_kb ? plain_kb / 4 : least_kb;
}

struct link_effect link_effect_measured(uint64_t plain_us, uint64_t us, uint64_t plain_kb,
                                        uint64_t kb)
{
    return (struct link_effect){
        (float)portable_log((1 + (double)plain_us) / (1 + (double)us)),
        (float)(((double)kb - (double)plain_kb) / memory_limit_kb((double)plain_kb))};
}

double link_effect_worth(struct link_effect effect)
{
    /* What a choice must gain if it costs no memory, and how much more if it reaches the limit. */
    const double least_gain = 0.002, price_of_limit = 0.02;
    return effect.gain - least_gain - (effect.memory > 0 ? price_of_limit * effect.memory : 0);
}

size_t link_effects_best(const struct link_effects *effects, const bool *excluded)
{
    size_t best = LINK_CANDIDATE_COUNT;
    double most = 0;
    for (size_t i = 0; i < LINK_CANDIDATE_COUNT; i++) {
        if (!excluded[i] && link_effect_worth(effects->of[i]) > most) {
            best = i;
            most = link_effect_worth(effects->of[i]);
        }
    }
    return best;
}

const char *link_features_format(const struct link_features *features)
{
    struct text text = {0};
    for (size_t i = 0; i < LINK_FEATURE_COUNT; i++)
        text_format(&text, "%s%ju", i > 0 ? "," : "", (uintmax_t)features->of[i]);
    return text.data;
}

struct link_features link_features_parse(const char *text)
{
    struct link_features features = {0};
    const struct strings numbers = strings_split(text ? text : "", ",");
    for (size_t i = 0; i < numbers.count && i < LINK_FEATURE_COUNT; i++)
        features.of[i] = strtoull(numbers.items[i], NULL, 10);
    return features;
}

static void pack_effects(struct text *out, const struct link_effects *effects)
{
    for (size_t i = 0; i < LINK_CANDIDATE_COUNT; i++) {
        pack_float(out, effects->of[i].gain);
        pack_float(out, effects->of[i].memory);
    }
}

static void unpack_effects(struct unpacker *in, struct link_effects *effects)
{
    for (size_t i = 0; i < LINK_CANDIDATE_COUNT; i++) {
        effects->of[i].gain = unpack_float(in);
        effects->of[i].memory = unpack_float(in);
    }
}

void link_model_pack(struct text *out, const struct link_model *model)
{
    pack_number(out, model->programs, 4);
    pack_effects(out, &model->mean);
    for (size_t i = 0; i < LINK_INPUT_COUNT; i++) {
        pack_float(out, model->means[i]);
        pack_float(out, model->least[i]);
        pack_float(out, model->most[i]);
        pack_effects(out, &model->slopes[i]);
    }
}

void link_model_unpack(struct unpacker *in, struct link_model *model)
{
    model->programs = (size_t)unpack_number(in, 4);
    unpack_effects(in, &model->mean);
    for (size_t i = 0; i < LINK_INPUT_COUNT; i++) {
        model->means[i] = unpack_float(in);
        model->least[i] = unpack_float(in);
        model->most[i] = unpack_float(in);
        unpack_effects(in, &model->slopes[i]);
    }
}
