/* A model. Its checksum is put right first, as anyone could, and it is then asked for decisions. */
#include "base/pack.h"
#include "predict/model/size.h"
#include "predict/rules/compile_time.h"
#include "tests/fuzz/fuzz.h"

/* Where the body's length and hash are, and where the body starts. */
enum { LENGTH_AT = 16, BODY_AT = LENGTH_AT + 8 + 16 };

static void predict_for_speed(const struct speed_model *model, const struct features *features,
                              enum family family)
{
    const struct model_input function = model_input_make(model, features, 0);
    const struct prediction predictions[] = {scores_predict(&function, 1),
                                             compile_time_predict(&function, family)};
    for (size_t i = 0; i < COUNT_OF(predictions); i++)
        require_allowed(SCOPE_FUNCTION, &predictions[i].choices);
}

static void predict_for_size(const struct size_model *model, const struct features *features)
{
    struct choices choices = size_predict(model, features).choices;
    require_allowed(SCOPE_FUNCTION, &choices);
    struct size_search *const search = size_search_start(model, features);
    for (int trial = 0; trial < 2 && size_search_next(search, &choices); trial++) {
        require_allowed(SCOPE_FUNCTION, &choices);
        size_search_report(search, 0.9);
    }
}

static void predict_with(const struct model *model, const struct features *features)
{
    for (enum size_target target = 0; target < SIZE_TARGET_COUNT; target++)
        if (model->sizes[target].count > 0)
            predict_for_size(&model->sizes[target], features);
    for (enum family family = 0; family < FAMILY_COUNT; family++) {
        for (enum base_level base = 0; base < BASE_COUNT; base++)
            if (model->speeds[base][family].compiler)
                predict_for_speed(&model->speeds[base][family], features, family);
        for (unsigned i = 0; i < 2 * POLICY_COUNT; i++) {
            const struct network *const network = policy_set_choose(
                &model->policy_table.of[family][i % 2][i / 2], USE_CLASSES, features);
            struct choices choices = {0};
            choices.networks[i / 2] = network ? *network : (struct network){0};
            require_allowed(SCOPE_FUNCTION, &choices);
        }
    }
}

static void fuzz(struct text *input)
{
    struct model model;
    struct hash id;
    if (input->length >= BODY_AT) {
        struct text header = {0};
        pack_number(&header, input->length - BODY_AT, 8);
        pack_hash(&header, model_id(input));
        memcpy(input->data + LENGTH_AT, header.data, header.length);
    }
    if (!model_decode(input, "model", &model, &id))
        return;
    struct tuned_override tuned_override;
    tuned_overrides_find(&model.tuned_overrides, id.low, &tuned_override);
    for (uint32_t probed = 0; probed < 2; probed++) {
        struct features features = {0};
        for (size_t i = 0; i < FEATURE_COUNT; i++)
            features.of[i] = (uint32_t)(i * 7 % 11 + 1) << 3 * probed;
        for (enum feature_group group = 0; group < GROUP_COUNT; group++)
            features.known[group] = probed || group == GROUP_SOURCE;
        predict_with(&model, &features);
    }
}
