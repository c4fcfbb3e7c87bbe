#include "extract/source/source.h"

#include "base/arena.h"
#include "extract/source/callgraph.h"
#include "extract/source/function.h"
#include "extract/source/overloads.h"
#include "extract/source/scopes.h"

static void read_c(struct syntax *syntax, struct lexer *lexer, struct source_unit *unit)
{
    struct definition definition = {0};
    struct text spelling = {0};
    while (definition_next(lexer, &definition)) {
        struct source_function *const function = ARENA_PUSH(unit->functions, unit->count);
        const struct token *const name = &definition.tokens[definition.name];
        function->name = string_slice(name->start, name->length);
        function_read(syntax, &definition, &spelling, function);
        unit->ineligible |= function->ineligible;
        hash_add(&unit->tokens, function->hash);
    }
    source_sort_functions(unit);
    callgraph_propagate(unit, false);
}

/* Adds the lambdas of the definition that was added last. A lambda's captures and its number depend
 * on the function around it, so it takes that function's hash. */
static void add_lambdas(struct syntax *syntax, const struct definition *definition,
                        struct text *spelling, struct source_unit *unit)
{
    enum { MOST_LAMBDAS = 256 };
    const struct source_function outer = unit->definitions[unit->definition_count - 1];
    const struct lambda *lambdas = NULL;
    const size_t count = outer.parsed ? syntax_lambdas(syntax, &lambdas) : 0;
    for (size_t i = 0; i < count && i < MOST_LAMBDAS; i++) {
        const struct definition inner = function_lambda(definition, &lambdas[i]);
        if (inner.body == inner.count)
            continue;
        struct source_function lambda = {.name = outer.name,
                                         .shared = outer.shared,
                                         .in_header = outer.in_header,
                                         .is_lambda = true,
                                         .position = unit->definition_count,
                                         .ordinal = i};
        function_read(syntax, &inner, spelling, &lambda);
        function_read_parameters(&inner, inner.name + 1, &lambda);
        lambda.features.of[SOURCE_IS_INLINE] = 1;
        lambda.hash = outer.hash;
        lambda.sketch = outer.sketch;
        *ARENA_PUSH(unit->definitions, unit->definition_count) = lambda;
    }
}

static void read_cplusplus(struct syntax *syntax, struct lexer *lexer, struct source_unit *unit)
{
    struct scopes scopes = {0};
    struct definition definition = {0};
    struct text spelling = {0};
    while (scopes_next(&scopes, lexer, &definition)) {
        struct source_function function = {.name = scopes.stem,
                                           .shared = scopes.shared,
                                           .in_header = lexer->depth > 0,
                                           .is_template = scopes.head.is_template,
                                           .position = unit->definition_count};
        function_read(syntax, &definition, &spelling, &function);
        function_read_parameters(&definition, scopes.head.open, &function);
        function.features.of[SOURCE_IS_STATIC] = scopes.head.is_static;
        function.features.of[SOURCE_IS_INLINE] = scopes.head.is_inline;
        unit->ineligible |= function.ineligible;
        hash_add(&unit->tokens, function.hash);
        *ARENA_PUSH(unit->definitions, unit->definition_count) = function;
        add_lambdas(syntax, &definition, &spelling, unit);
    }
    overloads_sort(unit);
    struct source_function *const alone = arena_alloc(unit->definition_count, sizeof *alone);
    for (size_t i = 0; i < unit->definition_count; i++)
        alone[i] = unit->definitions[i];
    callgraph_propagate(unit, true);
    for (size_t i = 0; i < unit->definition_count; i++)
        if (alone[i].shared)
            unit->definitions[i] = alone[i];
}

bool source_read(const struct text *text, bool cplusplus, struct source_unit *unit)
{
    *unit = (struct source_unit){0};
    struct syntax *const syntax = syntax_open(cplusplus);
    if (!syntax)
        return false;
    struct lexer lexer;
    lexer_start(&lexer, text->data ? text->data : "", text->length);
    (cplusplus ? read_cplusplus : read_c)(syntax, &lexer, unit);
    syntax_close(syntax);
    unit->ineligible |= lexer.pragma_seen;
    unit->pragma_options = lexer.pragma_options;
    unit->has_assembly = lexer.assembly_seen;
    unit->floating = lexer.floating_seen;
    unit->headers = lexer.headers;
    strings_sort_unique(&unit->headers);
    unit->aliases = lexer.aliases;
    unit->alias_count = lexer.alias_count;
    return true;
}
