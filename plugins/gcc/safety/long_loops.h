// Finds the values that differ in each iteration of a long loop, which is one that GCC will not
// unroll completely or peel. No loop pass turns such a value into a constant, so a math function
// that takes it is still called at run time.
#ifndef MLCC_PLUGINS_GCC_SAFETY_LONG_LOOPS_H
#define MLCC_PLUGINS_GCC_SAFETY_LONG_LOOPS_H

#include "plugins/gcc/gcc.h"

// While one exists, GCC can count the iterations of the current function's loops. Make it only
// outside GCC's own loop pipeline.
class long_loops
{
  public:
    long_loops();
    long_loops(const long_loops &) = delete;
    long_loops &operator=(const long_loops &) = delete;
    ~long_loops();

    // Whether every loop around the statement is long, and `value` changes as one of them runs.
    bool vary(const gimple *statement, tree value) const;

    // Forbids unrolling the loops around the statement. Their lengths may only be unknown so far.
    void keep_rolled(const gimple *statement) const;
};

#endif
