#include "learn/train/train.h"
#include "base/error.h"
#include "base/file.h"
#include "base/layout.h"
#include "base/path.h"
#include "cache/feedback.h"
#include "learn/train/sizes.h"
#include "tools/subcommands.h"

#include <stdio.h>
#include <stdlib.h>

/* The estimates are noisy, so a candidate is only declined for being clearly worse. */
static const double tolerated_loss = 0.002;

struct verdict {
    bool promoted;
    const char *reason;
    const char *path; /* of the model written, or NULL */
    size_t records;
};

static struct dataset read_folders(const struct cli *cli)
{
    struct strings folders = *cli_values(cli, "data");
    if (folders.count == 0)
        strings_add(&folders, layout_path(LAYOUT_MEASUREMENTS));
    struct dataset dataset = {0};
    for (size_t i = 0; i < folders.count; i++)
        if (!dataset_add_folder(&dataset, folders.items[i]))
            cli_fail(EXIT_FAILURE, "%s", error_last());
    return dataset;
}

/* Reports what could not be read, and leaves out the programs that the user excluded. */
static struct dataset usable_part(const struct cli *cli, const struct dataset *dataset)
{
    for (size_t i = 0; i < dataset->problems.count; i++)
        cli_warn("left out: %s", printable(dataset->problems.items[i]));
    const struct strings *const excluded = cli_values(cli, "exclude");
    const struct strings programs = dataset_programs(dataset);
    for (size_t i = 0; i < excluded->count; i++)
        if (!strings_contain(&programs, excluded->items[i]))
            cli_fail(EXIT_USAGE, "there are no measurements of '%s'; there are of: %s",
                     printable(excluded->items[i]), printable(strings_join(&programs, ", ")));
    return dataset_without(dataset, excluded);
}

static struct text train(const struct dataset *dataset, const struct subjects *subjects)
{
    struct model model;
    if (!model_train(subjects, &model))
        cli_fail(EXIT_FAILURE, "%s", error_last());
    for (enum family family = 0; family < FAMILY_COUNT; family++)
        model.sizes[family] = sizes_train(dataset, family);
    return model_encode(&model);
}

static void write_model(const char *path, const struct text *model)
{
    if (!file_publish(path, model->data, model->length))
        cli_fail(EXIT_FAILURE, "%s", error_last());
}

static struct verdict train_to_file(const struct cli *cli, const char *path)
{
    const struct dataset all = read_folders(cli);
    const struct dataset dataset = usable_part(cli, &all);
    const struct subjects subjects = subjects_gather(&dataset);
    const struct text model = train(&dataset, &subjects);
    write_model(path, &model);
    return (struct verdict){false, "the model went to a file of its own", path, dataset.count};
}

/* What the local measurements add, on average, for a program that neither model has seen. */
static double held_out_change(const struct dataset *before, const struct dataset *after,
                              const struct subjects *judged)
{
    const struct strings programs = dataset_programs(after);
    double change = 0;
    for (size_t i = 0; i < programs.count; i++)
        change += held_out_gain(after, judged, programs.items[i]) -
                  held_out_gain(before, judged, programs.items[i]);
    return change / (double)programs.count;
}

static bool file_holds(const char *path, const struct text *contents)
{
    struct hash found;
    return file_hash(path, &found) &&
           hash_equal(found, hash_bytes(contents->data, contents->length));
}

static struct verdict train_and_promote(const struct cli *cli)
{
    const struct settings *const settings = cli_settings(cli);
    struct dataset all = read_folders(cli);
    const struct dataset shipped = dataset_without(&all, cli_values(cli, "exclude"));
    dataset_add_store(&all, feedback_directory(settings));
    const struct dataset dataset = usable_part(cli, &all);
    struct verdict verdict = {false, "there are no new measurements", NULL, dataset.count};
    if (dataset.count == shipped.count)
        return verdict;

    const struct subjects subjects = subjects_gather(&dataset);
    const struct text model = train(&dataset, &subjects);
    const char *const path = model_promoted_path(settings);
    if (file_holds(layout_path(LAYOUT_MODEL), &model) || file_holds(path, &model)) {
        verdict.reason = "the new measurements change nothing in the model";
        return verdict;
    }
    const double change = held_out_change(&shipped, &dataset, &subjects);
    verdict.promoted = change >= -tolerated_loss;
    verdict.reason = string_format("on programs left out of training, the local measurements "
                                   "change the estimated gain by %+.2f%%",
                                   100 * change);
    if (verdict.promoted) {
        if (!directory_make(path_directory(path)))
            cli_fail(EXIT_FAILURE, "%s", error_last());
        write_model(path, &model);
        verdict.path = path;
    }
    return verdict;
}

static int run(const struct cli *cli)
{
    const char *const output = cli_value(cli, "output");
    const struct verdict verdict = output ? train_to_file(cli, output) : train_and_promote(cli);
    if (cli_value(cli, "json"))
        json_print(json_pack("{sbsosIso}", "promoted", verdict.promoted, "reason",
                             json_text(verdict.reason), "records", (json_int_t)verdict.records,
                             "model", json_text(verdict.path)));
    else if (output)
        printf("Wrote %s from %zu records.\n", printable(output), verdict.records);
    else if (verdict.promoted)
        printf("Promoted %s: %s.\n", printable(verdict.path), verdict.reason);
    else
        printf("Kept the current model: %s.\n", verdict.reason);
    return EXIT_SUCCESS;
}

const struct subcommand train_subcommand = {
    .name = "train",
    .summary = "Trains on the bundled and the local measurements, and promotes the model unless it "
               "is worse.",
    .options = {{"output", "FILE", "only write the model here, and use no local measurements"},
                {"data", "FOLDER", "read these .feedback files instead of the bundled ones"},
                {"exclude", "PROGRAM", "leave a program out; may be repeated"},
                CLI_JSON_OPTION},
    .run = run,
};
