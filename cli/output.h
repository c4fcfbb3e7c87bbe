/* Makes strings safe to print, on a terminal or as JSON. Names and paths come from other people's
 * files, and may hold control characters or invalid UTF-8. Returned strings are in the arena. */
#ifndef MLCC_CLI_OUTPUT_H
#define MLCC_CLI_OUTPUT_H

#include "base/text.h"

#include <jansson.h>
#include <stdio.h>

/* Returns the string as one line for a terminal, with a '?' for each control character, change of
 * writing direction, or byte that is not UTF-8. Returns "" for NULL. */
const char *printable(const char *string);
/* The same, but line breaks and tabs stay. */
const char *printable_lines(const char *string);

/* Returns a JSON string, with any bytes that are not UTF-8 replaced, or JSON's null for NULL. The
 * caller owns the reference. */
json_t *json_text(const char *string);

/* Returns a JSON array of such strings. The caller owns the reference. */
json_t *json_texts(const struct strings *list);
/* These print the value in ASCII, to stdout or to `stream`, and release the caller's reference. */
void json_print(json_t *value);
void json_print_to(FILE *stream, json_t *value);

#endif
