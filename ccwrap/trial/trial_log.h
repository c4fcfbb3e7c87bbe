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

/* In a build for a PGO run: the base name of the file that GCC writes the unit's counts to, and
 * whether the call's counters are atomic. */
const char *trial_counts_name(const struct call *call, const struct unit_setup *setup);
bool trial_counts_atomically(const struct call *call);

/* Passes on what the plugin said of the functions that it instrumented, or gave counts to. */
void trial_log_profile(const struct call *call, const struct plugin_report *report);

/* Appends to the tune's trial log the files that the call writes, its outcome `reason`, and the
 * build records of its units. */
void trial_log_call(const struct call *call, enum reason reason);

/* The `hot` lines for the plugin's job, if this call is part of a tune's partial build. */
struct text trial_hot_lines(void);

/* Notes that the build did not name mlcc as its compiler. */
void trial_note_intercepted(void);

#endif
