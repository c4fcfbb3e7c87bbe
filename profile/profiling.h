/* `mlcc profile`: one instrumented build, the workloads, and a build with the plan. It works in the
 * user's tree, so that a workload can be anything. Each file that the instrumented build writes is
 * first entered in the undo log, and so is removed however this ends. */
#ifndef MLCC_PROFILE_PROFILING_H
#define MLCC_PROFILE_PROFILING_H

#include "measure/build/everyday_command.h"
#include "profile/profiling_request.h"

struct profiling_result {
    const char *plan;     /* its path; NULL if none was written */
    bool is_instrumented; /* the tree was left so, as was asked */
    const char *root;
    struct everyday_command everyday_command;
    size_t functions, functions_run;
    struct strings warnings;
    const char *advice;              /* on what else to allow, or NULL */
    const struct link_record *links; /* of the last build */
    size_t link_count;
};

/* On failure, sets the last error. The warnings so far are filled in either way. */
bool profiling_run(const struct profiling_request *request, struct profiling_result *result);

#endif
