/* A unit's part in the plan's profile: reading counts from it, or being instrumented to make one.
 */
#ifndef MLCC_CCWRAP_DECIDE_UNIT_PROFILE_H
#define MLCC_CCWRAP_DECIDE_UNIT_PROFILE_H

#include "ccwrap/call.h"

/* In an instrumented build: the base name of the file that GCC writes the unit's counts to, and
 * whether the call's counters are atomic. */
const char *unit_profile_counts_name(const struct call *call, const struct unit_setup *setup);
bool unit_profile_counts_atomically(const struct call *call);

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

/* Whether the plan has a profile from a compiler of the call's family. */
bool unit_profile_exists(const struct call *call, const struct unit_setup *setup,
                         struct unit_analysis *analysis);

#endif
