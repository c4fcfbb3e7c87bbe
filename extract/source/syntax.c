#include "extract/source/syntax.h"

#include "base/arena.h"
#include "base/error.h"

#include <stdlib.h>
#include <string.h>
#include <tree_sitter/api.h>

const TSLanguage *tree_sitter_c(void);
const TSLanguage *tree_sitter_cpp(void);

enum construct_kind {
    CONSTRUCT_PLAIN, /* only counted */
    CONSTRUCT_LOOP,
    CONSTRUCT_BRANCH,
    CONSTRUCT_EXIT,
    CONSTRUCT_ACCESS,
    CONSTRUCT_POINTER,
    CONSTRUCT_CALL,
    CONSTRUCT_BINARY,
    CONSTRUCT_ASSIGNMENT,
    CONSTRUCT_LAMBDA,
};

#define UNCOUNTED FEATURE_COUNT

static const struct construct {
    const char *name;
    enum construct_kind kind;
    enum feature feature;
    bool statement;
} constructs[] = {
    {"declaration", CONSTRUCT_PLAIN, SOURCE_DECLARATIONS, false},
    {"cast_expression", CONSTRUCT_PLAIN, SOURCE_CASTS, false},
    {"case_statement", CONSTRUCT_PLAIN, SOURCE_CASES, false},
    {"init_declarator", CONSTRUCT_PLAIN, SOURCE_ASSIGNMENTS, true},
    {"expression_statement", CONSTRUCT_PLAIN, UNCOUNTED, true},
    {"continue_statement", CONSTRUCT_PLAIN, UNCOUNTED, true},
    {"for_statement", CONSTRUCT_LOOP, UNCOUNTED, true},
    {"while_statement", CONSTRUCT_LOOP, UNCOUNTED, true},
    {"do_statement", CONSTRUCT_LOOP, UNCOUNTED, true},
    {"if_statement", CONSTRUCT_BRANCH, SOURCE_IFS, true},
    {"switch_statement", CONSTRUCT_BRANCH, SOURCE_SWITCHES, true},
    {"conditional_expression", CONSTRUCT_BRANCH, SOURCE_TERNARIES, false},
    {"goto_statement", CONSTRUCT_EXIT, SOURCE_GOTOS, true},
    {"return_statement", CONSTRUCT_EXIT, SOURCE_RETURNS, true},
    {"break_statement", CONSTRUCT_EXIT, UNCOUNTED, true},
    {"subscript_expression", CONSTRUCT_ACCESS, SOURCE_SUBSCRIPTS, false},
    {"field_expression", CONSTRUCT_ACCESS, SOURCE_MEMBER_ACCESSES, false},
    {"pointer_expression", CONSTRUCT_POINTER, UNCOUNTED, false},
    {"call_expression", CONSTRUCT_CALL, UNCOUNTED, false},
    {"binary_expression", CONSTRUCT_BINARY, UNCOUNTED, false},
    {"assignment_expression", CONSTRUCT_ASSIGNMENT, SOURCE_ASSIGNMENTS, false},
    {"update_expression", CONSTRUCT_PLAIN, SOURCE_ADDITIONS, false},

    /* Only in C++. */
    {"for_range_loop", CONSTRUCT_LOOP, SOURCE_COUNTED_LOOPS, true},
    {"throw_statement", CONSTRUCT_EXIT, UNCOUNTED, true},
    {"co_return_statement", CONSTRUCT_EXIT, SOURCE_RETURNS, true},
    {"new_expression", CONSTRUCT_PLAIN, SOURCE_CALLS, false},
    {"delete_expression", CONSTRUCT_PLAIN, SOURCE_CALLS, false},
    {"lambda_expression", CONSTRUCT_LAMBDA, UNCOUNTED, false},
};

struct open_loop {
    size_t depth; /* in the tree */
    bool has_loop;
    uint32_t branches_and_calls; /* in all loops, when this one began */
};

struct syntax {
    TSParser *parser;
    bool cplusplus;
    const struct construct **by_symbol;
    uint32_t symbol_count;
    TSFieldId condition, update, left, right, operator_field, function, value, name, member, body;

    /* The body being read. */
    const char *text;
    struct source_function *result;
    uint32_t *count;
    struct open_loop *loops;
    size_t loop_count;
    struct lambda *lambdas;
    size_t lambda_count;
};

static TSFieldId field(const TSLanguage *language, const char *name)
{
    return ts_language_field_id_for_name(language, name, (uint32_t)strlen(name));
}

struct syntax *syntax_open(bool cplusplus)
{
    const TSLanguage *const language = cplusplus ? tree_sitter_cpp() : tree_sitter_c();
    struct syntax *const syntax = arena_alloc(1, sizeof *syntax);
    syntax->parser = ts_parser_new();
    syntax->cplusplus = cplusplus;
    if (!ts_parser_set_language(syntax->parser, language)) {
        syntax_close(syntax);
        error_set("the %s grammar is too new for this tree-sitter library",
                  cplusplus ? "C++" : "C");
        return NULL;
    }
    syntax->symbol_count = ts_language_symbol_count(language);
    syntax->by_symbol = arena_alloc(syntax->symbol_count, sizeof(const struct construct *));
    for (size_t i = 0; i < COUNT_OF(constructs); i++) {
        const char *const name = constructs[i].name;
        const TSSymbol symbol =
            ts_language_symbol_for_name(language, name, (uint32_t)strlen(name), true);
        syntax->by_symbol[symbol] = symbol > 0 ? &constructs[i] : NULL;
    }
    syntax->condition = field(language, "condition");
    syntax->update = field(language, "update");
    syntax->left = field(language, "left");
    syntax->right = field(language, "right");
    syntax->operator_field = field(language, "operator");
    syntax->function = field(language, "function");
    syntax->value = field(language, "value");
    syntax->name = field(language, "name");
    syntax->member = field(language, "field");
    syntax->body = field(language, "body");
    return syntax;
}

void syntax_close(struct syntax *syntax)
{
    ts_parser_delete(syntax->parser);
}

static bool node_is(TSNode node, const char *type)
{
    return !ts_node_is_null(node) && string_equal(ts_node_type(node), type);
}

static const char *node_text(const struct syntax *syntax, TSNode node)
{
    return ts_node_is_null(node) ? "" : syntax->text + ts_node_start_byte(node);
}

static TSNode without_parentheses(TSNode node)
{
    while (node_is(node, "parenthesized_expression"))
        node = ts_node_named_child(node, 0);
    return node;
}

static TSNode part(TSNode node, TSFieldId which)
{
    return without_parentheses(ts_node_child_by_field_id(node, which));
}

static void raise_to(uint32_t *value, uint64_t candidate)
{
    if (candidate > *value)
        *value = candidate > UINT32_MAX ? UINT32_MAX : (uint32_t)candidate;
}

static void enter_loop(struct syntax *syntax, TSNode node, size_t depth)
{
    uint32_t *const count = syntax->count;
    TSNode condition = part(node, syntax->condition);
    if (node_is(condition, "condition_clause"))
        condition = part(condition, syntax->value);
    const bool always = syntax->cplusplus && node_is(condition, "true");
    const bool constant = always || node_is(condition, "number_literal") ||
                          (syntax->cplusplus && node_is(condition, "false"));
    if (constant && !always && strtoull(node_text(syntax, condition), NULL, 0) == 0)
        return; /* a macro's do { } while (0) */
    count[SOURCE_LOOPS]++;
    count[SOURCE_ENDLESS_LOOPS] +=
        constant || (ts_node_is_null(condition) && !node_is(node, "for_range_loop"));
    count[SOURCE_COUNTED_LOOPS] += !ts_node_is_null(part(node, syntax->update));
    if (node_is(condition, "binary_expression") &&
        *node_text(syntax, part(condition, syntax->operator_field)) == '<') {
        const TSNode bound = part(condition, syntax->right);
        if (node_is(bound, "number_literal")) {
            count[SOURCE_CONSTANT_BOUND_LOOPS]++;
            raise_to(&count[SOURCE_LARGEST_CONSTANT_BOUND],
                     strtoull(node_text(syntax, bound), NULL, 0));
        }
    }
    if (syntax->loop_count > 0)
        syntax->loops[syntax->loop_count - 1].has_loop = true;
    *ARENA_PUSH(syntax->loops, syntax->loop_count) =
        (struct open_loop){depth, false, count[SOURCE_LOOP_BRANCHES] + count[SOURCE_LOOP_CALLS]};
    raise_to(&count[SOURCE_LOOP_DEPTH], syntax->loop_count);
}

static void leave_loops(struct syntax *syntax, size_t depth)
{
    uint32_t *const count = syntax->count;
    while (syntax->loop_count > 0 && syntax->loops[syntax->loop_count - 1].depth >= depth) {
        const struct open_loop *const loop = &syntax->loops[--syntax->loop_count];
        const uint32_t now = count[SOURCE_LOOP_BRANCHES] + count[SOURCE_LOOP_CALLS];
        count[SOURCE_INNERMOST_LOOPS] += !loop->has_loop;
        count[SOURCE_SIMPLE_LOOPS] += !loop->has_loop && now == loop->branches_and_calls;
    }
}

/* `spelling` starts with a binary operator or a compound assignment. */
static enum feature operation_kind(const char *spelling)
{
    const bool doubled = spelling[0] == spelling[1];
    switch (spelling[0]) {
    case '+':
    case '-':
        return SOURCE_ADDITIONS;
    case '*':
        return SOURCE_MULTIPLICATIONS;
    case '/':
    case '%':
        return SOURCE_DIVISIONS;
    case '<':
    case '>':
        return doubled ? SOURCE_SHIFTS : SOURCE_COMPARISONS;
    case '&':
    case '|':
    case '^':
        return doubled ? SOURCE_LOGICAL_OPERATIONS : SOURCE_BITWISE_OPERATIONS;
    default:
        return SOURCE_COMPARISONS;
    }
}

/* The f of a::f, f<T> and object.f. */
static TSNode unqualified(const struct syntax *syntax, TSNode callee)
{
    for (;;) {
        if (node_is(callee, "field_expression"))
            callee = part(callee, syntax->member);
        else if (node_is(callee, "qualified_identifier") || node_is(callee, "template_function") ||
                 node_is(callee, "template_method"))
            callee = part(callee, syntax->name);
        else
            return callee;
    }
}

static void read_call(struct syntax *syntax, TSNode node)
{
    TSNode callee = part(node, syntax->function);
    if (syntax->cplusplus)
        callee = unqualified(syntax, callee);
    const char *const spelling = node_text(syntax, callee);
    if (syntax->cplusplus &&
        (node_is(callee, "primitive_type") ||
         string_ends(string_slice(spelling, strcspn(spelling, " ")), "_cast"))) {
        syntax->count[SOURCE_CASTS]++;
        return;
    }
    if (node_is(callee, "identifier") || node_is(callee, "field_identifier")) {
        if (string_after(spelling, "__builtin_expect"))
            return;
        *ARENA_PUSH(syntax->result->calls, syntax->result->call_count) = (struct source_call){
            string_slice(spelling, strcspn(spelling, " ")), (uint32_t)syntax->loop_count};
    } else {
        syntax->count[SOURCE_INDIRECT_CALLS]++;
    }
    syntax->count[SOURCE_CALLS]++;
    syntax->count[SOURCE_LOOP_CALLS] += syntax->loop_count > 0;
}

static void read_node(struct syntax *syntax, TSNode node, const struct construct *construct,
                      size_t depth)
{
    uint32_t *const count = syntax->count;
    const bool in_loop = syntax->loop_count > 0;
    if (construct->feature != UNCOUNTED)
        count[construct->feature]++;
    count[SOURCE_STATEMENTS] += construct->statement;
    count[SOURCE_LOOP_STATEMENTS] += construct->statement && in_loop;
    switch (construct->kind) {
    case CONSTRUCT_LOOP:
        enter_loop(syntax, node, depth);
        break;
    case CONSTRUCT_BRANCH:
        count[SOURCE_LOOP_BRANCHES] += in_loop;
        break;
    case CONSTRUCT_EXIT:
        count[SOURCE_LOOP_EXITS] += in_loop;
        break;
    case CONSTRUCT_ACCESS:
        count[SOURCE_LOOP_ACCESSES] += in_loop;
        break;
    case CONSTRUCT_POINTER: {
        const bool dereference = *node_text(syntax, node) == '*';
        count[dereference ? SOURCE_DEREFERENCES : SOURCE_ADDRESSES_TAKEN]++;
        count[SOURCE_LOOP_ACCESSES] += dereference && in_loop;
        break;
    }
    case CONSTRUCT_CALL:
        read_call(syntax, node);
        break;
    case CONSTRUCT_BINARY:
    case CONSTRUCT_ASSIGNMENT: {
        const bool assignment = construct->kind == CONSTRUCT_ASSIGNMENT;
        const char *const spelling = node_text(syntax, part(node, syntax->operator_field));
        if (*spelling && (!assignment || *spelling != '='))
            count[operation_kind(spelling)]++;
        count[SOURCE_STORES] += assignment && !node_is(part(node, syntax->left), "identifier");
        break;
    }
    case CONSTRUCT_LAMBDA:
        if (!ts_node_is_null(part(node, syntax->body)))
            *ARENA_PUSH(syntax->lambdas, syntax->lambda_count) = (struct lambda){
                ts_node_start_byte(node), ts_node_start_byte(part(node, syntax->body)),
                ts_node_end_byte(node)};
        break;
    case CONSTRUCT_PLAIN:
        break;
    }
}

/* Visits every node without recursion. Returns the number of bytes that could not be parsed. */
static size_t walk(struct syntax *syntax, TSTreeCursor *cursor)
{
    size_t unparsed = 0;
    for (size_t depth = 0;;) {
        const TSNode node = ts_tree_cursor_current_node(cursor);
        const TSSymbol symbol = ts_node_symbol(node);
        leave_loops(syntax, depth);
        if (symbol >= syntax->symbol_count)
            unparsed += ts_node_end_byte(node) - ts_node_start_byte(node);
        else if (syntax->by_symbol[symbol])
            read_node(syntax, node, syntax->by_symbol[symbol], depth);
        if (ts_tree_cursor_goto_first_child(cursor)) {
            depth++;
            continue;
        }
        for (; !ts_tree_cursor_goto_next_sibling(cursor); depth--)
            if (!ts_tree_cursor_goto_parent(cursor))
                return unparsed;
    }
}

bool syntax_read(struct syntax *syntax, const char *body, size_t length,
                 struct source_function *function)
{
    syntax->lambdas = NULL;
    syntax->lambda_count = 0;
    TSTree *const tree = ts_parser_parse_string(syntax->parser, NULL, body, (uint32_t)length);
    if (!tree)
        return false;
    syntax->text = body;
    syntax->result = function;
    syntax->count = function->features.of;
    TSTreeCursor cursor = ts_tree_cursor_new(ts_tree_root_node(tree));
    const size_t unparsed = walk(syntax, &cursor);
    leave_loops(syntax, 0);
    ts_tree_cursor_delete(&cursor);
    ts_tree_delete(tree);
    /* The grammar trips on a token or two of va_arg(), typeof or a computed goto, and goes on. */
    return unparsed <= length / 10;
}

size_t syntax_lambdas(const struct syntax *syntax, const struct lambda **lambdas)
{
    *lambdas = syntax->lambdas;
    return syntax->lambda_count;
}
