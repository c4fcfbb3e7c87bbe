/* The wrapper's part in keeping floating-point results the same as in the plain build: the setting,
 * and the changes that apply to a whole file. The plugins judge single functions. See
 * docs/internals/floating-point.md. */
#ifndef MLCC_CCWRAP_VERIFY_FLOATING_POINT_H
#define MLCC_CCWRAP_VERIFY_FLOATING_POINT_H

#include "ccwrap/call.h"

/* Returns why a change to the whole file could alter the unit's results, or NULL if it cannot. The
 * change is LTO if `with_lto` is set. Otherwise it is a profile, inlining settings, or options on
 * the command line. Runs the compiler, unless the unit's probe has already given the answer; if
 * that run fails, returns a reason and sets `call->rounding_check_failed`. */
const char *floating_point_file_hazard(struct call *call, const struct unit_setup *setup,
                                       struct unit_analysis *analysis, bool with_lto);

/* Removes from `choices`, a plan's decision for the file, whatever could alter the results of any
 * unit of the call, and puts the reason in `analysis->note`. For a profile or LTO in a call with
 * one source, it may set `analysis->rounding_is_assumed` instead. If that compile then reports a
 * hazard, the unit must be decided again with the report in `analysis->rounding`. */
void floating_point_restrict_file(struct call *call, struct unit_analysis *analysis,
                                  struct choices *choices);

#endif
