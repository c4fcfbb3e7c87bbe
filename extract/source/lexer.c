/* A line marker reads `# LINE "FILE" FLAGS`: flag 1 enters a file, 2 returns to one, 3 marks system
 * text. Flag 3 also brackets each system macro expanded in the user's code, so a system header is
 * recognised only where it is entered, and lasts until the include stack unwinds. */
#include "extract/source/lexer.h"

#include "base/arena.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

void lexer_start(struct lexer *lexer, const char *text, size_t length)
{
    *lexer = (struct lexer){.at = text, .end = text + length, .line = 1, .line_start = true};
}

bool token_is_text(const struct token *token, const char *spelling)
{
    return *spelling == *token->start && strncmp(spelling, token->start, token->length) == 0 &&
           !spelling[token->length];
}

bool token_among(const struct token *token, const char *const *words)
{
    for (; token->kind == TOKEN_WORD && *words; words++)
        if (token_is_text(token, *words))
            return true;
    return false;
}

bool token_is_floating(const struct token *token)
{
    static const char *const types[] = {"float", "double", "float_t", "double_t", NULL};
    if (token->kind != TOKEN_NUMBER)
        return token_among(token, types);
    const bool hexadecimal = token->length > 1 && tolower((unsigned char)token->start[1]) == 'x';
    for (uint32_t i = 0; i < token->length; i++)
        if (token->start[i] == '.' ||
            tolower((unsigned char)token->start[i]) == (hexadecimal ? 'p' : 'e'))
            return true;
    return false;
}

static const char *line_end(const struct lexer *lexer)
{
    const char *const newline = memchr(lexer->at, '\n', (size_t)(lexer->end - lexer->at));
    return newline ? newline : lexer->end;
}

/* `at` is on an opening quote. Returns what follows the closing one, or the end of the line. */
static const char *skip_quoted(const char *at, const char *end)
{
    const char quote = *at++;
    while (at < end && *at != quote && *at != '\n')
        at += *at == '\\' && at + 1 < end ? 2 : 1;
    return at < end && *at == quote ? at + 1 : at;
}

/* The same for R"TAG( ... )TAG", which may span lines. */
static const char *skip_raw(struct lexer *lexer, const char *at)
{
    const size_t tag = strcspn(++at, "( \n");
    for (const char *end = at + tag; end < lexer->end; end++) {
        lexer->line += *end == '\n';
        if (*end == ')' && strncmp(end + 1, at, tag) == 0 && end[1 + tag] == '"')
            return end + tag + 2;
    }
    return lexer->end;
}

static char *unquote_name(const char *open, const char *after)
{
    char *const name = string_slice(open, (size_t)(after - open));
    char *to = name;
    for (const char *from = open + 1; from < after - 1; from++) {
        const bool escaped = *from == '\\';
        from += escaped;
        *to++ = (char)(escaped && *from == 'n' ? '\n' : *from);
    }
    *to = '\0';
    return name;
}

/* Notes the name in a marker that neither enters nor leaves a file, if it is not that file's. */
static void note_alias(struct lexer *lexer, const char *open, const char *after)
{
    const char *const own = lexer->open_files.items[lexer->depth];
    const size_t length = (size_t)(after - open) - 2;
    if (open[1] == '<' || (strncmp(open + 1, own, length) == 0 && !own[length]))
        return;
    const struct file_alias alias = {unquote_name(open, after), lexer->depth > 0 ? own : NULL};
    for (size_t i = lexer->alias_count; i-- > 0;)
        if (lexer->aliases[i].file == alias.file &&
            string_equal(lexer->aliases[i].name, alias.name))
            return;
    *ARENA_PUSH(lexer->aliases, lexer->alias_count) = alias;
}

/* Each string may list several options, and may leave out their -f. */
static void note_pragma_options(struct lexer *lexer, const char *start, const char *end)
{
    const struct strings words =
        strings_split(string_slice(start, (size_t)(end - start)), "(\"), \t");
    for (size_t i = 0; i < words.count; i++)
        strings_add(&lexer->pragma_options,
                    string_format("%s%s", *words.items[i] == '-' ? "" : "-f", words.items[i]));
}

static void read_directive(struct lexer *lexer)
{
    const char *const end = line_end(lexer);
    const char *const start = lexer->at;
    lexer->at = end;
    if (start[1] != ' ' || !isdigit((unsigned char)start[2])) {
        const char *const options = string_after(start, "#pragma GCC optimize");
        if (options)
            note_pragma_options(lexer, options, end);
        lexer->pragma_seen |=
            !lexer->system_depth && (options || string_after(start, "#pragma GCC target") ||
                                     string_after(start, "#pragma clang optimize"));
        return;
    }
    lexer->line = (uint32_t)strtoul(start + 2, NULL, 10) - 1;
    const char *const open = memchr(start, '"', (size_t)(end - start));
    if (!open)
        return;
    const char *const flags = skip_quoted(open, end);
    const size_t length = (size_t)(end - flags);
    if (lexer->open_files.count == 0)
        strings_add(&lexer->open_files, unquote_name(open, flags));
    if (memchr(flags, '1', length)) {
        const char *const name = unquote_name(open, flags);
        if (++lexer->depth == lexer->open_files.count)
            strings_add(&lexer->open_files, name);
        lexer->open_files.items[lexer->depth] = name;
        if (!lexer->system_depth && memchr(flags, '3', length))
            lexer->system_depth = lexer->depth;
        if (open[1] != '<')
            strings_add(&lexer->headers, name);
    } else if (memchr(flags, '2', length) && lexer->depth > 0) {
        if (lexer->system_depth == lexer->depth)
            lexer->system_depth = 0;
        lexer->depth--;
    } else if (flags - open > 2) {
        note_alias(lexer, open, flags);
    }
}

static bool is_word_character(char character)
{
    const unsigned char byte = (unsigned char)character;
    return isalnum(byte) || byte == '_' || byte == '$' || byte == '\\' || byte >= 0x80;
}

static const char *skip_number(const char *at)
{
    for (at++; is_word_character(*at) || *at == '.' ||
               ((*at == '+' || *at == '-') && strchr("eEpP", at[-1])) ||
               (*at == '\'' && isalnum((unsigned char)at[1]));)
        at++;
    return at;
}

static const char *skip_punctuation(const char *at)
{
    const char first = *at++;
    if (!first)
        return at;
    if (first == '.' && at[0] == '.' && at[1] == '.')
        return at + 2;
    if (first == '-' && *at == '>')
        return at + 1 + (at[1] == '*');
    if ((first == ':' && *at == ':') || (first == '.' && *at == '*'))
        return at + 1;
    if (first == '<' && at[0] == '=' && at[1] == '>')
        return at + 2;
    if (*at == first && strchr("+-&|<>", first))
        return at + 1 + (at[1] == '=' && (first == '<' || first == '>'));
    return at + (*at == '=' && strchr("+-*/%&|^<>=!", first));
}

static void read_token(struct lexer *lexer, struct token *token)
{
    const char *const start = lexer->at;
    const char *at = start;
    enum token_kind kind = TOKEN_PUNCTUATION;
    if (isdigit((unsigned char)at[*at == '.'])) {
        kind = TOKEN_NUMBER;
        at = skip_number(at);
    } else if (is_word_character(*at)) {
        kind = TOKEN_WORD;
        while (is_word_character(*at))
            at++;
    }
    const bool encoding_prefix = kind == TOKEN_WORD && at - start <= 2 && strchr("LuU", *start);
    static const char *const raw_prefixes[] = {"R", "LR", "uR", "UR", "u8R", NULL};
    const uint32_t line = lexer->line;
    if (*at == '"' && token_among(&(const struct token){start, (uint32_t)(at - start), line, kind},
                                  raw_prefixes)) {
        kind = TOKEN_QUOTED;
        at = skip_raw(lexer, at);
    } else if ((at == start || encoding_prefix) && (*at == '"' || *at == '\'')) {
        kind = TOKEN_QUOTED;
        at = skip_quoted(at, lexer->end);
    } else if (at == start) {
        at = skip_punctuation(at);
    }
    *token = (struct token){start, (uint32_t)(at - start), line, kind};
    lexer->at = at;
    lexer->line_start = false;
    static const char *const assembly_words[] = {"asm", "__asm", "__asm__", NULL};
    lexer->assembly_seen |= kind == TOKEN_WORD && token_among(token, assembly_words);
    lexer->floating_seen = lexer->floating_seen || token_is_floating(token);
}

bool lexer_next(struct lexer *lexer, struct token *token)
{
    while (lexer->at < lexer->end) {
        if (*lexer->at == '\n') {
            lexer->at++;
            lexer->line++;
            lexer->line_start = true;
        } else if (*lexer->at == '#' && lexer->line_start) {
            read_directive(lexer);
        } else if (lexer->system_depth) {
            lexer->at = line_end(lexer);
        } else if (isspace((unsigned char)*lexer->at)) {
            lexer->at++;
        } else {
            read_token(lexer, token);
            return true;
        }
    }
    return false;
}
