// The names by which the wrapper knows a function, and the marks that the plugin puts on it.
#ifndef MLCC_PLUGINS_GCC_SYMBOLS_H
#define MLCC_PLUGINS_GCC_SYMBOLS_H

#include "plugins/gcc/gcc.h"

// The function's name in the object file. Both strings here belong to GCC.
const char *symbol_of(tree function);

// Its mangled name in C++, and its identifier in C, which an asm label does not change. Null for a
// nested C function, which may share its name with another.
const char *identifier_of(tree function);

// The symbol that a call goes to, if another file defines it; or else null.
const char *external_callee_of(const gcall *call);

// Marks a function with an attribute of mlcc's own, which its clones inherit and which lasts until
// an LTO link. `name` starts with "mlcc ", and that space keeps source code from spelling it.
void attribute_add(tree function, const char *name, const char *value = "");
// The value of such an attribute, or null.
const char *attribute_find(tree function, const char *name);

#endif
