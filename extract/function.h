/* The hash and the source features of one definition. */
#ifndef MLCC_EXTRACT_FUNCTION_H
#define MLCC_EXTRACT_FUNCTION_H

#include "extract/definitions.h"
#include "extract/syntax.h"

/* Fills in all but the function's name and what only C++ has. `spelling` is scratch space. */
void function_read(struct syntax *syntax, const struct definition *definition,
                   struct text *spelling, struct source_function *function);

/* Then, for C++: reads the parameter list at `open`, if that is a '('. */
void function_read_parameters(const struct definition *definition, size_t open,
                              struct source_function *function);

/* The tokens of a lambda in the definition's body, as a definition. Its name is its last ']'. */
struct definition function_lambda(const struct definition *definition, const struct lambda *lambda);

#endif
