/* Finds the folders that make up the tree that a build uses. Results are resolved paths. A folder
 * that much else shares, such as the home folder or /tmp, is never among them. */
#ifndef MLCC_MEASURE_BUILD_FOLDERS_H
#define MLCC_MEASURE_BUILD_FOLDERS_H

#include "measure/build/builder.h"

/* Before any build: the folders that a shell command which starts in `top` changes to, as in
 * `make -C ..`. */
struct strings folders_of_command(const char *command, const char *top);
/* After a build: folders that hold its outputs and are not yet in the workspace. */
struct strings folders_of_outputs(const struct workspace *workspace,
                                  const struct trial_log *trial_log);
/* Likewise for its sources: `root`, which is the plan's folder, if it is needed; else nothing. */
struct strings folders_of_sources(const struct workspace *workspace,
                                  const struct trial_log *trial_log, const char *root);
/* Whether much besides one project is likely to be in the folder. */
bool folder_is_shared(const char *folder);

#endif
