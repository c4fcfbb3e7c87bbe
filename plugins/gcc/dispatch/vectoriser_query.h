// Asks GCC's vectoriser what it would do to a loop with AVX2, without changing the loop. SSE2 has
// no instructions for some loops, such as those over pixels of three bytes, and these gain the
// most.
#ifndef MLCC_PLUGINS_GCC_DISPATCH_VECTORISER_QUERY_H
#define MLCC_PLUGINS_GCC_DISPATCH_VECTORISER_QUERY_H

#include "plugins/gcc/gcc.h"

enum trial_result {
    TRIAL_NOTHING, // the loop was not tried, or would stay scalar
    TRIAL_POOR,    // its vectors would be narrow, be put together from pieces, or be too few
    TRIAL_WIDE,
};

// Tries a loop of the current function with the target of the function `version`. Call between
// if-conversion and the vectoriser.
trial_result dispatch_trial_run(class loop *scalar, tree version);

// While one of these exists, the current function has the target of the function `version`.
struct target_of_version {
    explicit target_of_version(tree version);
    ~target_of_version();
};

#endif
