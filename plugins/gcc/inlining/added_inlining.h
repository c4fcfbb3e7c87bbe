// Limits on the inlining that mlcc adds, whether by higher limits, a profile or a plan's LTO. That
// inlining moves no buffer into a caller's frame and no long loop away from its decision, removes
// no wipe, and takes no template instance or inline function out of the object. What the user's own
// limits would inline is left to GCC.
#ifndef MLCC_PLUGINS_GCC_INLINING_ADDED_INLINING_H
#define MLCC_PLUGINS_GCC_INLINING_ADDED_INLINING_H

#include "plugins/gcc/gcc.h"

// Call before any option of the file has been changed, and before inlining_register(). GCC runs the
// later of two callbacks first.
void added_inlining_register(const char *plugin_name);

#endif
