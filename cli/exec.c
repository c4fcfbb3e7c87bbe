/* mlcc exec: runs a build with mlcc behind its compilers. */
#include "base/clock.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/process/child.h"
#include "cli/cli.h"
#include "cli/last_build.h"
#include "measure/workspace/interception.h"

#include <stdio.h>
#include <stdlib.h>

/* A build that was up to date says nothing of mlcc, unless the project has never used it. */
static void report(const struct cli *cli, double started, bool succeeded)
{
    const double little = 0.5;
    const struct last_build build = last_build_since(&cli->project, started);
    if (cli_value(cli, "json"))
        json_print_to(stderr, json_pack("{so}", "last_build", last_build_json(&build)));
    else if (build.sources > 0 ? build.share < little
                               : succeeded && last_build_of(&cli->project).sources == 0)
        cli_warn("%s", last_build_sentence(&build));
}

static int run(const struct cli *cli)
{
    const struct settings *const settings = cli_settings(cli);
    const char *const state = settings_state_directory(settings);
    struct child build = {
        .path = cli->operands.items[0], .arguments = cli->operands, .no_kill_timeout = true};
    if (!state)
        cli_fail(EXIT_FAILURE, "there is no home folder for the links to mlcc; set MLCC_DIR");
    if (!directory_make(state) || !interception_prepare(path_absolute(state), &build.environment))
        cli_fail(EXIT_FAILURE, "%s; set MLCC_DIR to a folder that can be written",
                 printable(error_last()));
    /* Otherwise a configure script keeps the compiler's own name, by which some choose their flags.
     */
    if (settings_get(settings, SETTING_COMPILER))
        interception_set_compilers(&build.environment);
    const double started = clock_read(CLOCK_REALTIME);
    if (!child_start(&build) || !child_wait(&build))
        cli_fail(127, "%s", printable(error_last()));
    report(cli, started, build.status == 0);
    child_exit_like(build.status);
}

const struct subcommand exec_subcommand = {
    .name = "exec",
    .operands = "COMMAND...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .takes_command = true,
    .summary = "Runs a build with mlcc behind its compilers, however it names them.",
    .options = {{"json", NULL, "then print JSON on how much was optimised, on stderr"}},
    .run = run,
};
