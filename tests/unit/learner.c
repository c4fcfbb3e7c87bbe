/* The learner, on made-up measurements whose right answer is known: unrolling speeds up functions
 * with a multiplication by 20%, the tracer those without, and nothing else matters. */
#include "base/arena.h"
#include "base/file.h"
#include "learn/search/random.h"
#include "learn/train/train.h"
#include "predict/neighbours.h"
#include "tests/unit/tap.h"

#include <math.h>
#include <string.h>

enum { PROGRAMS = 6, ROUNDS = 80, HOT = 8, COLD = 30 };

static struct features function_like(uint32_t multiplications, uint32_t strings, uint32_t tokens)
{
    struct features features = {.known[GROUP_SOURCE] = true};
    features.of[SOURCE_TOKENS] = tokens;
    features.of[SOURCE_LOOPS] = 1;
    features.of[SOURCE_MULTIPLICATIONS] = multiplications;
    features.of[SOURCE_STRING_LITERALS] = strings;
    return features;
}

static struct record make_trial(const struct record *profile, uint64_t round)
{
    struct record trial = {.kind = RECORD_TRIAL,
                           .program = profile->program,
                           .profile = profile->id,
                           .id = string_format("%s-%ju", profile->id, (uintmax_t)round),
                           .outcome = "ok"};
    for (size_t i = 0; i < HOT; i++) {
        struct hash seed = {round, i};
        hash_add_string(&seed, profile->id);
        const struct decision decision = decision_draw(seed, FAMILY_GCC, round < ROUNDS / 2);
        struct function_record function = profile->functions[i];
        function.flags = decision_to_string(&decision);
        const bool helped = strstr(function.flags, i % 2 ? "-funroll-loops" : "-ftracer");
        function.base_samples = 6000;
        function.samples = (helped ? 5000 : 6000) + seed.low % 201 - 100;
        *ARENA_PUSH(trial.functions, trial.count) = function;
    }
    return trial;
}

static struct dataset make_dataset(void)
{
    struct dataset dataset = {0};
    for (uint32_t program = 0; program < PROGRAMS; program++) {
        const char *const name = string_format("p%u", program);
        struct record profile = {.kind = RECORD_PROFILE,
                                 .id = name,
                                 .program = name,
                                 .compiler = "gcc-1",
                                 .mode = "plain",
                                 .objective = "speed",
                                 .samples = 1000};
        for (uint32_t i = 0; i < HOT + COLD; i++)
            *ARENA_PUSH(profile.functions, profile.count) = (struct function_record){
                .unit = "a.c",
                .name = string_format("f%u", i),
                .size = 200,
                .samples = i < HOT ? 1000 / HOT : 0,
                .features = function_like(i % 2 * 5, i < HOT ? 0 : 9, 100 + 7 * program + i % HOT),
            };
        *ARENA_PUSH(dataset.records, dataset.count) = profile;
        for (uint64_t round = 0; round < ROUNDS; round++)
            *ARENA_PUSH(dataset.records, dataset.count) = make_trial(&profile, round);
    }
    return dataset;
}

static const char *decide(const struct model *model, struct features features)
{
    const struct prediction prediction = model_predict(model, &features, NULL);
    return decision_to_string(&prediction.decision);
}

static bool survives_its_file(const struct model *model)
{
    const struct text encoded = model_encode(model);
    const int fd = file_anonymous();
    struct model loaded;
    struct hash id;
    if (!file_write_descriptor(fd, encoded.data, encoded.length) ||
        !model_load(string_format("/proc/self/fd/%d", fd), &loaded, &id))
        return false;
    const struct text again = model_encode(&loaded);
    return again.length == encoded.length && memcmp(again.data, encoded.data, again.length) == 0;
}

int main(void)
{
    const struct dataset dataset = make_dataset();
    const struct subjects subjects = subjects_gather(&dataset);
    struct model model;
    if (!model_train(&subjects, &model))
        return 1;
    const struct features multiplying = function_like(5, 0, 120);
    check("one kind of function gets its flag and no other",
          string_equal(decide(&model, multiplying), "-funroll-loops"));
    check("the other kind gets its own",
          string_equal(decide(&model, function_like(0, 0, 120)), "-ftracer"));
    check("a function like the cold ones is not worth changing",
          string_equal(decide(&model, function_like(5, 9, 120)), ""));
    check("the predicted gain is near the true one",
          fabs(model_predict(&model, &multiplying, NULL).gain - log(1.2)) < 0.04);
    check("so is the gain on a program left out",
          fabs(held_out_gain(&dataset, &subjects, "p0") - log(1.2)) < 0.04);
    check("a model reads back from its file", survives_its_file(&model));
    check("the portable logarithm is the logarithm",
          fabs(portable_log(0.3) - log(0.3)) < 1e-9 && fabs(portable_log(5e6) - log(5e6)) < 1e-9);
    return finish();
}
