#ifndef MLCC_INTEGRATION_GCC_APPLY_H
#define MLCC_INTEGRATION_GCC_APPLY_H

#include "integration/gcc/gcc.h"

// Gives the current function its own options plus those of `options` that are on the allow-list and
// that the user has not set. Adds the ones that took effect to `applied`, separated by spaces.
void options_apply(const char *options, bool needs_pruning, pretty_printer *applied);

// Keeps the plugin's own arguments out of debug information and recorded command lines.
void options_hide_plugin();

#endif
