/* Decisions with file scope that come from a plan or from the user's consent: a PGO profile,
 * inlining settings, and what prepares for the link, such as link-time optimisation (LTO). */
#ifndef MLCC_CCWRAP_DECIDE_FILE_DECISION_H
#define MLCC_CCWRAP_DECIDE_FILE_DECISION_H

#include "ccwrap/call.h"

/* Parses `setup->plan_text` into `plan`, and returns REASON_BAD_PLAN if it is invalid. If the plan
 * was made for another compiler or other options, only what still fits is kept, and
 * `analysis->note` says so. */
enum reason unit_read_plan(struct call *call, const struct unit_setup *setup,
                           struct unit_analysis *analysis, struct plan *plan);

/* Sets `analysis->file` to as much of the plan's decision for the file, and of what `allow` adds,
 * as is safe in this call, and `analysis->note` to why any part was left out. Call after
 * unit_read_source(). */
void file_decision_make(struct call *call, const struct unit_setup *setup,
                        struct unit_analysis *analysis, const struct plan *plan);

/* Whether the plan gives the file a PGO profile or LTO, so that its object is not compared with the
 * probe's. */
bool file_decision_prevents_verification(const struct file_decision *file);

/* Under a plan, mlcc 0.1 had Clang write bare bitcode, and such objects may still be in a build
 * tree. If this link has one, adds -flto to the call, reads the command again and returns the
 * result of command_read(). Otherwise returns `reason`, the result of the first reading. */
enum reason file_decision_add_lto_for_bitcode(struct call *call, enum reason reason);

/* Adds to `call->last_options` what the decision needs in the probe too. Adds nothing twice. */
void file_decision_set_sections(struct call *call, const struct file_decision *file);

/* Returns the compiler options that the units' file decisions need on the command line. LTO is not
 * among them; ccwrap/link/finish.h adds it. */
struct strings file_decision_options(const struct call *call);

#endif
