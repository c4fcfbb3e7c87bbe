// Finds where the link register holds something that is needed later.
#ifndef MLCC_PLUGINS_GCC_SIZE_LINK_REGISTER_H
#define MLCC_PLUGINS_GCC_SIZE_LINK_REGISTER_H

#include "plugins/gcc/gcc_rtl.h"

// Sets the UIDs of the instructions before which it is live. It needs the control flow graph.
void link_register_find_live(unsigned link, bitmap instructions);

#endif
