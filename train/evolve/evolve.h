/* Evolves one policy's networks on some corpus programs, and judges them on others. */
#ifndef MLCC_TRAIN_EVOLVE_EVOLVE_H
#define MLCC_TRAIN_EVOLVE_EVOLVE_H

#include "cache/record.h"
#include "train/evolve/evolution.h"

/* Gives a record of the kind RECORD_POLICY. If it is cut off, the same request resumes. */
bool evolve(const struct evolution *evolution, struct policy_record *result);

#endif
