/* The clusters learner, after Coons et al. (2008), section 4.4. Functions are clustered by how they
 * respond to the candidates. A classifier learns to tell the cluster from the features, and each
 * class gets its own estimates of what the candidates save. */
#ifndef MLCC_TRAIN_LEARNERS_CLUSTERS_H
#define MLCC_TRAIN_LEARNERS_CLUSTERS_H

#include "train/learners/training_set.h"

enum { CLUSTER_COUNT = 5 };

/* Returns the cluster of each example, as an array in the arena. Some clusters may be empty. */
const uint8_t *clusters_find(const struct training_set *training_set);

/* The learner's `fit` function; see learners.h. */
bool clusters_fit(const struct training_set *training_set, struct estimator *estimator);

#endif
