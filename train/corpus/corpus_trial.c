#include "train/corpus/corpus_trial.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/host.h"
#include "base/trial_protocol.h"
#include "measure/ab_test.h"
#include "measure/baseline.h"

#include <stdlib.h>
#include <string.h>

/* A function with less of the samples than this cannot be timed in a few runs. */
static const double hot_share = 0.008;

static bool report_stop(const struct engine *engine)
{
    return error_set("%s", engine->error.data);
}

static size_t index_of(const struct engine *engine, const struct function_record *function)
{
    return program_find_in_unit(&engine->program, function->unit, function->name);
}

static int compare_functions(const void *left, const void *right)
{
    const struct function_record *const a = left;
    const struct function_record *const b = right;
    const int order = strcmp(a->unit, b->unit);
    return order ? order : strcmp(a->name, b->name);
}

static void list_functions(struct corpus_program *program)
{
    const struct program *const measured = &program->engine.program;
    const struct build *const plain = program->engine.builds[0];
    for (size_t i = 0; i < measured->function_count; i++)
        *ARENA_PUSH(program->functions, program->count) = (struct function_record){
            .unit = program_unit_name(measured, i),
            .name = measured->functions[i].name,
            .shared = measured->functions[i].shared,
            .ineligible = measured->functions[i].ineligible,
            .features = measured->functions[i].features,
            .size = plain->sizes[i],
            .code = build_function_code(plain, i),
        };
    qsort(program->functions, program->count, sizeof *program->functions, compare_functions);
}

/* Its id follows from the plain build's code, so a later collection finds the earlier trials. */
static struct baseline_record describe_baseline(const struct corpus_program *program)
{
    struct baseline_record baseline = {
        .program = program->recipe.name,
        .compiler = program->engine.program.compiler,
        .shares = program->recipe.shares,
        .options = program->recipe.options,
        .cpu = host_cpu(),
        .mode = "plain",
        .objective = "speed",
        .size = program->engine.builds[0]->function_bytes,
    };
    struct hash id = {0};
    hash_add_string(&id, string_format("%s %s %s %s", baseline.program, baseline.compiler,
                                       baseline.options, baseline.cpu));
    for (const struct function_record *it = program->functions;
         it < program->functions + program->count; it++) {
        if (it->size > 0) {
            *ARENA_PUSH(baseline.functions, baseline.count) = *it;
            hash_add_string(&id, it->code);
        }
    }
    baseline.id = hash_to_string(id);
    return baseline;
}

bool corpus_program_open(struct corpus_program *program)
{
    if (!recipe_set_up(&program->recipe, &program->engine) || !baseline_establish(&program->engine))
        return false;
    recipe_use_probes(&program->recipe, false);
    if (program->traces)
        strings_add(&program->recipe.request.environment, TRIAL_TRACE_VARIABLE "=1");
    list_functions(program);
    program->baseline = describe_baseline(program);
    return true;
}

static bool time_build(struct engine *engine, struct build *build, uint64_t pairs,
                       struct trial_record *record)
{
    struct ab_test test = ab_test_start(engine, engine->builds[0], build);
    while (test.count < pairs && ab_test_run_pair(engine, &test))
        continue;
    if (engine_has_stopped(engine))
        return report_stop(engine);

    record->outcome = test.outcome;
    record->base_cpu_us = (uint64_t)(test.sum.seconds[0] * 1e6);
    record->cpu_us = (uint64_t)(test.sum.seconds[1] * 1e6);
    record->samples = (uint64_t)test.sum.sample_total[1];
    for (struct function_record *it = record->functions; it < record->functions + record->count;
         it++) {
        const size_t index = index_of(engine, it);
        it->base_samples = index == SIZE_MAX ? 0 : (uint64_t)test.sum.samples[0][index];
        it->samples = index == SIZE_MAX ? 0 : (uint64_t)test.sum.samples[1][index];
    }
    return true;
}

bool corpus_program_time(struct corpus_program *program, uint64_t pairs)
{
    struct baseline_record *const baseline = &program->baseline;
    struct build *const plain = program->engine.builds[0];
    struct trial_record timed = {.functions = baseline->functions, .count = baseline->count};
    if (!time_build(&program->engine, plain, pairs, &timed))
        return false;
    baseline->outcome = timed.outcome;
    baseline->cpu_us = timed.cpu_us;
    baseline->base_cpu_us = timed.base_cpu_us;
    baseline->samples = timed.samples;
    return !plain->failure ||
           error_set("the workload's results vary from run to run: %s", plain->failure);
}

bool corpus_program_is_hot(const struct corpus_program *program,
                           const struct function_record *function)
{
    return (double)function->samples > hot_share * (double)program->baseline.samples;
}

struct function_record *corpus_trial_add(struct corpus_trial *trial,
                                         const struct function_record *function,
                                         const struct choices *choices)
{
    if (choices)
        *ARENA_PUSH(trial->plan.entries, trial->plan.count) = (struct decision){
            .unit = function->unit, .function = function->name, .choices = *choices};
    struct function_record *const added = ARENA_PUSH(trial->record.functions, trial->record.count);
    *added = (struct function_record){
        .unit = function->unit, .name = function->name, .shared = function->shared};
    return added;
}

/* A flag for each unit. Any that has a copy of a shared function may supply the one that is linked.
 */
static bool *units_of(const struct engine *engine, const struct trial_record *record)
{
    bool *const units = arena_alloc(engine->program.unit_count, sizeof *units);
    for (size_t i = 0; i < record->count; i++) {
        const size_t index = index_of(engine, &record->functions[i]);
        for (size_t j = 0; index != SIZE_MAX && j < engine->program.functions[index].place_count;
             j++)
            units[engine->program.functions[index].places[j].unit] = true;
    }
    return units;
}

static void take_applied_choices(const struct trial_log *log, struct function_record *function)
{
    for (const struct build_record *it = log->builds; it < log->builds + log->build_count; it++) {
        const struct function_record *const built =
            string_equal(it->unit, function->unit)
                ? function_record_find(it->functions, it->count, function->name)
                : NULL;
        if (built) {
            function->choices = built->choices;
            function->trace = built->trace;
        }
    }
}

bool corpus_trial_build(struct corpus_program *program, struct corpus_trial *trial)
{
    struct engine *const engine = &program->engine;
    struct trial_record *const record = &trial->record;
    struct trial_log log;
    trial->build = engine_build_plan(engine, &trial->plan, units_of(engine, record), &log);
    if (engine_has_stopped(engine))
        return report_stop(engine);

    record->outcome = trial->build.failure ? "failed" : "ok";
    record->size = trial->build.function_bytes;
    for (struct function_record *it = record->functions; it < record->functions + record->count;
         it++) {
        const size_t index = index_of(engine, it);
        if (index == SIZE_MAX)
            return error_set("the program has no function '%s' in '%s'", it->name, it->unit);
        it->size = trial->build.sizes[index];
        it->code = build_function_code(&trial->build, index);
        take_applied_choices(&log, it);
    }
    return true;
}

bool corpus_trial_time(struct corpus_program *program, struct corpus_trial *trial, uint64_t pairs)
{
    return time_build(&program->engine, &trial->build, pairs, &trial->record);
}
