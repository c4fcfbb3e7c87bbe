/* Runs the workloads of `mlcc profile`. They have the user's terminal and no time limit. */
#ifndef MLCC_PROFILE_WORKLOADS_H
#define MLCC_PROFILE_WORKLOADS_H

#include "measure/build/builder.h"
#include "profile/profiling_request.h"

/* The file in the session's folder for measure/run/memory_counter.h. */
#define PROFILING_MEMORY_REPORTS "memory"

/* Runs each in turn, against the server if there is one, and then stops what they have left
 * running, so that it saves its counts. SIGINT or SIGTERM only ends the workloads. One that fails
 * gets a warning. Returns false, with the last error, if one cannot be started, a server has lost
 * its counts, or this process must stop. */
bool profiling_run_workloads(const struct profiling_request *request, const struct builder *builder,
                             struct strings *warnings);

#endif
