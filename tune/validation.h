/* The final word on the best build, from runs that played no part in choosing it. */
#ifndef MLCC_TUNE_VALIDATION_H
#define MLCC_TUNE_VALIDATION_H

#include "tune/tuner.h"

/* The seconds to set aside for it. */
double verdict_cost(const struct lab *lab);

/* Fills in the result's figures. Returns why the build does not deserve a plan, or NULL. */
const char *verdict_reach(struct lab *lab, struct build *best);

#endif
