#include "extract/source/definitions.h"

#include "base/arena.h"

#include <string.h>

#define NOT_FOUND SIZE_MAX

/* Words whose parenthesised operand is not a parameter list. */
static const char *const with_operand[] = {
    "__attribute__",  "__attribute", "__asm__", "__asm",   "asm",
    "__typeof__",     "__typeof",    "typeof",  "_Atomic", "_Alignas",
    "_Static_assert", "__declspec",  NULL};

void definition_keep(struct definition *definition, const struct token *token)
{
    if (definition->count == definition->capacity) {
        definition->capacity = 2 * definition->capacity + 256;
        definition->tokens =
            arena_resize(definition->tokens, definition->capacity * sizeof *definition->tokens);
    }
    definition->tokens[definition->count++] = *token;
}

size_t definition_closing(const struct definition *definition, size_t open)
{
    const char *const pair = token_is(&definition->tokens[open], '(') ? "()" : "[]";
    size_t depth = 0;
    for (; open < definition->count; open++) {
        depth += token_is(&definition->tokens[open], pair[0]);
        if (token_is(&definition->tokens[open], pair[1]) && --depth == 0)
            break;
    }
    return open;
}

/* Finds the name before the first parameter list from `start` on, and where that list closes.
 * Parentheses that start with '*' or are followed by '(' only group a declarator. */
static size_t find_name(const struct definition *definition, size_t start, size_t *close)
{
    const struct token *const tokens = definition->tokens;
    for (size_t i = start + 1; i + 1 < definition->count; i++) {
        if (!token_is(&tokens[i], '(') || token_is(&tokens[i + 1], '*'))
            continue;
        *close = definition_closing(definition, i);
        if (token_among(&tokens[i - 1], with_operand)) {
            i = *close;
            continue;
        }
        if (*close + 1 < definition->count && token_is(&tokens[*close + 1], '('))
            continue;
        size_t name = i - 1;
        while (name > start && token_is(&tokens[name], ')'))
            name--;
        return tokens[name].kind == TOKEN_WORD ? name : NOT_FOUND;
    }
    return NOT_FOUND;
}

/* Whether the declaration from `start` is like `int f(a, b) int a;`. */
static bool opens_old_style(const struct definition *definition, size_t start)
{
    size_t after = 0;
    if (find_name(definition, start, &after) == NOT_FOUND)
        return false;
    after++;
    return after < definition->count && definition->tokens[after].kind == TOKEN_WORD &&
           !token_among(&definition->tokens[after], with_operand);
}

bool definition_read_braces(struct lexer *lexer, struct definition *definition)
{
    struct token token;
    for (size_t depth = 1; depth > 0;) {
        if (!lexer_next(lexer, &token))
            return false;
        depth += token_is(&token, '{');
        depth -= token_is(&token, '}');
        if (definition)
            definition_keep(definition, &token);
    }
    return true;
}

static void drop_before(struct definition *definition, size_t start)
{
    definition->count -= start;
    memmove(definition->tokens, definition->tokens + start,
            definition->count * sizeof *definition->tokens);
}

/* Called at a '{' outside any initialiser. `start` is where the current declaration began. */
static bool opens_body(struct definition *definition, size_t start)
{
    size_t close = 0;
    if (start < definition->count) {
        const struct token *const last = &definition->tokens[definition->count - 1];
        if ((!token_is(last, ')') && !token_is(last, ']')) ||
            find_name(definition, start, &close) == NOT_FOUND)
            return false;
        drop_before(definition, start);
    }
    definition->name = find_name(definition, 0, &close);
    definition->body = definition->count;
    return definition->name != NOT_FOUND;
}

bool definition_next(struct lexer *lexer, struct definition *definition)
{
    /* Tokens before `start` are an old-style head and the parameter declarations seen so far. */
    size_t start = 0;
    bool initialiser = false;
    struct token token;
    definition->count = 0;
    while (lexer_next(lexer, &token)) {
        if (token_is(&token, '{')) {
            const bool body = !initialiser && opens_body(definition, start);
            definition_keep(definition, &token);
            if (!definition_read_braces(lexer, body ? definition : NULL))
                return false;
            if (body)
                return true;
        } else if (token_is(&token, ';')) {
            definition_keep(definition, &token);
            if (!initialiser && opens_old_style(definition, start))
                drop_before(definition, start);
            else if (initialiser || start == 0)
                definition->count = 0;
            start = definition->count;
            initialiser = false;
        } else if (token_is(&token, '=')) {
            initialiser = true;
        } else if (!initialiser) {
            definition_keep(definition, &token);
        }
    }
    return false;
}
