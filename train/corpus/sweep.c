#include "train/corpus/sweep.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/signals.h"
#include "train/corpus/workspace.h"

#include <stdlib.h>

/* Many programs teach more than much of one. */
enum { SAMPLE_BYTES = 40000 };

/* The flags and passes that make some functions smaller than -Os does with GCC, or -Oz with Clang.
 */
static const char *const candidates[FAMILY_COUNT] = {
    [FAMILY_GCC] =
        "-Oz -fno-caller-saves -fno-ivopts -fno-tree-loop-optimize -fno-expensive-optimizations "
        "-fira-algorithm=priority -fira-region=all -fno-if-conversion -fno-thread-jumps "
        "-fschedule-insns -fno-tree-loop-im -fno-move-loop-invariants -fno-tree-ter "
        "-fno-tree-coalesce-vars -fno-tree-scev-cprop -fno-code-hoisting -fno-tree-tail-merge "
        "-fno-tree-sink -fweb -fno-tree-dominator-opts -fno-forward-propagate "
        "-fira-loop-pressure --param=lim-expensive=1 --param=gcse-unrestricted-cost=0 "
        "--param=gcse-cost-distance-ratio=100 -fno-ira-hoist-pressure "
        "--param=gcse-cost-distance-ratio=1 --param=sink-frequency-threshold=0 -fno-gcse "
        "--param=max-cse-path-length=2 -fno-shrink-wrap --param=sink-frequency-threshold=100 "
        "-fno-cse-follow-jumps --param=max-combine-insns=2 -fno-rerun-cse-after-loop "
        "-fno-tree-forwprop --param=max-hoist-depth=2 -flive-range-shrinkage "
        "-fno-if-conversion2 -fno-tree-slsr --param=max-grow-copy-bb-insns=2 -fno-ssa-phiopt "
        "-fno-tree-vrp --passes=stock,sink -fno-omit-frame-pointer",
    [FAMILY_CLANG] =
        "-fno-loop-reduce -fno-indvars -fno-simplifycfg -fno-jump-threading --passes=stock,sink "
        "-fno-instcombine -fno-machine-cse -fno-early-machine-licm -fno-machine-sink -fno-licm "
        "--passes=stock,loop-reduce --passes=stock,indvars --passes=stock,loop-deletion "
        "-fno-block-placement -fno-early-cse --passes=stock,loop-rotate -fno-reassociate "
        "--passes=stock,gvn-hoist -fno-gvn -fno-machine-scheduler "
        "-fno-correlated-propagation --passes=sink,stock --passes=gvn-hoist,stock "
        "--passes=stock,merge-common -fno-omit-frame-pointer",
};

static uint64_t lot_of(const struct build_record *unit)
{
    struct hash hash = {0};
    hash_add_string(&hash, unit->unit);
    return hash.low;
}

static int by_lot(const void *left, const void *right)
{
    const uint64_t a = lot_of(left);
    const uint64_t b = lot_of(right);
    return (a > b) - (a < b);
}

/* A program with one large source gets that one whole. */
static bool outdate_sample(const struct workspace *workspace, struct build *plain)
{
    qsort(plain->units, plain->unit_count, sizeof *plain->units, by_lot);
    uint64_t bytes = 0;
    for (const struct build_record *it = plain->units; it < plain->units + plain->unit_count;
         it++) {
        if (!string_equal(it->method, "plugin"))
            return error_set("measuring needs the plugin; see 'mlcc doctor'");
        if (it->size == 0 || (bytes > 0 && bytes + it->size > SAMPLE_BYTES))
            continue;
        bytes += it->size;
        if (!workspace_outdate(workspace, it->unit))
            return false;
    }
    return true;
}

static void gather(struct build *swept, struct sweep_record *sweep)
{
    qsort(swept->units, swept->unit_count, sizeof *swept->units, by_lot);
    for (const struct build_record *it = swept->units; it < swept->units + swept->unit_count;
         it++) {
        /* libtool may compile a source twice. */
        const bool again = it > swept->units && string_equal(it[-1].unit, it->unit);
        for (size_t i = 0; !again && i < it->count; i++)
            if (it->functions[i].sizes)
                *ARENA_PUSH(sweep->functions, sweep->count) = (struct function_record){
                    .unit = it->unit,
                    .name = it->functions[i].name,
                    .size = it->functions[i].size,
                    .sizes = it->functions[i].sizes,
                    .features = it->functions[i].features,
                };
    }
}

bool sweep_program(const struct collection *collection, const char *compiler, const char *program)
{
    const struct strings tried = strings_split(candidates[collection->family], " ");
    struct sweep_record sweep = {

        .id = string_format("%s-%s", program, compiler),
        .program = program,
        .compiler = compiler,
        .options = collection->family == FAMILY_GCC ? "-Os" : "-Oz",
        .objective = "size",
        .candidates = strings_join(&tried, RECORD_LIST_SEPARATOR),
    };
    if (dataset_find(collection->earlier, RECORD_SWEEP, sweep.id) ||
        dataset_find(collection->shipped, RECORD_SWEEP, sweep.id))
        return true;
    struct workspace workspace = {program, collection->work, .compiler = collection->compiler,
                                  .level = sweep.options};
    struct build build;
    bool done = workspace_open(&workspace) &&
                workspace_build(&workspace, &(struct plan){0}, false, "plain", &build) &&
                outdate_sample(&workspace, &build);
    workspace.sweep = sweep.candidates;
    done = done && workspace_build(&workspace, &(struct plan){0}, true, "plain", &build);
    sweep.shares = workspace.shares;
    if (done)
        gather(&build, &sweep);
    return (done && collection->keep(&(const struct record){RECORD_SWEEP, .sweep = sweep},
                                     collection->context)) ||
           error_set("%s: %s", program, signals_interrupted() ? "interrupted" : error_last());
}
