#include "extract/names.h"

#include <ctype.h>
#include <setjmp.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define HAVE_DECL_BASENAME 1
#include <libiberty/demangle.h>

/* A symbol refers back to the types that it has already named, so the demangled form of nested
 * templates can double in length with every few bytes. A longer name than this stays mangled. */
enum { LONGEST_NAME = 4000 };

struct demangling {
    char text[LONGEST_NAME];
    size_t length;
    jmp_buf too_long;
};

/* The demangler has no way to be told to stop. Its callback interface allocates only on the stack,
 * so jumping out of it leaks nothing. */
static void add_piece(const char *piece, size_t length, void *context)
{
    struct demangling *const name = context;
    if (name->length + length > LONGEST_NAME)
        longjmp(name->too_long, 1);
    memcpy(name->text + name->length, piece, length);
    name->length += length;
}

static bool demangle(const char *symbol, struct demangling *name)
{
    name->length = 0;
    if (setjmp(name->too_long))
        return false;
    return cplus_demangle_v3_callback(symbol, DMGL_PARAMS | DMGL_ANSI | DMGL_RET_DROP, add_piece,
                                      name);
}

char *name_of_symbol(const char *symbol)
{
    char *const origin = strndup(symbol, strcspn(symbol, "."));
    struct demangling name;
    if (!origin || strncmp(origin, "_Z", 2) != 0 || !demangle(origin, &name))
        return origin;
    free(origin);
    return strndup(name.text, name.length);
}

static bool starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* `at` is on a bracket. Within parentheses, '<' and '>' may be operators. */
static const char *skip_brackets(const char *at)
{
    size_t angles = 0;
    size_t others = 0;
    do {
        if (strchr("([{", *at))
            others++;
        else if (strchr(")]}", *at) && others > 0)
            others--;
        else if (*at == '<' && others == 0)
            angles++;
        else if (*at == '>' && others == 0 && angles > 0)
            angles--;
    } while (*++at && angles + others > 0);
    return at;
}

/* `at` follows the word. The type of a conversion is left out: the source may call it otherwise. */
static const char *copy_operator(const char *at, char **to)
{
    static const char *const spellings[] = {
        "()", "[]", "<=>", "->*", "->", "<<=", ">>=", "<<", ">>", "++", "--", "&&", "||"};
    size_t length = 0;
    for (size_t i = 0; length == 0 && i < sizeof spellings / sizeof *spellings; i++)
        length = starts(at, spellings[i]) ? strlen(spellings[i]) : 0;
    if (length == 0 && *at && strchr("+-*/%^&|~!=<>,", *at))
        length = 1 + (at[1] == '=');
    *to = mempcpy(*to, at, length);
    for (at += length; *at && *at != '(';)
        at = *at == '<' ? skip_brackets(at) : at + 1;
    return at;
}

const char *name_stem(const char *name, char *stem)
{
    static const char anonymous[] = "(anonymous namespace)::";
    static const char keyword[] = "operator";
    const char *at = name;
    char *to = stem;
    while (*at && (*at != '(' || starts(at, anonymous)) && !starts(at, "::{") &&
           !starts(at, "::$_")) {
        const char *const after = starts(at, keyword) ? at + strlen(keyword) : NULL;
        if (*at == '(')
            at += strlen(anonymous);
        else if (strchr("<[", *at))
            at = skip_brackets(at);
        else if (after && (at == name || at[-1] == ':') && !isalnum((unsigned char)*after) &&
                 *after != '_') {
            to = stpcpy(to, keyword);
            at = copy_operator(after, &to);
        } else
            *to++ = *at++;
    }
    *to = '\0';
    return at;
}

const char *stem_shortened(const char *stem)
{
    const char *const first = strstr(stem, "::");
    return first && strstr(first + 2, "::") ? first + 2 : NULL;
}

bool name_matches(const char *name, const char *pattern)
{
    char *const stem = strdup(name);
    if (stem)
        name_stem(name, stem);
    bool same = strcmp(name, pattern) == 0;
    for (const char *key = stem; !same && key; key = stem_shortened(key))
        same = strcmp(key, pattern) == 0;
    free(stem);
    return same;
}
