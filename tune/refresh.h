/* `mlcc tune --refresh`: what a tune takes over from the project's plan. */
#ifndef MLCC_TUNE_REFRESH_H
#define MLCC_TUNE_REFRESH_H

#include "measure/build/variant.h"

/* The variant that the plan's tuned lines make of the program as it is now. Each function whose
 * tuning still holds is made `fixed`, so that only new and rewritten ones are searched. Returns
 * false, with the last error, if the plan has nothing for this build. */
bool refresh_read_plan(struct program *program, struct variant *variant);

#endif
