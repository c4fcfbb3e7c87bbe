/* After Coons et al. (2008), section 4.4: functions are clustered by how they respond to the menu,
 * a classifier learns the clusters from the features, and each class gets a specialist. */
#ifndef MLCC_TRAIN_LEARNERS_CLUSTERS_H
#define MLCC_TRAIN_LEARNERS_CLUSTERS_H

#include "train/learners/training_set.h"

enum { CLUSTER_COUNT = 5 };

/* For each of the course's examples, its cluster. Some clusters may be empty. */
const uint8_t *clusters_find(const struct training_set *training_set);
bool clusters_fit(const struct training_set *training_set, struct estimator *estimator);

#endif
