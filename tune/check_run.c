#include "tune/check_run.h"

#include "measure/interval.h"

#include <math.h>

static const double tolerated_speedup = 0.98, refused_speedup = 1 / 1.05;
/* Each time that the pairs are judged is another chance for noise to pass a slow build, so the
 * interval that must rule one out is this much wider than the usual one of 95%. */
static const double widening = 1.3;

enum check_run_result check_run_judge(const double *log_speedups, size_t count)
{
    const struct interval interval = interval_of_blocks(log_speedups, count, 1);
    if (interval.high < tolerated_speedup)
        return CHECK_RUN_SLOWER;
    const double least = interval.speedup * pow(interval.low / interval.speedup, widening);
    return interval.speedup >= tolerated_speedup && least > refused_speedup ? CHECK_RUN_PASSES
                                                                            : CHECK_RUN_UNDECIDED;
}
