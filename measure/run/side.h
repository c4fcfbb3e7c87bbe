/* One run of a workload, which may be a side of a pair. */
#ifndef MLCC_MEASURE_RUN_SIDE_H
#define MLCC_MEASURE_RUN_SIDE_H

#include "base/process/child.h"
#include "base/process/descendants.h"
#include "measure/run/sampler.h"

/* A server that runs for as long as a workload does, and is measured in its place. */
struct server {
    /* Set by the caller. */
    struct child child;
    struct child ready;   /* succeeds once the server is ready; its path is NULL if there is none */
    double start_seconds; /* that it may take to get ready */
    double stop_seconds;  /* that it may take to end after SIGTERM */
    double port_seconds;  /* for which to start it again while its address is in use */

    const char *failure;        /* why the run says nothing about it, or NULL */
    struct processes processes; /* that it had when it was ready */
};

/* A closed connection keeps a port from a server without SO_REUSEADDR for 60 s. */
enum { SERVER_PORT_SECONDS = 65, SERVER_STOP_SECONDS = 10 };

struct side {
    struct child child;    /* the caller sets its program, arguments and time limit */
    struct server *server; /* or NULL */
    struct samples samples;
    struct sampler *sampler; /* private */
};

/* The child that is sampled, and whose CPU time counts. For a server, that is the time which it
 * used while the workload ran. */
struct child *side_measured(struct side *side);

/* Starts that child, paused until child_release(). With `pinned`, it gets the core that both sides
 * of a pair share. On failure, sets the last error, and the child is not running. */
bool side_start(struct side *side, bool pinned, enum sampling sampling);
/* Stops sampling, and fills in `samples`. The timer has them all only once the child has ended. */
void side_take_samples(struct side *side, enum sampling sampling);

/* How many cores this process may use. */
size_t cores_available(void);

#endif
