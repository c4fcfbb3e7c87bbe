/* mlcc-retrain evolve: evolves networks on the corpus, and saves them as feedback for the next
 * training. */
#include "train/evolve/evolve.h"
#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/process/signals.h"
#include "cache/feedback/feedback.h"
#include "cli/cli.h"
#include "cli/retrain/measuring.h"
#include "predict/model/model.h"
#include "train/nests/competition.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Without --judge, one program in this many is held out. */
enum { HOLDOUT_EVERY = 4 };

static void show(const struct evolution_progress *progress)
{
    fprintf(stderr,
            "round %3ju, generation %4ju: %4zu new code versions of %zu functions; the best save "
            "%.2f%% (general), %.2f%% (classes), %.2f%% (baseline)\n",
            (uintmax_t)progress->round, (uintmax_t)progress->generation, progress->new_versions,
            progress->functions, 100 * progress->general, 100 * progress->classes,
            100 * progress->baseline);
    if (progress->inputs.count > 0)
        fprintf(stderr, "  inputs: %s\n", strings_join(&progress->inputs, " "));
}

static void show_nests(const struct evolution_progress *progress)
{
    fprintf(stderr, "round %3ju: %zu nests are measured\n", (uintmax_t)progress->round,
            progress->functions);
}

static void choose_programs(const struct cli *cli, struct evolution *evolution)
{
    const struct strings *const holdout = cli_values(cli, "judge");
    measuring_corpus(holdout);
    struct strings all = measuring_corpus(&cli->operands);
    all = cli->operands.count > 0 ? cli->operands : all;
    strings_sort(&all);
    for (size_t i = 0; i < holdout->count; i++)
        if (!strings_contain(&evolution->holdout, holdout->items[i]))
            strings_add(&evolution->holdout, holdout->items[i]);
    for (size_t i = 0; i < all.count; i++) {
        const bool held_out = holdout->count == 0 && i % HOLDOUT_EVERY == 1;
        if (!strings_contain(&evolution->holdout, all.items[i]) &&
            !strings_contain(&evolution->programs, all.items[i]))
            strings_add(held_out ? &evolution->holdout : &evolution->programs, all.items[i]);
    }
    if (evolution->programs.count == 0 || evolution->holdout.count == 0)
        cli_fail(EXIT_USAGE, "there must be a program to evolve on, and another to hold out");
}

static enum policy choose_policy(const struct cli *cli, const struct evolution *evolution)
{
    const char *const name = cli_value(cli, "policy");
    if (name && !string_matches(name, "order schedule nest"))
        cli_fail(EXIT_USAGE, "--policy is 'order', 'schedule' or 'nest', not '%s'",
                 printable(name));
    if (string_equal(name, "nest") &&
        (evolution->for_size || cli->operands.count > 0 || cli_value(cli, "judge")))
        cli_fail(EXIT_USAGE, "the network for nests is only for speed, and learns from random "
                             "nests instead of programs");
    if (string_equal(name, "nest"))
        return POLICY_NEST;
    if (!string_equal(name, "schedule"))
        return POLICY_ORDER;
    if (evolution->family != FAMILY_GCC || evolution->for_size)
        cli_fail(EXIT_USAGE, "the scheduler's networks are only for speed, and only for GCC");
    return POLICY_SCHEDULE;
}

static void report(const struct cli *cli, const struct policy_record *result)
{
    if (cli_value(cli, "json")) {
        json_t *const networks = json_object();
        for (size_t i = 0; i < result->count; i++)
            json_object_set_new(networks, result->functions[i].name,
                                json_text(choices_to_string(result->functions[i].choices)));
        json_print(json_pack("{ss ss ss sI so}", "outcome", result->outcome, "default",
                             result->default_use, "reason", result->note, "rounds",
                             (json_int_t)result->rounds, "networks", networks));
        return;
    }
    for (size_t i = 0; i < result->count; i++)
        printf("%-9s %s\n", result->functions[i].name,
               choices_to_string(result->functions[i].choices));
    printf("\nHoldout result: %s.\n", printable(result->note));
    if (string_equal(result->outcome, "ok") && string_equal(result->policy, "nest"))
        puts(string_equal(result->default_use, use_names[USE_STOCK])
                 ? "After the next training, the estimate alone decides."
                 : "After the next training, this network decides.");
    else if (string_equal(result->outcome, "ok"))
        printf("The next training puts these networks in the model, and '%s = auto' then means "
               "'%s'.\n",
               result->policy, result->default_use);
    else
        printf("These networks will not be used: %s.\n",
               string_equal(result->outcome, "beaten")
                   ? "they are no better than the model's own"
                   : "a holdout program failed or gave other output with them");
}

static int run(const struct cli *cli)
{
    const struct measuring_compiler compiler = measuring_compiler(cli);
    struct evolution evolution = {
        .compiler = compiler.program,
        .family = compiler.family,
        .for_size = string_equal(measuring_objective(cli, "speed size"), "size"),
        .seed = cli_count(cli, "seed", 0, 0),
        .rounds = cli_count(cli, "rounds", 1, 100),
        .deadline = clock_seconds() + cli_seconds(cli, "budget", INFINITY),
    };
    evolution.policy = choose_policy(cli, &evolution);
    const bool for_nests = evolution.policy == POLICY_NEST;
    evolution.show = for_nests ? show_nests : show;
    if (!for_nests)
        choose_programs(cli, &evolution);
    evolution.work = measuring_folder(cli);

    const char *const folder = cli_value(cli, "data");
    const char *const path = model_path(&cli->project);
    struct model model = {0};
    struct hash id;
    if ((folder && !directory_make(folder)) || (path && !model_load(path, &model, &id)))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    evolution.incumbent =
        &model.policy_table.of[evolution.family][evolution.for_size][evolution.policy];
    struct policy_record result;
    if (!(for_nests ? nest_competition_run : evolve)(&evolution, &result))
        cli_fail(EXIT_FAILURE, "%s",
                 signals_interrupted() ? "interrupted; the same command resumes" : error_last());
    result.compiler = compiler.name;
    if (!measuring_keep(folder, "networks", feedback_directory(cli_settings(cli)),
                        &(const struct record){RECORD_POLICY, .policy = result}))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    report(cli, &result);
    return EXIT_SUCCESS;
}

const struct subcommand evolve_subcommand = {
    .name = "evolve",
    .operands = "[PROGRAM...]",
    .most_operands = SIZE_MAX,
    .summary = "Evolves the networks that run inside the compiler, on the corpus.",
    .options = {{"policy", "NAME",
                 "'order' picks passes, 'schedule' orders instructions, and 'nest' scores loop "
                 "nests (order)"},
                {"objective", "NAME", "speed or size (speed)"},
                {"compiler", "PROGRAM", "the compiler to evolve for (gcc)"},
                {"judge", "PROGRAM",
                 "hold this one out, to evaluate on; may be repeated (every fourth)"},
                {"rounds", "N",
                 "builds of each program, or sources of nests; earlier runs count (100)"},
                {"budget", "TIME", "stop evolving and evaluate after this long, such as 6h"},
                {"seed", "N", "for the random choices (0)"},
                {"data", "FOLDER", "write networks.feedback here instead of to the store"},
                {"work", "FOLDER", "download and build here instead of in the cache folder"},
                CLI_JSON_OPTION},
    .run = run,
};
