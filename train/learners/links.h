/* Fits the model of links by ridge regression, and judges it on programs that it has not seen. All
 * memory is in the arena. */
#ifndef MLCC_TRAIN_LEARNERS_LINKS_H
#define MLCC_TRAIN_LEARNERS_LINKS_H

#include "predict/model/link_model.h"
#include "train/dataset.h"

/* One program, with the means of its measurements. */
struct link_example {
    const char *program;
    const char *group; /* programs that share code have the same */
    struct link_features features;
    struct link_effects effects;
    double peak_ratios[LINK_CANDIDATE_COUNT];
    size_t counts[LINK_CANDIDATE_COUNT]; /* of records; 0 if the candidate was not measured */
};

struct link_examples {
    struct link_example *items;
    size_t count;
};

struct link_examples link_examples_gather(const struct dataset *dataset);

/* Leaves out the examples of `group`, unless that is NULL. */
struct link_model links_train(const struct link_examples *examples, const char *group);

/* What a model that is trained on `training`, without the example's group, chooses for it among the
 * candidates that were measured; LINK_CANDIDATE_COUNT for the plain link. */
size_t links_choose_unseen(const struct link_examples *training,
                           const struct link_example *example);

/* The mean worth of such choices for all of `judged`. */
double links_worth(const struct link_examples *training, const struct link_examples *judged);

#endif
