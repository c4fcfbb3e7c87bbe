#include "base/compiler/response_file.h"

#include "base/error.h"
#include "base/files/file.h"

#include <ctype.h>
#include <string.h>

/* GCC gives up after as many. It also bounds the depth. */
enum { MOST_FILES = 2000, MOST_BYTES = 64 << 20 };

/* Whether compilers disagree about a backslash before `next`, inside `quote` if that is not 0.
 * Since version 15, GCC reads backslashes as a shell does. Older ones and Clang take each for an
 * escape. */
static bool escape_is_ambiguous(char next, char quote)
{
    return !next || next == '\n' || quote == '\'' || (quote && !strchr("$`\"\\", next));
}

static struct strings split(char *from, bool *ambiguous)
{
    struct strings words = {0};
    *ambiguous = false;
    for (;;) {
        while (isspace((unsigned char)*from))
            from++;
        if (!*from)
            return words;
        char *to = from;
        strings_add(&words, to);
        for (char quote = 0; *from && (quote || !isspace((unsigned char)*from)); from++) {
            if (*from == '\\') {
                *ambiguous |= escape_is_ambiguous(from[1], quote);
                if (from[1])
                    *to++ = *++from;
            } else if (*from == quote) {
                quote = 0;
            } else if (!quote && (*from == '\'' || *from == '"')) {
                quote = *from;
            } else {
                *to++ = *from;
            }
        }
        if (*from)
            from++;
        *to = '\0';
    }
}

struct strings response_split(char *from)
{
    bool ambiguous;
    return split(from, &ambiguous);
}

static void push_reversed(struct strings *stack, const struct strings *words)
{
    for (size_t i = words->count; i > 0; i--)
        strings_add(stack, words->items[i - 1]);
}

bool response_expand(const struct strings *arguments, struct strings *out)
{
    struct strings pending = {0};
    push_reversed(&pending, arguments);
    size_t bytes = 0;
    for (unsigned files = 0; pending.count > 0;) {
        const char *const word = pending.items[--pending.count];
        if (word[0] != '@') {
            strings_add(out, word);
            continue;
        }
        struct text contents = {0};
        bytes += file_size(word + 1);
        if (++files > MOST_FILES || bytes > MOST_BYTES)
            return error_set("the response file '%s' is nested too deeply, or is too long", word);
        if (!file_read(word + 1, &contents))
            return false;
        /* Clang takes these for UTF-8 and UTF-16, and GCC for part of the first word. */
        if (string_matches(string_slice(text_string(&contents), contents.length < 2 ? 0 : 2),
                           "\xEF\xBB \xFF\xFE \xFE\xFF") ||
            strlen(contents.data) != contents.length)
            return error_set("'%s' has a byte-order mark or a NUL", word);
        bool ambiguous;
        const struct strings words = split(text_string(&contents), &ambiguous);
        if (ambiguous)
            return error_set("'%s' has a backslash that compilers read differently", word);
        push_reversed(&pending, &words);
    }
    return true;
}
