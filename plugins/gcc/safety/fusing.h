// On a processor with fused multiply-add, finds the products that GCC fuses with their additions in
// the same way whether or not their loop is vectorised.
#ifndef MLCC_PLUGINS_GCC_SAFETY_FUSING_H
#define MLCC_PLUGINS_GCC_SAFETY_FUSING_H

#include "plugins/gcc/gcc.h"

// Whether the product is that of `y[i] + a * x[i]` in a loop with no branch. It has one addition to
// be fused with, and that has no other product, so scalar code and vector code fuse it alike.
bool fusing_is_elementwise(const gassign *product);

// Whether vectorising leaves every product fused as it is in the plain build. `products` are all
// those of `bodies`, and each is elementwise.
bool fusing_survives_vectorising(const vec<gassign *> &products, const vec<function *> &bodies);

#endif
