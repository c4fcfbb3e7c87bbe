/* Gives functions the evolved networks of the model. */
#ifndef MLCC_CCWRAP_NETWORKS_H
#define MLCC_CCWRAP_NETWORKS_H

#include "ccwrap/call.h"
#include "predict/model/model.h"

/* Adds to a function's decision the networks that the settings turn on. */
void networks_add(const struct call *call, const struct unit_setup *setup,
                  const struct model *model, struct function_record *function);

/* Whether the decision leaves its order to a network. `choices` may be NULL. */
bool networks_choose_order(const struct choices *choices);

#endif
