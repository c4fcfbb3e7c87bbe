/* Follows what the user writes in the project's plan while a tune runs. */
#ifndef MLCC_TUNE_PLAN_EDITS_H
#define MLCC_TUNE_PLAN_EDITS_H

#include "tune/tuner.h"

/* If the real plan has changed since it was last read, takes the user's lines from it again, and
 * returns the build of `best` with those lines in place of the decisions that they override.
 * Otherwise returns `best`. Stops the engine if the plan cannot be read. */
struct build *plan_edits_follow(struct tuner *tuner, struct build *best);

#endif
