/* Fills in the parts of a tune's result that only the report uses. The search does not depend on
 * them. */
#ifndef MLCC_TUNE_REPORT_DATA_H
#define MLCC_TUNE_REPORT_DATA_H

#include "tune/incumbent.h"

/* Adds the functions that the plain build spends most of its time in. */
void report_data_add_hotspots(const struct tuner *tuner);
/* Adds what the incumbent's search by function found for each function. */
void report_data_add_functions(const struct tuner *tuner, const struct incumbent *incumbent);

#endif
