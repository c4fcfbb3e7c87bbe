/* mlcc exec: runs a build with mlcc behind its compilers. */
#include "base/child.h"
#include "base/error.h"
#include "base/file.h"
#include "base/path.h"
#include "measure/workspace/interception.h"
#include "tools/cli.h"

#include <errno.h>
#include <stdlib.h>

static int run(const struct cli *cli)
{
    const struct settings *const settings = cli_settings(cli);
    const char *const state = settings_state_directory(settings);
    struct child build = {.path = cli->operands.items[0], .arguments = cli->operands};
    if (!state)
        cli_fail(EXIT_FAILURE, "there is no home folder for the links to mlcc; set MLCC_DIR");
    if (!directory_make(state) || !interception_prepare(path_absolute(state), &build.environment))
        cli_fail(EXIT_FAILURE, "%s; set MLCC_DIR to a folder that can be written",
                 printable(error_last()));
    /* Otherwise a configure script keeps the compiler's own name, by which some choose their flags.
     */
    if (settings_get(settings, SETTING_COMPILER))
        interception_set_compilers(&build.environment);
    child_exec(&build);
    const int status = errno == ENOENT ? 127 : 126;
    error_from_errno("run", build.path);
    cli_fail(status, "%s", printable(error_last()));
}

const struct subcommand exec_subcommand = {
    .name = "exec",
    .operands = "COMMAND...",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .takes_command = true,
    .summary = "Runs a build with mlcc behind its compilers, however it names them.",
    .run = run,
};
