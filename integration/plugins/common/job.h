/* The plugins' end of predict/decision/plugin_protocol.h. Running out of memory ends the compiler,
 * after which the wrapper compiles plainly. */
#ifndef MLCC_INTEGRATION_PLUGINS_COMMON_JOB_H
#define MLCC_INTEGRATION_PLUGINS_COMMON_JOB_H

#include "extract/schema.h"
#include "predict/decision/choices.h"
#include "predict/decision/plugin_protocol.h"

struct job {
    bool observes, lto, traces, relaxed, surveys;
    /* For the selected unit. Each may be NULL. */
    const char *file_options, *profile, *profile_unit;
};

extern struct job job;

/* Loads the job. Fails if there is none, or if `tag` is given and the job has another. */
bool job_open(const char *tag);
/* Picks the decisions for the source being compiled, and starts its report. May be repeated. */
void job_select_unit(const char *source);
/* The options decided for a function or the one that it is a clone of, or NULL. */
const char *job_options_for(const char *symbol);

/* Returns whether the options are marked as PROTOCOL_LINKED. */
bool job_read_options(const char *options, enum family family, struct choices *choices);

/* A runaway compile then fails, and the plain one takes over, before the machine starts to swap. */
void job_limit_memory(void);

/* `identifier` is the symbol, unless an asm label has renamed a C function. All after `symbol` may
 * be NULL. */
void report_function(const char *identifier, const char *symbol, const struct choices *applied,
                     const char *note, const struct features *values, const char *trace);
void report_defined(const char *symbol);
/* Says that the compile fails because its `file` line would change excluded code. */
void report_excluded_code(void);
/* Gives the reasons, each of which may be NULL, why a change to the whole unit could alter its
 * floating-point results. If the job asked for nothing else, this ends the compiler. */
void report_rounding(const char *within_unit, const char *with_lto);
bool report_send(void);

#endif
