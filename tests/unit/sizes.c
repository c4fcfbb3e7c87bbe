/* The size model, on made-up sweeps whose right answer is known. */
#include "train/learners/sizes.h"
#include "base/arena.h"
#include "predict/model/size.h"
#include "tests/unit/tap.h"

/* Short functions shrink without PRE, and long ones grow. Of all functions, half shrink without
 * sinking and the others without GCSE, and no feature tells which. */
static uint64_t size_with(const char *flags, bool is_long, bool odd)
{
    const struct strings words = strings_split(flags, " ");
    int size = 1000;
    size += strings_contain(&words, "-fno-tree-pre") * (is_long ? 60 : -50);
    size += strings_contain(&words, "-fno-tree-sink") * (odd ? -40 : 50);
    size += strings_contain(&words, "-fno-gcse") * (odd ? 50 : -40);
    return (uint64_t)size;
}

static struct features features_of(bool is_long)
{
    struct features features = {.known[GROUP_SOURCE] = true};
    features.of[SOURCE_TOKENS] = is_long ? 2000 : 50;
    return features;
}

static struct size_model train(enum size_target target)
{
    struct sweep_record sweep = {.compiler = "gcc-12",
                                 .candidates = "-fno-tree-pre;-fno-tree-sink;-fno-gcse"};
    for (int i = 0; i < 40; i++)
        *ARENA_PUSH(sweep.functions, sweep.count) = (struct function_record){
            .size = 1000,
            .sizes =
                string_format("%ju,%ju,%ju", (uintmax_t)size_with("-fno-tree-pre", i < 20, i % 2),
                              (uintmax_t)size_with("-fno-tree-sink", i < 20, i % 2),
                              (uintmax_t)size_with("-fno-gcse", i < 20, i % 2)),
            .features = features_of(i < 20)};
    return sizes_train(
        &(const struct dataset){.records = &(struct record){RECORD_SWEEP, .sweep = sweep},
                                .count = 1},
        target);
}

static const char *predicted(const struct size_model *model, bool is_long)
{
    const struct features features = features_of(is_long);
    const struct prediction prediction = size_predict(model, &features);
    return choices_to_string(&prediction.choices);
}

static uint64_t searched(const struct size_model *model, bool is_long, bool odd)
{
    const struct features features = features_of(is_long);
    struct size_search *const search = size_search_start(model, &features);
    uint64_t smallest = 1000;
    struct choices choices;
    for (int round = 0; round < 3 && size_search_next(search, &choices); round++) {
        const uint64_t size = size_with(choices_to_string(&choices), is_long, odd);
        size_search_report(search, (double)size / 1000);
        smallest = size < smallest ? size : smallest;
    }
    return smallest;
}

int main(void)
{
    const struct size_model model = train(SIZE_GCC);
    check("one compiler's sweeps say nothing of another",
          model.count == 40 && train(SIZE_CLANG).count == 0 && train(SIZE_GCC_THUMB).count == 0);
    check("a prediction takes what helps similar functions, and no gamble",
          string_equal(predicted(&model, false), "-fno-tree-pre") &&
              string_equal(predicted(&model, true), ""));
    check("three compiles find the smallest of the eight sets",
          searched(&model, false, false) == 910 && searched(&model, false, true) == 910 &&
              searched(&model, true, false) == 960 && searched(&model, true, true) == 960);
    return finish();
}
