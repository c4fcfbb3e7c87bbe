/* Compiles for mlcc's own use, which write none of the user's files. */
#ifndef MLCC_CCWRAP_SCRATCH_COMPILE_H
#define MLCC_CCWRAP_SCRATCH_COMPILE_H

#include "ccwrap/call.h"
#include "extract/elf/object.h"
#include "predict/protocol/plugin_job.h"

/* Appends to the child's arguments the user's options that affect code, then the space-separated
 * options in `mode`, then `source` with its language. */
void scratch_add_arguments(struct child *child, const struct call *call, const char *mode,
                           const char *source, bool cplusplus);

/* Appends those arguments to `child`, runs it with its object going to an unnamed file, and reads
 * that into `object`. `disassemble` is as for object_read(). Returns false if the compile or the
 * reading fails. */
bool scratch_compile(struct call *call, const struct unit_setup *setup, const char *mode,
                     bool disassemble, struct child *child, struct object *object);

/* The same for a compile that applies `job`, with no warnings and no debug information. */
bool scratch_compile_job(struct call *call, const struct unit_setup *setup,
                         const struct unit_job *job, struct object *object);

#endif
