/* Made-up measurements whose right answers are known.
 *
 * - Unrolling saves a function with multiplications a fifth of its time, and adds 37% to its bytes.
 * - Vectorising does the same for one with shifts. No other choice does anything.
 * - Only functions without string literals are hot.
 * - Assignments always go with multiplications, and casts with nothing. */
#ifndef MLCC_TESTS_UNIT_SYNTHETIC_H
#define MLCC_TESTS_UNIT_SYNTHETIC_H

#include "base/arena.h"
#include "cache/feedback/record_stream.h"
#include "train/candidate_sets.h"

#include <string.h>

enum kind { KIND_MULTIPLYING, KIND_SHIFTING, KIND_INERT, KIND_CALLING, KIND_COUNT };
enum { HOT = 12, FUNCTIONS = 24, ROUNDS = 40, BYTES = 200, SAMPLES = 6000 };

/* How a program departs from those rules. */
enum twist {
    TWIST_NONE,
    TWIST_NO_SHIFTS,
    TWIST_CONTRARY, /* what helps elsewhere hurts */
    TWIST_OVER_O3 /* it is built at -O3, and bytes grow by 10%, since a model may add fewer there */
};

static inline struct features function_like(enum kind kind, bool hot, uint32_t noise)
{
    struct features features = {.known = {true, true, true}};
    features.of[SOURCE_TOKENS] = 120;
    features.of[ELF_SIZE] = BYTES;
    features.of[SOURCE_LOOPS] = features.of[ELF_BACKWARD_BRANCHES] = features.of[IR_LOOPS] = 1;
    features.of[SOURCE_MULTIPLICATIONS] = kind == KIND_MULTIPLYING ? 9 : 0;
    features.of[SOURCE_ASSIGNMENTS] = kind == KIND_MULTIPLYING ? 20 + noise % 2 : 2;
    features.of[SOURCE_SHIFTS] = kind == KIND_SHIFTING ? 9 : 0;
    features.of[IR_LOCAL_CALLS_MADE] = kind == KIND_CALLING ? 900 : 0;
    /* A tree's node sees only some of the features, so finding a single sign would be luck. */
    static const enum feature signs_of_cold[] = {
        SOURCE_STRING_LITERALS, SOURCE_RETURNS,        SOURCE_GOTOS,           SOURCE_CASES,
        SOURCE_SWITCHES,        SOURCE_INDIRECT_CALLS, SOURCE_ADDRESSES_TAKEN, SOURCE_TERNARIES};
    for (size_t i = 0; i < sizeof signs_of_cold / sizeof *signs_of_cold; i++)
        features.of[signs_of_cold[i]] = hot ? 0 : 9;
    features.of[SOURCE_CASTS] = noise % 7;
    return features;
}

static inline enum kind kind_at(size_t index, enum twist twist)
{
    const enum kind kind = (enum kind)(index % KIND_COUNT);
    return twist == TWIST_NO_SHIFTS && kind == KIND_SHIFTING ? KIND_INERT : kind;
}

static inline bool helps(const char *flags, enum kind kind)
{
    return kind <= KIND_SHIFTING &&
           strstr(flags, kind == KIND_MULTIPLYING ? "-funroll-loops" : "-fvect-cost-model");
}

static inline const struct choices *choices_of(enum scope scope, const char *flags)
{
    struct choices choices;
    return choices_parse(scope, flags, &choices) ? choices_copy(&choices) : NULL;
}

static inline struct trial_record trial_of(const struct baseline_record *baseline, size_t round)
{
    return (struct trial_record){.id = string_format("%s-%zu", baseline->id, round),
                                 .program = baseline->program,
                                 .baseline = baseline->id,
                                 .outcome = "ok",
                                 .samples = 2 * baseline->samples};
}

static inline void write_trial(const struct baseline_record *baseline, size_t round,
                               enum twist twist, struct text *out)
{
    const struct strings candidate_set =
        candidate_set_for_functions(FAMILY_GCC, twist == TWIST_OVER_O3 ? BASE_O3 : BASE_O2);
    const uint64_t changed = twist == TWIST_CONTRARY ? SAMPLES * 6 / 5 : SAMPLES * 4 / 5;
    const uint32_t grown = BYTES * (twist == TWIST_OVER_O3 ? 110 : 137) / 100;
    struct trial_record trial = trial_of(baseline, round);
    for (size_t i = 0; i < HOT; i++) {
        struct hash seed = {round, i};
        hash_add_string(&seed, baseline->id);
        const struct choices drawn = choices_draw(seed, FAMILY_GCC, false);
        const char *const flags =
            round < candidate_set.count ? candidate_set.items[round] : choices_to_string(&drawn);
        *ARENA_PUSH(trial.functions, trial.count) = (struct function_record){
            .unit = baseline->functions[i].unit,
            .name = baseline->functions[i].name,
            .choices = choices_of(SCOPE_FUNCTION, flags),
            .size = strstr(flags, "-funroll-loops") || strstr(flags, "-fvect-cost-model") ? grown
                                                                                          : BYTES,
            .base_samples = SAMPLES,
            .samples = (helps(flags, kind_at(i, twist)) ? changed : SAMPLES) + seed.low % 101 - 50,
        };
    }
    record_write(&(const struct record){RECORD_TRIAL, .trial = trial}, out);
}

/* `shares` may be NULL. */
static inline void write_program(const char *name, const char *shares, enum twist twist,
                                 struct text *out)
{
    struct baseline_record baseline = {.id = name,
                                       .program = name,
                                       .shares = shares,
                                       .compiler = "gcc-1",
                                       .options = twist == TWIST_OVER_O3 ? "-O3" : "-O2",
                                       .mode = "plain",
                                       .objective = "speed",
                                       .samples = (uint64_t)SAMPLES * HOT};
    for (size_t i = 0; i < FUNCTIONS; i++) {
        struct hash noise = {i, 0};
        hash_add_string(&noise, name);
        *ARENA_PUSH(baseline.functions, baseline.count) = (struct function_record){
            .unit = kind_at(i, twist) == KIND_CALLING ? "calls.c" : "loops.c",
            .name = string_format("f%zu", i),
            .size = BYTES,
            .samples = i < HOT ? SAMPLES : 0,
            .features = function_like(kind_at(i, twist), i < HOT, (uint32_t)noise.low),
        };
    }
    record_write(&(const struct record){RECORD_BASELINE, .baseline = baseline}, out);
    for (size_t round = 0; round < ROUNDS; round++)
        write_trial(&baseline, round, twist, out);
}

#endif
