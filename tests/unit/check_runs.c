/* How often a check run refuses a build, on simulated pairs with seeded noise. */
#include "base/rng.h"
#include "tests/unit/tap.h"
#include "tune/check_run.h"

#include <math.h>

enum { TRIALS = 1000 };

/* The fraction of trials that refuse a build that takes `time` times as long, when a pair's ratio
 * has the standard deviation `noise` and there is time for `most_pairs`. */
static double refusal_rate(double time, double noise, size_t most_pairs)
{
    struct hash random = {1, 0};
    int refusals = 0;
    for (int trial = 0; trial < TRIALS; trial++) {
        double ratios[CHECK_RUN_MOST_PAIRS];
        for (size_t i = 0; i < most_pairs; i++)
            ratios[i] = -log(time) + noise * rng_normal(&random);
        enum check_run_result result = CHECK_RUN_UNDECIDED;
        for (size_t pairs = CHECK_RUN_FEWEST_PAIRS;
             pairs <= most_pairs && result == CHECK_RUN_UNDECIDED; pairs *= 2)
            result = check_run_judge(ratios, pairs);
        refusals += result != CHECK_RUN_PASSES;
    }
    return (double)refusals / TRIALS;
}

int main(void)
{
    check("a build that is 5% slower is refused when pairs share a core",
          refusal_rate(1.05, 0.012, 16) > 0.99);
    check("and at least nine times in ten however noisy the runs are",
          refusal_rate(1.05, 0.04, 16) >= 0.9 && refusal_rate(1.05, 0.1, 16) >= 0.9 &&
              refusal_rate(1.05, 0.25, CHECK_RUN_MOST_PAIRS) >= 0.9);
    check("one that is as fast passes", refusal_rate(1, 0.012, 16) < 0.01);
    check("and does so in noise when there is time for more pairs",
          refusal_rate(1, 0.08, CHECK_RUN_MOST_PAIRS) < 0.05);
    return finish();
}
