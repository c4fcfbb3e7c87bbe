/* Compiles for mlcc's own use, which write none of the user's files. */
#ifndef MLCC_CCWRAP_SCRATCH_COMPILE_H
#define MLCC_CCWRAP_SCRATCH_COMPILE_H

#include "ccwrap/call.h"
#include "extract/object.h"
#include "predict/decision/plugin_job.h"

/* Adds the user's options that affect code, then the words of `mode`, then one source. */
void scratch_add_arguments(struct child *child, const struct call *call, const char *mode,
                           const char *source, bool cplusplus);

/* Finishes the child's command, runs it and reads the object. */
bool scratch_compile(struct call *call, const struct unit_setup *setup, const char *mode,
                     bool disassemble, struct child *child, struct object *object);

/* Compiles the unit with a job, silently and without debug information.
 */
bool scratch_compile_job(struct call *call, const struct unit_setup *setup,
                         const struct unit_job *job, struct object *object);

#endif
