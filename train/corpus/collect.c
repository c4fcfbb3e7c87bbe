#include "train/corpus/collect.h"

#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/process/signals.h"
#include "train/candidate_sets.h"
#include "train/corpus/corpus_trial.h"
#include "train/corpus/random_choices.h"

struct collector {
    const struct collection *collection;
    struct corpus_program program;
    struct strings for_functions, for_files; /* the candidate sets */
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
    const struct strings *const candidate_set = &collector->for_functions;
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

/* Gives each file with a hot function the inlining settings, and the trial all of its functions. */
static void draw_files(const struct collector *collector, const char *settings,
                       struct corpus_trial *trial)
{
    const struct baseline_record *const baseline = &collector->program.baseline;
    struct strings units = {0};
    for (size_t i = 0; i < baseline->count; i++) {
        const char *const unit = baseline->functions[i].unit;
        if (!corpus_program_is_hot(&collector->program, &baseline->functions[i]) ||
            strings_contain(&units, unit))
            continue;
        strings_add(&units, unit);
        struct decision *const entry = ARENA_PUSH(trial->plan.entries, trial->plan.count);
        *entry = (struct decision){.unit = unit, .scope = SCOPE_FILE};
        choices_parse(SCOPE_FILE, settings, &entry->choices);
    }
    /* A function that the plain build inlines everywhere may now have code of its own. */
    for (const struct function_record *it = collector->program.functions;
         it < collector->program.functions + collector->program.count; it++)
        if (strings_contain(&units, it->unit))
            corpus_trial_add(trial, it, NULL);
}

/* Inlining moves time and bytes between a file's functions, so only their sums mean anything. */
static void add_up_files(const char *settings, struct trial_record *trial)
{
    struct choices choices;
    choices_parse(SCOPE_FILE, settings, &choices);
    struct function_record *files = NULL;
    size_t count = 0;
    for (const struct function_record *it = trial->functions; it < trial->functions + trial->count;
         it++) {
        if (count == 0 || !string_equal(files[count - 1].unit, it->unit))
            *ARENA_PUSH(files, count) = (struct function_record){
                .unit = it->unit, .name = RECORD_WHOLE_FILE, .choices = choices_copy(&choices)};
        files[count - 1].size += it->size;
        files[count - 1].samples += it->samples;
        files[count - 1].base_samples += it->base_samples;
    }
    trial->functions = files;
    trial->count = count;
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

    /* The rounds for the file candidates come right after those for the function candidates. */
    const uint64_t beyond = round - 1 - collector->for_functions.count;
    const char *const settings =
        beyond < collector->for_files.count ? collector->for_files.items[beyond] : NULL;
    if (settings)
        draw_files(collector, settings, &trial);
    else
        draw_round(collector, &trial);
    if (trial.record.count == 0)
        return error_set("the workload spends no time in the program's own functions");

    /* What inlining changes is small, and is measured only once, so it gets twice the runs. */
    if (!corpus_trial_build(&collector->program, &trial) ||
        !corpus_trial_time(&collector->program, &trial, collection->pairs * (settings ? 2 : 1)))
        return false;
    if (settings)
        add_up_files(settings, &trial.record);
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
        .for_functions = candidate_set_for_functions(collection->family, collection->base),
        .for_files = candidate_set_for_files(collection->family, collection->base),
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
