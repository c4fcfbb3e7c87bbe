/* Pairing removes fast noise but not slow drift, so neighbouring pairs are not independent. They
 * are pooled in blocks, and the interval is taken across the blocks. */
#include "learn/measure/compare.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/hash.h"
#include "learn/measure/pair.h"

#include <math.h>

/* Even, so that each side goes first equally often. */
enum { PAIRS_PER_BLOCK = 4 };

static struct child shell_command(const char *command)
{
    struct child child = {.path = "/bin/sh", .streams = STREAMS_CAPTURED};
    strings_add(&child.arguments, "sh");
    strings_add(&child.arguments, "-c");
    strings_add(&child.arguments, command);
    return child;
}

static bool fail(const char *command)
{
    return error_set("'%s' failed: %s", command, error_last());
}

/* A first run of each, alone: it fills the caches, and shows whether they can share a core. */
static bool warm_up(struct comparison *comparison)
{
    struct hash outputs[2];
    for (size_t i = 0; i < 2; i++) {
        struct child child = shell_command(comparison->commands[i]);
        if (!child_run(&child))
            return fail(comparison->commands[i]);
        outputs[i] = hash_bytes(child.output[0].data, child.output[0].length);
        const bool threaded = child.cpu_seconds > 1.2 * child.wall_seconds;
        const bool waiting =
            child.wall_seconds > 0.05 && child.cpu_seconds < 0.1 * child.wall_seconds;
        comparison->alternate |= threaded || waiting;
    }
    comparison->same_output = hash_equal(outputs[0], outputs[1]);
    return true;
}

static bool time_pair(struct comparison *comparison, size_t first, double *log_ratio)
{
    struct side sides[2] = {{.child = shell_command(comparison->commands[0])},
                            {.child = shell_command(comparison->commands[1])}};
    double seconds[2];
    if (!comparison->alternate && !pair_run(sides, first, false))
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

/* The median of the block's four ratios: the mean of all but the extremes. */
static bool time_block(struct comparison *comparison, double *median)
{
    double sum = 0;
    double least = INFINITY;
    double most = -INFINITY;
    for (size_t i = 0; i < PAIRS_PER_BLOCK; i++) {
        const uint64_t mark = arena_mark();
        double ratio = 0;
        if (!time_pair(comparison, i % 2, &ratio))
            return false;
        arena_release(mark);
        sum += ratio;
        least = fmin(least, ratio);
        most = fmax(most, ratio);
    }
    *median = (sum - least - most) / (PAIRS_PER_BLOCK - 2);
    return true;
}

/* The 97.5th percentile of Student's t. Past the table, the formula is within 0.2%. */
static double student_t(size_t freedom)
{
    static const double table[] = {12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306};
    return freedom - 1 < COUNT_OF(table) ? table[freedom - 1] : 1.96 + 2.4 / ((double)freedom - 1);
}

bool comparison_run(struct comparison *comparison)
{
    const double blocks = (double)comparison->blocks;
    double sum = 0;
    double squares = 0;
    comparison->runs = comparison->blocks * PAIRS_PER_BLOCK;
    if (!warm_up(comparison))
        return false;
    for (size_t i = 0; i < comparison->blocks; i++) {
        double median = 0;
        if (!time_block(comparison, &median))
            return false;
        sum += median;
        squares += median * median;
    }
    const double mean = sum / blocks;
    const double variance = fmax(0, (squares - blocks * mean * mean) / (blocks - 1));
    const double margin = student_t(comparison->blocks - 1) * sqrt(variance / blocks);
    comparison->speedup = exp(mean);
    comparison->low = exp(mean - margin);
    comparison->high = exp(mean + margin);
    return true;
}
