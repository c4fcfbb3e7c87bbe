/* mlcc-retrain train: retrains and promotes the model, or with --output only writes one to a
 * file. */
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/host.h"
#include "cache/feedback/feedback.h"
#include "cli/cli.h"
#include "cli/retrain/models.h"
#include "cli/retrain/training.h"
#include "train/nightly/retrain.h"

#include <stdio.h>
#include <stdlib.h>

struct train_result {
    bool promoted;
    const char *reason;
    const char *path; /* of the model written, or NULL */
    size_t records;
};

static struct train_result train_to_file(const struct cli *cli, const char *path)
{
    const struct training_options options = {training_learner(cli), cli_count(cli, "seed", 0, 0)};
    const struct dataset all = training_read_base(cli);
    const struct dataset dataset = training_usable(cli, &all);
    struct model model;
    if (!model_train(&dataset, &options, &model))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    const struct text bytes = model_encode(&model);
    if (!file_publish(path, bytes.data, bytes.length))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    return (struct train_result){false, "the model was only written to a file", path,
                                 dataset.count};
}

static struct train_result train_and_promote(const struct cli *cli)
{
    const uint64_t seed = cli_count(cli, "seed", 0, 0);
    const struct learner *const learner = training_learner(cli);
    struct model_registry registry = model_registry_open(cli, true);
    struct dataset all = training_read_base(cli);
    const struct dataset base = dataset_without(&all, cli_values(cli, "exclude"));
    dataset_add_store(&all, feedback_directory(cli_settings(cli)));
    const struct dataset dataset = training_usable(cli, &all);
    const char *const start = cli_value(cli, "start");
    struct retraining retraining = {
        .base = &base,
        .all = &dataset,
        .bundled = start ? start : layout_path(LAYOUT_MODEL),
        .cpu = host_cpu(),
        .learner = learner,
        .seed = cli_value(cli, "seed") ? &seed : NULL,
    };
    if (!retrain(&retraining, &registry))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));
    return (struct train_result){retraining.promoted, retraining.reason,
                                 retraining.promoted ? registry.link : NULL, dataset.count};
}

static int run(const struct cli *cli)
{
    const char *const output = cli_value(cli, "output");
    const struct train_result result = output ? train_to_file(cli, output) : train_and_promote(cli);
    if (cli_value(cli, "json"))
        json_print(json_pack("{sbsosIso}", "promoted", result.promoted, "reason",
                             json_text(result.reason), "records", (json_int_t)result.records,
                             "model", json_text(result.path)));
    else if (output)
        printf("Wrote %s from %zu records.\n", printable(output), result.records);
    else if (result.promoted)
        printf("Promoted %s: %s.\n", printable(result.path), printable(result.reason));
    else
        printf("Kept the current model: %s.\n", printable(result.reason));
    return EXIT_SUCCESS;
}

static const char *describe_learner_option(const char *name)
{
    (void)name;
    struct text names = {0};
    for (size_t i = 0; i + 1 < learner_count; i++)
        text_format(&names, "%s%s", i > 0 ? ", " : "", learners[i].name);
    return string_format("%s or %s", text_string(&names), learners[learner_count - 1].name);
}

const struct subcommand train_subcommand = {
    .name = "train",
    .stops_at_once = true,
    .summary =
        "Trains on the bundled and the local measurements, and promotes the model if it is better.",
    .options = {{"learner", "NAME", NULL},
                {"output", "FILE", "only write the model here, and use no local measurements"},
                {"start", "FILE",
                 "start from this model, trained with the same --data and --exclude"},
                TRAINING_SEED_OPTION,
                TRAINING_DATA_OPTIONS,
                CLI_JSON_OPTION},
    .describe_option = describe_learner_option,
    .run = run,
};
