/* Code that is left alone, because the user says so or because it may handle secrets. An exclusion
 * belongs to the file that defines the code, so it holds in every unit that includes that file. The
 * wrapper finds the excluded files and names, and the plugin finds their code. */
#ifndef MLCC_CCWRAP_DECIDE_EXCLUSIONS_H
#define MLCC_CCWRAP_DECIDE_EXCLUSIONS_H

#include "ccwrap/call.h"

/* Whether the source is excluded by an `exclude` setting or by a comment at its top. */
bool exclusions_cover_source(const struct call *call, const struct project *project,
                             const char *source);

/* Writes `analysis->exclusions`, from the files that the unit includes, from the plans, and from
 * the signs of secrets in its functions. Call
 * after unit_read_source(). Adds the settings files and plans that it consults to
 * `analysis->dependencies`. */
void exclusions_find(const struct call *call, const struct unit_setup *setup,
                     struct unit_analysis *analysis, const struct plan *plan);

/* Whether the user's own LTO could inline another file's excluded code into this unit. A decision
 * for the whole file would then change that code, and no plugin would see it. */
bool exclusions_may_arrive_by_lto(const struct call *call, const struct unit_setup *setup,
                                  const struct unit_analysis *analysis, const struct plan *plan);

/* Under GCC's LTO, gives each excluded source of the call a job that only marks its functions, so
 * that the link can see where they are inlined. Returns whether there is such a source. */
bool exclusions_mark_for_lto(struct call *call);

/* Call when the plugin has failed a compile because a decision for the whole file would change
 * excluded code. Withdraws every unit's file decision, and makes the jobs again. Returns false,
 * with nothing changed, if a unit came from the cache or no unit has such a decision. */
bool exclusions_withdraw_file_decisions(struct call *call, const char *reason);

#endif
