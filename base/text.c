#include "base/text.h"

#include "base/arena.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *text_reserve(struct text *text, size_t extra)
{
    const size_t needed = text->length + extra + 1;
    if (!text->data || needed > text->capacity) {
        text->capacity = needed > 2 * text->capacity ? needed : 2 * text->capacity;
        text->data = arena_resize(text->data, text->capacity);
        text->data[text->length] = '\0';
    }
    return text->data + text->length;
}

void text_append(struct text *text, const void *bytes, size_t length)
{
    char *const end = text_reserve(text, length);
    if (length > 0)
        memcpy(end, bytes, length);
    end[length] = '\0';
    text->length += length;
}

void text_add(struct text *text, const char *string)
{
    text_append(text, string, strlen(string));
}

__attribute__((format(printf, 2, 0))) static void
add_formatted(struct text *text, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(NULL, 0, format, arguments);
    if (length > 0) {
        vsnprintf(text_reserve(text, (size_t)length), (size_t)length + 1, format, again);
        text->length += (size_t)length;
    }
    va_end(again);
}

void text_format(struct text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_formatted(text, format, arguments);
    va_end(arguments);
}

void text_add_number(struct text *text, uint64_t number)
{
    char digits[20];
    size_t start = sizeof digits;
    do {
        digits[--start] = (char)('0' + number % 10);
        number /= 10;
    } while (number > 0);
    text_append(text, digits + start, sizeof digits - start);
}

void text_add_escaped(struct text *text, const char *string, const char *special)
{
    for (; *string; string++) {
        const unsigned char byte = (unsigned char)*string;
        if (byte == '%' || iscntrl(byte) || (*special && strchr(special, byte)))
            text_format(text, "%%%02X", byte);
        else
            text_append(text, string, 1);
    }
}

char *text_string(struct text *text)
{
    text_reserve(text, 0);
    return text->data;
}

char *string_slice(const char *start, size_t length)
{
    return memcpy(arena_alloc(length + 1, 1), start, length);
}

char *string_copy(const char *string)
{
    return string_slice(string, strlen(string));
}

char *string_format(const char *format, ...)
{
    struct text text = {0};
    va_list arguments;
    va_start(arguments, format);
    add_formatted(&text, format, arguments);
    va_end(arguments);
    return text_string(&text);
}

static char *with_case(const char *string, int (*convert)(int))
{
    char *const copy = string_copy(string);
    for (char *at = copy; *at; at++)
        *at = (char)convert((unsigned char)*at);
    return copy;
}

char *string_lower(const char *string)
{
    return with_case(string, tolower);
}

char *string_upper(const char *string)
{
    return with_case(string, toupper);
}

char *string_quote(const char *string)
{
    struct text text = {0};
    for (const char *at = string; *at; at++)
        text_append(&text, *at == '\'' ? "'\\''" : at, *at == '\'' ? 4 : 1);
    return string_format("'%s'", text_string(&text));
}

bool string_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

bool string_ends(const char *string, const char *suffix)
{
    const size_t length = strlen(string);
    const size_t tail = strlen(suffix);
    return length >= tail && memcmp(string + length - tail, suffix, tail) == 0;
}

const char *string_after(const char *string, const char *prefix)
{
    const size_t length = strlen(prefix);
    return strncmp(string, prefix, length) == 0 ? string + length : NULL;
}

bool string_matches(const char *string, const char *patterns)
{
    const uint64_t mark = arena_mark();
    const struct strings list = strings_split(patterns, " \t");
    bool found = false;
    for (size_t i = 0; i < list.count && !found; i++)
        found = fnmatch(list.items[i], string, 0) == 0;
    arena_release(mark);
    return found;
}

bool string_to_number(const char *string, uint64_t *number)
{
    uint64_t value = 0;
    if (!*string)
        return false;
    for (; *string; string++)
        if (!isdigit((unsigned char)*string) || __builtin_mul_overflow(value, 10, &value) ||
            __builtin_add_overflow(value, *string - '0', &value))
            return false;
    *number = value;
    return true;
}

char *string_trim(char *string)
{
    while (isspace((unsigned char)*string))
        string++;
    size_t length = strlen(string);
    while (length > 0 && isspace((unsigned char)string[length - 1]))
        string[--length] = '\0';
    return string;
}

char *string_unescape(char *string)
{
    char *to = string;
    for (const char *from = string; *from; from++) {
        if (from[0] == '%' && isxdigit((unsigned char)from[1]) &&
            isxdigit((unsigned char)from[2])) {
            const char digits[] = {from[1], from[2], '\0'};
            *to++ = (char)strtol(digits, NULL, 16);
            from += 2;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
    return string;
}

void strings_add(struct strings *list, const char *string)
{
    list->items = arena_extend(list->items, list->count + 1, sizeof *list->items);
    list->items[list->count++] = string;
}

void strings_extend(struct strings *list, const struct strings *more)
{
    for (size_t i = 0; i < more->count; i++)
        strings_add(list, more->items[i]);
}

size_t strings_index(const struct strings *list, const char *string)
{
    size_t index = 0;
    while (index < list->count && !string_equal(list->items[index], string))
        index++;
    return index;
}

bool strings_contain(const struct strings *list, const char *string)
{
    return strings_index(list, string) < list->count;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(struct strings *list)
{
    if (list->count > 1)
        qsort(list->items, list->count, sizeof *list->items, compare_strings);
}

/* The index of the first string that is not before `string`. */
static size_t lower_bound(const struct strings *sorted, const char *string)
{
    size_t first = 0;
    for (size_t end = sorted->count; first < end;) {
        const size_t middle = first + (end - first) / 2;
        if (strcmp(sorted->items[middle], string) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

size_t strings_sorted_index(const struct strings *sorted, const char *string)
{
    const size_t index = lower_bound(sorted, string);
    return index < sorted->count && string_equal(sorted->items[index], string) ? index
                                                                               : sorted->count;
}

bool strings_sorted_contain(const struct strings *sorted, const char *string)
{
    return strings_sorted_index(sorted, string) < sorted->count;
}

const char *strings_sorted_after(const struct strings *sorted, const char *prefix)
{
    const size_t index = lower_bound(sorted, prefix);
    return index < sorted->count ? string_after(sorted->items[index], prefix) : NULL;
}

void strings_sort_unique(struct strings *list)
{
    strings_sort(list);
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++)
        if (kept == 0 || !string_equal(list->items[kept - 1], list->items[i]))
            list->items[kept++] = list->items[i];
    if (kept < list->count)
        list->items[kept] = NULL;
    list->count = kept;
}

struct strings strings_split(const char *string, const char *separators)
{
    struct strings list = {0};
    char *rest = string_copy(string);
    while (rest) {
        const char *const piece = strsep(&rest, separators);
        if (*piece)
            strings_add(&list, piece);
    }
    return list;
}

char *strings_join(const struct strings *list, const char *separator)
{
    struct text text = {0};
    for (size_t i = 0; i < list->count; i++) {
        if (i > 0)
            text_add(&text, separator);
        text_add(&text, list->items[i]);
    }
    return text_string(&text);
}

static size_t edit_distance(const char *a, const char *b)
{
    const size_t width = strlen(b);
    size_t *const row = arena_alloc(width + 1, sizeof *row);
    for (size_t j = 0; j <= width; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= width; j++) {
            const size_t replace = diagonal + (*a != b[j - 1]);
            const size_t skip = (row[j] < row[j - 1] ? row[j] : row[j - 1]) + 1;
            diagonal = row[j];
            row[j] = replace < skip ? replace : skip;
        }
    }
    return row[width];
}

const char *strings_nearest(const struct strings *names, const char *word)
{
    const char *nearest = NULL;
    size_t least = 3;
    for (size_t i = 0; i < names->count; i++) {
        const size_t distance = edit_distance(word, names->items[i]);
        if (distance < least) {
            least = distance;
            nearest = names->items[i];
        }
    }
    return nearest;
}
