#include "train/corpus/collect.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/process/signals.h"
#include "train/candidate_sets.h"
#include "train/corpus/corpus_trial.h"

struct collector {
    const struct collection *collection;
    struct corpus_program program;
    struct strings candidates;
};

static bool find_baseline(struct collector *collector)
{
    const struct record *const known = dataset_find(collector->collection->earlier, RECORD_BASELINE,
                                                    collector->program.baseline.id);
    if (known) {
        collector->program.baseline = known->baseline;
        return true;
    }
    if (!corpus_program_time(&collector->program, collector->collection->pairs))
        return false;
    return collector->collection->keep(
        &(const struct record){RECORD_BASELINE, .baseline = collector->program.baseline},
        collector->collection->context);
}

/* The first rounds give every function each candidate in turn, from a starting point of its own.
 * Later rounds draw choices at random. Few choices affect a function without a loop, so it gets
 * wide draws. */
static struct choices choices_for_round(const struct collector *collector,
                                        const struct function_record *function, uint64_t round)
{
    const struct strings *const candidate_set = &collector->candidates;
    struct hash seed = {round > candidate_set->count ? round : 0, 0};
    hash_add_string(&seed, function->unit);
    hash_add_string(&seed, function->name);
    if (round > candidate_set->count)
        return choices_draw(seed, collector->collection->family,
                            round % 4 == 0 || function->features.of[ELF_BACKWARD_BRANCHES] == 0);
    struct choices choices;
    choices_parse(
        SCOPE_FUNCTION,
        candidate_set->items[(seed.low % candidate_set->count + round) % candidate_set->count],
        &choices);
    return choices;
}

/* Gives the trial a record for each hot function, and the plan a decision. */
static void draw_round(const struct collector *collector, struct corpus_trial *trial)
{
    for (size_t i = 0; i < collector->program.baseline.count; i++) {
        const struct function_record *const function = &collector->program.baseline.functions[i];
        const struct choices choices = choices_for_round(collector, function, trial->record.round);
        if (corpus_program_is_hot(&collector->program, function))
            corpus_trial_add(trial, function, &choices);
    }
}

static const char *trial_id(const struct collector *collector, uint64_t round)
{
    return string_format("%s-%ju", collector->program.baseline.id, (uintmax_t)round);
}

static bool run_round(struct collector *collector, uint64_t round)
{
    const struct collection *const collection = collector->collection;
    const struct baseline_record *const baseline = &collector->program.baseline;
    struct corpus_trial trial = {.record = {
                                     .id = trial_id(collector, round),
                                     .program = baseline->program,
                                     .baseline = baseline->id,
                                     .round = round,
                                     .base_size = baseline->size,
                                 }};
    if (dataset_find(collection->earlier, RECORD_TRIAL, trial.record.id))
        return true;

    draw_round(collector, &trial);
    if (trial.record.count == 0)
        return error_set("the workload spends no time in the program's own functions");
    if (!corpus_trial_build(&collector->program, &trial) ||
        !corpus_trial_time(&collector->program, &trial, collection->pairs))
        return false;
    return collection->keep(&(const struct record){RECORD_TRIAL, .trial = trial.record},
                            collection->context);
}

bool collect_program(const struct collection *collection, const char *program)
{
    struct collector collector = {
        .collection = collection,
        .program.recipe = {.name = program,
                           .work = collection->work,
                           .compiler = collection->compiler,
                           .options = recipe_speed_options(collection->family, collection->base)},
        .candidates = candidate_set_for_functions(collection->family, collection->base),
    };
    bool done = corpus_program_open(&collector.program) && find_baseline(&collector);
    uint64_t left = collection->rounds;
    for (uint64_t round = 1; done && left > 0 && clock_seconds() < collection->deadline; round++) {
        if (dataset_find(collection->bundled, RECORD_TRIAL, trial_id(&collector, round)))
            continue;
        left--;
        const uint64_t mark = arena_mark();
        done = run_round(&collector, round);
        arena_release(mark);
    }
    return done ||
           error_set("%s: %s", program, signals_interrupted() ? "interrupted" : error_last());
}
