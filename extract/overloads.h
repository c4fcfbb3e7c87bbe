/* Joins the functions that a C++ compile makes to the definitions in its source. It goes by their
 * names, since Clang's IR has no lines unless it has debug information. */
#ifndef MLCC_EXTRACT_OVERLOADS_H
#define MLCC_EXTRACT_OVERLOADS_H

#include "extract/source_unit.h"

/* Sorts the unit's definitions for the functions below. */
void overloads_sort(struct source_unit *unit);

/* The definition that a call by an unqualified name most likely means, or NULL. */
struct source_function *overloads_find_callee(const struct source_unit *unit,
                                              const struct source_function *caller,
                                              const char *name);

/* What the source says of the function with this name, or of all those with this stem. One that is
 * defined in a system header or by the compiler has no features, and a hash of its name. */
struct source_function overloads_describe(const struct source_unit *unit, const char *name);

#endif
