#include "train/corpus/shards.h"

#include "base/compiler/compiler.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/path.h"
#include "base/process/child.h"
#include "base/process/signals.h"

#include <ctype.h>
#include <errno.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

struct strings shard_programs(const struct strings *programs, size_t shard, size_t count)
{
    struct strings sorted = {0};
    struct strings own = {0};
    for (size_t i = 0; i < programs->count; i++)
        if (!strings_contain(&sorted, programs->items[i]))
            strings_add(&sorted, programs->items[i]);
    strings_sort(&sorted);
    for (size_t i = 0; i < programs->count; i++)
        if (strings_index(&sorted, programs->items[i]) % count == shard - 1)
            strings_add(&own, programs->items[i]);
    return own;
}

const char *shards_data_folder(const struct shards *shards)
{
    return path_join(shards->folder, "data");
}

const char *shard_log(const struct shards *shards, size_t shard)
{
    return string_format("%s/%zu.log", shards->folder, shard);
}

/* Listing the folder makes an NFS client forget that a name was missing. */
bool shard_is_done(const struct shards *shards, size_t shard)
{
    struct strings names = {0};
    directory_list(shards->folder, &names);
    return strings_contain(&names, string_format("%zu.done", shard));
}

static const char *script_path(const struct shards *shards)
{
    return path_join(shards->folder, "job.sh");
}

static const char *job_name_option(const struct shards *shards, const char *option)
{
    const struct hash hash = hash_bytes(shards->folder, strlen(shards->folder));
    return string_format("--%s=mlcc-%.12s", option, hash_to_string(hash));
}

/* This does not use child_run(), because it must also work after a signal to stop. */
static void cancel(const struct shards *shards)
{
    const char *const arguments[] = {"scancel", "--quiet", job_name_option(shards, "name"),
                                     string_format("--user=%u", (unsigned)getuid()), NULL};
    pid_t pid;
    if (posix_spawnp(&pid, arguments[0], NULL, NULL, (char *const *)arguments, environ) == 0)
        while (waitpid(pid, NULL, 0) < 0 && errno == EINTR)
            continue;
}

bool shards_prepare(const struct shards *shards)
{
    if (program_candidates("sbatch").count == 0)
        return error_set("cannot find sbatch on PATH; run this where Slurm takes jobs");
    struct text script = {0};
    text_format(&script, "#!/bin/sh\nshard=$SLURM_ARRAY_TASK_ID folder=%s\n",
                string_quote(shards->folder));
    text_add(&script, "exec >>\"$folder/$shard.log\" 2>&1\n"
                      "echo \"job $SLURM_JOB_ID on $SLURMD_NODENAME\"\n");
    for (size_t i = 0; i < shards->command.count; i++)
        text_format(&script, "%s ", string_quote(shards->command.items[i]));
    text_format(&script,
                "\\\n    --shard \"$shard/%zu\" --data %s --work \"$folder/work-$shard\" &&\n"
                "    touch \"$folder/$shard.done\"\n",
                shards->count, string_quote(shards_data_folder(shards)));
    cancel(shards);
    return directory_make(shards_data_folder(shards)) &&
           file_publish(script_path(shards), script.data, script.length);
}

bool shards_run(const struct shards *shards)
{
    struct strings waiting = {0};
    for (size_t shard = 1; shard <= shards->count; shard++)
        if (!shard_is_done(shards, shard))
            strings_add(&waiting, string_format("%zu", shard));
    struct child sbatch = {.path = "sbatch", .streams = STREAMS_CAPTURED};
    strings_add(&sbatch.arguments, sbatch.path);
    strings_add(&sbatch.arguments, "--output=/dev/null");
    strings_extend(&sbatch.arguments, &shards->options);
    strings_add(&sbatch.arguments, "--parsable");
    strings_add(&sbatch.arguments, "--wait");
    strings_add(&sbatch.arguments, job_name_option(shards, "job-name"));
    strings_add(&sbatch.arguments, string_format("--array=%s", strings_join(&waiting, ",")));
    strings_add(&sbatch.arguments, script_path(shards));
    const bool succeeded = child_run(&sbatch);
    if (signals_interrupted()) {
        cancel(shards);
        return error_set("interrupted; the job is cancelled");
    }
    /* sbatch exits with the worst task's status, so only a printed job number shows that the job
     * was accepted. */
    return succeeded || isdigit((unsigned char)*text_string(&sbatch.output[0]));
}
