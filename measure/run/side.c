#include "measure/run/side.h"

#include "base/error.h"
#include "measure/run/timer.h"

#include <sched.h>
#include <signal.h>

struct child *side_measured(struct side *side)
{
    return side->server ? &side->server->child : &side->child;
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

bool side_start(struct side *side, bool pinned, enum sampling sampling)
{
    struct child *const child = side_measured(side);
    child->start_paused = true;
    side->sampler = NULL;
    if ((sampling == SAMPLING_TIMER && !timer_attach(child)) || !child_start(child))
        return false;
    const bool placed = !pinned || pin(child);
    if (placed && sampling >= SAMPLING_PERF)
        side->sampler = sampler_open(child->pid, sampling == SAMPLING_PERF_FINE);
    if (placed && (side->sampler || sampling < SAMPLING_PERF))
        return true;
    kill(child->pid, SIGKILL);
    child_wait(child);
    return false;
}

void side_take_samples(struct side *side, enum sampling sampling)
{
    side->samples = side->sampler ? sampler_close(side->sampler) : (struct samples){0};
    side->sampler = NULL;
    if (sampling == SAMPLING_TIMER)
        side->samples = timer_detach(side_measured(side));
}

size_t cores_available(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}
