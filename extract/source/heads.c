#include "extract/source/heads.h"

#include <string.h>

#define NOT_FOUND SIZE_MAX

/* Words whose parenthesised operand is not a parameter list. */
static const char *const with_operand[] = {
    "__attribute__", "__attribute", "__asm__",  "asm",        "__typeof__", "__typeof",
    "typeof",        "decltype",    "alignas",  "catch",      "explicit",   "requires",
    "sizeof",        "__declspec",  "noexcept", "__decltype", NULL};

struct reader {
    const struct definition *definition;
    struct head *head;
    size_t at;
    size_t angles;
    bool joins; /* the next word goes on the name */
    bool is_class, is_enum, is_namespace;
};

static void add_to_name(struct reader *reader, const char *piece, size_t length)
{
    if (!reader->joins)
        reader->head->name.length = 0;
    text_append(&reader->head->name, piece, length);
    reader->head->name_at = reader->at;
}

/* Leaves the reader on the token before the parameters. Words are left out, as in name_stem(). */
static void read_operator(struct reader *reader)
{
    const struct definition *const definition = reader->definition;
    const struct token *const symbol = &definition->tokens[reader->at + 1];
    add_to_name(reader, "operator", strlen("operator"));
    if (reader->at + 2 >= definition->count)
        return;
    const bool paired = token_is(symbol, '(') || token_is(symbol, '[');
    for (size_t i = 0; symbol->kind == TOKEN_PUNCTUATION && i <= (size_t)paired; i++, reader->at++)
        text_append(&reader->head->name, symbol[i].start, symbol[i].length);
    while (reader->at + 1 < definition->count &&
           !token_is(&definition->tokens[reader->at + 1], '('))
        reader->at++;
    reader->head->open = reader->at + 1;
}

static void read_word(struct reader *reader, const struct token *word)
{
    static const char *const inline_words[] = {"inline",    "__inline",  "__inline__",
                                               "constexpr", "consteval", NULL};
    static const char *const class_words[] = {"class", "struct", "union", NULL};
    struct head *const head = reader->head;
    head->is_template |= token_is_text(word, "template");
    head->is_inline |= token_among(word, inline_words);
    head->is_static |= token_is_text(word, "static");
    head->is_friend |= token_is_text(word, "friend");
    reader->is_enum |= token_is_text(word, "enum");
    if (token_is_text(word, "operator")) {
        read_operator(reader);
    } else if (token_is_text(word, "namespace") || token_among(word, class_words)) {
        *(token_is_text(word, "namespace") ? &reader->is_namespace : &reader->is_class) = true;
        head->name.length = 0;
    } else if (!token_among(word, with_operand) && !token_is_text(word, "final")) {
        add_to_name(reader, word->start, word->length);
    }
    reader->joins = false;
}

static bool opens_parameters(const struct reader *reader)
{
    const struct token *const open = &reader->definition->tokens[reader->at];
    return reader->at > 0 && reader->at + 1 < reader->definition->count &&
           reader->head->name.length > 0 && !token_among(open - 1, with_operand) &&
           !token_is(open + 1, '*') && !token_is(open + 1, '&');
}

/* Reads up to the parameters, a class's bases or an initialiser. Returns true for an
 * initialiser. */
static bool read_name(struct reader *reader)
{
    const struct definition *const definition = reader->definition;
    for (; reader->at < definition->count && reader->head->open == NOT_FOUND; reader->at++) {
        const struct token *const token = &definition->tokens[reader->at];
        if (token_is(token, '(') && reader->angles == 0 && opens_parameters(reader))
            reader->head->open = reader->at;
        else if (token_is(token, '(') || token_is(token, '['))
            reader->at = definition_closing(definition, reader->at);
        else if (token_is(token, '<'))
            reader->angles++;
        else if (token_is(token, '>') || token_is_text(token, ">>"))
            reader->angles -= reader->angles < token->length ? reader->angles : token->length;
        else if (reader->angles > 0)
            continue;
        else if (token_is(token, '=') || token_is(token, ':'))
            return token_is(token, '=');
        else if (token->kind == TOKEN_WORD)
            read_word(reader, token);
        else if (token_is_text(token, "::") || token_is(token, '~')) {
            reader->joins |= token_is_text(token, "::");
            add_to_name(reader, token->start, token->length);
            reader->joins = true;
        }
    }
    return false;
}

/* Whether the braces initialise a member, or belong to a requires-expression. */
static bool declaration_continues(const struct definition *definition, size_t from)
{
    bool initialisers = false;
    size_t requirements = 0;
    for (size_t i = from; i < definition->count; i++) {
        const struct token *const token = &definition->tokens[i];
        if (token_is(token, '(') || token_is(token, '['))
            i = definition_closing(definition, i);
        initialisers |= token_is(token, ':');
        requirements = token_is(token, '}') ? 0 : requirements + token_is_text(token, "requires");
    }
    const struct token *const last = &definition->tokens[definition->count - 1];
    return requirements > 1 || (initialisers && (last->kind == TOKEN_WORD || *last->start == '>'));
}

static enum head_kind read_initialiser(const struct reader *reader)
{
    const struct definition *const definition = reader->definition;
    if (reader->at + 1 == definition->count || !token_is(&definition->tokens[reader->at + 1], '['))
        return HEAD_UNENDED;
    reader->head->open = definition_closing(definition, reader->at + 1) + 1;
    return HEAD_FUNCTION;
}

void head_read(const struct definition *definition, struct head *head)
{
    *head = (struct head){.name = {head->name.data, 0, head->name.capacity}, .open = NOT_FOUND};
    struct reader reader = {.definition = definition, .head = head};
    if (definition->count == 2 && definition->tokens[1].kind == TOKEN_QUOTED) {
        head->kind = HEAD_SCOPE;
    } else if (read_name(&reader)) {
        head->kind = read_initialiser(&reader);
    } else if (head->open != NOT_FOUND) {
        head->kind = declaration_continues(definition, head->open) ? HEAD_UNENDED : HEAD_FUNCTION;
    } else if (reader.is_namespace) {
        head->kind = HEAD_SCOPE;
        head->is_anonymous = head->name.length == 0;
    } else if (reader.is_class && !reader.is_enum) {
        head->kind = HEAD_CLASS;
    }
    text_append(&head->name, "", 0);
}
