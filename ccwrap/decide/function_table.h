/* The list of a unit's functions: `analysis->code.functions`, with a record for each at the same
 * index of `analysis->functions`. In C, parsing the source finds every function. In C++, only the
 * compiler knows the full names of template instances, overloads and lambdas, so the list is
 * rebuilt from the plugin's report. Until then a function is known by its stem, which is the name
 * that all its overloads and instances share (see extract/names.h). */
#ifndef MLCC_CCWRAP_DECIDE_FUNCTION_TABLE_H
#define MLCC_CCWRAP_DECIDE_FUNCTION_TABLE_H

#include "ccwrap/call.h"
#include "predict/model/prediction.h"
#include "predict/protocol/plugin_job.h"

#define NOTE_NO_CODE "it is inlined or unused, so it has no code of its own"

/* Creates a record, with no decision, for each function that was found in the source. */
void function_table_start(struct unit_analysis *analysis);

/* The record of the unit's function called `name`, or NULL. */
struct function_record *function_table_find(const struct unit_analysis *analysis, const char *name);

/* For a C++ unit that is compiled without a probe: rebuilds the list from the stems that the source
 * defines and the names that the plan has. A stem's record then covers every function with that
 * stem, except one that the plan names in full. Does nothing in C. */
void function_table_from_stems(const struct unit_setup *setup, struct unit_analysis *analysis,
                               const struct plan *plan);
/* Rebuilds a C++ unit's list from the functions in `report` and the names in `more`. A function
 * that is new to the list starts with a copy of its stem's record, if there is one. Does nothing in
 * C. */
void function_table_from_report(const struct unit_setup *setup, struct unit_analysis *analysis,
                                const struct plugin_report *report, const struct strings *more);

/* Moves the decisions that were made during the compile into the list. A function that the parser
 * could not read, and that was decided by its IR alone, is added to it. */
void function_table_add_asked(const struct unit_setup *setup, struct unit_analysis *analysis);

/* Returns a record with no decision for the function that the compiler calls `name`, which need not
 * be in the list. `source` gets what the source says about it. */
struct function_record function_table_describe(const struct unit_setup *setup,
                                               const struct unit_analysis *analysis,
                                               const char *name, struct source_function *source);

/* Removes the function's decision and the model's figures for it, and records `origin` and `note`
 * as the reason. Does nothing if it has no decision. */
void function_withdraw(struct function_record *function, enum origin origin, const char *note);
/* Copies a prediction's decision, figures and reasons into the function's record. */
void function_take_prediction(struct function_record *function,
                              const struct prediction *prediction);

#endif
