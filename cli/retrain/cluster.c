#include "cli/retrain/cluster.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/files/path.h"
#include "cache/bundles/bundle.h"
#include "cache/feedback/feedback.h"
#include "cli/retrain/measuring.h"
#include "train/corpus/shards.h"
#include "train/dataset.h"

#include <stdlib.h>

static const char known_name[] = "known.gz";

/* The same command finds the same folder, and so resumes. */
static struct shards make_shards(const struct cli *cli, const struct strings *programs)
{
    static const char *const handed_on[] = {"objective", "compiler", "rounds", "pairs", "budget"};
    const uint64_t asked = cli_count(cli, "slurm", 1, 1);
    const struct strings distinct = shard_programs(programs, 1, 1);
    struct shards shards = {.count = asked < distinct.count ? (size_t)asked : distinct.count,
                            .options = *cli_values(cli, "sbatch")};
    strings_add(&shards.command, layout_path(LAYOUT_RETRAIN));
    strings_add(&shards.command, "collect");
    for (size_t i = 0; i < COUNT_OF(handed_on); i++)
        if (cli_value(cli, handed_on[i]))
            strings_add(&shards.command,
                        string_format("--%s=%s", handed_on[i], cli_value(cli, handed_on[i])));
    strings_extend(&shards.command, &cli->operands);
    struct hash hash = {shards.count, 0};
    hash_add_string(&hash, strings_join(&shards.command, "\n"));
    shards.folder = string_format("%s/shards-%.12s", measuring_folder(cli), hash_to_string(hash));
    strings_add(&shards.command, string_format("--known=%s", path_join(shards.folder, known_name)));
    return shards;
}

static size_t count_unfinished(const struct shards *shards)
{
    size_t count = 0;
    for (size_t shard = 1; shard <= shards->count; shard++)
        count += !shard_is_done(shards, shard);
    return count;
}

/* Imports the shards' feedback into the store, and returns the number of new records. What a failed
 * shard measured before it failed is as good as the rest. */
static size_t merge(const struct shards *shards, const char *store)
{
    struct strings names = {0};
    struct strings paths = {0};
    directory_list(shards_data_folder(shards), &names);
    for (size_t i = 0; i < names.count; i++)
        if (string_ends(names.items[i], DATASET_SUFFIX))
            strings_add(&paths, path_join(shards_data_folder(shards), names.items[i]));
    struct bundle_result merged;
    if (!feedback_import(store, &paths, &merged))
        cli_fail(EXIT_FAILURE, "%s; the results are still in '%s'", printable(error_last()),
                 printable(shards->folder));
    for (size_t i = 0; i < merged.problems.count; i++)
        cli_warn("left out: %s", printable(merged.problems.items[i]));
    return merged.records;
}

static json_t *name_failures(const struct shards *shards, const struct strings *programs)
{
    json_t *const failed = json_array();
    for (size_t shard = 1; shard <= shards->count; shard++) {
        if (shard_is_done(shards, shard))
            continue;
        const struct strings own = shard_programs(programs, shard, shards->count);
        const char *const log = shard_log(shards, shard);
        if (file_is_regular(log))
            cli_warn("shard %zu (%s) failed; see %s", shard, strings_join(&own, ", "),
                     printable(log));
        else
            cli_warn("shard %zu (%s) never started, or its node does not share '%s'; see --work",
                     shard, strings_join(&own, ", "), printable(shards->folder));
        json_array_append_new(failed,
                              json_pack("{sI so so}", "shard", (json_int_t)shard, "programs",
                                        json_texts(&own), "log", json_text(log)));
    }
    return failed;
}

int cluster_collect(const struct cli *cli, const struct strings *programs)
{
    const struct shards shards = make_shards(cli, programs);
    const uint64_t retries = cli_count(cli, "retries", 0, 2);
    const char *const store = feedback_directory(cli_settings(cli));
    struct bundle_result known;
    if (!directory_make(shards.folder) ||
        directory_try_lock(shards.folder, "another run of this collection") < 0 ||
        !shards_prepare(&shards) ||
        !feedback_export(store, path_join(shards.folder, known_name), &known))
        cli_fail(EXIT_FAILURE, "%s", printable(error_last()));

    uint64_t attempts = 0;
    const char *failure = NULL;
    for (size_t left; !failure && attempts <= retries && (left = count_unfinished(&shards)) > 0;) {
        fprintf(stderr, "%s %zu of %zu shards; their logs are in %s\n",
                attempts++ == 0 ? "submitting" : "trying again with", left, shards.count,
                printable(shards.folder));
        failure = shards_run(&shards) ? NULL : string_copy(error_last());
    }
    const size_t records = merge(&shards, store);
    if (failure)
        cli_fail(EXIT_FAILURE, "%s", printable(failure));
    json_t *const failed = name_failures(&shards, programs);
    const size_t failures = json_array_size(failed);
    if (failures == 0)
        directory_remove(shards.folder);
    if (cli_value(cli, "json"))
        json_print(json_pack("{sI sI sI sI so}", "records", (json_int_t)records, "failures",
                             (json_int_t)failures, "shards", (json_int_t)shards.count, "attempts",
                             (json_int_t)attempts, "failed_shards", failed));
    else
        printf("%zu new records in %s\n", records, printable(store));
    return failures > 0 ? EXIT_FAILURE : EXIT_SUCCESS;
}
