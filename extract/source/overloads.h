/* Matches the functions that a C++ compile emits to the definitions in its source. It goes by their
 * names, since Clang's IR has no line numbers unless it has debug information. */
#ifndef MLCC_EXTRACT_SOURCE_OVERLOADS_H
#define MLCC_EXTRACT_SOURCE_OVERLOADS_H

#include "extract/source/source_unit.h"

/* Sorts the unit's definitions for the functions below. */
void overloads_sort(struct source_unit *unit);

/* The definition that a call by an unqualified name most likely means, or NULL. */
struct source_function *overloads_find_callee(const struct source_unit *unit,
                                              const struct source_function *caller,
                                              const char *name);

/* Returns a copy of the definition that best matches `name`, which is a full name or a stem as in
 * extract/names.h. If several match equally well, the hash covers all of them. A function that is
 * defined in a system header or by the compiler gets no features, and a hash of its name. */
struct source_function overloads_describe(const struct source_unit *unit, const char *name);

#endif
