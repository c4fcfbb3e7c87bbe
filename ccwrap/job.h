/* Turns the decisions about a unit into its job: the lines that are sent to the compiler plugin or,
 * where there is no plugin, options for the command line. */
#ifndef MLCC_CCWRAP_JOB_H
#define MLCC_CCWRAP_JOB_H

#include "ccwrap/call.h"

/* Returns the job for the decisions that `analysis` has now. Call it again whenever one is
 * withdrawn. */
struct unit_job job_make(const struct call *call, const struct unit_setup *setup,
                         const struct unit_analysis *analysis);
/* Whether the job changes nothing, so that the compile would be the plain one. */
bool job_is_empty(const struct unit_job *job);
/* Appends the plugin's line for the function `name`. If `choices` is NULL, the line says to leave
 * the function as it is. `linked` says that the decision is known to make it need no new symbol;
 * see PROTOCOL_LINKED. */
void job_add_function(struct unit_job *job, const char *name, const struct choices *choices,
                      bool linked);

/* The job's lines, and one for each answer that its compile got, for a compile that does not ask.
 */
struct text job_lines_with_answers(const struct unit_job *job);

/* Appends the lines that say which of the unit's code is excluded, and whether it has a pragma. */
void job_add_user_limits(const struct unit_setup *setup, const struct unit_analysis *analysis,
                         struct text *lines);

#endif
