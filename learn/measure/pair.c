#include "learn/measure/pair.h"

#include "base/error.h"
#include "base/signals.h"

#include <sched.h>
#include <signal.h>

static void drain_both(void *context)
{
    struct sampler *const *const samplers = context;
    for (size_t i = 0; i < 2; i++)
        if (samplers[i])
            sampler_drain(samplers[i]);
}

/* The last one that this process may use: the first tends to take the interrupts. */
static int choose_cpu(void)
{
    cpu_set_t allowed;
    int cpu = CPU_SETSIZE - 1;
    if (sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return 0;
    while (cpu > 0 && !CPU_ISSET((size_t)cpu, &allowed))
        cpu--;
    return cpu;
}

static bool prepare(const struct side *side, int cpu, struct sampler **sampler)
{
    cpu_set_t only;
    CPU_ZERO(&only);
    CPU_SET((size_t)cpu, &only);
    if (sched_setaffinity(side->child.pid, sizeof only, &only) != 0)
        return error_from_errno("pin", side->child.path);
    if (sampler)
        *sampler = sampler_open(side->child.pid, cpu);
    return !sampler || *sampler;
}

bool pair_run(struct side sides[2], size_t first, bool sample)
{
    const int cpu = choose_cpu();
    struct sampler *samplers[2] = {NULL, NULL};
    size_t started = 0;
    bool done = true;
    for (; done && started < 2; started++) {
        struct side *const side = &sides[started ^ first];
        side->child.streams = STREAMS_CAPTURED;
        side->child.held = true;
        if (!child_start(&side->child)) {
            done = false;
            break;
        }
        done = prepare(side, cpu, sample ? &samplers[started ^ first] : NULL);
    }
    for (size_t i = 0; i < started; i++) {
        if (done)
            child_release(&sides[i ^ first].child);
        else
            kill(sides[i ^ first].child.pid, SIGKILL);
    }
    for (size_t i = 0; i < started; i++)
        done &= child_wait_ticking(&sides[i ^ first].child, sample ? drain_both : NULL, samplers);
    for (size_t i = 0; i < 2; i++)
        sides[i].samples = samplers[i] ? sampler_close(samplers[i]) : (struct samples){0};
    return signals_interrupted() ? error_set("interrupted") : done;
}
