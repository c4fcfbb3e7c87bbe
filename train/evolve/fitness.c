#include "train/evolve/fitness.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "cache/feedback/record_stream.h"
#include "predict/options/decision.h"

/* For size, at most SAMPLE_BYTES of each program are used: a little of many programs gives better
 * networks than much of one. */
enum { SAMPLE_BYTES = 24000, PAIRS = 2 };

static bool write_log(const struct fitness *fitness, const struct record *record)
{
    struct text text = {0};
    record_write(record, &text);
    return file_append(fitness->log, text.data, text.length);
}

static struct transition_cache *transition_cache_for(const struct fitness *fitness,
                                                     const struct fitness_program *entry,
                                                     const struct function_record *function)
{
    for (struct transition_cache *it = fitness->transition_caches + entry->first;
         it < fitness->transition_caches + entry->end; it++)
        if (string_equal(it->plain->name, function->name) &&
            string_equal(it->plain->unit, function->unit))
            return it;
    return NULL;
}

static void learn(const struct fitness *fitness, const struct fitness_program *entry,
                  const struct trial_record *trial)
{
    for (const struct function_record *it = trial->functions; it < trial->functions + trial->count;
         it++) {
        struct transition_cache *const transition_cache = transition_cache_for(fitness, entry, it);
        if (transition_cache && it->hash && it->code)
            transition_cache_learn(transition_cache, it, string_equal(trial->outcome, "ok"));
    }
}

/* The sources that fit into the sample. A program with one large source gets that one whole. */
static struct strings sample_units(const struct trial_log *plain,
                                   const struct baseline_record *baseline)
{
    struct strings units = {0};
    uint64_t bytes = 0;
    for (size_t i = 0; i < baseline->count; i++) {
        const char *const unit = baseline->functions[i * 7919 % baseline->count].unit;
        for (const struct build_record *it = plain->builds; it < plain->builds + plain->build_count;
             it++) {
            if (string_equal(it->unit, unit) && !strings_contain(&units, unit) &&
                (bytes + it->size <= SAMPLE_BYTES || (bytes == 0 && i + 1 == baseline->count))) {
                bytes += it->size;
                strings_add(&units, unit);
            }
        }
    }
    return units;
}

static void add_transition_caches(struct fitness *fitness, struct fitness_program *entry)
{
    const struct corpus_program *const program = &entry->program;
    const bool for_size = fitness->evolution->for_size;
    const struct strings units = sample_units(&program->engine.plain_log, &program->baseline);
    entry->first = fitness->count;
    for (const struct function_record *it = program->baseline.functions;
         it < program->baseline.functions + program->baseline.count; it++)
        if (!it->shared && !it->ineligible &&
            (for_size ? strings_contain(&units, it->unit) : corpus_program_is_hot(program, it)))
            *ARENA_PUSH(fitness->transition_caches, fitness->count) = (struct transition_cache){
                .plain = it,
                .function_class = function_class_of(&it->features),
                .weight = for_size ? (double)it->size
                                   : (double)it->samples / (double)program->baseline.samples,
                .for_size = for_size,
            };
    entry->end = fitness->count;
    for (size_t i = entry->first; i < entry->end; i++)
        transition_cache_start(&fitness->transition_caches[i]);
}

static bool open_program(struct fitness *fitness, const struct records *log,
                         struct fitness_program *entry)
{
    struct corpus_program *const program = &entry->program;
    if (!corpus_program_open(program))
        return false;
    bool has_baseline = fitness->evolution->for_size;
    for (const struct record *it = log->items; it < log->items + log->count; it++) {
        if (it->kind == RECORD_BASELINE && string_equal(it->id, program->baseline.id)) {
            program->baseline = it->baseline;
            has_baseline = true;
        }
    }
    if (!has_baseline && (!corpus_program_time(program, PAIRS) ||
                          !write_log(fitness, &(const struct record){
                                                  RECORD_BASELINE, .baseline = program->baseline})))
        return false;
    add_transition_caches(fitness, entry);
    for (const struct record *it = log->items; it < log->items + log->count; it++)
        if (it->kind == RECORD_TRIAL && string_equal(it->trial.baseline, program->baseline.id))
            learn(fitness, entry, &it->trial);
    return true;
}

/* Compiles every function with a network that should change nothing, gives no weight to those that
 * a network cannot control, and scales the other weights to add up to 1. A function with clones has
 * no single order of passes, and one that the plugin refuses has none at all. */
static bool normalise_weights(const struct fitness *fitness)
{
    const struct evolution *const evolution = fitness->evolution;
    struct individual *const individuals = arena_alloc(fitness->count, sizeof *individuals);
    struct choices stock;
    choices_parse(SCOPE_FUNCTION,
                  evolution->policy == POLICY_ORDER ? "--order-network=bias>stock:1"
                                                    : "--schedule-network=bias>priority:0",
                  &stock);
    const struct individual first = individual_of(&stock);
    size_t new_versions = 0;
    for (size_t i = 0; i < fitness->count; i++)
        if (!transition_cache_follow(&fitness->transition_caches[i], &first).known)
            individuals[i] = first;
    if (!fitness_measure(fitness, individuals, &new_versions))
        return false;
    double total = 0;
    for (struct transition_cache *it = fitness->transition_caches;
         it < fitness->transition_caches + fitness->count; it++) {
        if (evolution->policy == POLICY_ORDER ? it->state_count == 0
                                              : transition_cache_follow(it, &first).saved != 0)
            it->weight = 0;
        total += it->weight;
    }
    for (size_t i = 0; total > 0 && i < fitness->count; i++)
        fitness->transition_caches[i].weight /= total;
    return total > 0 || error_set("these programs have no function that a network could steer");
}

bool fitness_open(const struct evolution *evolution, const char *log, struct fitness *fitness)
{
    *fitness = (struct fitness){
        evolution, log,
        .programs = arena_alloc(evolution->programs.count, sizeof(struct fitness_program))};
    struct text contents = {0};
    file_read(log, &contents);
    const struct records logged = record_list(&contents, log, &(struct strings){0});
    for (size_t i = 0; i < evolution->programs.count; i++) {
        const char *const program = evolution->programs.items[i];
        fitness->programs[i].program =
            (struct corpus_program){.recipe = evolution_recipe(evolution, program), .traces = true};
        if (!open_program(fitness, &logged, &fitness->programs[i]))
            return error_set("%s: %s", program, error_last());
    }
    return normalise_weights(fitness);
}

static bool measure_program(const struct fitness *fitness, struct fitness_program *entry,
                            const struct individual *individuals, size_t *new_versions,
                            struct corpus_trial *trial)
{
    *trial = (struct corpus_trial){
        .record = {.id = "survey", .baseline = entry->program.baseline.id, .outcome = "ok"}};
    const struct trial_record *const record = &trial->record;
    for (size_t i = entry->first; i < entry->end; i++)
        if (!choices_is_empty(&individuals[i].choices))
            corpus_trial_add(trial, fitness->transition_caches[i].plain, &individuals[i].choices)
                ->hash = string_format("%jx", (uintmax_t)individuals[i].key);
    if (record->count == 0)
        return true;
    if (!corpus_trial_build(&entry->program, trial))
        return false;

    const size_t before = *new_versions;
    for (size_t i = 0; i < record->count; i++)
        *new_versions += transition_cache_is_new(
            transition_cache_for(fitness, entry, &record->functions[i]), &record->functions[i]);
    if (!fitness->evolution->for_size && *new_versions > before &&
        !corpus_trial_time(&entry->program, trial, PAIRS))
        return false;
    return write_log(fitness, &(const struct record){RECORD_TRIAL, .trial = *record});
}

bool fitness_measure(const struct fitness *fitness, const struct individual *individuals,
                     size_t *new_versions)
{
    for (struct fitness_program *it = fitness->programs;
         it < fitness->programs + fitness->evolution->programs.count; it++) {
        const uint64_t mark = arena_mark();
        struct corpus_trial trial;
        if (!measure_program(fitness, it, individuals, new_versions, &trial))
            return error_set("%s: %s", it->program.recipe.name, error_last());
        learn(fitness, it, &trial.record);
        arena_release(mark);
    }
    return true;
}
