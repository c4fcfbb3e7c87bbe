/* The user's command exactly as it was typed, which every fall-back ends in. */
#ifndef MLCC_CCWRAP_PLAIN_COMPILE_H
#define MLCC_CCWRAP_PLAIN_COMPILE_H

#include "ccwrap/call.h"
#include "predict/protocol/plugin_job.h"

struct outcome {
    int status; /* as from wait() */
    uint64_t cpu_us;
    struct plugin_report report; /* empty unless the plugin applied decisions */
};

/* For a child that has ended. */
struct outcome outcome_of(const struct child *child);

/* That command, not yet started. */
struct child plain_command(const struct call *call);

/* Runs the user's command untouched, waits for it and fills in `outcome`. Returns false only if it
 * cannot be started. */
bool compile_plain(struct call *call, struct outcome *outcome);

/* Replaces this process by the user's command. If that fails, exits with 126 or 127 as a shell
 * does. */
_Noreturn void compile_pass_through(struct call *call);

#endif
