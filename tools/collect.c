#include "learn/corpus/collect.h"
#include "base/arena.h"
#include "base/clock.h"
#include "base/error.h"
#include "base/file.h"
#include "base/identity.h"
#include "base/layout.h"
#include "base/path.h"
#include "base/signals.h"
#include "cache/feedback.h"
#include "learn/corpus/sweep.h"
#include "learn/corpus/workspace.h"
#include "tools/subcommands.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct sink {
    const char *folder; /* of feedback files, or NULL for the store */
    const char *store;
    uint64_t records, rejected;
};

static bool keep(const struct record *record, void *context)
{
    struct sink *const sink = context;
    struct text text = {0};
    record_write(record, &text);
    if (sink->folder
            ? !file_append(string_format("%s/%s" DATASET_SUFFIX, sink->folder, record->program),
                           text.data, text.length)
            : !feedback_add(sink->store, &text))
        return false;
    sink->records++;
    if (string_equal(record->kind, RECORD_PROFILE)) {
        fprintf(stderr, "%-10s profiled %zu functions\n", record->program, record->count);
    } else if (string_equal(record->kind, RECORD_SWEEP)) {
        fprintf(stderr, "%-10s sized %zu functions\n", record->program, record->count);
    } else if (string_equal(record->outcome, "ok")) {
        fprintf(stderr, "%-10s round %3ju: %zu functions tried, speed %.3f, size %.3f\n",
                record->program, (uintmax_t)record->round, record->count,
                (double)record->base_cpu_us / (double)record->cpu_us,
                (double)record->size / (double)record->base_size);
    } else {
        sink->rejected++;
        fprintf(stderr, "%-10s round %3ju: %s; recorded, and never trained on\n", record->program,
                (uintmax_t)record->round, record->outcome);
    }
    return true;
}

static struct strings choose_programs(const struct cli *cli)
{
    struct strings all;
    if (!corpus_list(&all))
        cli_fail(EXIT_FAILURE, "%s", error_last());
    for (size_t i = 0; i < cli->operands.count; i++)
        if (!strings_contain(&all, cli->operands.items[i]))
            cli_fail(EXIT_USAGE, "there is no corpus program '%s'; there are: %s",
                     printable(cli->operands.items[i]), strings_join(&all, ", "));
    return cli->operands.count > 0 ? cli->operands : all;
}

static const char *work_folder(const struct cli *cli)
{
    const char *const cache = settings_cache_directory(cli_settings(cli));
    const char *work = cli_value(cli, "work");
    if (!work && !cache)
        cli_fail(EXIT_FAILURE, "there is no home folder to build in; give --work");
    work = work ? work : path_join(cache, "corpus");
    if (!directory_make(work))
        cli_fail(EXIT_FAILURE, "%s", error_last());
    return path_resolve(work);
}

/* Returns the compiler's name for a collection for size, and NULL for one for speed. */
static const char *choose_compiler(const struct cli *cli, struct collection *collection)
{
    const char *const objective = cli_value(cli, "objective");
    const bool for_size = string_equal(objective, "size");
    if (objective && !for_size && !string_equal(objective, "speed"))
        cli_fail(EXIT_USAGE, "--objective is 'speed' or 'size', not '%s'", printable(objective));
    collection->compiler = cli_value(cli, "compiler") ? cli_value(cli, "compiler") : "gcc";
    struct compiler compiler;
    struct identity identity;
    if (!compiler_find(collection->compiler, &compiler))
        cli_fail(EXIT_FAILURE, "%s", error_last());
    identity_probe(&compiler, &identity);
    if (!identity_family(&identity, &collection->family))
        cli_fail(EXIT_FAILURE, "'%s' is neither GCC nor Clang", printable(compiler.path));
    return for_size ? identity_name(&identity) : NULL;
}

static int run(const struct cli *cli)
{
    const struct strings programs = choose_programs(cli);
    struct sink sink = {cli_value(cli, "data"), feedback_directory(cli_settings(cli)), 0, 0};
    struct dataset earlier = {0};
    struct dataset shipped = {0};
    const double budget = cli_seconds(cli, "budget", INFINITY);
    const double deadline = clock_seconds() + budget;
    struct collection collection = {
        .earlier = &earlier,
        .shipped = &shipped,
        .rounds = cli_count(cli, "rounds", 1, 100),
        .pairs = cli_count(cli, "pairs", 1, 3),
        .work = work_folder(cli),
        .keep = keep,
        .context = &sink,
    };
    const char *const sized_by = choose_compiler(cli, &collection);
    /* The store is trained on together with the bundled rounds, so repeating those adds nothing. */
    if (sink.folder ? !directory_make(sink.folder) || !dataset_add_folder(&earlier, sink.folder)
                    : !dataset_add_folder(&shipped, layout_path(LAYOUT_MEASUREMENTS)))
        cli_fail(EXIT_FAILURE, "%s", error_last());
    if (!sink.folder)
        dataset_add_store(&earlier, sink.store);
    for (size_t i = 0; i < earlier.problems.count; i++)
        cli_warn("left out: %s", printable(earlier.problems.items[i]));

    uint64_t failures = 0;
    for (size_t i = 0; i < programs.count && clock_seconds() < deadline && !signals_interrupted();
         i++) {
        /* Each program gets an equal part of the time that is left. */
        const double now = clock_seconds();
        collection.deadline = now + (deadline - now) / (double)(programs.count - i);
        const uint64_t mark = arena_mark();
        if (sized_by ? !sweep_program(&collection, sized_by, programs.items[i])
                     : !collect_program(&collection, programs.items[i])) {
            cli_warn("%s", error_last());
            failures++;
        }
        arena_release(mark);
    }
    if (cli_value(cli, "json"))
        json_print(json_pack("{sIsIsI}", "records", (json_int_t)sink.records, "rejected",
                             (json_int_t)sink.rejected, "failures", (json_int_t)failures));
    else
        printf("%ju new records in %s\n", (uintmax_t)sink.records,
               printable(sink.folder ? sink.folder : sink.store));
    return failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct subcommand collect_subcommand = {
    .name = "collect",
    .operands = "[PROGRAM...]",
    .most_operands = SIZE_MAX,
    .summary =
        "Measures random decisions on the corpus programs. A rerun goes on where it stopped.",
    .options = {{"objective", "NAME", "speed, or size, which compiles candidates and runs nothing"},
                {"compiler", "PROGRAM", "measure with this one (gcc)"},
                {"rounds", "N", "trial builds for each program, with your earlier ones (100)"},
                {"pairs", "N", "paired runs of each trial build (3)"},
                {"budget", "TIME", "start no round after this long, such as 30m"},
                {"data", "FOLDER", "write PROGRAM.feedback files here instead of to the store"},
                {"work", "FOLDER", "download and build here instead of in the cache folder"},
                CLI_JSON_OPTION},
    .run = run,
};
