/* What a build that counts leaves in a folder of profiles, and how that becomes the files of
 * predict/profile.h. */
#ifndef MLCC_LEARN_TUNE_COUNTS_H
#define MLCC_LEARN_TUNE_COUNTS_H

#include "learn/tune/program.h"

/* Forgets what has been counted so far. */
bool counts_clear(const struct program *program, const char *folder);
/* Makes the profiles, with nothing in them that changes from run to run. If that fails, the folder
 * is left with none. */
bool counts_finish(const struct program *program, const char *folder);

#endif
