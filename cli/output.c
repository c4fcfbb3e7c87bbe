#include "cli/output.h"

enum { NOT_UTF8 = 0xFFFD };

/* Steps over one character, or over one byte that starts none. */
static uint32_t next_character(const char **at)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const unsigned char *const bytes = (const unsigned char *)(*at)++;
    if (bytes[0] < 0x80)
        return bytes[0];
    const unsigned more = 1U + (bytes[0] >= 0xE0) + (bytes[0] >= 0xF0);
    uint32_t code = bytes[0] & (0x3FU >> more);
    for (unsigned i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80)
            return NOT_UTF8;
        code = code << 6 | (bytes[i] & 0x3FU);
    }
    if (bytes[0] < 0xC0 || bytes[0] > 0xF4 || code < least[more] || code > 0x10FFFF ||
        (code >= 0xD800 && code < 0xE000))
        return NOT_UTF8;
    *at += more;
    return code;
}

static bool acts_on_terminal(uint32_t code)
{
    return code < 0x20 || (code >= 0x7F && code < 0xA0) || (code >= 0x2028 && code <= 0x202E) ||
           (code >= 0x2066 && code <= 0x2069);
}

static const char *made_harmless(const char *string, bool keep_lines)
{
    struct text text = {0};
    for (const char *at = string ? string : ""; *at;) {
        const char *const start = at;
        const uint32_t code = next_character(&at);
        if ((keep_lines && (code == '\n' || code == '\t')) ||
            (code != NOT_UTF8 && !acts_on_terminal(code)))
            text_append(&text, start, (size_t)(at - start));
        else
            text_add(&text, code == '\n' ? " " : "?");
    }
    return text_string(&text);
}

const char *printable(const char *string)
{
    return made_harmless(string, false);
}

const char *printable_lines(const char *string)
{
    return made_harmless(string, true);
}

json_t *json_text(const char *string)
{
    if (!string)
        return json_null();
    struct text valid = {0};
    while (*string) {
        const char *const start = string;
        if (next_character(&string) == NOT_UTF8)
            text_add(&valid, "\xEF\xBF\xBD");
        else
            text_append(&valid, start, (size_t)(string - start));
    }
    return json_string(text_string(&valid));
}

json_t *json_texts(const struct strings *list)
{
    json_t *const array = json_array();
    for (size_t i = 0; i < list->count; i++)
        json_array_append_new(array, json_text(list->items[i]));
    return array;
}

void json_print_to(FILE *stream, json_t *value)
{
    json_dumpf(value, stream, JSON_INDENT(2) | JSON_REAL_PRECISION(6) | JSON_ENSURE_ASCII);
    fputc('\n', stream);
    json_decref(value);
}

void json_print(json_t *value)
{
    json_print_to(stdout, value);
}
