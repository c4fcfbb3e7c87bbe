/* Turns the decisions about a unit into what the compile needs in order to apply them. */
#ifndef MLCC_CCWRAP_JOB_H
#define MLCC_CCWRAP_JOB_H

#include "ccwrap/call.h"

/* The job for the decisions as they are now. Make it again whenever one is withdrawn. */
struct unit_job job_make(const struct call *call, const struct unit_setup *setup,
                         const struct unit_analysis *analysis);
/* Whether the compile would be the plain one. */
bool job_is_empty(const struct unit_job *job);
/* Appends the plugin's line for a function. `choices` may be NULL, to leave it as it is. `linked`
 * is as for plugin_job_decision(). */
void job_add_function(struct unit_job *job, const char *name, const struct choices *choices,
                      bool linked);

#endif
