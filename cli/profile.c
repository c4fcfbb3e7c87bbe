/* mlcc profile: turns the options into a request for profile/profiling.h, and reports its result.
 */
#include "base/clock.h"
#include "base/error.h"
#include "cli/cli.h"
#include "cli/coverage.h"
#include "cli/explain/link.h"
#include "cli/status_line.h"
#include "cli/summary.h"
#include "cli/workload_options.h"
#include "measure/run/perf_data.h"
#include "predict/profile_format/profile_table.h"
#include "profile/profiling.h"

#include <stdlib.h>
#include <string.h>

static double step_started, last_shown;

static void announce(const char *step)
{
    status_line_clear();
    cli_warn("%s", printable(step));
    step_started = last_shown = clock_read(CLOCK_MONOTONIC);
}

/* A log gets a line now and then, in place of one that is redrawn. */
static void show_build(size_t compiled, size_t total)
{
    enum { SECONDS_BETWEEN_LINES = 30 };
    const double now = clock_read(CLOCK_MONOTONIC);
    const int seconds = (int)(now - step_started);
    char of_all[32] = "";
    char line[96];
    if (total >= compiled && total > 0)
        snprintf(of_all, sizeof of_all, " of %zu", total);
    snprintf(line, sizeof line, "%zu%s sources compiled after %d:%02d", compiled, of_all,
             seconds / 60, seconds % 60);
    if (!status_line_show("%s", line) && now >= last_shown + SECONDS_BETWEEN_LINES) {
        cli_warn("%s", line);
        last_shown = now;
    }
}

static json_t *links_json(const struct profiling_result *result)
{
    json_t *const links = json_array();
    for (size_t i = 0; i < result->link_count; i++)
        json_array_append_new(links, link_to_json(&result->links[i], NULL));
    return links;
}

/* The warnings have already named the files that are left out of LTO. */
static bool is_notable(const struct link_record *link)
{
    return (link->choices && choices_length(link->choices) > link->choices->of[KNOB_LTO]) ||
           strstr(link->note, RECORD_NOTE_SEPARATOR);
}

static bool changes_memory(const struct link_record *link)
{
    return link->choices &&
           (link->choices->of[KNOB_ALLOCATOR] || link->choices->of[KNOB_HUGE_PAGES]);
}

/* A project may link a hundred modules alike, so only the first few of those are shown. */
static void print_links(const struct profiling_result *result)
{
    enum { MOST_ORDINARY = 4 };
    size_t ordinary = 0;
    for (const struct link_record *it = result->links; it < result->links + result->link_count;
         it++) {
        struct link_record brief = *it;
        brief.count = 0;
        if (is_notable(it) && (changes_memory(it) || ++ordinary <= MOST_ORDINARY))
            explain_link(&brief, NULL, false);
    }
    if (ordinary > MOST_ORDINARY)
        printf("and %zu more links; 'mlcc explain FILE' shows each\n", ordinary - MOST_ORDINARY);
}

/* Further paths may follow the value of --from. */
static struct strings read_source_of_counts(const struct cli *cli)
{
    struct strings from = {0};
    strings_extend(&from, cli_values(cli, "from"));
    if (from.count == 0 && cli->operands.count > 0)
        cli_fail(EXIT_USAGE, "unexpected argument '%s'; see 'mlcc profile --help'",
                 printable(cli->operands.items[0]));
    strings_extend(&from, &cli->operands);
    const int ways = (from.count > 0) + (cli_value(cli, "instrument") != NULL) +
                     (cli_value(cli, "run") || cli_value(cli, "serve"));
    if (ways > 1)
        cli_fail(EXIT_USAGE, "give only one of --run, --instrument and --from");
    workload_options_require(cli, from.count == 0 && !cli_value(cli, "instrument"));
    return from;
}

/* Samples and counts have different units, so they cannot be added up. */
static bool are_samples(const struct cli *cli, const struct strings *from)
{
    size_t files = 0;
    for (size_t i = 0; i < from->count; i++)
        files += perf_data_is(from->items[i]);
    for (size_t i = 0; files > 0 && i < from->count; i++)
        if (!perf_data_is(from->items[i]))
            cli_fail(
                EXIT_FAILURE,
                "'%s' is no file of 'perf record'; give either such files or folders with counts",
                printable(from->items[i]));
    if (files > 0 && cli_value(cli, "add"))
        cli_fail(EXIT_USAGE, "samples cannot be added to a profile; leave out --add, and give all "
                             "the files of samples at once");
    return files > 0;
}

static enum counters_kind read_counters_kind(const struct cli *cli)
{
    if (cli_value(cli, "threads") && cli_value(cli, "no-threads"))
        cli_fail(EXIT_USAGE, "give only one of --threads and --no-threads");
    return cli_value(cli, "threads")      ? COUNTERS_ATOMIC
           : cli_value(cli, "no-threads") ? COUNTERS_PLAIN
                                          : COUNTERS_AS_NEEDED;
}

static json_t *result_json(const struct profiling_result *result, bool is_sampled, double seconds,
                           double covered)
{
    return json_pack(
        "{sosososfsfsbsIsIsoso}", "links", links_json(result), "plan", json_text(result->plan),
        "use_plan", json_text(result->everyday_command.command), "covered", covered, "seconds",
        seconds, "from_samples", is_sampled, "functions", (json_int_t)result->functions,
        "functions_run", (json_int_t)result->functions_run, "warnings",
        json_texts(&result->warnings), "advice", json_text(result->advice));
}

static int run(const struct cli *cli)
{
    const struct strings from = read_source_of_counts(cli);
    const bool is_sampled = are_samples(cli, &from);
    const double started = clock_read(CLOCK_MONOTONIC);
    const struct project project = cli_project_of_build(cli);
    const bool json = cli_value(cli, "json") != NULL;
    const struct profiling_request request = {
        .measure = {.project = &project,
                    .build = cli_value(cli, "build"),
                    .clean = cli_value(cli, "clean"),
                    .runs = *cli_values(cli, "run"),
                    .serve = cli_value(cli, "serve"),
                    .ready = cli_value(cli, "ready"),
                    .objective = workload_options_objective(cli)},
        .add = cli_value(cli, "add") != NULL,
        .only_instruments = cli_value(cli, "instrument") != NULL,
        .from = is_sampled ? (struct strings){0} : from,
        .sample_files = is_sampled ? from : (struct strings){0},
        .consent = workload_options_consent(cli, &project),
        .counters = read_counters_kind(cli),
        .stdout_to_stderr = json,
        .announce = announce,
        .show_build = show_build,
    };
    struct profiling_result result;
    const bool done = profiling_run(&request, &result);
    const char *const cause = string_copy(error_last());
    status_line_clear();
    for (size_t i = 0; i < result.warnings.count; i++)
        cli_warn("%s", printable(result.warnings.items[i]));
    if (!done)
        cli_fail(EXIT_FAILURE, "%s", printable(cause));
    const double covered =
        result.plan ? coverage_measure(result.plan, &project.settings).covered : 0;
    json_t *const summary =
        result_json(&result, is_sampled, clock_read(CLOCK_MONOTONIC) - started, covered);
    if (result.plan && !summary_save(&project.settings, "profile", result.root, summary))
        cli_warn("the profile is not recorded for 'mlcc report': %s", printable(error_last()));
    if (json) {
        json_print(summary);
        return EXIT_SUCCESS;
    }
    if (result.is_instrumented) {
        puts(
            "The tree is built with counters. Run its programs anywhere, with MLCC_COUNTS=FOLDER.\n"
            "Then repeat this command here, with --from FOLDER in place of --instrument.");
        return EXIT_SUCCESS;
    }
    if (!result.plan) {
        puts("There is nothing to profile, since code that may handle secrets gets no profile. No "
             "plan was written.\n"
             "If this project has no secrets, put 'secrets = none' in its mlcc.conf.");
        return EXIT_SUCCESS;
    }
    printf("%s %zu of %zu functions. Nothing was timed; 'mlcc compare' can do "
           "that.\n"
           "Wrote %s and %s, and built the tree with them. Check both in.\n",
           is_sampled ? "The samples are in" : "The workloads ran", result.functions_run,
           result.functions, printable(result.plan), printable(profile_folder(result.plan)));
    print_links(&result);
    workload_options_print_everyday_command(&result.everyday_command);
    if (result.advice)
        printf("%s.\n", printable(result.advice));
    return EXIT_SUCCESS;
}

const struct subcommand profile_subcommand = {
    .name = "profile",
    .most_operands = SIZE_MAX,
    .summary = "Counts what your workloads run, and writes mlcc.plan with that profile.",
    .options =
        {{"build", "CMD", "builds the project; required"},
         {"run", "CMD", "any workload, such as a test suite; may be repeated"},
         {"instrument", NULL, "in place of --run, leave the tree built with counters"},
         {"from", "PATH",
          "in place of --run, take such a build's folder of counts, or a perf.data; more may "
          "follow"},
         {"clean", "CMD", "removes what the build made, if it cannot tell what is out of date"},
         {"serve", "CMD", "a server to start for each workload, and to stop after it"},
         {"ready", "CMD", "exits with 0 once the server is ready (it is when it listens)"},
         {"add", NULL, "add the counts to the project's profile, in place of replacing it"},
         {"allow", "LIST", ALLOW_SUMMARY},
         {"lto", NULL, "allow link-time optimisation"},
         {"objective", "NAME",
          "size makes the code that never ran small (size for a build with -Os, else speed)"},
         {"threads", NULL, "count atomically, for threads that only a library starts"},
         {"no-threads", NULL,
          "count faster and not atomically, for threads that seldom run the same code at once"},
         CLI_JSON_OPTION},
    .run = run,
};
