/* A unit's part in the plan's profile: reading counts from it, or being instrumented to make one.
 */
#ifndef MLCC_CCWRAP_DECIDE_UNIT_PROFILE_H
#define MLCC_CCWRAP_DECIDE_UNIT_PROFILE_H

#include "ccwrap/call.h"

/* Whether this call is part of an instrumented build; see base/trial_protocol.h. */
bool unit_profile_instruments(void);

/* Sets `analysis->profile_line`, and returns true, if there are counts for the unit to use or it is
 * to be instrumented. Otherwise `analysis->note` says why not. */
bool unit_profile_choose(const struct call *call, const struct unit_setup *setup,
                         struct unit_analysis *analysis);

/* Appends the compiler's options for a unit with that decision. */
void unit_profile_add_options(const struct call *call, const struct file_decision *file,
                              struct strings *options);

/* What the plugin said of the profile's lines, in the form of a build record's `covered`. */
const char *unit_profile_coverage(const struct call *call, const struct unit_setup *setup,
                                  const struct plugin_report *report);

#endif
