/* mlcc-retrain evaluate: cross-validates the learners, and prints the results. */
#include "train/learners/evaluate.h"
#include "base/error.h"
#include "cli/cli.h"
#include "cli/retrain/evaluate_links.h"
#include "cli/retrain/training.h"

#include <math.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct aggregate {
    double speedup, size; /* geometric means */
    double worst;         /* speed-up */
};

/* Aggregates one column of the results. `first` points to an impact in the first program's result,
 * and the impact at the same offset is taken from every other. */
static struct aggregate aggregate_of(const struct evaluation *evaluation,
                                     const struct impact *first)
{
    const ptrdiff_t offset = (const char *)first - (const char *)evaluation->results;
    struct aggregate aggregate = {0, 0, INFINITY};
    for (size_t i = 0; i < evaluation->count; i++) {
        const struct impact *const impact =
            (const struct impact *)((const char *)&evaluation->results[i] + offset);
        aggregate.speedup += log(impact_speedup(*impact)) / (double)evaluation->count;
        aggregate.size += log1p(impact->growth) / (double)evaluation->count;
        aggregate.worst = fmin(aggregate.worst, impact_speedup(*impact));
    }
    return (struct aggregate){exp(aggregate.speedup), exp(aggregate.size), aggregate.worst};
}

static struct aggregate of_learner(const struct evaluation *evaluation,
                                   enum feature_set feature_set, size_t learner)
{
    return aggregate_of(evaluation, &evaluation->results->learners[feature_set][learner]);
}

static bool is_evaluated(const struct evaluation *evaluation, size_t learner)
{
    return !evaluation->only || evaluation->only == &learners[learner];
}

/* Clang's -O3 changes passes that no decision can stand for. */
static bool is_measured(const struct speed_data *speed_data, enum reference reference)
{
    if (speed_data->base == BASE_O3)
        return reference != REFERENCE_O2;
    return reference != REFERENCE_O3 || speed_data->family == FAMILY_GCC;
}

static const char *winner(const struct evaluation *evaluation)
{
    size_t best = evaluation->only ? (size_t)(evaluation->only - learners) : 0;
    for (size_t i = 0; !evaluation->only && i < learner_count; i++)
        if (of_learner(evaluation, FEATURE_SET_ALL, i).speedup >
            of_learner(evaluation, FEATURE_SET_ALL, best).speedup)
            best = i;
    return learners[best].name;
}

static size_t count_timed(const struct measured_program *program, size_t least_trials)
{
    size_t count = 0;
    for (const struct measured_function *it = program->measured_functions;
         it < program->measured_functions + program->count; it++)
        count += it->response && it->response->trials.count >= least_trials;
    return count;
}

enum { WELL_TRIED = 40 };

static size_t count_well_tried(const struct speed_data *speed_data)
{
    size_t count = 0;
    for (size_t i = 0; i < speed_data->count; i++)
        count += count_timed(&speed_data->programs[i], WELL_TRIED);
    return count;
}

static json_t *program_json(const struct speed_data *speed_data,
                            const struct evaluation *evaluation,
                            const struct program_result *result)
{
    json_t *const speedups = json_object();
    json_t *const sizes = json_object();
    for (size_t i = 0; i < REFERENCE_COUNT + learner_count; i++) {
        const bool reference = i < REFERENCE_COUNT;
        if (reference ? !is_measured(speed_data, (enum reference)i)
                      : !is_evaluated(evaluation, i - REFERENCE_COUNT))
            continue;
        const char *const name =
            reference ? reference_names[i] : learners[i - REFERENCE_COUNT].name;
        const struct impact impact = reference
                                         ? result->references[i]
                                         : result->learners[FEATURE_SET_ALL][i - REFERENCE_COUNT];
        json_object_set_new(speedups, name, json_real(impact_speedup(impact)));
        json_object_set_new(sizes, name, json_real(1 + impact.growth));
    }
    const struct measured_program *const program = result->program;
    return json_pack("{so so sI sI sI so so}", "name", json_text(program->name), "group",
                     json_text(program->group), "fold", (json_int_t)result->fold, "functions",
                     (json_int_t)program->count, "timed", (json_int_t)count_timed(program, 0),
                     "speedups", speedups, "sizes", sizes);
}

static void print_json(const struct speed_data *speed_data, const struct evaluation *evaluation)
{
    json_t *const programs = json_array();
    for (size_t i = 0; i < evaluation->count; i++)
        json_array_append_new(programs,
                              program_json(speed_data, evaluation, &evaluation->results[i]));
    json_t *const references = json_object();
    json_t *const sizes = json_object();
    json_t *const feature_sets[FEATURE_SET_COUNT] = {json_object(), json_object(), json_object()};
    for (enum reference i = 0; i < REFERENCE_COUNT; i++) {
        const struct aggregate aggregate =
            aggregate_of(evaluation, &evaluation->results->references[i]);
        if (is_measured(speed_data, i)) {
            json_object_set_new(references, reference_names[i], json_real(aggregate.speedup));
            json_object_set_new(sizes, reference_names[i], json_real(aggregate.size));
        }
    }
    for (size_t i = 0; i < learner_count; i++) {
        if (!is_evaluated(evaluation, i))
            continue;
        for (enum feature_set feature_set = 0; feature_set < FEATURE_SET_COUNT; feature_set++)
            json_object_set_new(feature_sets[feature_set], learners[i].name,
                                json_real(of_learner(evaluation, feature_set, i).speedup));
        json_object_set_new(sizes, learners[i].name,
                            json_real(of_learner(evaluation, FEATURE_SET_ALL, i).size));
    }
    json_print(json_pack(
        "{so sI sI sI so so so so so ss ss so}", "compiler", json_text(speed_data->compiler),
        "folds", (json_int_t)evaluation->folds, "timed", (json_int_t)speed_data->timed,
        "timed_40_times", (json_int_t)count_well_tried(speed_data), "learners",
        feature_sets[FEATURE_SET_ALL], "source_only", feature_sets[FEATURE_SET_SOURCE],
        "source_and_ir", feature_sets[FEATURE_SET_IR], "baselines", references, "sizes", sizes,
        "winner", winner(evaluation), "default",
        learner_default(speed_data->family, speed_data->base)->name, "programs", programs));
}

static void print_aggregate(struct aggregate aggregate)
{
    printf("   %6.3f %6.3f %6.3f", aggregate.speedup, aggregate.size, aggregate.worst);
}

static void print_text(const struct speed_data *speed_data, const struct evaluation *evaluation)
{
    printf("%zu programs with %s, in %ju folds. %zu functions were timed, %zu of them %d times or "
           "more.\n\n",
           speed_data->count, printable(speed_data->compiler), (uintmax_t)evaluation->folds,
           speed_data->timed, count_well_tried(speed_data), WELL_TRIED);
    printf("%-14s   %-20s   %-20s   %s\n%-14s", "", "source, ELF and IR", "source only",
           "source and IR", speed_data->base == BASE_O3 ? "against -O3" : "against -O2");
    for (enum feature_set feature_set = 0; feature_set < FEATURE_SET_COUNT; feature_set++)
        printf("   %6s %6s %6s", "speed", "size", "worst");
    for (size_t i = 0; i < learner_count; i++) {
        if (is_evaluated(evaluation, i)) {
            printf("\n%-14s", learners[i].name);
            print_aggregate(of_learner(evaluation, FEATURE_SET_ALL, i));
            print_aggregate(of_learner(evaluation, FEATURE_SET_SOURCE, i));
            print_aggregate(of_learner(evaluation, FEATURE_SET_IR, i));
        }
    }
    for (enum reference i = 0; i < REFERENCE_COUNT; i++) {
        if (is_measured(speed_data, i)) {
            printf("\n%-14s", reference_names[i]);
            print_aggregate(aggregate_of(evaluation, &evaluation->results->references[i]));
        }
    }
    if (!evaluation->only)
        printf("\n\n%s wins, and %s is the default.", winner(evaluation),
               learner_default(speed_data->family, speed_data->base)->name);
    puts("\nThese are estimates from each program's trials; nothing was built.");
}

static void show_fold(size_t fold, size_t folds)
{
    fprintf(stderr, "fold %zu of %zu\r", fold + 1, folds);
}

static int run(const struct cli *cli)
{
    if (string_equal(cli_value(cli, "objective"), "link")) {
        const struct dataset dataset = training_read_all(cli);
        evaluate_links(&dataset, cli_value(cli, "json") != NULL);
        return EXIT_SUCCESS;
    }
    struct evaluation evaluation = {
        .folds = cli_count(cli, "folds", 2, 5),
        .seed = cli_count(cli, "seed", 0, 0),
        .only = training_learner(cli),
        .show = isatty(STDERR_FILENO) ? show_fold : NULL,
    };
    const struct training_data training_data = training_data_load(cli);
    if (!evaluate(&training_data, &evaluation))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    if (cli_value(cli, "json"))
        print_json(&training_data.own, &evaluation);
    else
        print_text(&training_data.own, &evaluation);
    return EXIT_SUCCESS;
}

const struct subcommand evaluate_subcommand = {
    .name = "evaluate",
    .stops_at_once = true,
    .summary = "Cross-validates every learner by program, and compares them with -O2 and -O3.",
    .options = {{"folds", "N",
                 "split the programs into this many folds, and hold out each in turn (5)"},
                {"learner", "NAME", "evaluate only this learner"},
                TRAINING_COMPILER_OPTION,
                {"objective", "NAME", "speed (over -O3), balanced (over -O2) or link"},
                TRAINING_SEED_OPTION,
                TRAINING_DATA_OPTIONS,
                CLI_JSON_OPTION},
    .run = run,
};
