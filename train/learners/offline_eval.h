/* Estimates what a model would do to a measured program, by looking up its decisions in the
 * program's trials. Nothing is built, and functions too cold to time are taken to gain nothing.
 * Each `struct impact` returned here is for the whole program. */
#ifndef MLCC_TRAIN_LEARNERS_OFFLINE_EVAL_H
#define MLCC_TRAIN_LEARNERS_OFFLINE_EVAL_H

#include "predict/model/scores.h"
#include "train/learners/speed_data.h"

struct offline_eval {
    const struct measured_program *program;
    struct candidate_scores *functions; /* for each of the program's functions */
    bool from_candidate_set; /* false if the model proposes choices outside the candidate set */
};

/* Scores every function of `program` with the model. The result is in the arena. */
struct offline_eval offline_eval_make(const struct speed_model *model, enum feature_set feature_set,
                                      const struct measured_program *program);

/* Returns the impact of the decisions that the model takes at this size penalty. */
struct impact offline_eval_at_size_penalty(const struct offline_eval *offline_eval,
                                           double size_penalty);

/* Returns the impact of giving the candidate with this index to every function. */
struct impact offline_eval_of_all(const struct offline_eval *offline_eval, size_t candidate);
/* Returns the impact of giving each timed function the candidate that measured best
 * for it. */
struct impact offline_eval_of_oracle(const struct speed_data *speed_data,
                                     const struct measured_program *program);

#endif
