// Changes GCC's options, for one function or for the whole file.
#ifndef MLCC_PLUGINS_GCC_APPLY_H
#define MLCC_PLUGINS_GCC_APPLY_H

#include "plugins/gcc/gcc.h"

// Gives the current function its own options plus those in `wanted`. Removes from `wanted` any that
// the user has set, or that this version of GCC lacks. KNOB_DISPATCH is left to dispatch.h.
void options_apply(choices *wanted);

// Has the rest of the current function's passes do as little as at -O0.
void options_stop_optimising();

// Sets those of a file's inlining options that are on the allow-list and that the user has not set.
// Call before the compiler has settled its options.
void options_apply_to_file(const char *options);

// Keeps the plugin's own arguments out of debug information and recorded command lines.
void options_hide_plugin();

#endif
