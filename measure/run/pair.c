#include "measure/run/pair.h"

#include "base/error.h"
#include "base/signals.h"
#include "measure/run/sampler.h"
#include "measure/run/timer.h"

#include <sched.h>
#include <signal.h>

static void drain_both(void *context)
{
    struct sampler *const *const samplers = context;
    for (size_t i = 0; i < 2; i++)
        if (samplers[i])
            sampler_drain(samplers[i]);
}

/* To the last core that this process may use: the first tends to take the interrupts. */
static bool pin(const struct child *child)
{
    cpu_set_t cores;
    size_t last = CPU_SETSIZE - 1;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        return error_from_errno("pin", child->path);
    while (last > 0 && !CPU_ISSET(last, &cores))
        last--;
    CPU_ZERO(&cores);
    CPU_SET(last, &cores);
    return sched_setaffinity(child->pid, sizeof cores, &cores) == 0 ||
           error_from_errno("pin", child->path);
}

static bool run_together(struct side *const *sides, size_t count, enum sampling sampling)
{
    struct sampler *samplers[2] = {NULL, NULL};
    size_t started = 0;
    bool done = true;
    while (done && started < count) {
        struct child *const child = &sides[started]->child;
        child->start_paused = true;
        done = (sampling != SAMPLING_TIMER || timer_attach(child)) && child_start(child);
        if (!done)
            break;
        done = count == 1 || pin(child);
        if (done && sampling >= SAMPLING_PERF) {
            samplers[started] = sampler_open(child->pid, sampling == SAMPLING_PERF_FINE);
            done = samplers[started] != NULL;
        }
        started++;
    }
    for (size_t i = 0; i < started; i++) {
        if (done)
            child_release(&sides[i]->child);
        else
            kill(sides[i]->child.pid, SIGKILL);
    }
    for (size_t i = 0; i < started; i++)
        done &= child_wait_ticking(&sides[i]->child, samplers[0] ? drain_both : NULL, samplers);
    for (size_t i = 0; i < count; i++) {
        sides[i]->samples = samplers[i] ? sampler_close(samplers[i]) : (struct samples){0};
        if (sampling == SAMPLING_TIMER)
            sides[i]->samples = timer_detach(&sides[i]->child);
    }
    return signals_interrupted() ? error_set("interrupted") : done;
}

bool pair_run(struct side sides[2], size_t first, enum sampling sampling)
{
    sides[0].child.streams = sides[1].child.streams = STREAMS_CAPTURED;
    return run_together((struct side *const[]){&sides[first], &sides[first ^ 1]}, 2, sampling);
}

bool side_run(struct side *side, enum sampling sampling)
{
    return run_together(&side, 1, sampling);
}

bool run_is_parallel(const struct child *child)
{
    return child->cpu_seconds > 1.2 * child->wall_seconds;
}

bool run_mostly_waits(const struct child *child)
{
    return child->wall_seconds > 0.05 && child->cpu_seconds < 0.1 * child->wall_seconds;
}
