#include "base/keyvalue.h"

#include "base/arena.h"

#include <ctype.h>
#include <iconv.h>
#include <string.h>

static bool from_utf16(const struct text *contents, struct text *out)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        return false;
    char *from = contents->data;
    size_t left = contents->length;
    size_t room = 2 * left;
    char *to = text_reserve(out, room);
    const bool done = iconv(converter, &from, &left, &to, &room) != (size_t)-1;
    iconv_close(converter);
    out->length = done ? (size_t)(to - out->data) : 0;
    return done;
}

char *keyvalue_normalise(const struct text *contents)
{
    struct text decoded = {0};
    const bool wide = contents->length >= 2 && (string_after(contents->data, "\xFF\xFE") ||
                                                string_after(contents->data, "\xFE\xFF"));
    if (!wide || !from_utf16(contents, &decoded))
        text_append(&decoded, contents->data, contents->length);
    char *const start = text_string(&decoded);
    start[decoded.length] = '\0';
    char *to = start;
    for (const char *from = start; from < start + decoded.length; from++) {
        if (string_after(from, "\xEF\xBB\xBF")) {
            from += 2;
        } else if (string_after(from, "\xC2\xA0")) {
            *to++ = ' ';
            from++;
        } else if (*from == '\r') {
            *to++ = '\n';
            from += from[1] == '\n';
        } else {
            *to++ = (char)(*from ? *from : '?');
        }
    }
    *to = '\0';
    return start;
}

/* A '#' starts a comment at the start of a line or after a space, outside double quotes. */
static const char *cut_comment(char *line)
{
    bool quoted = false;
    for (char *at = line; *at; at++) {
        quoted ^= *at == '"';
        if (*at == '#' && !quoted && (at == line || isspace((unsigned char)at[-1]))) {
            const char *const comment = string_copy(at);
            *at = '\0';
            return comment;
        }
    }
    return NULL;
}

static char *unquote(char *value)
{
    const size_t length = strlen(value);
    if (length < 2 || (value[0] != '"' && value[0] != '\'') || value[length - 1] != value[0])
        return value;
    value[length - 1] = '\0';
    return value + 1;
}

/* The length of the C++ operator's name that starts at `at`, such as "operator<<=", or 0. An '='
 * belongs to the name only if another '=' follows to end the key. */
static size_t operator_length(const char *line, const char *at)
{
    const char *const symbol = string_after(at, "operator");
    if (!symbol || at == line || !strchr(": \t", at[-1]))
        return 0;
    static const char *const with_equals[] = {"<=>", "<<=", ">>=", "+=", "-=", "*=", "/=", "%=",
                                              "^=",  "&=",  "|=",  "!=", "<=", ">=", "==", "="};
    for (size_t i = 0; i < COUNT_OF(with_equals); i++) {
        const char *const rest = string_after(symbol, with_equals[i]);
        /* An '=' inside the first option, as in "operator=-fx=1", does not count. */
        if (rest && strchr(rest, '=') && rest[strspn(rest, " \t")] != '-')
            return (size_t)(rest - at);
    }
    return 0;
}

/* Ends the key, and returns the value or NULL. A key may name a C++ function such as operator==. */
static char *cut_key(char *line)
{
    for (char *at = line; *at; at++) {
        const size_t skipped = operator_length(line, at);
        if (skipped > 0) {
            at += skipped - 1;
        } else if (*at == '=') {
            *at = '\0';
            return at + 1;
        }
    }
    return NULL;
}

size_t keyvalue_parse(const struct text *contents, struct keyvalue **entries)
{
    struct keyvalue *list = NULL;
    size_t count = 0;
    char *rest = keyvalue_normalise(contents);
    for (unsigned number = 1; rest; number++) {
        char *const line = strsep(&rest, "\n");
        const char *const comment = cut_comment(line);
        char *const value = cut_key(line);
        char *const key = string_trim(line);
        if (!*key && !value)
            continue;
        *ARENA_PUSH(list, count) =
            (struct keyvalue){key, value ? unquote(string_trim(value)) : NULL, number, comment};
    }
    *entries = list;
    return count;
}
