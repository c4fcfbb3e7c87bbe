/* Turns the raw counts that an instrumented build writes into the files that
 * predict/decision/pgo_profile.h describes. Failures set the last error. */
#ifndef MLCC_TUNE_PGO_MERGE_H
#define MLCC_TUNE_PGO_MERGE_H

#include "measure/build/program.h"

/* Removes the counts that have been written to the folder so far. */
bool pgo_counts_clear(const struct program *program, const char *folder);
/* Turns the counts in the folder into profiles, with nothing in them that changes from run to run.
 * If that fails, the folder is removed. */
bool pgo_counts_merge(const struct program *program, const char *folder);

#endif
