/* Takes in the counts that the programs of `mlcc profile --instrument` have written elsewhere. */
#ifndef MLCC_PROFILE_IMPORT_H
#define MLCC_PROFILE_IMPORT_H

#include "measure/build/program.h"

/* Puts the folders' counts where the session's own runs would. Fails, setting the last error, if
 * one has none, or has a file that is damaged or is not from this build. */
bool import_counts(const struct session *session, const struct program *program,
                   const struct strings *folders);

/* Whether each folder has files of counts. It needs no build. If not, it sets the last error. */
bool import_has_counts(const struct strings *folders);

#endif
