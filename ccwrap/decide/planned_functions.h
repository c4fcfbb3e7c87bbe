/* What a plan still says about a unit's functions, now that its source may have been edited. */
#ifndef MLCC_CCWRAP_DECIDE_PLANNED_FUNCTIONS_H
#define MLCC_CCWRAP_DECIDE_PLANNED_FUNCTIONS_H

#include "ccwrap/unit.h"

/* Marks the functions that the tune did not see in this unit. Returns whether the plan leaves
 * nothing for the model to decide. Call after unit_read_source(). */
bool planned_functions_mark_new(const struct unit_setup *setup, struct unit_analysis *analysis);

/* The plan's line for a function, or NULL. A function that is new in this unit takes the tuned line
 * that it had in another. */
const struct decision *planned_functions_find(const struct unit_setup *setup,
                                              const struct plan *plan,
                                              const struct source_function *function);

/* For a tune's record of the unit: the keys of its functions' names, as in
 * predict/plan/name_filter.h, separated by spaces. */
const char *planned_functions_keys(const struct unit_setup *setup, const struct source_unit *code);

#endif
