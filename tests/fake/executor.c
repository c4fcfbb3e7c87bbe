/* The executor with simulated time; see simulation.h. It is linked in place of the real one. */
#include "measure/run/executor.h"

#include "base/arena.h"
#include "base/files/file.h"
#include "base/files/layout.h"
#include "base/rng.h"
#include "tests/fake/simulation.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const double start_seconds = 0.001, samples_per_second = 8000;

static double clock_now;
static struct hash rng;

static double now(void)
{
    return clock_now;
}

static double setting(const char *variable, double otherwise)
{
    const char *const value = getenv(variable);
    return value ? strtod(value, NULL) : otherwise;
}

static size_t cores(void)
{
    return (size_t)setting(SIMULATOR_CORES_VARIABLE, 1);
}

static bool run_build(struct child *child, void (*tick)(void *), void *context)
{
    clock_now += setting(SIMULATOR_BUILD_VARIABLE, 1);
    if (tick)
        tick(context);
    return child_start(child) && child_wait_ticking(child, tick, context);
}

static bool attach_simulator(struct child *child)
{
    child->shared[0] = file_anonymous();
    strings_add(&child->environment,
                string_format(SIMULATOR_VARIABLE "=%s", layout_path("libexec/mlcc/simulator")));
    strings_add(&child->environment, string_format(SIMULATOR_FD_VARIABLE "=%d", child->shared[0]));
    return child->shared[0] >= 0;
}

static void add_samples(const struct simulated_cost *cost, struct samples *samples)
{
    const struct sample sample = {string_copy(cost->file), cost->offset};
    const size_t count = (size_t)(cost->cpu_seconds * samples_per_second);
    for (size_t i = 0; i < count; i++)
        *ARENA_PUSH(samples->items, samples->count) = sample;
    samples->in_threads += cost->threads > 0 ? count : 0;
}

/* Replaces the times of a side that has run by the simulated ones, and moves the clock on. */
static void take_reports(struct side *side, enum sampling sampling, bool in_pair)
{
    struct child *const child = side_measured(side);
    struct text reports = {0};
    file_read_descriptor(child->shared[0], &reports);
    close(child->shared[0]);
    child->cpu_seconds = child->wall_seconds = child->timed_out ? child->time_limit : start_seconds;
    struct simulated_cost cost;
    for (size_t at = 0; at + sizeof cost <= reports.length; at += sizeof cost) {
        memcpy(&cost, reports.data + at, sizeof cost);
        cost.cpu_seconds *=
            1 + setting(SIMULATOR_NOISE_VARIABLE, 0.005) * (2 * rng_uniform(&rng) - 1);
        if (cost.has_mimalloc && (in_pair || !getenv(SIMULATOR_ONLY_IN_PAIRS_VARIABLE)))
            cost.cpu_seconds /= setting(SIMULATOR_ALLOCATOR_VARIABLE, 1);
        child->cpu_seconds += cost.cpu_seconds;
        child->wall_seconds += cost.cpu_seconds / (double)(cost.threads > 0 ? cost.threads : 1);
        if (sampling != SAMPLING_NONE && !(sampling == SAMPLING_TIMER && cost.is_static))
            add_samples(&cost, &side->samples);
    }
    clock_now += child->wall_seconds;
}

static bool run_alone(struct side *side, enum sampling sampling)
{
    if (!attach_simulator(side_measured(side)))
        return false;
    const bool done = side_run(side, SAMPLING_NONE);
    take_reports(side, sampling, false);
    return done;
}

static bool run_pair(struct side sides[2], size_t first, enum sampling sampling)
{
    if (!attach_simulator(side_measured(&sides[0])) || !attach_simulator(side_measured(&sides[1])))
        return false;
    strings_add(&sides[first ^ 1].child.environment, SIMULATOR_SECOND_VARIABLE "=1");
    const bool done = pair_run(sides, first, SAMPLING_NONE);
    take_reports(&sides[0], sampling, true);
    take_reports(&sides[1], sampling, true);
    return done;
}

const struct executor executor = {run_build, run_alone, run_pair, now, cores};
