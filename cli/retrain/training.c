#include "cli/retrain/training.h"

#include "base/error.h"
#include "base/files/layout.h"
#include "cache/feedback/feedback.h"
#include "cli/retrain/measuring.h"

#include <stdlib.h>

struct dataset training_read_base(const struct cli *cli)
{
    struct strings folders = *cli_values(cli, "data");
    if (folders.count == 0)
        strings_add(&folders, layout_path(LAYOUT_MEASUREMENTS));
    struct dataset dataset = {0};
    for (size_t i = 0; i < folders.count; i++)
        if (!dataset_add_folder(&dataset, folders.items[i]))
            cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    return dataset;
}

struct dataset training_usable(const struct cli *cli, const struct dataset *dataset)
{
    for (size_t i = 0; i < dataset->problems.count; i++)
        cli_warn("left out: %s", printable(dataset->problems.items[i]));
    const struct strings *const excluded = cli_values(cli, "exclude");
    const struct strings programs = dataset_programs(dataset);
    for (size_t i = 0; i < excluded->count; i++)
        if (!strings_contain(&programs, excluded->items[i]))
            cli_fail(EXIT_USAGE, "there are no measurements of '%s'; the measured programs are: %s",
                     printable(excluded->items[i]), printable(strings_join(&programs, ", ")));
    return dataset_without(dataset, excluded);
}

struct dataset training_read_all(const struct cli *cli)
{
    struct dataset all = training_read_base(cli);
    if (!cli_value(cli, "data"))
        dataset_add_store(&all, feedback_directory(cli_settings(cli)));
    return training_usable(cli, &all);
}

struct training_data training_data_load(const struct cli *cli)
{
    const char *const name = cli_value(cli, "compiler");
    if (name && !string_matches(name, "gcc clang"))
        cli_fail(EXIT_USAGE, "--compiler takes gcc or clang, not '%s'", printable(name));
    const enum family family = string_equal(name, "clang") ? FAMILY_CLANG : FAMILY_GCC;
    const struct dataset dataset = training_read_all(cli);
    const char *const objective = measuring_objective(cli, "speed balanced");
    return training_data_gather(&dataset, family,
                                string_equal(objective, "speed") ? BASE_O3 : BASE_O2, NULL);
}

const struct learner *training_learner(const struct cli *cli)
{
    const char *const name = cli_value(cli, "learner");
    const struct learner *const learner = name ? learner_find(name) : NULL;
    if (name && !learner)
        cli_fail(EXIT_USAGE, "%s", printable(error_last()));
    return learner;
}
