/* mlcc-retrain: measuring, and training the model. */
#include "cli/cli.h"

#include <stdio.h>

static const char program[] = "mlcc-retrain";
/* Each subcommand is defined in a file of this folder. To add one, declare it here and put it in
 * the list below, which is in the order of the help. The man page and the shell completions are
 * made from the help. */
extern const struct subcommand collect_subcommand, evolve_subcommand, evaluate_subcommand,
    features_subcommand, models_subcommand, rollback_subcommand, train_subcommand, tree_subcommand;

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
        puts("mlcc-retrain measures programs, and improves mlcc's model. With no subcommand, it "
             "trains.\n\nusage: mlcc-retrain [SUBCOMMAND] [--help]\n");
        cli_print_list(subcommands);
        return 0;
    }
    if (argc == 3 && string_equal(argv[1], "help")) {
        cli_print_help(program, cli_find(program, subcommands, argv[2]));
        return 0;
    }
    if (argc < 2 || argv[1][0] == '-')
        return cli_run(program, &train_subcommand, argc, argv);
    return cli_run(program, cli_find(program, subcommands, argv[1]), argc - 1, argv + 1);
}
