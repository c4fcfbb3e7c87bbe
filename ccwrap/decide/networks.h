/* Adds the model's evolved neural networks to functions' decisions. The plugin runs such a network
 * during the compile, to pick the next pass or to set the instruction scheduler's priorities. See
 * docs/internals/networks.md. */
#ifndef MLCC_CCWRAP_DECIDE_NETWORKS_H
#define MLCC_CCWRAP_DECIDE_NETWORKS_H

#include "ccwrap/call.h"
#include "predict/model/model.h"

/* Adds to the function's decision the networks that the `order` and `schedule` settings turn on. */
void networks_add(const struct call *call, const struct unit_setup *setup,
                  const struct model *model, struct function_record *function);

/* Adds the network that scores nests, if the choices jam them and it has beaten the estimate. */
void networks_add_for_nests(const struct model *model, enum family family, struct choices *choices);

/* Whether a network picks the order of passes under these choices, which may be NULL. */
bool networks_choose_order(const struct choices *choices);

#endif
