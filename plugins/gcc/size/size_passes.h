// Adds the plugin's own passes for size, which work on machine instructions, to GCC's.
#ifndef MLCC_PLUGINS_GCC_SIZE_SIZE_PASSES_H
#define MLCC_PLUGINS_GCC_SIZE_SIZE_PASSES_H

#include "plugins/gcc/gcc.h"

// `applied` always holds the choices of the function whose passes are running. A pass that changes
// nothing is taken out of it.
void size_passes_register(const char *plugin_name, choices *applied);

#endif
