#include "train/corpus/sweep.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/process/signals.h"
#include "base/trial_protocol.h"
#include "measure/baseline.h"
#include "train/corpus/recipe.h"

#include <stdlib.h>

/* The most code to take from one program. A little of many programs trains a better model than much
 * of one. */
enum { SAMPLE_BYTES = 40000, THUMB_SAMPLE_BYTES = 20000 };

static const char thumb_options[] = "-Os -mcpu=cortex-m4 -mthumb";

/* The flags and passes that make some functions smaller than -Os does with GCC, or -Oz with Clang.
 */
static const char *const candidates[SIZE_TARGET_COUNT] = {
    [SIZE_GCC] =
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
    [SIZE_GCC_THUMB] =
        "-fira-algorithm=priority -fno-expensive-optimizations "
        "--param=ira-max-conflict-table-size=0 -fno-tree-fre -fno-tree-tail-merge "
        "-fno-thread-jumps -freorder-blocks-algorithm=stc --param=gcse-unrestricted-cost=0 "
        "-fno-tree-loop-optimize -fno-reorder-blocks -fno-cse-follow-jumps -fno-dce "
        "--param=case-values-threshold=8 -fno-tree-coalesce-vars -fno-move-loop-invariants "
        "-fno-tree-dominator-opts -fno-caller-saves -fno-rerun-cse-after-loop -fno-ivopts "
        "--param=lim-expensive=1 -fno-code-hoisting -fno-gcse -fschedule-insns "
        "-fno-forward-propagate --param=max-hoist-depth=2 --param=gcse-cost-distance-ratio=1 "
        "-fno-tree-forwprop -fno-tree-sink -fno-bit-tests -fno-tree-vrp -fno-ira-hoist-pressure "
        "-fno-schedule-insns2 -fno-tree-ter -fira-region=all -fira-loop-pressure -fno-tree-loop-im "
        "-fno-if-conversion -fno-ssa-phiopt",
    [SIZE_CLANG] =
        "-fno-loop-reduce -fno-indvars -fno-simplifycfg -fno-jump-threading --passes=stock,sink "
        "-fno-instcombine -fno-machine-cse -fno-early-machine-licm -fno-machine-sink -fno-licm "
        "--passes=stock,loop-reduce --passes=stock,indvars --passes=stock,loop-deletion "
        "-fno-block-placement -fno-early-cse --passes=stock,loop-rotate -fno-reassociate "
        "--passes=stock,gvn-hoist -fno-gvn -fno-machine-scheduler "
        "-fno-correlated-propagation --passes=sink,stock --passes=gvn-hoist,stock "
        "--passes=stock,merge-common -fno-omit-frame-pointer",
};

/* Sorting by this puts units in a random order that is the same on every machine. */
static uint64_t rank_of(const char *unit)
{
    struct hash hash = {0};
    hash_add_string(&hash, unit);
    return hash.low;
}

static int by_rank(const void *left, const void *right)
{
    const uint64_t a = rank_of(((const struct build_record *)left)->unit);
    const uint64_t b = rank_of(((const struct build_record *)right)->unit);
    return (a > b) - (a < b);
}

/* A program with one large source gets that one whole. */
static bool fits(const struct build_record *build, uint64_t taken, uint64_t most)
{
    return build->size > 0 && (taken == 0 || taken + build->size <= most);
}

/* Compiles a sample of the sources again. */
static bool build_sample(struct engine *engine, struct trial_log *log)
{
    struct trial_log *const plain = &engine->plain_log;
    struct build_step *steps = NULL;
    size_t count = 0;
    uint64_t bytes = 0;
    for (const struct build_record *it = plain->builds; it < plain->builds + plain->build_count;
         it++) {
        const struct program_unit *const unit = program_find_unit(&engine->program, it->source);
        if (!unit || !fits(it, bytes, SAMPLE_BYTES))
            continue;
        bytes += it->size;
        *ARENA_PUSH(steps, count) = unit->step;
    }
    return builder_run(&engine->builder, BUILD_TRIAL, steps, count, log) == BUILD_DONE;
}

/* Most programs cannot be configured or linked for a bare processor. So they are built for this
 * machine, and a sample of their sources is then compiled with the same options by the cross
 * compiler. One that needs an operating system's headers is passed over. */
static bool cross_compile_sample(struct engine *engine, const char *compiler, struct trial_log *log)
{
    const struct trial_log *const plain = &engine->plain_log;
    uint64_t bytes = 0;
    *log = (struct trial_log){0};
    for (const struct build_record *it = plain->builds; it < plain->builds + plain->build_count;
         it++) {
        const struct call_record *call = NULL;
        for (size_t i = 0; i < plain->call_count; i++)
            call = string_equal(plain->calls[i].source, it->source) ? &plain->calls[i] : call;
        if (!call || !string_equal(it->language, "c") || !fits(it, bytes, THUMB_SAMPLE_BYTES) ||
            (it > plain->builds && string_equal(it[-1].source, it->source)))
            continue;
        struct trial_log one;
        if (builder_compile_alone(&engine->builder, call, compiler, thumb_options, &one) &&
            one.build_count == 1) {
            bytes += one.builds[0].size;
            *ARENA_PUSH(log->builds, log->build_count) = one.builds[0];
        }
    }
    if (log->builds && !signals_interrupted())
        return true;
    error_set("none of its C sources compiles with %s", compiler);
    return false;
}

static void gather(struct trial_log *swept, struct sweep_record *sweep)
{
    qsort(swept->builds, swept->build_count, sizeof *swept->builds, by_rank);
    for (const struct build_record *it = swept->builds; it < swept->builds + swept->build_count;
         it++) {
        /* libtool may compile a source twice. */
        const bool again = it > swept->builds && string_equal(it[-1].unit, it->unit);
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

/* `cross_compiler` is NULL if the recipe's own compiler is measured. */
static bool measure_sizes(struct recipe *recipe, const char *cross_compiler,
                          struct sweep_record *sweep)
{
    struct engine engine;
    if (!recipe_set_up(recipe, &engine))
        return false;
    recipe_use_probes(recipe, false);
    if (!baseline_build(&engine))
        return false;

    recipe_use_probes(recipe, true);
    strings_add(&recipe->request.environment,
                string_format(TRIAL_SWEEP_VARIABLE "=%s", sweep->candidates));
    struct trial_log log;
    qsort(engine.plain_log.builds, engine.plain_log.build_count, sizeof *engine.plain_log.builds,
          by_rank);
    if (!(cross_compiler ? cross_compile_sample(&engine, cross_compiler, &log)
                         : build_sample(&engine, &log)))
        return false;
    sweep->shares = recipe->shares;
    gather(&log, sweep);
    return true;
}

bool sweep_program(const struct collection *collection, const char *compiler, const char *program)
{
    const enum size_target target = size_target_of(compiler);
    const bool cross = target == SIZE_GCC_THUMB;
    const char *const level = target == SIZE_CLANG ? "-Oz" : "-Os";
    const struct strings tried = strings_split(candidates[target], " ");
    struct sweep_record sweep = {
        .id = string_format("%s-%s", program, compiler),
        .program = program,
        .compiler = compiler,
        .options = cross ? thumb_options : level,
        .objective = "size",
        .candidates = strings_join(&tried, RECORD_LIST_SEPARATOR),
    };
    if (dataset_find(collection->earlier, RECORD_SWEEP, sweep.id) ||
        dataset_find(collection->bundled, RECORD_SWEEP, sweep.id))
        return true;
    struct recipe recipe = {.name = program,
                            .work = collection->work,
                            .compiler = cross ? "gcc" : collection->compiler,
                            .options = level};
    const bool done = measure_sizes(&recipe, cross ? collection->compiler : NULL, &sweep);
    return (done && collection->keep(&(const struct record){RECORD_SWEEP, .sweep = sweep},
                                     collection->context)) ||
           error_set("%s: %s", program, signals_interrupted() ? "interrupted" : error_last());
}
