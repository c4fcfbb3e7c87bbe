/* Makes the profiles for profile-guided optimisation. */
#ifndef MLCC_TUNE_PGO_RUN_H
#define MLCC_TUNE_PGO_RUN_H

#include "tune/tuner.h"

/* Runs the workloads on an instrumented build, and changes `variant` so that each of their units
 * uses the profile. Returns why there is no profile, or NULL. */
const char *pgo_run(struct tuner *tuner, struct variant *variant);

/* Call after the first build with that profile, which completes it. Later builds can then carry
 * counts over to functions that other inlining settings have changed. */
void pgo_keep_branches(struct tuner *tuner);

#endif
