/* Choices as people read and write them, for programs that have the arena and the last error. */
#ifndef MLCC_PREDICT_OPTIONS_CHOICES_TEXT_H
#define MLCC_PREDICT_OPTIONS_CHOICES_TEXT_H

#include "base/text.h"
#include "predict/options/choices.h"

/* Reads options that are separated by spaces, for a decision of the given scope. On failure, the
 * last error names the option and suggests a correction. */
bool choices_parse(enum scope scope, const char *options, struct choices *choices);

/* The text that choices_parse() reads, in the arena. It is "" if nothing is chosen. */
char *choices_to_string(const struct choices *choices);

/* Lists the options and networks in `flags`, and the names of the order's passes in `passes`.
 * `choices` may be NULL. */
void choices_split(const struct choices *choices, struct strings *flags, struct strings *passes);

/* A copy in the arena, or NULL if `choices` is NULL or empty. */
const struct choices *choices_copy(const struct choices *choices);

#endif
