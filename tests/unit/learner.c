/* Each learner, on the made-up measurements of synthetic.h. */
#include "predict/rules/compile_time.h"
#include "predict/rules/speed.h"
#include "tests/unit/synthetic.h"
#include "tests/unit/tap.h"
#include "train/learners/clusters.h"
#include "train/learners/lasso_learner.h"
#include "train/learners/train.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { PROGRAMS = 12 };

static struct dataset make_dataset(enum twist twist)
{
    struct text records = {0};
    for (int i = 0; i < PROGRAMS; i++)
        write_program(string_format("p%d", i), NULL, twist, &records);
    const struct records parsed = record_list(&records, "", &(struct strings){0});
    struct dataset dataset = {.records = parsed.items, .count = parsed.count};
    dataset_add_store(&dataset, NULL);
    return dataset;
}

static struct model_input input_for(const struct model *model, enum kind kind, bool hot,
                                    bool probed)
{
    struct features features = function_like(kind, hot, 3);
    features.known[GROUP_ELF] = features.known[GROUP_IR] = probed;
    return model_input_make(&model->speeds[BASE_O2][FAMILY_GCC], &features, 0);
}

static struct prediction predict(const struct model *model, enum kind kind, bool hot, bool probed)
{
    const struct model_input function = input_for(model, kind, hot, probed);
    /* At a price of 1, the cold functions are right at the limit of what pays. */
    return scores_predict(&function, 2);
}

static bool is_helped(const struct model *model, enum kind kind, bool probed)
{
    const struct prediction prediction = predict(model, kind, true, probed);
    return helps(choices_to_string(&prediction.choices), kind);
}

static bool is_left(const struct model *model, enum kind kind, bool hot)
{
    const struct prediction prediction = predict(model, kind, hot, true);
    return choices_is_empty(&prediction.choices);
}

/* It comes back from its file, which is what the wrapper has. */
static struct model trained(const struct dataset *dataset, const struct learner *learner,
                            uint64_t seed, struct hash *id)
{
    struct model model;
    struct text file = {0};
    if (model_train(dataset, &(const struct training_options){learner, seed}, &model))
        file = model_encode(&model);
    if (!model_decode(&file, "", &model, id))
        exit(1);
    return model;
}

static void check_learner(const struct dataset *dataset, const struct learner *learner)
{
    struct hash id;
    const struct model model = trained(dataset, learner, 0, &id);
    const char *const name = learner->name;
    check(string_format("%s leaves a function alone if it looks cold", name),
          is_left(&model, KIND_MULTIPLYING, false));
    /* It cannot afford its one decision for all the hot functions, so which get it is chance. */
    if (string_equal(name, "hotness")) {
        const struct model_input helped = input_for(&model, KIND_MULTIPLYING, true, true);
        const struct model_input inert = input_for(&model, KIND_INERT, true, true);
        const float gain = scores_of_function(&helped).gains[0];
        check("hotness expects the same gain of every function",
              gain > 0 && gain == scores_of_function(&inert).gains[0]);
    } else {
        check(string_format("%s gives each kind of hot function what helps it", name),
              is_helped(&model, KIND_MULTIPLYING, true) && is_helped(&model, KIND_SHIFTING, true));
        check(string_format("%s does so from the source alone", name),
              is_helped(&model, KIND_MULTIPLYING, false) &&
                  is_helped(&model, KIND_SHIFTING, false));
        check(string_format("%s leaves alone a hot function that nothing helps", name),
              is_left(&model, KIND_INERT, true));
        check(string_format("%s predicts about the true gain", name),
              fabs(predict(&model, KIND_MULTIPLYING, true, true).gain - 0.2) < 0.06);
    }
    const struct text again = model_encode(&model);
    check(string_format("%s reads back from its file", name), hash_equal(model_id(&again), id));
}

static bool skips_costly_passes(const struct model *model, bool hot)
{
    const struct model_input function = input_for(model, KIND_INERT, hot, true);
    const struct prediction prediction = compile_time_predict(&function, FAMILY_GCC);
    return strstr(choices_to_string(&prediction.choices), "-fno-tree-pre") != NULL;
}

static void check_aux_models(const struct dataset *dataset)
{
    struct hash ids[3];
    const struct model model = trained(dataset, learners, 0, &ids[0]);
    trained(dataset, learners, 0, &ids[1]);
    trained(dataset, learners, 1, &ids[2]);
    check("one seed gives one model, and another seed another",
          hash_equal(ids[0], ids[1]) && !hash_equal(ids[0], ids[2]));
    check("half of the code with all of the time has a hotness of about 2, and the rest little",
          fabs(input_for(&model, KIND_INERT, true, true).hotness - 2) < 0.3 &&
              input_for(&model, KIND_INERT, false, true).hotness < 0.3);
    check("only the cold functions do without the costly passes",
          skips_costly_passes(&model, false) && !skips_costly_passes(&model, true));
    const struct features cold = function_like(KIND_MULTIPLYING, false, 3);
    const struct model_input seen =
        model_input_make(&model.speeds[BASE_O2][FAMILY_GCC], &cold, 0.5);
    check("a function that looks cold but was seen to be hot gets its decision",
          scores_predict(&seen, 1).gain > 0);
    const struct prediction prediction = predict(&model, KIND_SHIFTING, true, true);
    check("a decision comes with the features behind it, its neighbours and their agreement",
          strstr(prediction.attribution, "shifts") && strstr(prediction.neighbours, ":f") &&
              prediction.confidence > 0.9);
}

static void check_lasso(const struct training_set *training_set)
{
    const struct ranking ranking = lasso_learner_rank(training_set);
    size_t kept = 0;
    size_t redundant = 0;
    bool right = true;
    for (const struct ranked_feature *it = ranking.items; it < ranking.items + ranking.count;
         it++) {
        const bool duplicate =
            it->feature == SOURCE_MULTIPLICATIONS || it->feature == SOURCE_ASSIGNMENTS;
        right &= duplicate || it->feature == SOURCE_SHIFTS;
        kept += it->representative == it->feature;
        redundant += duplicate && it->representative != it->feature;
    }
    check("the lasso ranks the features that matter, and not the noise", right && kept == 2);
    check("of two that say the same, it marks one as redundant", redundant == 1);
}

static void check_clusters(const struct training_set *training_set)
{
    const uint8_t *const clusters = clusters_find(training_set);
    bool pure = true;
    for (size_t i = 0; i < training_set->count * training_set->count; i++) {
        const uint32_t *const a = training_set->examples[i / training_set->count]
                                      .measured_function->function->features.of;
        const uint32_t *const b = training_set->examples[i % training_set->count]
                                      .measured_function->function->features.of;
        if (clusters[i / training_set->count] == clusters[i % training_set->count])
            pure &= a[SOURCE_SHIFTS] == b[SOURCE_SHIFTS] &&
                    a[SOURCE_MULTIPLICATIONS] == b[SOURCE_MULTIPLICATIONS];
    }
    check("no cluster mixes functions that respond differently",
          pure && training_set->count == (size_t)PROGRAMS * HOT);
}

static const char *over_o3(const struct model *model, enum kind kind, bool hot)
{
    static const struct reserved_knobs none;
    const struct features all = function_like(kind, hot, 3);
    const struct speed_context context = {
        .model = model, .family = FAMILY_GCC, .level = "2", .raised = &none, .cpu = "generic"};
    const struct speed_evidence evidence = {.features = features_in_set(&all, FEATURE_SET_IR)};
    const struct prediction prediction = speed_decide(&context, &evidence);
    return choices_to_string(&prediction.choices);
}

static void check_over_o3(void)
{
    const struct dataset dataset = make_dataset(TWIST_OVER_O3);
    const struct model model = trained(&dataset, NULL, 0, &(struct hash){0});
    check("trials over -O3 train a model of their own",
          model.speeds[BASE_O3][FAMILY_GCC].compiler &&
              !model.speeds[BASE_O2][FAMILY_GCC].compiler);
    const char *const helped = over_o3(&model, KIND_MULTIPLYING, true);
    const char *const inert = over_o3(&model, KIND_INERT, true);
    check("a hot loop gets -O3's options, and more only where that helped",
          strstr(helped, "-funswitch-loops") && strstr(helped, "-funroll-loops") &&
              strstr(inert, "-funswitch-loops") && !strstr(inert, "-funroll-loops"));
    const char *const cold = over_o3(&model, KIND_MULTIPLYING, false);
    check("a cold loop gets neither",
          !strstr(cold, "-funswitch-loops") && !strstr(cold, "-funroll-loops"));
}

int main(void)
{
    const struct dataset dataset = make_dataset(TWIST_NONE);
    for (size_t i = 0; i < learner_count; i++)
        check_learner(&dataset, &learners[i]);
    check_aux_models(&dataset);
    check_over_o3();
    const struct speed_data speed_data = speed_data_gather(&dataset, FAMILY_GCC, BASE_O2, NULL);
    const struct scaler scaler = speed_data_scaler(&speed_data);
    const struct training_set training_set =
        training_set_make(&speed_data, &scaler, FEATURE_SET_ALL, 0);
    check_lasso(&training_set);
    check_clusters(&training_set);
    check("the portable logarithm and exponential are those of the C library",
          fabs(portable_log(0.3) - log(0.3)) < 1e-9 && fabs(portable_log(5e6) - log(5e6)) < 1e-9 &&
              fabs(portable_exp(-2.5) - exp(-2.5)) < 1e-9 && fabs(portable_exp(9) - exp(9)) < 1e-6);
    return finish();
}
