/* Reads a preprocessed translation unit, and finds each function's hash and source features.
 *
 * The steps are: lexer.h makes tokens; definitions.h (C) or scopes.h (C++) cuts them into function
 * definitions; function.h hashes and parses each one; callgraph.h adds what depends on calls. */
#ifndef MLCC_EXTRACT_SOURCE_SOURCE_H
#define MLCC_EXTRACT_SOURCE_SOURCE_H

#include "extract/source/source_unit.h"

/* Fills in `unit`, in the arena, from `text`, which is the output of `cc -E`. Functions in system
 * headers are left out. Fails, setting the last error, only if the parser cannot be started. */
bool source_read(const struct text *text, bool cplusplus, struct source_unit *unit);

#endif
