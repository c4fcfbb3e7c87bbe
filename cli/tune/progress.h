/* Shows a tune's progress on stderr, as one line that is redrawn. Prints nothing unless stderr is a
 * terminal. */
#ifndef MLCC_CLI_TUNE_PROGRESS_H
#define MLCC_CLI_TUNE_PROGRESS_H

#include "tune/tune.h"

void progress_show(const struct tune_progress *progress);

/* Erases the line. Call it before printing anything else. */
void progress_clear(void);

#endif
