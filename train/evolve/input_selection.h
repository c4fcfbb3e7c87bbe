/* Chooses the inputs of the networks for pass orders with the lasso, as Coons et al. do before they
 * run NEAT. With fewer inputs, a random new link is more often a useful one. */
#ifndef MLCC_TRAIN_EVOLVE_INPUT_SELECTION_H
#define MLCC_TRAIN_EVOLVE_INPUT_SELECTION_H

#include "train/evolve/transition_cache.h"

/* Regresses what each pass saves after the stock sequence on the functions' features there. Returns
 * a bit for each input that the lasso does not keep. It returns 0 while the measurements say
 * nothing, and never includes the inputs before ORDER_FIRST_FEATURE. */
uint64_t input_selection_ignored(const struct transition_cache *caches, size_t count);

#endif
