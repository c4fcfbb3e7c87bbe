/* The compile that the user gets. */
#ifndef MLCC_CCWRAP_COMPILE_H
#define MLCC_CCWRAP_COMPILE_H

#include "ccwrap/call.h"
#include "predict/decision/plugin_job.h"

struct outcome {
    int status; /* as from wait() */
    uint64_t cpu_us;
    struct plugin_report report; /* empty unless the plugin applied decisions */
};

/* Runs the user's command with the units' decisions, and shows its output only if it may stand.
 * Any reason calls for compile_plain(). */
enum reason compile_decided(struct call *call, struct outcome *outcome);

/* Runs the user's command untouched, and waits for it. Fails only if it cannot be started. */
bool compile_plain(struct call *call, struct outcome *outcome);

/* Becomes the user's command. */
_Noreturn void compile_pass_through(struct call *call);

#endif
