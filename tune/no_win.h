/* Says why nothing won, and what to do next. */
#ifndef MLCC_TUNE_NO_WIN_H
#define MLCC_TUNE_NO_WIN_H

#include "tune/tuner.h"

/* Below this share of the time, even a large gain in the program's own code would hardly show. */
extern const double least_own_share;

/* Call once the result has a reason. Sets its cause, unless that is CAUSE_REFUSED, and its advice.
 */
void no_win_explain(const struct tuner *tuner);

#endif
