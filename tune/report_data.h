/* The parts of a tune's result that tell how it went. They steer nothing. */
#ifndef MLCC_TUNE_REPORT_DATA_H
#define MLCC_TUNE_REPORT_DATA_H

#include "tune/incumbent.h"

/* `gain` is the log of the build's speed-up over the plain one. */
void report_data_add_candidate(const struct tuner *tuner, const struct build *build, double gain,
                               bool won);
void report_data_add_hotspots(const struct tuner *tuner);
/* What the winning lane's search by function found. */
void report_data_add_functions(const struct tuner *tuner, const struct incumbent *incumbent);

#endif
