#include "learn/tune/check_run.h"

#include "learn/measure/interval.h"

static const double tolerated_speedup = 0.98, refused_speedup = 1 / 1.05;

enum check_run_result check_run_judge(const double *log_speedups, size_t count)
{
    const struct interval interval = interval_of_blocks(log_speedups, count, 1);
    if (interval.high < tolerated_speedup)
        return CHECK_RUN_SLOWER;
    return interval.speedup >= tolerated_speedup && interval.low > refused_speedup
               ? CHECK_RUN_PASSES
               : CHECK_RUN_UNDECIDED;
}
