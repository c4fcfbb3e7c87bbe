// Keeps selects free of branches. To GCC, `c ? a : b` is a branch until late in the back end, where
// it becomes a conditional move if it is still small and hard to predict. Before that, unswitching,
// jump threading in unrolled or inlined code, and a profile can each make the branch permanent. So
// in a function that mlcc changes, a small branch that only chooses between values becomes a
// conditional expression at once, which no pass turns back. See docs/safety.md.
#ifndef MLCC_PLUGINS_GCC_SAFETY_SELECTS_H
#define MLCC_PLUGINS_GCC_SAFETY_SELECTS_H

#include "plugins/gcc/gcc.h"

// Adds the passes that do it.
void selects_register(const char *plugin_name);

// Says whether they are to act on the current function. Call before any function's passes.
void selects_begin(bool protect);

#endif
