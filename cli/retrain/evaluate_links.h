/* `mlcc-retrain evaluate --objective link`: the model of links against fixed choices. */
#ifndef MLCC_CLI_RETRAIN_EVALUATE_LINKS_H
#define MLCC_CLI_RETRAIN_EVALUATE_LINKS_H

#include "train/dataset.h"

void evaluate_links(const struct dataset *dataset, bool as_json);

#endif
