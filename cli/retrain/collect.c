/* mlcc-retrain collect: gathers training data, from the user's tuned projects and from the
 * corpus. */
#include "train/corpus/collect.h"
#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/files/path.h"
#include "base/process/signals.h"
#include "cache/feedback/feedback.h"
#include "cli/cli.h"
#include "cli/retrain/cluster.h"
#include "cli/retrain/measuring.h"
#include "train/corpus/relinks.h"
#include "train/corpus/shards.h"
#include "train/corpus/sweep.h"
#include "train/nightly/retune.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Where new records go, and the counts for the summary. */
struct sink {
    const char *folder; /* of feedback files, or NULL for the store */
    const char *store;
    uint64_t records, rejected, failures, projects;
};

/* In seconds: the most that one project's tune may take, and what it takes without --budget, which
 * is the default of `mlcc tune`. */
static const double longest_retune = 1800, usual_retune = 300;
/* After the projects, less time than this is not worth a download and a build. */
static const double least_for_corpus = 120;

static bool keep_quietly(const struct record *record, void *context)
{
    struct sink *const sink = context;
    if (!measuring_keep(sink->folder, record_string(record, "program"), sink->store, record))
        return false;
    sink->records++;
    const char *const outcome = record_string(record, "outcome");
    sink->rejected += outcome && !string_equal(outcome, "ok");
    return true;
}

static void show_trial(const struct trial_record *trial)
{
    fprintf(stderr, "%-10s round %3ju: ", trial->program, (uintmax_t)trial->round);
    if (string_equal(trial->outcome, "ok"))
        fprintf(stderr, "%zu functions tried, speed %.3f, size %.3f\n", trial->count,
                (double)trial->base_cpu_us / (double)trial->cpu_us,
                (double)trial->size / (double)trial->base_size);
    else
        fprintf(stderr, "%s; recorded, and never trained on\n", trial->outcome);
}

static bool keep(const struct record *record, void *context)
{
    if (!keep_quietly(record, context))
        return false;
    if (record->kind == RECORD_BASELINE)
        fprintf(stderr, "%-10s sampled the baseline of %zu functions\n", record->baseline.program,
                record->baseline.count);
    else if (record->kind == RECORD_SWEEP)
        fprintf(stderr, "%-10s measured the sizes of %zu functions\n", record->sweep.program,
                record->sweep.count);
    else if (record->kind == RECORD_RELINK)
        fprintf(stderr, "%-10s %s: speed %.3f, peak memory %ju to %ju kB\n", record->relink.program,
                choices_to_string(record->relink.choices),
                (double)record->relink.base_cpu_us / (double)record->relink.cpu_us,
                (uintmax_t)record->relink.base_peak_kb, (uintmax_t)record->relink.peak_kb);
    else
        show_trial(&record->trial);
    return true;
}

static struct strings choose_programs(const struct cli *cli)
{
    const struct strings all = measuring_corpus(&cli->operands);
    if (cli->operands.count > 0)
        return cli->operands;
    /* A budget may run out before the last program, so each day starts with a different one. */
    struct strings rotated = {0};
    const size_t day = cli_value(cli, "budget") ? (size_t)(clock_read(CLOCK_REALTIME) / 86400) : 0;
    for (size_t i = 0; i < all.count; i++)
        strings_add(&rotated, all.items[(i + day) % all.count]);
    return rotated;
}

static struct strings own_shard(const struct cli *cli, const struct strings *programs)
{
    const char *const value = cli_value(cli, "shard");
    if (!value)
        return *programs;
    char *total = string_copy(value);
    const char *const first = strsep(&total, "/");
    uint64_t shard = 0;
    uint64_t count = 0;
    if (!total || !string_to_number(first, &shard) || !string_to_number(total, &count) ||
        shard < 1 || shard > count)
        cli_fail(EXIT_USAGE, "--shard takes I/N, with I from 1 to N, not '%s'", printable(value));
    return shard_programs(programs, (size_t)shard, (size_t)count);
}

static void check_combination(const struct cli *cli)
{
    static const char *const not_with_slurm[] = {"shard", "data", "known", "no-corpus"};
    for (size_t i = 0; cli_value(cli, "slurm") && i < COUNT_OF(not_with_slurm); i++)
        if (cli_value(cli, not_with_slurm[i]))
            cli_fail(EXIT_USAGE, "--slurm does not go with --%s", not_with_slurm[i]);
    if (!cli_value(cli, "slurm") && (cli_value(cli, "sbatch") || cli_value(cli, "retries")))
        cli_fail(EXIT_USAGE, "--sbatch and --retries need --slurm N");
}

/* The store is trained on together with the bundled rounds, so repeating those adds nothing. */
static void read_earlier(const struct cli *cli, const struct sink *sink, struct dataset *earlier,
                         struct dataset *bundled)
{
    const char *const known = cli_value(cli, "known");
    if ((sink->folder &&
         (!directory_make(sink->folder) || !dataset_add_folder(earlier, sink->folder))) ||
        ((!sink->folder || known) &&
         !dataset_add_folder(bundled, layout_path(LAYOUT_MEASUREMENTS))))
        cli_fail(EXIT_FAILURE, "%s", error_last());
    if (known)
        dataset_add_file(earlier, known);
    if (!sink->folder)
        dataset_add_store(earlier, sink->store);
    for (size_t i = 0; i < earlier->problems.count; i++)
        cli_warn("left out: %s", printable(earlier->problems.items[i]));
}

/* Returns the folder to copy a project into: `work`, or a new temporary folder if `work` lies
 * inside the project. */
static const char *place_for_copy(const char *work, const struct tuned_project *project)
{
    const char *const temporary = path_resolve(getenv("TMPDIR") ? getenv("TMPDIR") : "/tmp");
    char *const made = temporary ? path_join(temporary, "mlcc-XXXXXX") : NULL;
    return path_is_within(work, project->tree) && made && mkdtemp(made) ? made : work;
}

/* Tunes the registered projects again. Each gets an equal part of the time that is left. */
static void retune_projects(const struct cli *cli, const struct collection *collection,
                            double deadline, struct sink *sink)
{
    struct tuned_project *all;
    struct strings problems = {0};
    const size_t listed = tuned_projects_list(cli_settings(cli), &all, &problems);
    size_t count = 0;
    for (size_t i = 0; i < listed; i++) {
        const char *const skip_reason = retune_skip_reason(&all[i]);
        if (skip_reason)
            strings_add(&problems, string_format("%s: %s", all[i].program, skip_reason));
        else
            all[count++] = all[i];
    }
    for (size_t i = 0; i < problems.count; i++)
        cli_warn("left out: %s", printable(problems.items[i]));
    for (size_t i = 0; i < count && clock_seconds() < deadline && !signals_interrupted(); i++) {
        const double now = clock_seconds();
        const double seconds = isinf(deadline)
                                   ? usual_retune
                                   : fmin(longest_retune, (deadline - now) / (double)(count - i));
        const struct retune retune = {
            cli_settings(cli),   place_for_copy(collection->work, &all[i]),
            collection->earlier, now + seconds,
            keep_quietly,        sink};
        fprintf(stderr, "%-10s tuning a copy of %s for %.0f s\n", printable(all[i].program),
                printable(all[i].tree), seconds);
        sink->projects++;
        if (!retune_project(&retune, &all[i])) {
            cli_warn("%s: %s", printable(all[i].program), printable(error_last()));
            sink->failures++;
        }
        if (retune.work != collection->work)
            directory_remove(retune.work);
    }
}

static bool measure_program(const struct collection *collection, const char *objective,
                            const char *program)
{
    if (string_equal(objective, "size"))
        return sweep_program(collection, collection->compiler_name, program);
    return string_equal(objective, "link") ? relink_program(collection, program)
                                           : collect_program(collection, program);
}

/* Measures the corpus programs, each with an equal part of the time that is left. */
static void measure_corpus(const struct strings *programs, struct collection *collection,
                           const char *objective, double deadline, struct sink *sink)
{
    for (size_t i = 0; i < programs->count && clock_seconds() < deadline && !signals_interrupted();
         i++) {
        const double now = clock_seconds();
        collection->deadline = now + fmax((deadline - now) / (double)(programs->count - i),
                                          fmin(deadline - now, least_for_corpus));
        const uint64_t mark = arena_mark();
        if (!measure_program(collection, objective, programs->items[i])) {
            cli_warn("%s", error_last());
            sink->failures++;
        }
        arena_release(mark);
    }
}

static int run(const struct cli *cli)
{
    check_combination(cli);
    const struct strings chosen = choose_programs(cli);
    const struct strings programs = own_shard(cli, &chosen);
    struct sink sink = {.folder = cli_value(cli, "data"),
                        .store = feedback_directory(cli_settings(cli))};
    struct dataset earlier = {0};
    struct dataset bundled = {0};
    const double budget = cli_seconds(cli, "budget", INFINITY);
    const double deadline = clock_seconds() + budget;
    const char *const objective = measuring_objective(cli, "speed balanced size link");
    const struct measuring_compiler compiler = measuring_compiler(cli);
    struct collection collection = {
        .compiler = compiler.program,
        .compiler_name = compiler.name,
        .family = compiler.family,
        .base = string_equal(objective, "balanced") ? BASE_O2 : BASE_O3,
        .earlier = &earlier,
        .bundled = &bundled,
        .rounds = cli_count(cli, "rounds", 1, 100),
        .pairs = cli_count(cli, "pairs", 1, 3),
        .work = measuring_folder(cli),
        .keep = keep,
        .context = &sink,
    };
    if (cli_value(cli, "slurm"))
        return cluster_collect(cli, &programs);
    read_earlier(cli, &sink, &earlier, &bundled);

    const bool corpus_only = cli->operands.count > 0 || sink.folder || cli_value(cli, "shard") ||
                             cli_value(cli, "objective") || cli_value(cli, "compiler");
    if (!corpus_only)
        retune_projects(cli, &collection, deadline, &sink);
    if (!cli_value(cli, "no-corpus") &&
        (sink.projects == 0 || deadline - clock_seconds() >= least_for_corpus))
        measure_corpus(&programs, &collection, objective, deadline, &sink);
    if (cli_value(cli, "json"))
        json_print(json_pack("{sIsIsIsI}", "records", (json_int_t)sink.records, "rejected",
                             (json_int_t)sink.rejected, "failures", (json_int_t)sink.failures,
                             "projects", (json_int_t)sink.projects));
    else
        printf("%ju new records in %s\n", (uintmax_t)sink.records,
               printable(sink.folder ? sink.folder : sink.store));
    return sink.failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct subcommand collect_subcommand = {
    .name = "collect",
    .operands = "[PROGRAM...]",
    .most_operands = SIZE_MAX,
    .summary =
        "Collects training data: on copies of the projects that you tuned, then on the corpus.",
    .options = {{"objective", "NAME",
                 "speed (over -O3), balanced (over -O2), link, or size, which runs nothing"},
                {"compiler", "PROGRAM", "the compiler to measure with (gcc)"},
                {"rounds", "N", "trial builds for each program, counting your earlier ones (100)"},
                {"pairs", "N", "paired runs of each trial build (3)"},
                {"budget", "TIME", "start no round after this long, such as 30m"},
                {"no-corpus", NULL, "measure only your projects, and download nothing"},
                {"data", "FOLDER", "write PROGRAM.feedback files here instead of to the store"},
                {"work", "FOLDER", "download and build here instead of in the cache folder"},
                {"slurm", "N", "measure the corpus in N shards, as a Slurm job array"},
                {"sbatch", "OPTION", "give sbatch this option; may be repeated"},
                {"retries", "N", "how often to submit a failed shard again (2)"},
                {"shard", "I/N", "measure only shard I of N of the corpus"},
                {"known", "FILE", "skip the rounds in this export, and the bundled ones"},
                CLI_JSON_OPTION},
    .run = run,
};
