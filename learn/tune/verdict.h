/* The final word on the best build, from runs that played no part in choosing it. */
#ifndef MLCC_LEARN_TUNE_VERDICT_H
#define MLCC_LEARN_TUNE_VERDICT_H

#include "learn/tune/lab.h"

/* The seconds to set aside for it. */
double verdict_cost(const struct lab *lab);

/* Fills in the result's figures. Returns why the build does not deserve a plan, or NULL. */
const char *verdict_reach(struct lab *lab, struct build *best);

#endif
