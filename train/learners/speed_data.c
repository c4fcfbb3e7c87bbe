#include "train/learners/speed_data.h"

#include "base/arena.h"
#include "train/candidate_sets.h"

#include <stdlib.h>
#include <string.h>

/* The work of fitting a response grows with the cube of its trials. */
enum { LEAST_TRIALS = 8, MOST_TRIALS = 160 };

/* Limits on the log of a speed-up. A huge slowdown says no more about a choice than a bad result
 * does, and would swamp the rest, so it is clamped. A gain above `best_gain` is discarded. */
static const double worst_gain = -0.25, best_gain = 4;
/* The standard deviation of a gain from one kind of processor to another. */
static const double processors_differ = 0.03;

/* One baseline of a program, and the trials that were compared with it. */
struct series {
    const struct baseline_record *baseline;
    const struct trial_record **trials;
    size_t count;
};

static int by_unit_and_name(const void *left, const void *right)
{
    const struct function_record *const a = ((const struct measured_function *)left)->function;
    const struct function_record *const b = ((const struct measured_function *)right)->function;
    const int order = strcmp(a->unit, b->unit);
    return order ? order : strcmp(a->name, b->name);
}

static struct measured_function *find_measured_function(const struct measured_program *program,
                                                        const struct function_record *function)
{
    return bsearch(&(const struct measured_function){.function = function},
                   program->measured_functions, program->count, sizeof *program->measured_functions,
                   by_unit_and_name);
}

static void add_measured_functions(const struct baseline_record *baseline,
                                   struct measured_program *program)
{
    double bytes = 0;
    for (const struct function_record *it = baseline->functions;
         it < baseline->functions + baseline->count; it++) {
        bytes += (double)it->size;
        if (it->features.known[GROUP_SOURCE] && it->size > 0)
            *ARENA_PUSH(program->measured_functions, program->count) = (struct measured_function){
                .function = it, .share = (double)it->samples / (double)baseline->samples};
    }
    if (program->count > 0)
        qsort(program->measured_functions, program->count, sizeof *program->measured_functions,
              by_unit_and_name);
    for (struct measured_function *it = program->measured_functions;
         it < program->measured_functions + program->count; it++)
        it->size_share = (double)it->function->size / bytes;
}

static bool observe(const struct function_record *plain, const struct function_record *tried,
                    double deviation, struct observation *observation)
{
    /* If nothing was applied, as when the plugin refuses the function, there is nothing to learn.
     * The model knows nothing of pass orders, and would credit their effects to the flags. */
    if (!tried->choices || tried->size == 0 || tried->choices->order.length > 0 ||
        choices_has_network(tried->choices) || tried->choices->of[KNOB_SMALL])
        return false;
    observation->choices = *tried->choices;
    /* The same instructions run at the same speed, whatever the samples say. */
    if (plain->code && string_equal(plain->code, tried->code))
        return true;
    const double before = (double)tried->base_samples + 1;
    const double after = (double)tried->samples + 1;
    const double gain = portable_log(before / after);
    observation->gain = gain < worst_gain ? worst_gain : gain;
    observation->variance = 1 / before + 1 / after + deviation * deviation;
    observation->growth = portable_log((double)tried->size / (double)plain->size);
    return gain < best_gain;
}

static void observe_series(const struct series *series, double deviation,
                           struct measured_program *program, struct trials *observed)
{
    const struct baseline_record *const baseline = series->baseline;
    const struct function_record **const plain =
        arena_alloc(program->count, sizeof(const struct function_record *));
    for (const struct function_record *it = baseline->functions;
         it < baseline->functions + baseline->count; it++) {
        const struct measured_function *const measured_function =
            find_measured_function(program, it);
        if (measured_function && measured_function->function->size == it->size)
            plain[measured_function - program->measured_functions] = it;
    }
    for (size_t i = 0; i < series->count; i++) {
        const struct trial_record *const trial = series->trials[i];
        for (const struct function_record *it = trial->functions;
             it < trial->functions + trial->count; it++) {
            const struct measured_function *const measured_function =
                find_measured_function(program, it);
            const size_t index =
                measured_function ? (size_t)(measured_function - program->measured_functions) : 0;
            struct observation observation = {0};
            if (measured_function && plain[index] && observed[index].count < MOST_TRIALS &&
                observe(plain[index], it, deviation, &observation))
                *ARENA_PUSH(observed[index].items, observed[index].count) = observation;
        }
    }
}

/* Sorts by program, and then the series with most trials first. That one's baseline supplies the
 * program's list of functions. */
static int by_program(const void *left, const void *right)
{
    const struct series *const a = left;
    const struct series *const b = right;
    const int order = strcmp(a->baseline->program, b->baseline->program);
    if (order || a->count != b->count)
        return order ? order : (a->count < b->count) - (a->count > b->count);
    return strcmp(a->baseline->id, b->baseline->id);
}

/* `part` is sorted, so all of its baselines come before its trials. */
static size_t list_series(const struct dataset *part, struct series **list)
{
    size_t count = 0;
    for (const struct record *it = part->records; it < part->records + part->count; it++) {
        if (it->kind == RECORD_BASELINE) {
            ARENA_PUSH(*list, count)->baseline = &it->baseline;
        } else if (*list && string_equal(it->trial.outcome, "ok")) {
            struct series *const series =
                *list + (dataset_find(part, RECORD_BASELINE, it->trial.baseline) - part->records);
            series->trials =
                arena_extend(series->trials, series->count, sizeof(const struct trial_record *));
            series->trials[series->count++] = &it->trial;
        }
    }
    if (count > 0)
        qsort(*list, count, sizeof **list, by_program);
    return count;
}

static void add_program(const struct series *series, size_t count, const char *cpu,
                        struct speed_data *speed_data)
{
    const struct baseline_record *const primary = series->baseline;
    struct measured_program program = {
        .name = primary->program, .group = primary->shares ? primary->shares : primary->program};
    add_measured_functions(primary, &program);
    if (program.count == 0)
        return;
    struct trials *const observed = arena_alloc(program.count, sizeof *observed);
    for (size_t i = 0; i < count; i++)
        observe_series(&series[i],
                       cpu && !string_equal(series[i].baseline->cpu, cpu) ? processors_differ : 0,
                       &program, observed);
    for (size_t i = 0; i < program.count; i++) {
        if (observed[i].count < LEAST_TRIALS)
            continue;
        observed[i].effects = arena_alloc(1, sizeof(effect_table));
        program.measured_functions[i].response = arena_alloc(1, sizeof(struct response));
        program.measured_functions[i].response->trials = observed[i];
        speed_data->timed++;
    }
    speed_data->compiler = speed_data->compiler ? speed_data->compiler : primary->compiler;
    *ARENA_PUSH(speed_data->programs, speed_data->count) = program;
}

static void fit_responses(const struct speed_data *speed_data)
{
    struct response **const responses = arena_alloc(speed_data->timed, sizeof(struct response *));
    struct trials *const trials = arena_alloc(speed_data->timed, sizeof *trials);
    size_t count = 0;
    for (const struct measured_program *it = speed_data->programs;
         it < speed_data->programs + speed_data->count; it++) {
        for (size_t i = 0; i < it->count; i++) {
            if (it->measured_functions[i].response) {
                responses[count] = it->measured_functions[i].response;
                trials[count++] = it->measured_functions[i].response->trials;
            }
        }
    }
    effects_fit(trials, count, speed_data->family);
    for (size_t i = 0; i < count; i++)
        response_fit(responses[i], &speed_data->functions);
}

struct speed_data speed_data_gather(const struct dataset *dataset, enum family family,
                                    enum base_level base, const char *cpu)
{
    struct speed_data speed_data = {
        .family = family,
        .base = base,
        .functions = candidate_set_read(candidate_set_for_functions(family, base)),
    };
    const struct dataset part = dataset_for_speed(dataset, family, base);
    struct series *series = NULL;
    const size_t count = list_series(&part, &series);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count &&
               string_equal(series[end].baseline->program, series[first].baseline->program))
            end++;
        add_program(&series[first], end - first, cpu, &speed_data);
    }
    fit_responses(&speed_data);
    return speed_data;
}

bool speed_data_has(const struct speed_data *speed_data, const char *program)
{
    for (size_t i = 0; i < speed_data->count; i++)
        if (string_equal(speed_data->programs[i].name, program))
            return true;
    return false;
}

struct speed_data speed_data_without(const struct speed_data *speed_data,
                                     const struct strings *groups)
{
    struct speed_data rest = *speed_data;
    rest.programs = NULL;
    rest.count = rest.timed = 0;
    for (const struct measured_program *it = speed_data->programs;
         it < speed_data->programs + speed_data->count; it++) {
        if (strings_contain(groups, it->group))
            continue;
        *ARENA_PUSH(rest.programs, rest.count) = *it;
        for (size_t i = 0; i < it->count; i++)
            rest.timed += it->measured_functions[i].response != NULL;
    }
    return rest;
}
