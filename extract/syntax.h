/* Counts the constructs in a function's body. The only module that knows tree-sitter. */
#ifndef MLCC_EXTRACT_SYNTAX_H
#define MLCC_EXTRACT_SYNTAX_H

#include "extract/source.h"

struct syntax;

/* NULL, with the last error set, if the grammar does not suit the library. */
struct syntax *syntax_open(void);
void syntax_close(struct syntax *syntax);

/* Adds the features and calls of `body`, a compound statement, to `function`. False if much of it
 * could not be parsed. */
bool syntax_read(struct syntax *syntax, const char *body, size_t length,
                 struct source_function *function);

#endif
