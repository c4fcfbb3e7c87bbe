#include "measure/compare.h"

#include "base/arena.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/process/signals.h"
#include "measure/run/mount_view.h"
#include "measure/run/network_namespace.h"
#include "measure/run/pair.h"

#include <math.h>
#include <unistd.h>

static struct child child_in(const struct view *view, const char *command)
{
    struct child child = child_shell(command);
    view_attach(view, &child);
    return child;
}

static struct side side_for(const struct comparison *comparison, size_t index,
                            const struct view *view)
{
    if (!comparison->load)
        return (struct side){.child = child_shell(comparison->commands[index])};
    struct server *const server = arena_alloc(1, sizeof *server);
    *server = (struct server){.child = child_in(view, comparison->commands[index]),
                              .start_seconds = 30,
                              .stop_seconds = SERVER_STOP_SECONDS,
                              .port_seconds = SERVER_PORT_SECONDS};
    if (comparison->ready)
        server->ready = child_in(view, comparison->ready);
    return (struct side){.child = child_in(view, comparison->load), .server = server};
}

/* Runs both commands, at once or in turn as the comparison says. */
static bool run_both(const struct comparison *comparison, bool private_networks, size_t first,
                     struct side sides[2])
{
    struct view views[2] = {{.directory = "."}, {.directory = "."}};
    for (size_t i = 0; i < 2; i++) {
        views[i].network = private_networks ? network_make_private() : 0;
        sides[i] = side_for(comparison, i, &views[i]);
    }
    const bool done = comparison->alternate ? side_run(&sides[first], SAMPLING_NONE) &&
                                                  side_run(&sides[first ^ 1], SAMPLING_NONE)
                                            : pair_run(sides, first, SAMPLING_NONE);
    for (size_t i = 0; i < 2; i++)
        if (views[i].network)
            close(views[i].network);
    for (size_t i = 0; done && i < 2; i++) {
        if (sides[i].server && sides[i].server->failure)
            return error_set("with '%s', %s", comparison->commands[i], sides[i].server->failure);
        if (!child_succeeded(&sides[i].child))
            return error_set("'%s' failed: %s",
                             comparison->load ? comparison->load : comparison->commands[i],
                             error_last());
    }
    return done;
}

static bool read_scores(const struct comparison *comparison, const struct side sides[2],
                        struct score scores[2])
{
    if (!metric_read(&comparison->metric, &sides[0].child, comparison->by_real_time, &scores[0]) ||
        !metric_read(&comparison->metric, &sides[1].child, comparison->by_real_time, &scores[1]))
        return false;
    if (scores[0].count != scores[1].count)
        return error_set("the two print different numbers of results: %zu and %zu", scores[0].count,
                         scores[1].count);
    return scores[0].count > 0 || !comparison->needs_metric ||
           error_set(
               "the metric matches nothing in their output; its first group must match the number");
}

/* Google Benchmark's CPU time is that of its first thread. */
static bool works_in_other_threads(const struct comparison *comparison, const struct child *child,
                                   const struct score *by_cpu_time)
{
    struct score by_real_time;
    return by_cpu_time->by_cpu_time &&
           (run_is_parallel(child) ||
            (metric_read(&comparison->metric, child, true, &by_real_time) &&
             by_real_time.value > 1.5 * by_cpu_time->value));
}

/* A first run of each, alone: it fills the caches, and shows whether they can share a core. */
static bool warm_up(struct comparison *comparison, bool private_networks)
{
    struct side sides[2];
    struct score scores[2];
    bool alternate = comparison->alternate || (comparison->load && !private_networks);
    comparison->alternate = true;
    if (!run_both(comparison, private_networks, 0, sides) ||
        !read_scores(comparison, sides, scores))
        return false;
    struct hash outputs[2];
    for (size_t i = 0; i < 2; i++) {
        const struct child *const child = &sides[i].child;
        outputs[i] = hash_bytes(child->output[0].data, child->output[0].length);
        alternate |= !comparison->load && (run_is_parallel(child) || run_mostly_waits(child));
        comparison->by_real_time |= works_in_other_threads(comparison, child, &scores[i]);
    }
    comparison->alternate =
        alternate || comparison->by_real_time || (scores[0].count > 0 && !scores[0].by_cpu_time);
    comparison->same_output = hash_equal(outputs[0], outputs[1]);
    comparison->scores[0] = comparison->scores[1] = scores[0].count > 0;
    return true;
}

static bool time_pair(struct comparison *comparison, bool private_networks, size_t first,
                      double *log_ratio)
{
    struct side sides[2];
    struct score scores[2];
    double costs[2];
    if (!run_both(comparison, private_networks, first, sides) ||
        !read_scores(comparison, sides, scores))
        return false;
    for (size_t i = 0; i < 2; i++) {
        const struct child *const child = side_measured(&sides[i]);
        costs[i] = fmax(comparison->alternate && !comparison->load ? child->wall_seconds
                                                                   : child->cpu_seconds,
                        1e-6);
        comparison->seconds[i] += costs[i] / (double)comparison->runs;
        comparison->scores[i] *= pow(scores[i].value, 1 / (double)comparison->runs);
        if (scores[i].count > 0)
            costs[i] = metric_cost(&comparison->metric, scores[i].value);
    }
    *log_ratio = log(costs[0] / costs[1]);
    return true;
}

/* Without privilege, that takes a user namespace. */
static bool can_make_networks(void)
{
    const int network = view_is_allowed(".") && view_enter_namespace() ? network_make_private() : 0;
    return network && close(network) == 0;
}

bool comparison_run(struct comparison *comparison)
{
    comparison->runs = comparison->blocks * PAIRS_PER_BLOCK;
    double *const log_ratios = arena_alloc(comparison->runs, sizeof *log_ratios);
    /* Servers that take turns can share this machine's network, which they may need. */
    bool private_networks = comparison->load && !comparison->alternate && can_make_networks();
    bool done = warm_up(comparison, private_networks);
    if (!done && private_networks && !signals_interrupted()) {
        private_networks = false;
        done = warm_up(comparison, private_networks);
    }
    for (size_t i = 0; done && i < comparison->runs; i++) {
        const uint64_t mark = arena_mark();
        done = time_pair(comparison, private_networks, i % 2, &log_ratios[i]);
        arena_release(mark);
    }
    comparison->interval = interval_of_blocks(log_ratios, comparison->blocks, PAIRS_PER_BLOCK);
    return done;
}
