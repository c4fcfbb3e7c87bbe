// Vectorising brings constants, which GCC puts in sections such as .rodata.cst32. The plain object
// may have no such section, and a linker script or objcopy may then leave it out of the image. On
// x86-64, where code can be read, they go into .text instead.
#ifndef MLCC_PLUGINS_GCC_SAFETY_VECTOR_CONSTANTS_H
#define MLCC_PLUGINS_GCC_SAFETY_VECTOR_CONSTANTS_H

#include "plugins/gcc/gcc.h"

// Call for each function whose decision could add a vector constant. It holds for the whole unit,
// since its functions share their constants.
void vector_constants_move_to_text();

#endif
