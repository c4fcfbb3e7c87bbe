// Applies the job's `inlining` line, which raises the inliner's limits where that is safe. Unlike a
// `file` line, it needs no earlier compile to vouch for it: the plugin judges the unit itself, just
// before the first inlining.
#ifndef MLCC_PLUGINS_GCC_INLINING_INLINING_H
#define MLCC_PLUGINS_GCC_INLINING_INLINING_H

#include "plugins/gcc/gcc.h"

// Adds the callbacks that do it.
void inlining_register(const char *plugin_name);

// Whether the limits have been raised for any function so far.
bool inlining_is_raised();
// Whether they have for this one. Call before it gets its decision.
bool inlining_is_raised_for(tree function);

#endif
