/* What mlcc calls a function. In C that is its identifier. In C++ it is its demangled symbol
 * without a return type, as in "geometry::Grid<int>::sum(int) const". Needs only libc and
 * libiberty: the plugins use it. */
#ifndef MLCC_EXTRACT_NAMES_H
#define MLCC_EXTRACT_NAMES_H

#include <stdbool.h>

#include <stddef.h>

/* The name of the function that a symbol is, or is a clone of, as f.isra.0 is of f. The caller
 * frees it. NULL only if memory runs out. */
char *name_of_symbol(const char *symbol);

/* Cuts a name down to its stem, "geometry::Grid::sum", which all its overloads and instantiations
 * share. That of a lambda or a local class's method is the enclosing function's. `stem` needs as
 * much room as `name`. Returns what follows the stem in `name`: the parameters, if there are any.
 */
const char *name_stem(const char *name, char *stem);

/* A stem without its outermost scope, as a definition after `using namespace` may spell it. NULL if
 * that would leave no scope at all. */
const char *stem_shortened(const char *stem);

/* Whether `pattern` is the function's `name`, its stem, or that stem shortened any number of times.
 * False if memory runs out. */
bool name_matches(const char *name, const char *pattern);

#endif
