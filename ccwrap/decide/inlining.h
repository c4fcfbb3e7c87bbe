/* Inlining settings that mlcc chooses for a whole file. They can change which symbols the
 * object needs, so either ccwrap/verify/verify_object.h checks the object, or the plugin judges the
 * unit before it applies them. */
#ifndef MLCC_CCWRAP_DECIDE_INLINING_H
#define MLCC_CCWRAP_DECIDE_INLINING_H

#include "ccwrap/call.h"
#include "predict/model/model.h"

/* Whether the command, the settings and the plan leave the file's inlining to the model. */
bool inlining_is_left_to_model(const struct call *call, const struct unit_setup *setup,
                               const struct unit_analysis *analysis);

/* Proposes, in `analysis->inlining`, the settings of a tune that the model has learnt. Call once
 * the unit has been probed and its functions have their predictions. */
void inlining_take_from_tune(struct call *call, const struct unit_setup *setup,
                             struct unit_analysis *analysis);

/* Proposes the inlining of -O3, for a unit that is decided during its compile. With GCC, the
 * functions that should be cold do without. */
void inlining_start_from_o3(const struct call *call, const struct unit_setup *setup,
                            struct unit_analysis *analysis);

/* Takes that decision back, because the plugin has withheld it for this reason. */
void inlining_withdraw(struct unit_analysis *analysis, const char *reason);

/* Makes the proposal the file's decision in `analysis->file`, unless the plan or an attribute in
 * the source decides about one of its functions. */
void inlining_decide(const struct call *call, struct unit_analysis *analysis);

#endif
