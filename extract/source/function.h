/* The hash and the source features of one definition. */
#ifndef MLCC_EXTRACT_SOURCE_FUNCTION_H
#define MLCC_EXTRACT_SOURCE_FUNCTION_H

#include "extract/source/definitions.h"
#include "extract/source/syntax.h"

/* Fills in the line, hash, features, calls and eligibility of `function` from the definition's
 * tokens. The caller sets its name and the fields that only C++ has. `spelling` is scratch
 * space. */
void function_read(struct syntax *syntax, const struct definition *definition,
                   struct text *spelling, struct source_function *function);

/* For C++, call this after function_read(). If the token at index `open` is a '(', reads the
 * parameter list that starts there into `function`. */
void function_read_parameters(const struct definition *definition, size_t open,
                              struct source_function *function);

/* Returns a lambda in the definition's body as a definition of its own, which points into the same
 * tokens. Its `name` is the ']' that ends the captures. */
struct definition function_lambda(const struct definition *definition, const struct lambda *lambda);

#endif
