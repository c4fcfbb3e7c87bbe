/* Runs the compiler to learn about a unit. Preprocessing gives the source features. The probe,
 * which is a compile with the user's options and no decision, gives the features of the IR and of
 * the object, and is the baseline for later comparisons. Functions that return a reason return
 * REASON_NONE on success. */
#ifndef MLCC_CCWRAP_PROBE_H
#define MLCC_CCWRAP_PROBE_H

#include "ccwrap/call.h"
#include "predict/protocol/plugin_job.h"

/* Preprocesses and parses the unit into `analysis->code`, and creates a record with source features
 * for each function. */
enum reason unit_read_source(struct call *call, const struct unit_setup *setup,
                             struct unit_analysis *analysis);

/* Runs the probe, and fills in `analysis->probe` and the plugin's `report`. For C++ it also
 * rebuilds the list of functions. Where it can, it runs the user's own command, so that no second
 * compile is needed if there turns out to be no decision. */
enum reason unit_probe(struct call *call, const struct unit_setup *setup,
                       struct unit_analysis *analysis, struct plugin_report *report);
/* Copies the probe's ELF and IR features into the function records, and marks the functions that
 * the plugin found ineligible for any change. */
void unit_take_probe(struct unit_analysis *analysis, const struct plugin_report *report);

#endif
