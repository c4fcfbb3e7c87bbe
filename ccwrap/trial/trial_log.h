/* The wrapper's part in the builds that `mlcc tune` and `mlcc profile` run; see
 * base/trial_protocol.h. Outside such a build, these do nothing. */
#ifndef MLCC_CCWRAP_TRIAL_TRIAL_LOG_H
#define MLCC_CCWRAP_TRIAL_TRIAL_LOG_H

#include "ccwrap/call.h"

/* If the call is a link, removes its options to strip symbols, so that samples can be traced to
 * functions. In a build for a PGO run, also adds the library that writes profiles. */
void trial_adjust_link(struct call *call);

/* Enters the files that the call is about to write in the undo log, if the build names one. */
void trial_log_outputs(const struct call *call);

/* Passes on what the plugin said of the functions that it instrumented, or gave counts to. */
void trial_log_profile(const struct call *call, const struct plugin_report *report);

/* Appends to the tune's trial log the files that the call writes, its outcome `reason`, and the
 * build records of its units. */
void trial_log_call(const struct call *call, enum reason reason);

/* Notes it if the build, which ran `program`, did not name mlcc as its compiler. */
void trial_note_intercepted(const char *program);

#endif
