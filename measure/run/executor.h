/* Everything by which real time enters the measuring engine: running a build, running a workload
 * and reading the clock. The tests link tests/fake/executor.c in place of executor.c, so that what
 * a tune decides in a test does not depend on the speed or the noise of the machine. */
#ifndef MLCC_MEASURE_RUN_EXECUTOR_H
#define MLCC_MEASURE_RUN_EXECUTOR_H

#include "measure/run/pair.h"

struct executor {
    /* Starts a build command and waits for it, as child_wait_ticking() does. */
    bool (*run_build)(struct child *child, void (*tick)(void *), void *context);
    /* These two are as side_run() and pair_run(). */
    bool (*run_alone)(struct side *side, enum sampling sampling);
    bool (*run_pair)(struct side sides[2], size_t first, enum sampling sampling);
    /* Seconds since an arbitrary moment. */
    double (*now)(void);
    size_t (*cores)(void); /* as cores_available() */
};

extern const struct executor executor;

#endif
