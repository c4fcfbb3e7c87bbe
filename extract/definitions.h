/* Cuts a unit into its function definitions, so that each is parsed alone: memory then follows the
 * largest function instead of the file, and one that cannot be parsed costs only itself. */
#ifndef MLCC_EXTRACT_DEFINITIONS_H
#define MLCC_EXTRACT_DEFINITIONS_H

#include "extract/lexer.h"

/* A zeroed struct is ready for use; its storage is reused from one definition to the next. */
struct definition {
    struct token *tokens;
    size_t count, capacity;
    size_t name; /* index of the function's name */
    size_t body; /* index of the opening brace */
};

/* Finds the next definition in C, old-style ones included. False at the end of the unit. */
bool definition_next(struct lexer *lexer, struct definition *definition);

void definition_keep(struct definition *definition, const struct token *token);
/* The index of the token that closes the '(' or '[' at `open`, or the count. */
size_t definition_closing(const struct definition *definition, size_t open);
/* Reads up to the brace that closes one just read, keeping the tokens if `definition` is set. */
bool definition_read_braces(struct lexer *lexer, struct definition *definition);

#endif
