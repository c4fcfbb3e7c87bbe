/* A tune's progress on stderr: one line that keeps changing, on a terminal, and otherwise nothing.
 */
#ifndef MLCC_TOOLS_PROGRESS_H
#define MLCC_TOOLS_PROGRESS_H

#include "tune/tune.h"

void progress_show(const struct tune_progress *progress);
void progress_clear(void);

#endif
