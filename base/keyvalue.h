/* Files of `key = value` lines that people edit: settings and plans. Blank lines, '#' comments,
 * quotes around a value, any line ending, a byte-order mark and UTF-16 are all accepted. */
#ifndef MLCC_BASE_KEYVALUE_H
#define MLCC_BASE_KEYVALUE_H

#include "base/text.h"

struct keyvalue {
    char *key;
    char *value; /* NULL if the line has no '=' */
    unsigned line;
    const char *comment; /* the one that ends its line, from the '#' on; or NULL */
};

/* A copy of `contents` in UTF-8, with '\n' line ends and no byte-order mark or non-breaking space.
 * Its lines are the ones that `struct keyvalue` counts. */
char *keyvalue_normalise(const struct text *contents);

/* Sets `entries` to an array in the arena, with one entry for each line that is not blank or a
 * comment, and returns their number. They point into a copy of `contents`. */
size_t keyvalue_parse(const struct text *contents, struct keyvalue **entries);

#endif
