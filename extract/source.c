#include "extract/source.h"

#include "base/arena.h"
#include "extract/callgraph.h"
#include "extract/definitions.h"
#include "extract/syntax.h"

#include <stdlib.h>
#include <string.h>

/* A syntax tree takes about 250 bytes a token. A larger function is hashed but not parsed. */
enum { MOST_PARSED_TOKENS = 300000 };

static const char *const delicate_words[] = {
    "asm",        "__asm",       "__asm__",          "setjmp", "_setjmp",
    "sigsetjmp",  "__sigsetjmp", "__builtin_setjmp", "vfork",  "getcontext",
    "setcontext", "swapcontext", "makecontext",      NULL};
static const char *const delicate_attributes[] = {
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
        attributed |= token_among(token, attribute_words);
        if (i < definition->name) {
            count[SOURCE_IS_STATIC] |= token_among(token, static_words);
            count[SOURCE_IS_INLINE] |= token_among(token, inline_words);
            function->delicate |= attributed && token_among(token, delicate_attributes);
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
            function->delicate |= token_among(token, delicate_words);
        }
    }
    count[SOURCE_TOKENS] = (uint32_t)definition->count;
    function->hash = hash_bytes(spelling->data, spelling->length);
    return body;
}

static int compare_functions(const void *left, const void *right)
{
    const struct source_function *const a = left;
    const struct source_function *const b = right;
    return strcmp(a->name, b->name);
}

/* GNU C lets an `extern inline` definition be followed by the real one. Then neither is trusted. */
static void sort_functions(struct source_unit *unit)
{
    if (unit->count == 0)
        return;
    qsort(unit->functions, unit->count, sizeof *unit->functions, compare_functions);
    size_t kept = 1;
    for (size_t i = 1; i < unit->count; i++) {
        if (compare_functions(&unit->functions[kept - 1], &unit->functions[i]) == 0)
            unit->functions[kept - 1].parsed = false;
        else
            unit->functions[kept++] = unit->functions[i];
    }
    unit->count = kept;
}

static struct strings without_repeats(struct strings *list)
{
    struct strings unique = {0};
    strings_sort(list);
    for (size_t i = 0; i < list->count; i++)
        if (i == 0 || !string_equal(list->items[i - 1], list->items[i]))
            strings_add(&unique, list->items[i]);
    return unique;
}

bool source_read(const struct text *text, struct source_unit *unit)
{
    *unit = (struct source_unit){0};
    struct syntax *const syntax = syntax_open();
    if (!syntax)
        return false;
    struct lexer lexer;
    lexer_start(&lexer, text->data ? text->data : "", text->length);
    struct definition definition = {0};
    struct text spelling = {0};
    while (definition_next(&lexer, &definition)) {
        struct source_function *const function = ARENA_PUSH(unit->functions, unit->count);
        const struct token *const name = &definition.tokens[definition.name];
        function->name = string_slice(name->start, name->length);
        function->line = name->line;
        function->features.known[GROUP_SOURCE] = true;
        read_head(&definition, function);
        const size_t body = read_tokens(&definition, function, &spelling);
        function->parsed =
            definition.count <= MOST_PARSED_TOKENS &&
            syntax_read(syntax, spelling.data + body, spelling.length - body, function);
        unit->delicate |= function->delicate;
        hash_add(&unit->tokens, function->hash);
    }
    syntax_close(syntax);
    unit->delicate |= lexer.pragma_seen;
    unit->floating = lexer.floating_seen;
    unit->headers = without_repeats(&lexer.headers);
    sort_functions(unit);
    callgraph_spread(unit);
    return true;
}

struct source_function *source_find(const struct source_unit *unit, const char *name)
{
    const struct source_function key = {.name = name};
    return unit->count == 0
               ? NULL
               : bsearch(&key, unit->functions, unit->count, sizeof key, compare_functions);
}
