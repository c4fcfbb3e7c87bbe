/* Evolves one policy's networks on some corpus programs, and evaluates them on holdout programs. */
#ifndef MLCC_TRAIN_EVOLVE_EVOLVE_H
#define MLCC_TRAIN_EVOLVE_EVOLVE_H

#include "cache/feedback/record.h"
#include "train/evolve/evolution.h"

/* Fills in `result`, but for its compiler, with the best networks and their holdout results, in the
 * arena. Sets the last error on failure. After an interruption, the same request resumes from a
 * checkpoint. */
bool evolve(const struct evolution *evolution, struct policy_record *result);

#endif
