#include "measure/run/server.h"

#include "base/clock.h"
#include "base/error.h"
#include "base/process/descendants.h"
#include "base/process/signals.h"
#include "measure/run/network_namespace.h"
#include "measure/run/task_clock.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* The seconds that a workload gets once its server has ended, and those after which an idle server
 * is taken to wait on whatever UDP socket it has. */
static const double orphan_seconds = 2, settling_seconds = 2;

/* What is known of one side while it runs. */
struct service {
    struct side *side;
    bool running;                     /* its server has been started, and not yet waited for */
    bool loading;                     /* the same for its workload */
    bool ended_early;                 /* its server ended before it was told to */
    double load_began;                /* by clock_seconds() */
    int task_clock;                   /* of its server, or 0 */
    double cpu_seconds, task_seconds; /* of the server under the load, by /proc and by that clock */
};

/* `context` is two services, of which the second may be all zeros. */
static void watch(void *context)
{
    for (struct service *it = context; it < (struct service *)context + 2 && it->side; it++) {
        if (it->side->sampler)
            sampler_drain(it->side->sampler);
        if (it->loading && !it->ended_early && child_has_ended(&it->side->server->child)) {
            it->ended_early = true;
            it->side->child.time_limit = clock_seconds() - it->load_began + orphan_seconds;
        }
    }
}

static bool start(struct service *service, bool pinned, enum sampling sampling)
{
    struct child *const child = &service->side->server->child;
    child->contained = child->waits_for_all = true;
    child->time_limit = 0;
    service->running = side_start(service->side, pinned, sampling);
    if (service->running) {
        service->task_clock = task_clock_open(child->pid);
        child_release(child);
    }
    return service->running;
}

static double server_cpu_seconds(const struct service *service)
{
    return descendants_cpu_seconds(service->side->server->child.pid);
}

static bool is_idle(const struct service *service)
{
    const double before = server_cpu_seconds(service);
    usleep(100000);
    return server_cpu_seconds(service) - before < 0.002;
}

static bool is_ready(const struct service *service, double seconds_left)
{
    struct server *const server = service->side->server;
    if (!server->ready.path)
        return network_is_listening(server->child.pid,
                                    server->start_seconds - seconds_left > settling_seconds &&
                                        is_idle(service));
    server->ready.time_limit = fmax(1, seconds_left);
    return child_run(&server->ready);
}

/* Sets the server's failure if it neither gets ready nor ends in time. */
static void await_ready(struct service *service)
{
    struct server *const server = service->side->server;
    const double deadline = clock_seconds() + server->start_seconds;
    for (useconds_t pause = 2000; !signals_interrupted(); pause += pause < 50000 ? pause / 2 : 0) {
        usleep(pause);
        if (service->side->sampler)
            sampler_drain(service->side->sampler);
        service->ended_early = child_has_ended(&server->child);
        if (service->ended_early || is_ready(service, deadline - clock_seconds()))
            return;
        if (clock_seconds() > deadline) {
            server->failure = string_format(
                "the server was not ready after %.0f s: %s", server->start_seconds,
                server->ready.path
                    ? string_format("its --ready command still fails (%s)", error_last())
                    : "it listens on no socket; give --ready CMD, which exits with 0 once it is");
            return;
        }
    }
}

static bool begin_load(struct service *service)
{
    struct side *const side = service->side;
    if (side->sampler)
        sampler_discard(side->sampler);
    side->server->processes = descendants_list(side->server->child.pid);
    service->cpu_seconds = -server_cpu_seconds(service);
    service->task_seconds = -task_clock_read(service->task_clock);
    service->load_began = clock_seconds();
    service->loading = child_start(&side->child);
    return service->loading;
}

static bool run_loads(struct service services[2], size_t count)
{
    bool done = true;
    for (struct service *it = services; done && it < services + count; it++)
        done = it->ended_early || it->side->server->failure || begin_load(it);
    for (struct service *it = services; it < services + count; it++) {
        if (!it->loading)
            continue;
        done &= child_wait_ticking(&it->side->child, watch, services);
        it->cpu_seconds += server_cpu_seconds(it);
        it->task_seconds += task_clock_read(it->task_clock);
        /* Only the task clock has the time of children that nobody waits for. It is the noisier. */
        if (it->task_seconds > 1.2 * it->cpu_seconds)
            it->cpu_seconds = it->task_seconds;
        it->loading = false;
        side_take_samples(it->side, SAMPLING_NONE);
        /* A workload can fail sooner than the server that it has crashed is gone. */
        if (!child_succeeded(&it->side->child))
            usleep(100000);
        it->ended_early = child_has_ended(&it->side->server->child);
    }
    return done;
}

static bool found_address_in_use(struct server *server)
{
    return strstr(text_string(&server->child.output[1]), strerror(EADDRINUSE)) ||
           strstr(text_string(&server->child.output[0]), strerror(EADDRINUSE));
}

/* A workload may itself tell the server to end. */
static const char *explain_early_end(struct service *service)
{
    struct side *const side = service->side;
    const bool loaded = service->load_began > 0;
    const bool exited_well = child_succeeded(&side->server->child);
    const char *const how = exited_well ? "it exited with status 0" : string_copy(error_last());
    if (found_address_in_use(side->server))
        return string_format(
            "the server's port is in use (%s). Stop what listens there, or give "
            "the server and the workload another port. A server without "
            "SO_REUSEADDR also finds its own port in use for a minute after it ends",
            how);
    if (!loaded)
        return string_format("the server ended before it was ready: %s", how);
    return exited_well && child_succeeded(&side->child)
               ? NULL
               : string_format("the server died under the workload: %s", how);
}

static bool stop_all(struct service services[2], size_t count)
{
    bool done = true;
    for (const struct service *it = services; it < services + count && it->running; it++)
        descendants_signal_below(it->side->server->child.pid, SIGTERM);
    for (struct service *it = services; it < services + count && it->running; it++) {
        struct server *const server = it->side->server;
        if (it->side->sampler)
            side_take_samples(it->side, SAMPLING_NONE);
        server->child.time_limit = server->stop_seconds;
        done &= child_wait(&server->child);
        if (it->task_clock)
            close(it->task_clock);
        server->child.cpu_seconds = it->cpu_seconds;
        server->child.wall_seconds = it->side->child.wall_seconds;
        if (it->ended_early)
            server->failure = explain_early_end(it);
    }
    return done;
}

static bool run_once(struct side *const *sides, size_t count, enum sampling sampling)
{
    struct service services[2] = {0};
    bool done = true;
    for (size_t i = 0; done && i < count; i++) {
        services[i].side = sides[i];
        sides[i]->server->failure = NULL;
        done = start(&services[i], count > 1, sampling);
    }
    for (size_t i = 0; done && i < count; i++)
        await_ready(&services[i]);
    done = done && run_loads(services, count);
    return stop_all(services, count) && done;
}

bool servers_run(struct side *const *sides, size_t count, enum sampling sampling)
{
    struct server *const first = sides[0]->server;
    const double deadline = clock_seconds() + first->port_seconds;
    const double time_limit = sides[0]->child.time_limit;
    bool done = run_once(sides, count, sampling);
    while (done && count == 1 && first->failure && found_address_in_use(first) &&
           clock_seconds() < deadline && !signals_interrupted()) {
        usleep(250000);
        sides[0]->child.time_limit = time_limit;
        done = run_once(sides, count, sampling);
    }
    return signals_interrupted() ? error_set("interrupted") : done;
}
