/* mlcc export and mlcc import: move feedback between machines. */
#include "base/error.h"
#include "cache/bundles/bundle.h"
#include "cache/feedback/feedback.h"
#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>

static void report(const struct cli *cli, const struct bundle_result *result, const char *summary)
{
    for (size_t i = 0; i < result->problems.count; i++)
        cli_warn("refused: %s", printable(result->problems.items[i]));
    if (cli_value(cli, "json"))
        json_print(json_pack("{sI sI so}", "records", (json_int_t)result->records, "known",
                             (json_int_t)result->known, "refused", json_texts(&result->problems)));
    else
        puts(summary);
}

static int run_export(const struct cli *cli)
{
    const char *const path = cli->operands.items[0];
    struct bundle_result result;
    if (!feedback_export(feedback_directory(cli_settings(cli)), path, &result))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    report(cli, &result,
           string_format("Wrote %zu records to %s.", result.records, printable(path)));
    return EXIT_SUCCESS;
}

static int run_import(const struct cli *cli)
{
    struct bundle_result result;
    if (!feedback_import(feedback_directory(cli_settings(cli)), &cli->operands, &result))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    report(cli, &result,
           string_format("Added %zu records; %zu were known, and %zu refused.", result.records,
                         result.known, result.problems.count));
    return result.problems.count > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct subcommand export_subcommand = {
    .name = "export",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "Writes all feedback to a file, compressed if its name ends with .gz.",
    .options = {CLI_JSON_OPTION},
    .run = run_export,
};

const struct subcommand import_subcommand = {
    .name = "import",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .summary = "Merges exported feedback into this machine's.",
    .options = {CLI_JSON_OPTION},
    .run = run_import,
};
