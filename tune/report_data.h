/* The parts of a tune's result that tell how it went. They steer nothing. */
#ifndef MLCC_TUNE_REPORT_DATA_H
#define MLCC_TUNE_REPORT_DATA_H

#include "tune/incumbent.h"

/* `gain` is the log of the build's speed-up over the plain one. */
void chronicle_add_candidate(const struct lab *lab, const struct build *build, double gain,
                             bool won);
void chronicle_add_hotspots(const struct lab *lab);
/* What the winning lane's search by function found. */
void chronicle_add_functions(const struct lab *lab, const struct lane *lane);

#endif
