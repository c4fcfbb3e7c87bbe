/* What a build that counts leaves in a folder of profiles, and how that becomes the files of
 * predict/decision/pgo_profile.h. */
#ifndef MLCC_TUNE_PGO_MERGE_H
#define MLCC_TUNE_PGO_MERGE_H

#include "measure/build/program.h"

/* Forgets what has been counted so far. */
bool pgo_counts_clear(const struct program *program, const char *folder);
/* Makes the profiles, with nothing in them that changes from run to run. If that fails, the folder
 * is left with none. */
bool pgo_counts_merge(const struct program *program, const char *folder);

#endif
