#include "train/nests/effects.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/files/path.h"
#include "base/process/child.h"
#include "base/project.h"
#include "base/trial_protocol.h"
#include "cache/feedback/record_stream.h"
#include "predict/options/user_options.h"
#include "predict/protocol/plugin_protocol.h"
#include "train/nests/examples.h"

#include <stdlib.h>
#include <string.h>

/* Every third source has nests with rows. */
enum { NESTS_IN_SOURCE = 24, ROWS_EVERY = 3 };

/* These networks take a way whatever the estimate says, as long as it is no loss. */
#define SCALARS " --nest-network=bias>all:127,vectors>all:-120"
#define VECTORS " --nest-network=bias>all:64,vectors>all:127"

/* The first of each list is what the others are compared with. */
static const char *const jam_variants[] = {"",
                                           "-fjam-loops -fjam-width=4" SCALARS,
                                           "-fjam-loops -fjam-width=4" VECTORS,
                                           "-fjam-loops -fjam-width=2" SCALARS,
                                           "-fjam-loops -fjam-width=2" VECTORS,
                                           "-fjam-loops -fjam-width=8" SCALARS,
                                           "-fjam-loops -fjam-width=8" VECTORS,
                                           NULL};
static const char *const tile_variants[] = {"-fjam-loops", "-fjam-loops -ftile-loops=2",
                                            "-fjam-loops -ftile-loops=4", NULL};
enum { USUAL_VARIANTS = 2 };

struct batch {
    const struct evolution *evolution;
    const char *folder, *source;
    bool has_rows;
    struct strings libraries;
    const char *traces[NESTS_IN_SOURCE][1 + NEST_MOST_WAYS];
};

static void read_traces(struct batch *batch, const char *log, size_t variant)
{
    struct text text = {0};
    file_read(log, &text);
    const struct records records = record_list(&text, log, &(struct strings){0});
    for (const struct record *it = records.items; it < records.items + records.count; it++) {
        for (size_t i = 0; it->kind == RECORD_BUILD && i < NESTS_IN_SOURCE; i++) {
            const struct function_record *const function = function_record_find(
                it->build.functions, it->build.count, string_format(NEST_EXAMPLE_PREFIX "%zu", i));
            if (function && function->trace)
                batch->traces[i][variant] = string_after(function->trace, PROTOCOL_NEST_TRACE);
        }
    }
}

static bool build_variant(struct batch *batch, size_t variant, const char *options)
{
    const char *const log = path_join(batch->folder, TRIAL_LOG);
    const char *const library = string_format("%s/%zu.so", batch->folder, variant);
    const char *const plan =
        string_format("*:* = %s -fdispatch=avx2 -falign-functions=64 %s\n",
                      batch->evolution->family == FAMILY_GCC
                          ? string_format("%s -fpeel-inner-loops", level_adds("3"))
                          : "",
                      options);
    struct child compile = child_shell(string_format(
        "%s %s -O2 -w -fPIC -shared %s -o %s", string_quote(layout_path(LAYOUT_WRAPPER)),
        string_quote(batch->evolution->compiler), string_quote(batch->source),
        string_quote(library)));
    compile.environment = strings_split(
        TRIAL_TRACE_VARIABLE "=1 MLCC_EFFORT=quick MLCC_MODEL=none MLCC_DISABLE MLCC_ALLOW", " ");
    strings_add(&compile.environment, string_format(TRIAL_FOLDER_VARIABLE "=%s", batch->folder));
    strings_add(&compile.environment, string_format(TRIAL_ROOT_VARIABLE "=%s", batch->folder));
    strings_add(&compile.environment, string_format("MLCC_DIR=%s/store", batch->folder));
    if (!directory_remove(log) ||
        !file_publish(path_join(batch->folder, PLAN_FILE), plan, strlen(plan)) ||
        !child_run(&compile))
        return false;
    strings_add(&batch->libraries, string_quote(library));
    read_traces(batch, log, variant);
    return true;
}

/* A result has a line for each nest. That has, for each variant that changed it, the variant's
 * index, its gain and its trace. */
static bool time_variants(const struct batch *batch, struct text *result)
{
    const char *const timer = string_quote(path_join(batch->folder, "timer"));
    struct child timing = child_shell(
        string_format("cc -O2 %s/nests/timer.c -o %s -ldl -lm && %s %d %d %s",
                      string_quote(layout_path(LAYOUT_CORPUS)), timer, timer, NESTS_IN_SOURCE,
                      batch->has_rows, strings_join(&batch->libraries, " ")));
    if (!child_run(&timing))
        return false;
    const struct strings lines = strings_split(text_string(&timing.output[0]), "\n");
    for (size_t nest = 0; nest < lines.count && nest < NESTS_IN_SOURCE; nest++) {
        const struct strings gains = strings_split(lines.items[nest], " ");
        for (size_t i = 0; i < gains.count && i < NEST_MOST_WAYS; i++)
            if (batch->traces[nest][i + 1])
                text_format(result, "%zu,%s,%s ", i, gains.items[i], batch->traces[nest][i + 1]);
        text_add(result, "\n");
    }
    return true;
}

static bool measure(struct batch *batch, struct hash seed, struct text *result)
{
    const struct text source = nest_examples_write(seed, NESTS_IN_SOURCE, batch->has_rows);
    if (!directory_make(batch->folder) || !file_publish(batch->source, source.data, source.length))
        return false;
    const char *const *const variants = batch->has_rows ? tile_variants : jam_variants;
    for (size_t i = 0; variants[i]; i++)
        if (!build_variant(batch, i, variants[i]))
            return false;
    return time_variants(batch, result) && directory_remove(batch->folder);
}

/* Two variants give the same way if the nest allows only that. It then counts once. */
static void add_effect(const char *text, bool has_rows, struct measured_nest *nest)
{
    const struct strings fields = strings_split(text, ",");
    if (fields.count != 3 + NEST_FACT_COUNT || nest->count == NEST_MOST_WAYS)
        return;
    struct way_effect effect = {
        .is_usual = strtol(fields.items[0], NULL, 10) < USUAL_VARIANTS,
        .gain = strtod(fields.items[1], NULL),
        .way.cluster = (enum nest_cluster)(strtoul(fields.items[2], NULL, 10) % NEST_CLUSTER_ALL)};
    for (size_t i = 0; i < NEST_FACT_COUNT; i++)
        effect.way.inputs.of[i] = (int16_t)strtol(fields.items[3 + i], NULL, 10);
    bool is_new = has_rows == (effect.way.cluster == NEST_CLUSTER_TILE);
    for (size_t i = 0; i < nest->count; i++)
        is_new &=
            memcmp(&nest->effects[i].way.inputs, &effect.way.inputs, sizeof effect.way.inputs) != 0;
    if (is_new)
        nest->effects[nest->count++] = effect;
}

bool nest_effects_measure(const struct evolution *evolution, uint64_t number,
                          struct measured_nests *nests)
{
    struct hash seed = {evolution->seed, number};
    struct hash id = seed;
    hash_add_string(&id, MLCC_VERSION);
    hash_add_string(&id, evolution->compiler);
    const char *const path = string_format("%s/nests/%s", evolution->work, hash_to_string(id));
    struct batch batch = {evolution, string_format("%s.build", path),
                          .has_rows = number % ROWS_EVERY == ROWS_EVERY - 1};
    batch.source = path_join(batch.folder, "nests.c");
    struct text result = {0};
    if (!file_read(path, &result) &&
        (!measure(&batch, seed, &result) || !file_publish(path, result.data, result.length)))
        return false;
    const struct strings lines = strings_split(text_string(&result), "\n");
    for (size_t i = 0; i < lines.count; i++) {
        const struct strings effects = strings_split(lines.items[i], " ");
        struct measured_nest nest = {0};
        for (size_t j = 0; j < effects.count; j++)
            add_effect(effects.items[j], batch.has_rows, &nest);
        if (nest.count > 0)
            *ARENA_PUSH(nests->items, nests->count) = nest;
    }
    return true;
}
