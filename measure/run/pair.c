#include "measure/run/pair.h"

#include "base/error.h"
#include "base/process/signals.h"
#include "measure/run/server.h"

#include <signal.h>

/* `context` is a list of sides that ends with NULL. */
static void drain_samplers(void *context)
{
    for (struct side *const *it = context; *it; it++)
        if ((*it)->sampler)
            sampler_drain((*it)->sampler);
}

/* `sides` has `count` entries, and then NULL. */
static bool run_together(struct side **sides, size_t count, enum sampling sampling)
{
    if (sides[0]->server)
        return servers_run(sides, count, sampling);
    size_t started = 0;
    while (started < count && side_start(sides[started], count > 1, sampling))
        started++;
    bool done = started == count;
    for (size_t i = 0; i < started; i++) {
        if (done)
            child_release(&sides[i]->child);
        else
            kill(sides[i]->child.pid, SIGKILL);
    }
    for (size_t i = 0; i < started; i++)
        done &=
            child_wait_ticking(&sides[i]->child, sides[0]->sampler ? drain_samplers : NULL, sides);
    for (size_t i = 0; i < count; i++)
        side_take_samples(sides[i], sampling);
    return signals_interrupted() ? error_set("interrupted") : done;
}

bool pair_run(struct side sides[2], size_t first, enum sampling sampling)
{
    sides[0].child.streams = sides[1].child.streams = STREAMS_CAPTURED;
    return run_together((struct side *[]){&sides[first], &sides[first ^ 1], NULL}, 2, sampling);
}

bool side_run(struct side *side, enum sampling sampling)
{
    return run_together((struct side *[]){side, NULL}, 1, sampling);
}

bool run_is_parallel(const struct child *child)
{
    return child->cpu_seconds > 1.2 * child->wall_seconds;
}

bool run_mostly_waits(const struct child *child)
{
    return child->wall_seconds > 0.05 && child->cpu_seconds < 0.1 * child->wall_seconds;
}
