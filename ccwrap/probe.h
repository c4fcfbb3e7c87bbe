/* Learning about a unit by running the compiler on it. */
#ifndef MLCC_CCWRAP_PROBE_H
#define MLCC_CCWRAP_PROBE_H

#include "ccwrap/call.h"
#include "predict/decision/plugin_job.h"

#define NOTE_NO_CODE "it is inlined or unused, so it has no code of its own"

/* Preprocesses the unit, and gives it a function record with source features for each function. */
enum reason unit_read_source(struct call *call, const struct unit_setup *setup,
                             struct unit_analysis *analysis);

/* Compiles the unit as the user asked, which also names its functions if it is C++. Where it can,
 * it runs the user's own command, whose outputs can then stand if nothing is to change. */
enum reason unit_probe(struct call *call, const struct unit_setup *setup,
                       struct unit_analysis *analysis, struct plugin_report *report);
/* Adds the probe's ELF and IR features and its objections to the unit's records. */
void unit_take_probe(struct unit_analysis *analysis, const struct plugin_report *report);

#endif
