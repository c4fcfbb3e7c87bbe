/* Cuts a translation unit into its function definitions, so that each is parsed alone. Memory use
 * then depends on the largest function and not on the file, and a function that cannot be parsed
 * does not affect the others. */
#ifndef MLCC_EXTRACT_SOURCE_DEFINITIONS_H
#define MLCC_EXTRACT_SOURCE_DEFINITIONS_H

#include "extract/source/lexer.h"

/* A zeroed struct is ready for use; its storage is reused from one definition to the next. */
struct definition {
    struct token *tokens;
    size_t count, capacity;
    size_t name; /* index of the function's name */
    size_t body; /* index of the opening brace */
};

/* Reads the tokens of the next definition in C, old-style ones included, into `definition`. They
 * point into the lexer's text. False at the end of the unit. */
bool definition_next(struct lexer *lexer, struct definition *definition);

/* Appends a copy of the token to the definition. */
void definition_keep(struct definition *definition, const struct token *token);
/* The index of the token that closes the '(' or '[' at `open`, or the number of tokens if none
 * does. */
size_t definition_closing(const struct definition *definition, size_t open);
/* Call after reading a '{'. Reads up to and including the matching '}', and appends the tokens to
 * `definition` unless that is NULL. False if the unit ends first. */
bool definition_read_braces(struct lexer *lexer, struct definition *definition);

#endif
