/* Strings, growable text and lists of strings. All results live in the arena. */
#ifndef MLCC_BASE_TEXT_H
#define MLCC_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Growable bytes. A zeroed struct is empty. Once `data` is set, data[length] is NUL. */
struct text {
    char *data;
    size_t length;
    size_t capacity;
};

/* Makes room for `extra` more bytes and returns where they start. Does not change `length`. */
char *text_reserve(struct text *text, size_t extra);
void text_append(struct text *text, const void *bytes, size_t length);
void text_add(struct text *text, const char *string);
void text_format(struct text *text, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_add_number(struct text *text, uint64_t number);
/* Adds `string` with '%', control characters and those in `special` written as %XX. */
void text_add_escaped(struct text *text, const char *string, const char *special);
/* The contents as a string, never NULL. */
char *text_string(struct text *text) __attribute__((returns_nonnull));

char *string_copy(const char *string) __attribute__((returns_nonnull));
char *string_slice(const char *start, size_t length) __attribute__((returns_nonnull));
char *string_format(const char *format, ...) __attribute__((format(printf, 1, 2), returns_nonnull));
char *string_lower(const char *string) __attribute__((returns_nonnull));
char *string_upper(const char *string) __attribute__((returns_nonnull));
/* The string in single quotes, as one word of a shell command. */
char *string_quote(const char *string) __attribute__((returns_nonnull));

/* Either may be NULL, which equals only NULL. */
bool string_equal(const char *a, const char *b);
bool string_ends(const char *string, const char *suffix);
/* What follows `prefix` in `string`, or NULL if it does not start so. */
const char *string_after(const char *string, const char *prefix);
/* Whether `string` matches one of the space-separated shell patterns. */
bool string_matches(const char *string, const char *patterns);
/* Reads a string of decimal digits. False if it is empty, has anything else in it, or overflows. */
bool string_to_number(const char *string, uint64_t *number);
/* These two work in place and return their result. One removes white space from both ends, and the
 * other undoes text_add_escaped(). */
char *string_trim(char *string);
char *string_unescape(char *string);

/* A growable list. Once `items` is set, items[count] is NULL, so it serves as an argv. */
struct strings {
    const char **items;
    size_t count;
};

/* These two append pointers. The strings are not copied. */
void strings_add(struct strings *list, const char *string);
void strings_extend(struct strings *list, const struct strings *more);
bool strings_contain(const struct strings *list, const char *string);
/* Where the string first is, or the count if it is not there. */
size_t strings_index(const struct strings *list, const char *string);
void strings_sort(struct strings *list);
/* Sorts the list, and keeps one of each string. */
void strings_sort_unique(struct strings *list);
/* Like strings_index() and strings_contain(), by a binary search of a sorted list. */
size_t strings_sorted_index(const struct strings *sorted, const char *string);
bool strings_sorted_contain(const struct strings *sorted, const char *string);
/* The first string of a sorted list that starts with `prefix`, without that; or NULL. */
const char *strings_sorted_after(const struct strings *sorted, const char *prefix);
/* The non-empty pieces of `string` between any of `separators`. */
struct strings strings_split(const char *string, const char *separators);
char *strings_join(const struct strings *list, const char *separator);

/* The name among `names` that `word` most likely misspells, or NULL if none is close. */
const char *strings_nearest(const struct strings *names, const char *word);

#endif
