/* The order of a tune's stages, and how the budget is divided among them. */
#ifndef MLCC_TUNE_STAGES_H
#define MLCC_TUNE_STAGES_H

#include "tune/incumbent.h"

/* The words that --stages takes. */
struct strings stage_keys(void);

/* Runs the stages on a tuner whose baseline is established. Returns the incumbent, whose best build
 * may be the plain one. */
struct incumbent stages_run(struct tuner *tuner);

#endif
