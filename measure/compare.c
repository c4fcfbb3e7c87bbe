#include "measure/compare.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/hash.h"
#include "measure/run/pair.h"

#include <math.h>

static bool fail(const char *command)
{
    return error_set("'%s' failed: %s", command, error_last());
}

/* A first run of each, alone: it fills the caches, and shows whether they can share a core. */
static bool warm_up(struct comparison *comparison)
{
    struct hash outputs[2];
    for (size_t i = 0; i < 2; i++) {
        struct child child = child_shell(comparison->commands[i]);
        if (!child_run(&child))
            return fail(comparison->commands[i]);
        outputs[i] = hash_bytes(child.output[0].data, child.output[0].length);
        comparison->alternate |= run_is_parallel(&child) || run_mostly_waits(&child);
    }
    comparison->same_output = hash_equal(outputs[0], outputs[1]);
    return true;
}

static bool time_pair(struct comparison *comparison, size_t first, double *log_ratio)
{
    struct side sides[2] = {{.child = child_shell(comparison->commands[0])},
                            {.child = child_shell(comparison->commands[1])}};
    double seconds[2];
    if (!comparison->alternate && !pair_run(sides, first, SAMPLING_NONE))
        return false;
    for (size_t turn = 0; turn < 2; turn++) {
        const size_t i = turn ^ first;
        struct child *const child = &sides[i].child;
        if (comparison->alternate ? !child_run(child) : !child_succeeded(child))
            return fail(comparison->commands[i]);
        seconds[i] = fmax(comparison->alternate ? child->wall_seconds : child->cpu_seconds, 1e-6);
        comparison->seconds[i] += seconds[i] / (double)comparison->runs;
    }
    *log_ratio = log(seconds[0] / seconds[1]);
    return true;
}

bool comparison_run(struct comparison *comparison)
{
    comparison->runs = comparison->blocks * PAIRS_PER_BLOCK;
    double *const log_ratios = arena_alloc(comparison->runs, sizeof *log_ratios);
    bool done = warm_up(comparison);
    for (size_t i = 0; done && i < comparison->runs; i++) {
        const uint64_t mark = arena_mark();
        done = time_pair(comparison, i % 2, &log_ratios[i]);
        arena_release(mark);
    }
    comparison->interval = interval_of_blocks(log_ratios, comparison->blocks, PAIRS_PER_BLOCK);
    return done;
}
