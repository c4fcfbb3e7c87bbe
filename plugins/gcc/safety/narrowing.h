// Before version 14, GCC folds the conversion of a vector of doubles to floats and back to nothing,
// which loses a rounding. Its vectoriser of straight-line code makes such pairs, and so does
// jamming.
#ifndef MLCC_PLUGINS_GCC_SAFETY_NARROWING_H
#define MLCC_PLUGINS_GCC_SAFETY_NARROWING_H

#include "plugins/gcc/gcc.h"

// The roundings are kept in each function for which `is_changed` holds.
void narrowing_register(const char *plugin_name, bool (*is_changed)());

// Whether a block of the current function narrows and widens two values, so that the plain build
// may lose those roundings.
bool narrowing_may_be_lost();

#endif
