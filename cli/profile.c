/* mlcc profile: turns the options into a request for profile/profiling.h, and reports its result.
 */
#include "base/error.h"
#include "cli/cli.h"
#include "cli/coverage.h"
#include "cli/explain/link.h"
#include "cli/workload_options.h"
#include "predict/profile_format/profile_table.h"
#include "profile/profiling.h"

#include <stdlib.h>
#include <string.h>

static void announce(const char *step)
{
    cli_warn("%s", printable(step));
}

static json_t *links_json(const struct profiling_result *result)
{
    json_t *const links = json_array();
    for (size_t i = 0; i < result->link_count; i++)
        json_array_append_new(links, link_to_json(&result->links[i], NULL));
    return links;
}

/* The warnings have already named the files that are left out of LTO. */
static void print_link(const struct link_record *link)
{
    struct link_record brief = *link;
    brief.count = 0;
    const bool has_more =
        link->choices && choices_length(link->choices) > link->choices->of[KNOB_LTO];
    if (has_more || strstr(link->note, RECORD_NOTE_SEPARATOR))
        explain_link(&brief, NULL, false);
}

/* Further folders may follow the value of --from. */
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

static int run(const struct cli *cli)
{
    const struct strings from = read_source_of_counts(cli);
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
        .from = from,
        .consent = workload_options_consent(cli, &project),
        .threads = cli_value(cli, "threads") != NULL,
        .stdout_to_stderr = json,
        .announce = announce,
    };
    struct profiling_result result;
    const bool done = profiling_run(&request, &result);
    const char *const cause = string_copy(error_last());
    for (size_t i = 0; i < result.warnings.count; i++)
        cli_warn("%s", printable(result.warnings.items[i]));
    if (!done)
        cli_fail(EXIT_FAILURE, "%s", printable(cause));
    const double covered =
        result.plan ? coverage_measure(result.plan, &project.settings).covered : 0;
    if (json) {
        json_print(json_pack(
            "{sosososfsIsIsoso}", "links", links_json(&result), "plan", json_text(result.plan),
            "use_plan", json_text(result.everyday_command.command), "covered", covered, "functions",
            (json_int_t)result.functions, "functions_run", (json_int_t)result.functions_run,
            "warnings", json_texts(&result.warnings), "advice", json_text(result.advice)));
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
    printf("The workloads ran %zu of %zu functions. Nothing was timed; 'mlcc compare' can do "
           "that.\n"
           "Wrote %s and %s, and built the tree with them. Check both in.\n",
           result.functions_run, result.functions, printable(result.plan),
           printable(profile_folder(result.plan)));
    for (size_t i = 0; i < result.link_count; i++)
        print_link(&result.links[i]);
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
         {"from", "FOLDER",
          "in place of --run, take the counts of such a build; more folders may follow"},
         {"clean", "CMD", "removes what the build made, if it cannot tell what is out of date"},
         {"serve", "CMD", "a server to start for each workload, and to stop after it"},
         {"ready", "CMD", "exits with 0 once the server is ready (it is when it listens)"},
         {"add", NULL, "add the counts to the project's profile, in place of replacing it"},
         {"allow", "LIST", ALLOW_SUMMARY},
         {"lto", NULL, "allow link-time optimisation"},
         {"objective", "NAME",
          "size makes the code that never ran small (size for a build with -Os, else speed)"},
         {"threads", NULL, "count atomically, for threads that only a library starts"},
         CLI_JSON_OPTION},
    .run = run,
};
