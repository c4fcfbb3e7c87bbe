/* Measures random nests, lets each learner learn from four fifths of them, and judges the learners
 * on the rest, beside the estimate alone and the model's own network. */
#ifndef MLCC_TRAIN_NESTS_COMPETITION_H
#define MLCC_TRAIN_NESTS_COMPETITION_H

#include "cache/feedback/record.h"
#include "train/evolve/evolution.h"

/* Each of the evolution's rounds measures one source. Fills in all of `result` but its compiler, in
 * the arena. Sets the last error on failure. The same request resumes. */
bool nest_competition_run(const struct evolution *evolution, struct policy_record *result);

#endif
