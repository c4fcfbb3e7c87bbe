#include "extract/source/function.h"

#include "extract/source/secrets.h"
#include "extract/source/sketch.h"

#include <string.h>

/* A syntax tree takes about 250 bytes a token. A larger function is hashed but not parsed. */
enum { MOST_PARSED_TOKENS = 300000 };

static const char *const ineligible_words[] = {
    "asm",        "__asm",       "__asm__",          "setjmp", "_setjmp",
    "sigsetjmp",  "__sigsetjmp", "__builtin_setjmp", "vfork",  "getcontext",
    "setcontext", "swapcontext", "makecontext",      NULL};
static const char *const ineligible_attributes[] = {
    "optimize",          "__optimize__", "target",    "__target__", "target_clones",
    "__target_clones__", "naked",        "__naked__", NULL};
static const char *const attribute_words[] = {"__attribute__", "__attribute", NULL};
static const char *const restrict_words[] = {"restrict", "__restrict", "__restrict__", NULL};
static const char *const inline_words[] = {"inline", "__inline", "__inline__", NULL};
static const char *const static_words[] = {"static", NULL};
static const char *const void_words[] = {"void", NULL};

static void read_head(const struct definition *definition, struct source_function *function)
{
    uint32_t *const count = function->features.of;
    size_t depth = 0;
    bool attributed = false;
    bool listed = false; /* past the parameter list, among old-style declarations */
    for (size_t i = 0; i < definition->body; i++) {
        const struct token *const token = &definition->tokens[i];
        attributed |= token_among(token, attribute_words) ||
                      (token_is(token, '[') && token_is(token + 1, '['));
        if (i < definition->name) {
            count[SOURCE_IS_STATIC] |= token_among(token, static_words);
            count[SOURCE_IS_INLINE] |= token_among(token, inline_words);
            function->own_options |= attributed && token_among(token, ineligible_attributes);
            function->ineligible |= function->own_options;
        } else if (token_is(token, '(')) {
            const bool empty = token_is(token + 1, ')') ||
                               (token_among(token + 1, void_words) && token_is(token + 2, ')'));
            count[SOURCE_PARAMETERS] += depth++ == 0 && !listed && !empty;
        } else if (token_is(token, ')') && depth > 0) {
            listed |= --depth == 0;
        } else if (token_is(token, ',')) {
            count[SOURCE_PARAMETERS] += depth == 1 && !listed;
        } else if (token_is(token, '[') || token_is(token, '*')) {
            count[SOURCE_POINTER_PARAMETERS] += !token_is(token - 1, '*');
        }
    }
}

/* Hashes and counts the tokens. `spelling` gets them with one space between; returns where the
 * body starts in it. */
static size_t read_tokens(const struct definition *definition, struct source_function *function,
                          struct text *spelling)
{
    uint32_t *const count = function->features.of;
    size_t body = 0;
    spelling->length = 0;
    for (size_t i = 0; i < definition->count; i++) {
        const struct token *const token = &definition->tokens[i];
        if (i == definition->body)
            body = spelling->length;
        text_append(spelling, token->start, token->length);
        text_append(spelling, " ", 1);
        if (token_is_floating(token)) {
            count[SOURCE_FLOATING_TOKENS]++;
        } else if (token->kind == TOKEN_NUMBER) {
            count[SOURCE_INTEGER_LITERALS]++;
        } else if (token->kind == TOKEN_QUOTED) {
            const bool string = token->start[token->length - 1] == '"';
            count[string ? SOURCE_STRING_LITERALS : SOURCE_INTEGER_LITERALS]++;
        } else if (token->kind == TOKEN_WORD) {
            count[SOURCE_RESTRICT_QUALIFIERS] += token_among(token, restrict_words);
            function->ineligible |= token_among(token, ineligible_words);
        }
    }
    count[SOURCE_TOKENS] = (uint32_t)definition->count;
    function->hash = hash_bytes(spelling->data, spelling->length);
    function->sketch = sketch_of(definition);
    return body;
}

void function_read(struct syntax *syntax, const struct definition *definition,
                   struct text *spelling, struct source_function *function)
{
    function->line = definition->tokens[definition->name].line;
    function->features.known[GROUP_SOURCE] = true;
    function->secret_sign = secrets_sign(definition);
    read_head(definition, function);
    const size_t body = read_tokens(definition, function, spelling);
    function->parsed =
        definition->count <= MOST_PARSED_TOKENS &&
        syntax_read(syntax, spelling->data + body, spelling->length - body, function);
}

void function_read_parameters(const struct definition *definition, size_t open,
                              struct source_function *function)
{
    uint32_t *const count = function->features.of;
    count[SOURCE_PARAMETERS] = count[SOURCE_POINTER_PARAMETERS] = 0;
    if (open >= definition->body || !token_is(&definition->tokens[open], '('))
        return;
    const size_t close = definition_closing(definition, open);
    struct text parameter = {0};
    long depth = 0;
    bool points = false;
    for (size_t i = open + 1; i <= close && i < definition->body; i++) {
        const struct token *const token = &definition->tokens[i];
        if (i < close && (depth > 0 || !token_is(token, ','))) {
            depth += token->length == 1 && strchr("(<[{", *token->start);
            depth -= token_is_text(token, ">>")
                         ? 2
                         : token->length == 1 && strchr(")>]}", *token->start);
            points |= strchr("*&[", *token->start) != NULL;
            text_format(&parameter, "%.*s ", (int)token->length, token->start);
            continue;
        }
        if (parameter.length > 0 && !string_equal(parameter.data, "void "))
            strings_add(&function->parameters, parameter.data);
        count[SOURCE_POINTER_PARAMETERS] += points;
        parameter = (struct text){0};
        points = false;
    }
    count[SOURCE_PARAMETERS] = (uint32_t)function->parameters.count;
    function->is_const =
        close + 1 < definition->body && token_is_text(&definition->tokens[close + 1], "const");
}

struct definition function_lambda(const struct definition *definition, const struct lambda *lambda)
{
    struct definition inner = {0};
    size_t offset = 0;
    for (size_t i = definition->body; i < definition->count && offset < lambda->end; i++) {
        if (offset >= lambda->start) {
            if (inner.count++ == 0)
                inner.tokens = &definition->tokens[i];
            inner.body += offset < lambda->body;
        }
        offset += definition->tokens[i].length + 1;
    }
    const size_t captures_end = inner.count > 0 ? definition_closing(&inner, 0) : 0;
    inner.name = captures_end < inner.body ? captures_end : 0;
    return inner;
}
