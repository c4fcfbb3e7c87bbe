/* What a model would do to a measured program, and what the program's trials say would come of it.
 * An estimate: nothing is built, and functions too cold to time are taken to gain nothing. */
#ifndef MLCC_TRAIN_LEARNERS_OFFLINE_EVAL_H
#define MLCC_TRAIN_LEARNERS_OFFLINE_EVAL_H

#include "predict/model/speed.h"
#include "train/learners/speed_data.h"

struct offline_eval {
    const struct measured_program *program;
    struct candidate_scores *functions, *files; /* as the member's */
    bool from_candidate_set; /* the functions' candidates are the cohort's menu */
};

struct offline_eval offline_eval_make(const struct speed_model *model, enum feature_set feature_set,
                                      const struct measured_program *program);

/* On the whole program, with the decisions that pay at this price. */
struct impact offline_eval_at_size_penalty(const struct offline_eval *offline_eval,
                                           double size_penalty);

/* The same with one of the menu for every function, and one for every file; SIZE_MAX for none. */
struct impact offline_eval_of_all(const struct offline_eval *offline_eval, size_t for_functions,
                                  size_t for_files);
/* And with whichever of the menus was best for each timed function and file. */
struct impact offline_eval_of_oracle(const struct speed_data *speed_data,
                                     const struct measured_program *program);

#endif
