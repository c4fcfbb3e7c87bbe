// What mlcc's own passes are known to be safe for. These are allow-lists: an attribute or a kind of
// frame that a later GCC adds keeps those passes out until it has been tested.
#ifndef MLCC_PLUGINS_GCC_SAFETY_ORDINARY_H
#define MLCC_PLUGINS_GCC_SAFETY_ORDINARY_H

#include "plugins/gcc/gcc.h"

// Whether every attribute of the current function, and of its type, leaves the way that it is
// called, entered and left as the ABI says. The options that instrument functions count too.
bool function_is_ordinary();

// Whether the current function is ordinary, and finds its frame from the stack pointer or from the
// frame pointer alone. Call after its prologue has been made.
bool frame_is_ordinary();

#endif
