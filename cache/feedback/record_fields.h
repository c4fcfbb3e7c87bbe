/* Converts between the members of a struct and the tab-separated KEY=VALUE fields of a record's
 * line, as a table of `struct field` describes them. */
#ifndef MLCC_CACHE_FEEDBACK_RECORD_FIELDS_H
#define MLCC_CACHE_FEEDBACK_RECORD_FIELDS_H

#include <stddef.h>

#include "predict/options/decision.h"

enum field_type { FIELD_STRING, FIELD_NUMBER, FIELD_ORIGIN, FIELD_CHOICES };

struct field {
    const char *key; /* NULL ends a table */
    size_t offset;
    enum field_type type;
};

/* A row for a member of `struct type`, which is stored under its own name or under `key`. */
#define FIELD(type, member) FIELD_NAMED(#member, type, member)
// clang-format off
#define FIELD_NAMED(key, type, member)                          \
    {key, offsetof(struct type, member),                        \
     _Generic((struct type){0}.member,                          \
              const char *: FIELD_STRING, uint64_t: FIELD_NUMBER, \
              enum origin: FIELD_ORIGIN, const struct choices *: FIELD_CHOICES)}
// clang-format on

/* The row for a key, or NULL. */
const struct field *record_fields_find(const struct field *fields, const char *key);

/* Appends a tab and "KEY=" to `out`. */
void record_fields_write_key(const char *key, struct text *out);
/* Appends a field for each member of the struct at `object` that is neither 0 nor NULL. */
void record_fields_write(const struct field *fields, const void *object, struct text *out);

/* Splits the first field off `*line`, in place, and sets `*line` to NULL if it was the last. Fails,
 * setting the last error, if it has no '='. */
bool record_fields_next(char **line, const char **key, char **value);
/* Stores `value`, which it may change and point into, in the member of `object` that `field`
 * describes. Fails, setting the last error, on a malformed number. Choices are read for `scope`.
 * Options that are not in the option table are no failure, since a later version may have written
 * them: the member stays NULL, and `*invalid` gets the reason. */
bool record_fields_parse(const struct field *field, char *value, enum scope scope, void *object,
                         const char **invalid);

#endif
