/* The final compile, which writes the user's output files: with mlcc's decisions, or exactly as the
 * user typed it (the "plain" compile). */
#ifndef MLCC_CCWRAP_COMPILE_H
#define MLCC_CCWRAP_COMPILE_H

#include "ccwrap/call.h"
#include "predict/protocol/plugin_job.h"

struct outcome {
    int status; /* as from wait() */
    uint64_t cpu_us;
    struct plugin_report report; /* empty unless the plugin applied decisions */
};

/* Runs the user's command with each unit's job, and fills in `outcome`. The compiler's messages are
 * held back, and are shown only if the result is accepted. If this returns a reason other than
 * REASON_NONE, nothing was shown, and the caller must run the plain compile. */
enum reason compile_decided(struct call *call, struct outcome *outcome);

/* Runs the user's command untouched, waits for it and fills in `outcome`. Returns false only if it
 * cannot be started. */
bool compile_plain(struct call *call, struct outcome *outcome);

/* Replaces this process by the user's command. If that fails, exits with 126 or 127 as a shell
 * does. */
_Noreturn void compile_pass_through(struct call *call);

#endif
