/* Runs workloads against servers: starts each server, waits until it is ready, runs the workload,
 * and stops the server with SIGTERM. */
#ifndef MLCC_MEASURE_RUN_SERVER_H
#define MLCC_MEASURE_RUN_SERVER_H

#include "measure/run/side.h"

/* Runs one side, or two at once with their servers on one core. Each has a server, whose `failure`
 * says if it did not get ready or did not last. The samples are by perf_event_open or none. Returns
 * false, with the last error, only if the run could not be made. */
bool servers_run(struct side *const *sides, size_t count, enum sampling sampling);

#endif
