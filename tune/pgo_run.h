/* Makes the profiles for profile-guided optimisation. */
#ifndef MLCC_TUNE_PGO_RUN_H
#define MLCC_TUNE_PGO_RUN_H

#include "tune/tuner.h"

/* Runs the workloads on an instrumented build, and changes `variant` so that each unit which they
 * ran uses its profile. Returns why there is no profile, or NULL. */
const char *pgo_run(struct tuner *tuner, struct variant *variant);

/* Where those profiles are, in the session's folder. */
const char *pgo_folder(const struct tuner *tuner);

#endif
