/* Response files: an argument @FILE stands for the arguments that FILE holds. */
#ifndef MLCC_BASE_COMPILER_RESPONSE_FILE_H
#define MLCC_BASE_COMPILER_RESPONSE_FILE_H

#include "base/text.h"

/* Copies `arguments` to `out` with each @FILE replaced by the words in it, as GCC reads them.
 * Fails on a file that is missing, is not a regular file, or nests without end. */
bool response_expand(const struct strings *arguments, struct strings *out);

/* Splits such a file's text in place. A backslash escapes the next character, even inside either
 * kind of quote. */
struct strings response_split(char *from);

#endif
