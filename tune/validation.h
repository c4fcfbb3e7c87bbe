/* Measures the best build against the plain one, on fresh runs that played no part in choosing it.
 */
#ifndef MLCC_TUNE_VALIDATION_H
#define MLCC_TUNE_VALIDATION_H

#include "tune/tuner.h"

/* The seconds to reserve for the validation. */
double validation_cost(const struct tuner *tuner);

/* Fills in the result's figures. Returns why the build does not deserve a plan, or NULL. */
const char *validation_run(struct tuner *tuner, struct build *best);

#endif
