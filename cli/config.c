/* mlcc config: shows each setting's value, and where it comes from. */
#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>

static void print_json(const struct settings *settings)
{
    json_t *const all = json_object();
    for (enum setting i = 0; i < SETTING_COUNT; i++)
        json_object_set_new(all, setting_name(i),
                            json_pack("{soso}", "value", json_text(settings->of[i].value), "origin",
                                      json_text(settings->of[i].origin)));
    json_print(json_pack("{soso}", "settings", all, "problems", json_texts(&settings->problems)));
}

static int run(const struct cli *cli)
{
    const struct settings *const settings = &cli->project.settings;
    if (cli_value(cli, "json")) {
        print_json(settings);
    } else {
        for (enum setting i = 0; i < SETTING_COUNT; i++)
            printf("%-10s = %-20s # %s\n", setting_name(i), printable(settings->of[i].value),
                   printable(settings->of[i].origin));
    }
    const struct strings misspelt = settings_misspelt_variables();
    for (size_t i = 0; i < misspelt.count; i++)
        cli_warn("%s", misspelt.items[i]);
    for (size_t i = 0; i < settings->problems.count; i++)
        cli_warn("%s", printable(settings->problems.items[i]));
    return settings->problems.count > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}

const struct subcommand config_subcommand = {
    .name = "config",
    .summary = "Shows the settings in force in this folder, and where each comes from.",
    .options = {CLI_JSON_OPTION},
    .run = run,
};
