/* Counts the constructs in a function's body. The only module that knows tree-sitter. */
#ifndef MLCC_EXTRACT_SOURCE_SYNTAX_H
#define MLCC_EXTRACT_SOURCE_SYNTAX_H

#include "extract/source/source_unit.h"

struct syntax;

/* Returns a parser for C or C++, which the caller ends with syntax_close(). NULL, with the last
 * error set, if the grammar is too new for the tree-sitter library. */
struct syntax *syntax_open(bool cplusplus);
void syntax_close(struct syntax *syntax);

/* Adds the features and calls of `body`, a compound statement, to `function`. False if much of it
 * could not be parsed. */
bool syntax_read(struct syntax *syntax, const char *body, size_t length,
                 struct source_function *function);

/* The byte offsets at which a lambda starts, its body starts, and it ends. */
struct lambda {
    size_t start, body, end;
};

/* Sets `lambdas` to those in the body that was read last, outer ones first, and returns their
 * number. */
size_t syntax_lambdas(const struct syntax *syntax, const struct lambda **lambdas);

#endif
