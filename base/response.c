#include "base/response.h"

#include "base/error.h"
#include "base/file.h"

#include <ctype.h>

/* GCC gives up after as many. It also bounds the depth. */
enum { MOST_FILES = 2000 };

/* Splits in place. A backslash escapes the next character, even inside either kind of quote. */
static struct strings split_words(char *from)
{
    struct strings words = {0};
    for (;;) {
        while (isspace((unsigned char)*from))
            from++;
        if (!*from)
            return words;
        char *to = from;
        strings_add(&words, to);
        for (char quote = 0; *from && (quote || !isspace((unsigned char)*from)); from++) {
            if (*from == '\\') {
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

static void push_reversed(struct strings *stack, const struct strings *words)
{
    for (size_t i = words->count; i > 0; i--)
        strings_add(stack, words->items[i - 1]);
}

bool response_expand(const struct strings *arguments, struct strings *out)
{
    struct strings pending = {0};
    push_reversed(&pending, arguments);
    for (unsigned files = 0; pending.count > 0;) {
        const char *const word = pending.items[--pending.count];
        if (word[0] != '@') {
            strings_add(out, word);
            continue;
        }
        struct text contents = {0};
        if (++files > MOST_FILES)
            return error_set("'%s' nests without end", word);
        if (!file_read(word + 1, &contents))
            return false;
        const struct strings words = split_words(text_string(&contents));
        push_reversed(&pending, &words);
    }
    return true;
}
