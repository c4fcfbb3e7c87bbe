/* Reads the preprocessor's output as tokens, leaving out line markers and system headers. */
#ifndef MLCC_EXTRACT_SOURCE_LEXER_H
#define MLCC_EXTRACT_SOURCE_LEXER_H

#include "base/text.h"

enum token_kind { TOKEN_WORD, TOKEN_NUMBER, TOKEN_QUOTED, TOKEN_PUNCTUATION };

struct token {
    const char *start;
    uint32_t length;
    uint32_t line;
    enum token_kind kind;
};

/* A name that a #line directive gives to text in another file, as in a generated parser. */
struct file_alias {
    const char *name;
    const char *file; /* the header that holds the text, or NULL for the source itself */
};

struct lexer {
    const char *at, *end;
    uint32_t line;
    bool line_start;
    size_t depth;                  /* of #include */
    size_t system_depth;           /* where the outermost open system header was entered, or 0 */
    struct strings pragma_options; /* of every `#pragma GCC optimize`, spelt as on a command line */
    bool pragma_seen;              /* a pragma has set optimisation or target options */
    bool floating_seen;            /* there has been a floating type or constant */
    bool assembly_seen;            /* there has been an `asm` keyword */
    struct strings headers;        /* every included file, system headers too; may repeat */
    struct strings open_files;     /* the source and the headers being read, by depth of #include */
    struct file_alias *aliases;    /* without repeats */
    size_t alias_count;
};

/* Starts reading `text`, which must outlive the tokens. text[length] must be NUL. */
void lexer_start(struct lexer *lexer, const char *text, size_t length);
/* Reads the next token, which points into the text. False at the end. */
bool lexer_next(struct lexer *lexer, struct token *token);

/* Whether the token is this punctuation character. */
static inline bool token_is(const struct token *token, char character)
{
    return token->length == 1 && token->start[0] == character;
}

bool token_is_text(const struct token *token, const char *spelling);

/* Whether the token is a floating type or constant. */
bool token_is_floating(const struct token *token);

/* Whether the token is one of the words in a NULL-terminated list. */
bool token_among(const struct token *token, const char *const *words);

#endif
