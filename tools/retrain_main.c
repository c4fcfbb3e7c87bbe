/* mlcc-retrain: measuring, and training the model. */
#include "tools/subcommands.h"

#include <stdio.h>

static const char program[] = "mlcc-retrain";
static const struct subcommand *const subcommands[] = {
    &train_subcommand,    &collect_subcommand,  &evolve_subcommand,
    &evaluate_subcommand, &tree_subcommand,     &features_subcommand,
    &models_subcommand,   &rollback_subcommand, NULL};

int main(int argc, char **argv)
{
    if (argc == 2 && string_equal(argv[1], "--version")) {
        printf("%s %s\n", program, MLCC_VERSION);
        return 0;
    }
    if (argc == 2 && string_matches(argv[1], "help --help -h")) {
        for (size_t i = 0; subcommands[i]; i++) {
            cli_print_help(program, subcommands[i]);
            putchar('\n');
        }
        puts("With no subcommand, mlcc-retrain trains.");
        return 0;
    }
    if (argc < 2 || argv[1][0] == '-')
        return cli_run(program, &train_subcommand, argc, argv);
    return cli_run(program, cli_find(program, subcommands, argv[1]), argc - 1, argv + 1);
}
