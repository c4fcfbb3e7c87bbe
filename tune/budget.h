/* Fits a tune to its budget, or the budget to the tune. */
#ifndef MLCC_TUNE_BUDGET_H
#define MLCC_TUNE_BUDGET_H

#include "tune/tuner.h"

/* The least that a tune takes when the user gives no budget, in seconds. */
enum { USUAL_BUDGET = 300 };

/* Why the user's budget is too small even for one candidate, or NULL. It needs only the plain
 * build. */
const char *budget_obstacle(const struct tuner *tuner);

/* Call once the baseline is established. Sets the tuner's `budget` and `brief`, and announces any
 * difference from what the user asked for. */
void budget_settle(struct tuner *tuner);

/* Whether the one candidate of a brief tune can have LTO. */
bool budget_allows_lto(const struct tuner *tuner);

#endif
