/* Decides from timed pairs whether a build is too slow on a check run. The burden of proof is on
 * the build: it passes only once a loss of 5% is ruled out, so noise cannot let such a loss
 * through. */
#ifndef MLCC_TUNE_CHECK_RUN_H
#define MLCC_TUNE_CHECK_RUN_H

#include <stddef.h>

/* The pairs are judged after this many, and again each time that their number has doubled. */
enum { CHECK_RUN_FEWEST_PAIRS = 4, CHECK_RUN_MOST_PAIRS = 128 };

enum check_run_result {
    CHECK_RUN_PASSES,   /* it seems to lose under 2%, and surely loses under 5% */
    CHECK_RUN_SLOWER,   /* it surely loses over 2% */
    CHECK_RUN_UNDECIDED /* more pairs are needed; if there is no time for them, it is refused */
};

/* `log_speedups` holds the logarithm of the build's speed-up in each of at least two pairs. */
enum check_run_result check_run_judge(const double *log_speedups, size_t count);

#endif
