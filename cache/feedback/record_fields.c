#include "cache/feedback/record_fields.h"

#include <string.h>

#include "base/error.h"

const struct field *record_fields_find(const struct field *fields, const char *key)
{
    while (fields->key && strcmp(fields->key, key) != 0)
        fields++;
    return fields->key ? fields : NULL;
}

void record_fields_write_key(const char *key, struct text *out)
{
    text_add(out, "\t");
    text_add(out, key);
    text_add(out, "=");
}

/* The text of a member that is not a number, or NULL if it is absent. */
static const char *text_of(enum field_type type, const void *member)
{
    if (type == FIELD_STRING)
        return *(const char *const *)member;
    if (type == FIELD_ORIGIN)
        return origin_name(*(const enum origin *)member);
    const struct choices *const choices = *(const struct choices *const *)member;
    return choices ? choices_to_string(choices) : NULL;
}

void record_fields_write(const struct field *fields, const void *object, struct text *out)
{
    for (const struct field *field = fields; field->key; field++) {
        const void *const member = (const char *)object + field->offset;
        const char *const text = field->type == FIELD_NUMBER ? NULL : text_of(field->type, member);
        if (text) {
            record_fields_write_key(field->key, out);
            text_add_escaped(out, text, "");
        } else if (field->type == FIELD_NUMBER && *(const uint64_t *)member > 0) {
            record_fields_write_key(field->key, out);
            text_add_number(out, *(const uint64_t *)member);
        }
    }
}

bool record_fields_next(char **line, const char **key, char **value)
{
    *value = strsep(line, "\t");
    *key = strsep(value, "=");
    if (!*value)
        error_set("'%.40s' is not a field", *key);
    return *value != NULL;
}

bool record_fields_parse(const struct field *field, char *value, enum scope scope, void *object,
                         const char **invalid)
{
    void *const member = (char *)object + field->offset;
    struct choices choices;
    switch (field->type) {
    case FIELD_NUMBER:
        return string_to_number(value, member) || error_set("'%s' is not a number", field->key);
    case FIELD_STRING:
        *(const char **)member = string_unescape(value);
        break;
    case FIELD_ORIGIN:
        *(enum origin *)member = origin_find(value);
        break;
    case FIELD_CHOICES:
        if (choices_parse(scope, string_unescape(value), &choices))
            *(const struct choices **)member = choices_copy(&choices);
        else if (!*invalid)
            *invalid = string_copy(error_last());
        break;
    }
    return true;
}
