/* The functions of a unit, each with its record. In C the source names them all. In C++ templates,
 * overloads and lambdas leave that to the compiler, so the list grows as it speaks. */
#ifndef MLCC_CCWRAP_FUNCTION_TABLE_H
#define MLCC_CCWRAP_FUNCTION_TABLE_H

#include "ccwrap/call.h"
#include "predict/decision/plugin_job.h"
#include "predict/model/prediction.h"

/* Gives a record to each function that the source has named. */
void function_table_start(struct unit_analysis *analysis);

/* The record of the unit's function called `name`, or NULL. */
struct function_record *function_table_find(const struct unit_analysis *analysis, const char *name);

/* These do nothing in C. Before a compile with no probe, a stem stands for all functions that have
 * it, unless the plan names one in full. */
void function_table_from_stems(const struct unit_setup *setup, struct unit_analysis *analysis,
                               const struct plan *plan);
/* Makes the list that of the functions in a report, and of `more`. One that is new starts with the
 * record of its stem, if that has one. */
void function_table_from_report(const struct unit_setup *setup, struct unit_analysis *analysis,
                                const struct plugin_report *report, const struct strings *more);

/* Takes back a function's decision, if it has one, and all that was predicted of it. */
void function_withdraw(struct function_record *function, enum origin origin, const char *note);
/* Copies a prediction's decision, figures and reasons into the function's record. */
void function_take_prediction(struct function_record *function,
                              const struct prediction *prediction);

#endif
