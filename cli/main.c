/* mlcc-tool: the subcommands of `mlcc`, kept out of the wrapper so that it starts fast. */
#include "base/files/undo.h"
#include "cli/cli.h"
#include "predict/options/choices.h"

#include <stdio.h>
#include <stdlib.h>

static const char program[] = "mlcc";

static int run_help(const struct cli *cli);

static int run_version(const struct cli *cli)
{
    if (cli_value(cli, "json"))
        json_print(json_pack("{ss}", "version", MLCC_VERSION));
    else
        printf("%s %s\n", program, MLCC_VERSION);
    return EXIT_SUCCESS;
}

static const struct subcommand help_subcommand = {
    .name = "help",
    .operands = "[SUBCOMMAND | settings | flags | clang-flags | file-flags | passes | networks]",
    .most_operands = 1,
    .summary = "Shows this help, a subcommand's, the settings or the allow-list.",
    .run = run_help,
};

static const struct subcommand version_subcommand = {
    .name = "version",
    .summary = "Shows mlcc's version; --version shows the compiler's.",
    .options = {CLI_JSON_OPTION},
    .run = run_version,
};

/* Each subcommand is defined in a file of this folder. To add one, declare it here and put it in
 * the list below, which is in the order of the help. The man page and the shell completions are
 * made from the help. The wrapper must know the name too: see ccwrap/invocation.c. */
extern const struct subcommand check_subcommand, clean_subcommand, compare_subcommand,
    config_subcommand, doctor_subcommand, eject_subcommand, exec_subcommand, explain_subcommand,
    export_subcommand, import_subcommand, profile_subcommand, report_subcommand, run_subcommand,
    stamp_subcommand, stats_subcommand, tune_subcommand;

static const struct subcommand *const subcommands[] = {&profile_subcommand,
                                                       &tune_subcommand,
                                                       &check_subcommand,
                                                       &exec_subcommand,
                                                       &run_subcommand,
                                                       &report_subcommand,
                                                       &explain_subcommand,
                                                       &stats_subcommand,
                                                       &compare_subcommand,
                                                       &eject_subcommand,
                                                       &stamp_subcommand,
                                                       &export_subcommand,
                                                       &import_subcommand,
                                                       &doctor_subcommand,
                                                       &config_subcommand,
                                                       &clean_subcommand,
                                                       &help_subcommand,
                                                       &version_subcommand,
                                                       NULL};

static void print_overview(void)
{
    puts("mlcc compiles as your compiler does, and picks optimisations for each function.\n"
         "\n"
         "usage: mlcc [COMPILER] ARGUMENTS...    as in: CC=mlcc make\n"
         "       mlcc SUBCOMMAND [--help]\n");
    cli_print_list(subcommands);
    puts("\nmlcc-retrain measures programs and trains the model.");
}

static void print_settings(void)
{
    puts("Each is a 'key = value' line in " SETTINGS_FILE ", or the variable MLCC_KEY.\n");
    for (enum setting i = 0; i < SETTING_COUNT; i++)
        printf("  %-10s %s\n", setting_name(i), setting_summary(i));
}

static void print_knob(const struct knob *knob)
{
    for (size_t i = 0; i < KNOB_MOST_OPTIONS && knob->options[i]; i++)
        printf("%s%s", i > 0 ? " " : "", knob->options[i]);
    putchar('\n');
}

static void print_flags(enum family family)
{
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        if (knob_fits(knob, SCOPE_FUNCTION) && knob_is_for(knob, family))
            print_knob(&knobs[knob]);
}

static void print_file_flags(void)
{
    for (size_t knob = 0; knob < KNOB_COUNT; knob++)
        if (knob_fits(knob, SCOPE_FILE) || knob_fits(knob, SCOPE_LINK))
            print_knob(&knobs[knob]);
}

static void print_passes(void)
{
    for (size_t pass = 0; pass < PASS_COUNT; pass++)
        printf("%-24s%s%s\n", pass_table[pass].name, pass_table[pass].in[FAMILY_GCC] ? " gcc" : "",
               pass_table[pass].in[FAMILY_CLANG] ? " clang" : "");
}

static void print_networks(void)
{
    printf("A network is up to %d links like INPUT>OUTPUT:WEIGHT, with commas between them. A "
           "weight is in\n"
           "sixteenths, from -127 to 127. h1 to h%d are hidden nodes; the links into one come "
           "first.\n",
           MOST_LINKS, NODE_COUNT - FIRST_HIDDEN);
    for (const struct policy_info *it = policy_kinds; it < policy_kinds + POLICY_COUNT; it++) {
        printf("\n%s\n  inputs:", it->option);
        for (size_t node = 0; node < FIRST_HIDDEN; node++)
            if (it->name_of(node))
                printf("%s %s", node == FIRST_OUTPUT ? "\n  outputs:" : "", it->name_of(node));
        putchar('\n');
    }
}

static int run_help(const struct cli *cli)
{
    const char *const topic = cli->operands.count > 0 ? cli->operands.items[0] : NULL;
    if (!topic)
        print_overview();
    else if (string_equal(topic, "settings"))
        print_settings();
    else if (string_equal(topic, "flags"))
        print_flags(FAMILY_GCC);
    else if (string_equal(topic, "clang-flags"))
        print_flags(FAMILY_CLANG);
    else if (string_equal(topic, "file-flags"))
        print_file_flags();
    else if (string_equal(topic, "passes"))
        print_passes();
    else if (string_equal(topic, "networks"))
        print_networks();
    else
        cli_print_help(program, cli_find(program, subcommands, topic));
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    struct settings settings;
    settings_load(&settings);
    undo_repair_abandoned(&settings);
    if (argc < 2)
        return cli_run(program, &help_subcommand, argc, argv);
    return cli_run(program, cli_find(program, subcommands, argv[1]), argc - 1, argv + 1);
}
