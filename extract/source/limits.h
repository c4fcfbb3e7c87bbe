/* A translation unit that exceeds any of these limits is compiled plainly. They are counts and
 * never times, so that the same source gets the same treatment on any machine.
 * docs/how-mlcc-decides.md states them. */
#ifndef MLCC_EXTRACT_SOURCE_LIMITS_H
#define MLCC_EXTRACT_SOURCE_LIMITS_H

#include "base/text.h"

enum {
    LIMIT_SOURCE_BYTES = 128 << 20, /* before and after preprocessing */
    LIMIT_NESTING = 1000,           /* of brackets of any kind */
    LIMIT_FUNCTIONS = 50000,
};

/* Both return false if a limit is exceeded, and name it in the last error. `text` is the output of
 * `cc -E`. */
bool limits_allow_size(uint64_t bytes);
bool limits_allow(const struct text *text, bool cplusplus);

#endif
