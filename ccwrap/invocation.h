/* The ways of calling the wrapper: `mlcc ARGS`, `mlcc COMPILER ARGS`, `mlcc ccache COMPILER ARGS`,
 * a link named after a compiler, and `mlcc SUBCOMMAND`. */
#ifndef MLCC_CCWRAP_INVOCATION_H
#define MLCC_CCWRAP_INVOCATION_H

#include "ccwrap/call.h"

/* If the arguments name one of mlcc's own subcommands, replaces this process by the program that
 * implements them. Otherwise returns. */
void invocation_exec_subcommand(int argc, char **argv);

/* Fills in the call's arguments, launcher and compiler; `call->settings` must be loaded. Returns
 * false, with error_last() set, if there is no such compiler. */
bool invocation_read(struct call *call, int argc, char **argv);

#endif
