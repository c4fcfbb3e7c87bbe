/* Makes the profiles for profile-guided optimisation. */
#ifndef MLCC_TUNE_PGO_RUN_H
#define MLCC_TUNE_PGO_RUN_H

#include "tune/tuner.h"

/* Runs the workloads on a build that counts, and gives `variant` a profile for each unit that
 * they ran. Returns why there is none, or NULL. */
const char *pgo_run(struct tuner *tuner, struct variant *variant);

/* The session's folder of profiles. */
const char *pgo_folder(const struct tuner *tuner);

#endif
