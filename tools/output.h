/* Names and paths come from other people's files. These keep them text, wherever they are shown. */
#ifndef MLCC_TOOLS_OUTPUT_H
#define MLCC_TOOLS_OUTPUT_H

#include "base/text.h"

#include <jansson.h>
#include <stdio.h>

/* One line for a terminal: a '?' for each control character, change of writing direction, or byte
 * that is not UTF-8. "" for NULL. */
const char *printable(const char *string);
/* The same, but line breaks and tabs stay. */
const char *printable_lines(const char *string);

/* A JSON string, with any bytes that are not UTF-8 replaced; JSON's null for NULL. */
json_t *json_text(const char *string);
json_t *json_texts(const struct strings *list);
/* Prints the value in ASCII, and releases it. */
void json_print(json_t *value);
void json_print_to(FILE *stream, json_t *value);

#endif
