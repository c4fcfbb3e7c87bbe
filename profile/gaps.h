/* Says where a profile's counts are missing or inexact, and why. */
#ifndef MLCC_PROFILE_GAPS_H
#define MLCC_PROFILE_GAPS_H

#include "base/process/descendants.h"
#include "profile/counted.h"

/* The cause and the cure, if an instrumented build has failed with `message` for a known reason.
 * Otherwise a sentence that quotes it. */
const char *gaps_explain_build_failure(const char *message);

/* Why no profile can be made, if the build's command or a compile in its log uses another; or NULL.
 */
const char *gaps_explain_own_pgo(const char *command, const struct trial_log *log);

/* The same, if the programs could not write their counts to the session's folder. */
const char *gaps_explain_unusable_folder(const struct session *session, enum family family);

/* The same, if a server's main process has not saved its counts. That is the first of `processes`
 * that had counters. */
const char *gaps_explain_lost_server(const struct session *session,
                                     const struct processes *processes, bool must_have_counters);

/* Adds a sentence if the build linked files from below `root` that it has not written `since`. */
void gaps_add_stale_inputs(const struct session *session, const char *root, struct timespec since,
                           struct strings *warnings);

/* Adds a sentence for each program with processes that ended without saving their counts. */
void gaps_add_lost_processes(const struct session *session, struct strings *warnings);

/* Adds a sentence for the sources in an instrumented build's log that have no counters. */
void gaps_add_uncounted_sources(const struct trial_log *log, const struct program *program,
                                struct strings *warnings);

/* Whether threads have run, while some counters were not atomic. */
bool gaps_has_races(const struct session *session);

/* Why the runs have counted nothing, or NULL if they have counted something. */
const char *gaps_explain_empty(const struct session *session,
                               const struct counted_functions *functions);

/* Whether the build has no counters, because its sources may handle secrets. */
bool gaps_are_all_secrets(const struct trial_log *log);

#endif
