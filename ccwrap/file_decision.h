/* What a plan asks of a file as a whole: a profile, link-time optimisation, inlining settings. */
#ifndef MLCC_CCWRAP_FILE_DECISION_H
#define MLCC_CCWRAP_FILE_DECISION_H

#include "ccwrap/call.h"

/* Reads the unit's plan. Of one for another compiler or other options, only exclusions remain. */
enum reason unit_read_plan(struct call *call, const struct unit_setup *setup,
                           struct unit_analysis *analysis, struct plan *plan);

/* Takes as much of the plan's decision for the file as is safe in this call. Needs the unit's
 * source to be read. */
void file_decision_from_plan(struct call *call, const struct unit_setup *setup,
                             struct unit_analysis *analysis, const struct plan *plan);

/* Whether it has a PGO profile or LTO, so that the object cannot be compared with the probe's. */
bool file_decision_prevents_verification(const struct file_decision *file);

/* Under a plan, mlcc 0.1 had Clang write bare bitcode, and such objects may still be in a build
 * tree. If a link without LTO has one, makes the call an LTO link and returns what command_read()
 * says of that. Otherwise returns `reason`, which is what it said before. */
enum reason file_decision_add_lto_for_bitcode(struct call *call, enum reason reason);

/* The options that the call's plans put on the command line. LTO is added by ccwrap/lto/lto.h. */
struct strings file_decision_options(const struct call *call);

#endif
