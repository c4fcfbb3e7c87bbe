/* The parts of a tune's result that tell how it went. They steer nothing. */
#ifndef MLCC_LEARN_TUNE_CHRONICLE_H
#define MLCC_LEARN_TUNE_CHRONICLE_H

#include "learn/tune/lane.h"

/* `gain` is the log of the build's speed-up over the plain one. */
void chronicle_add_candidate(const struct lab *lab, const struct build *build, double gain,
                             bool won);
void chronicle_add_hotspots(const struct lab *lab);
/* What the winning lane's search by function found. */
void chronicle_add_functions(const struct lab *lab, const struct lane *lane);

#endif
