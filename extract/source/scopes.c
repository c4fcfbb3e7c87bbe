#include "extract/source/scopes.h"

#include "base/arena.h"

struct open_scope {
    const char *prefix;           /* of the names in it: "" or "a::B::" */
    const char *namespace_prefix; /* the same without classes, for a friend */
    bool in_class, in_template, anonymous;
};

static struct open_scope innermost(const struct scopes *scopes)
{
    return scopes->depth > 0 ? scopes->open[scopes->depth - 1]
                             : (struct open_scope){.prefix = "", .namespace_prefix = ""};
}

static void enter(struct scopes *scopes)
{
    const struct head *const head = &scopes->head;
    struct open_scope scope = innermost(scopes);
    if (head->name.length > 0)
        scope.prefix = string_format("%s%s::", scope.prefix, head->name.data);
    if (head->kind == HEAD_SCOPE)
        scope.namespace_prefix = scope.prefix;
    scope.in_class = head->kind == HEAD_CLASS;
    scope.in_template |= head->is_template;
    scope.anonymous |= head->is_anonymous;
    *ARENA_PUSH(scopes->open, scopes->depth) = scope;
}

static void describe(struct scopes *scopes, struct definition *definition)
{
    struct head *const head = &scopes->head;
    const struct open_scope scope = innermost(scopes);
    head->is_template |= scope.in_template;
    head->is_inline |= scope.in_class;
    head->is_static = scope.anonymous || (head->is_static && !scope.in_class);
    scopes->shared = !head->is_static && (head->is_inline || head->is_template);
    scopes->stem = string_format("%s%s", head->is_friend ? scope.namespace_prefix : scope.prefix,
                                 head->name.data);
    definition->name = head->name_at;
    definition->body = definition->count;
}

/* Returns whether the brace began a function, which is then read. */
static bool read_block(struct scopes *scopes, struct lexer *lexer, struct definition *definition,
                       const struct token *brace)
{
    head_read(definition, &scopes->head);
    const enum head_kind kind = scopes->head.kind;
    if (kind == HEAD_SCOPE || kind == HEAD_CLASS) {
        enter(scopes);
        definition->count = 0;
        return false;
    }
    if (kind == HEAD_FUNCTION)
        describe(scopes, definition);
    /* A member's initialiser is part of its constructor. A variable's may be megabytes long. */
    const bool kept = kind == HEAD_FUNCTION || scopes->head.open != SIZE_MAX;
    if (kept)
        definition_keep(definition, brace);
    const bool closed = definition_read_braces(lexer, kept ? definition : NULL);
    if (kind == HEAD_OTHER)
        definition->count = 0;
    return closed && kind == HEAD_FUNCTION;
}

bool scopes_next(struct scopes *scopes, struct lexer *lexer, struct definition *definition)
{
    static const char *const access_words[] = {"public", "protected", "private", NULL};
    size_t brackets = 0;
    struct token token;
    definition->count = 0;
    while (lexer_next(lexer, &token)) {
        const bool inside = brackets > 0;
        brackets += token_is(&token, '(') || token_is(&token, '[');
        brackets -= inside && (token_is(&token, ')') || token_is(&token, ']'));
        const bool label = token_is(&token, ':') && definition->count == 1 &&
                           token_among(definition->tokens, access_words);
        if (!inside && token_is(&token, '{')) {
            if (read_block(scopes, lexer, definition, &token))
                return true;
        } else if (!inside && (token_is(&token, ';') || token_is(&token, '}') || label)) {
            scopes->depth -= token_is(&token, '}') && scopes->depth > 0;
            definition->count = 0;
        } else {
            definition_keep(definition, &token);
        }
    }
    return false;
}
