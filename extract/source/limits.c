#include "extract/source/limits.h"

#include "base/arena.h"
#include "base/error.h"
#include "extract/source/scopes.h"

bool limits_allow_size(uint64_t bytes)
{
    return bytes <= LIMIT_SOURCE_BYTES ||
           error_set("it is over %d MiB long", LIMIT_SOURCE_BYTES >> 20);
}

/* Also counts the '{' tokens, of which each function has one. */
static bool is_shallow(const struct text *text, size_t *braces)
{
    struct lexer lexer;
    struct token token;
    size_t depth = 0;
    lexer_start(&lexer, text->data, text->length);
    while (depth <= LIMIT_NESTING && lexer_next(&lexer, &token)) {
        *braces += token_is(&token, '{');
        depth += token_is(&token, '{') || token_is(&token, '(') || token_is(&token, '[');
        depth -=
            depth > 0 && (token_is(&token, '}') || token_is(&token, ')') || token_is(&token, ']'));
    }
    return depth <= LIMIT_NESTING || error_set("its brackets nest over %d deep", LIMIT_NESTING);
}

static bool has_few_functions(const struct text *text, bool cplusplus)
{
    struct lexer lexer;
    struct scopes scopes = {0};
    struct definition definition = {0};
    size_t count = 0;
    lexer_start(&lexer, text->data, text->length);
    while (count <= LIMIT_FUNCTIONS && (cplusplus ? scopes_next(&scopes, &lexer, &definition)
                                                  : definition_next(&lexer, &definition)))
        count++;
    return count <= LIMIT_FUNCTIONS || error_set("it has over %d functions", LIMIT_FUNCTIONS);
}

bool limits_allow(const struct text *text, bool cplusplus)
{
    const uint64_t mark = arena_mark();
    size_t braces = 0;
    const bool allowed =
        text->length == 0 || (limits_allow_size(text->length) && is_shallow(text, &braces) &&
                              (braces <= LIMIT_FUNCTIONS || has_few_functions(text, cplusplus)));
    arena_release(mark);
    return allowed;
}
