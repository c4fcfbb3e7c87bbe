/* The model's inlining settings for a file. They can change which symbols the file needs, so they
 * are taken only where its object is vetted. */
#ifndef MLCC_CCWRAP_INLINING_H
#define MLCC_CCWRAP_INLINING_H

#include "ccwrap/call.h"
#include "predict/model/model.h"

/* Whether the command, the settings and the plan leave the file's inlining to the model. */
bool inlining_is_left_to_model(const struct call *call, const struct unit_setup *setup,
                               const struct plan *plan);

/* Sets `unit->analysis.inlining`, once the unit is probed and its functions are decided. */
void inlining_predict(struct call *call, const struct unit_setup *setup,
                      struct unit_analysis *analysis, const struct model *model);

/* Makes that the file's decision, unless one of its functions is to stay as the user has it.
 */
void inlining_decide(const struct call *call, struct unit_analysis *analysis);

#endif
