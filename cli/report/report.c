/* mlcc report: one page that needs no script and no other file. */
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "cli/cli.h"
#include "cli/report/page.h"
#include "cli/report/sections.h"

#include <stdlib.h>

static struct text compose(const struct project *project, struct strings *problems)
{
    const struct summary tune = summary_find(project, "tune", problems);
    const struct summary run = summary_find(project, "run", problems);
    struct text page = {0};
    page_open(&page, string_format("mlcc report: %s", path_base(project->root)));
    report_result(&page, tune);
    if (tune.result) {
        report_progress(&page, tune);
        report_frontier(&page, tune);
    }
    report_profile(&page, project, summary_find(project, "profile", problems));
    report_time(&page, tune, run);
    if (tune.result)
        report_stages(&page, tune);
    report_functions(&page, tune, run);
    report_links(&page, project);
    report_features(&page, project, problems);
    report_history(&page, project, problems);
    page_close(&page);
    return page;
}

static int run(const struct cli *cli)
{
    const char *const path =
        cli_value(cli, "output") ? cli_value(cli, "output") : "mlcc-report.html";
    struct strings problems = {0};
    cli_settings(cli);
    const struct text page = compose(&cli->project, &problems);
    for (size_t i = 0; i < problems.count; i++)
        cli_warn("left out: %s", printable(problems.items[i]));
    if (string_matches(path, "- /dev/stdout"))
        fputs(page.data, stdout);
    else if (file_publish(path, page.data, page.length))
        printf("Wrote %s.\n", printable(path));
    else
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    return EXIT_SUCCESS;
}

const struct subcommand report_subcommand = {
    .name = "report",
    .summary =
        "Writes an HTML page on this project's profile, its latest tune and run, and on the model.",
    .options = {{"output", "FILE", "also -o; '-' is stdout (mlcc-report.html)"}},
    .short_for_first = 'o',
    .run = run,
};
