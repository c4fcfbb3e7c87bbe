/* mlcc clean: empties the decision cache. */
#include "base/error.h"
#include "cache/decisions/cache.h"
#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>

static int run(const struct cli *cli)
{
    const struct cache cache = cache_of(cli_settings(cli), true);
    if (!cache_clear(&cache))
        cli_fail(EXIT_FAILURE, "%s", error_last());
    puts("The decision cache is empty. Feedback and models were kept.");
    return EXIT_SUCCESS;
}

const struct subcommand clean_subcommand = {
    .name = "clean",
    .summary = "Empties the decision cache.",
    .run = run,
};
