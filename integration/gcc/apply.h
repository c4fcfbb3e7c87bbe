#ifndef MLCC_INTEGRATION_GCC_APPLY_H
#define MLCC_INTEGRATION_GCC_APPLY_H

#include "integration/gcc/gcc.h"

// Gives the current function its own options plus those of `options` that are on the allow-list and
// that the user has not set. Adds the ones that took effect to `applied`, separated by spaces.
void options_apply(const char *options, bool needs_pruning, pretty_printer *applied);

// Sets those of a file's inlining options that are on the allow-list and that the user has not set.
// Call before the compiler has settled its options.
void options_apply_to_file(const char *options);

// Keeps the plugin's own arguments out of debug information and recorded command lines.
void options_hide_plugin();

#endif
