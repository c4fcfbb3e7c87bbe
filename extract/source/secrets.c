#include "extract/source/secrets.h"

#include "base/array.h"

#include <ctype.h>
#include <string.h>

/* Each is a whole word of an identifier, or two words that follow each other, in any case. Words
 * that other code uses as much, such as "key", "hash" and "mask", are left out. */
// clang-format off
static const char *const secret_words[] = {
    "secret", "secrets", "password", "passphrase", "privkey", "seckey", "privatekey",
    "constanttime", "consttime", "timingsafe", "cswap", "valuebarrier", "optblocker",
    "crypto", "cipher", "ciphertext", "encrypt", "decrypt", "nonce", "aead", "aes", "chacha",
    "salsa", "poly1305", "ghash", "hmac", "hkdf", "pbkdf", "argon2", "rsa", "ecdsa", "ecdh",
    "eddsa", "ed25519", "x25519", "curve25519", "scalarmult", "kyber", "mlkem", "dilithium",
    "zeroize", "zeroise", "cleanse", "explicitbzero", "memsets", "memsetexplicit",
    "memzeroexplicit", "sodiummemzero", "securezero", "secureclear", "forcezero", "securewipe",
    "memwipe", "wipememory", "wipekey", "keywipe"};
// clang-format on

/* One word of an identifier, which ends at an underscore or where the case changes. */
struct word {
    const char *start, *end;
};

static bool next_word(const struct token *token, struct word *word)
{
    const char *const end = token->start + token->length;
    const char *at = word->end ? word->end : token->start;
    while (at < end && *at == '_')
        at++;
    word->start = at;
    while (at < end && isupper((unsigned char)*at))
        at++;
    /* In "AESKey", the last capital starts the next word. */
    if (at - word->start > 1 && at < end && islower((unsigned char)*at))
        at--;
    else
        while (at < end && *at != '_' && !isupper((unsigned char)*at))
            at++;
    word->end = at;
    return at > word->start;
}

/* What is left of `text` after the word, or NULL if it does not start so. A size or a version may
 * follow the whole text, as in "aes256". */
static const char *after_word(const char *text, const struct word *word)
{
    const char *at = word->start;
    for (; at < word->end && *text; at++, text++)
        if (tolower((unsigned char)*at) != *text)
            return NULL;
    while (at < word->end && isdigit((unsigned char)*at))
        at++;
    return at == word->end ? text : NULL;
}

static bool has_secret_word(const struct token *token)
{
    for (struct word word = {0}; next_word(token, &word);) {
        const char first = (char)tolower((unsigned char)*word.start);
        for (size_t i = 0; word.end - word.start > 1 && i < COUNT_OF(secret_words); i++) {
            const char *rest =
                *secret_words[i] == first ? after_word(secret_words[i], &word) : NULL;
            struct word second = word;
            if (rest && *rest)
                rest = next_word(token, &second) ? after_word(rest, &second) : NULL;
            if (rest && !*rest)
                return true;
        }
    }
    return false;
}

/* These count only for a function's own name. In a variable's, or spelt "Ct", "ct" is a count. */
static bool is_secret_function_name(const struct token *name)
{
    for (struct word word = {0}; next_word(name, &word);)
        if (word.end - word.start == 2 &&
            (memcmp(word.start, "ct", 2) == 0 || memcmp(word.start, "CT", 2) == 0))
            return true;
    return token_is_text(name, "wipe");
}

static bool same_tokens(const struct token *a, const struct token *b)
{
    return a->length == b->length && memcmp(a->start, b->start, a->length) == 0;
}

/* The tokens that are still to be read. Idioms are matched without their parentheses. */
struct cursor {
    const struct token *at, *end;
};

static void skip_parentheses(struct cursor *cursor)
{
    while (cursor->at < cursor->end && (token_is(cursor->at, '(') || token_is(cursor->at, ')')))
        cursor->at++;
}

/* Each of these steps over the next token if it is of that kind. */
static bool take(struct cursor *cursor, const char *spelling)
{
    skip_parentheses(cursor);
    const bool found = cursor->at < cursor->end && token_is_text(cursor->at, spelling);
    cursor->at += found;
    return found;
}

static bool take_zero(struct cursor *cursor)
{
    skip_parentheses(cursor);
    const bool found = cursor->at < cursor->end && cursor->at->kind == TOKEN_NUMBER &&
                       strspn(cursor->at->start, "0xXuUlL") >= cursor->at->length;
    cursor->at += found;
    return found;
}

static void skip_casts(struct cursor *cursor)
{
    static const char *const integer_words[] = {"unsigned", "signed", "char", "short",
                                                "int",      "long",   NULL};
    for (skip_parentheses(cursor); cursor->at < cursor->end; skip_parentheses(cursor)) {
        const struct token *const token = cursor->at;
        if (!token_among(token, integer_words) &&
            !(token->length > 2 && memcmp(token->start + token->length - 2, "_t", 2) == 0))
            break;
        cursor->at++;
    }
}

static bool take_negation(struct cursor *cursor)
{
    skip_casts(cursor);
    take_zero(cursor);
    const bool found = take(cursor, "-");
    skip_casts(cursor);
    return found && cursor->at < cursor->end && cursor->at->kind == TOKEN_WORD;
}

/* The rest of the statement has the punctuation followed by the name. */
static bool statement_has(struct cursor cursor, const char *punctuation, const struct token *name)
{
    while (cursor.at < cursor.end && !token_is(cursor.at, ';')) {
        if (!take(&cursor, punctuation)) {
            cursor.at += cursor.at < cursor.end && !token_is(cursor.at, ';');
            continue;
        }
        skip_casts(&cursor);
        if (cursor.at < cursor.end && (!name || same_tokens(cursor.at, name)))
            return true;
    }
    return false;
}

/* asm("" : "+r"(x)) hides a value from the compiler. */
static bool is_value_barrier(struct cursor cursor)
{
    static const char *const assembly_words[] = {"asm", "__asm", "__asm__", NULL};
    if (!token_among(cursor.at++, assembly_words))
        return false;
    while (cursor.at < cursor.end && cursor.at->kind == TOKEN_WORD)
        cursor.at++;
    return take(&cursor, "\"\"") && take(&cursor, ":") &&
           (take(&cursor, "\"+r\"") || take(&cursor, "\"=r\"") || take(&cursor, "[") ||
            take(&cursor, "\"+rm\"") || take(&cursor, "\"+g\""));
}

/* m = -bit, and later (a & m) | (b & ~m), or a ^ (m & (a ^ b)). */
static bool is_masked_select(struct cursor cursor)
{
    const struct token *const mask = cursor.at++;
    if (mask->kind != TOKEN_WORD || !token_is(cursor.at++, '=') || !take_negation(&cursor))
        return false;
    for (; cursor.at + 1 < cursor.end; cursor.at++) {
        if (!token_is(cursor.at, ';') && !token_is(cursor.at, '{'))
            continue;
        const struct cursor statement = {cursor.at + 1, cursor.end};
        bool masks = statement_has(statement, "&", mask);
        for (const struct token *it = statement.at; it + 1 < cursor.end && !token_is(it, ';'); it++)
            masks |= same_tokens(it, mask) && token_is(it + 1, '&');
        if (masks && (statement_has(statement, "~", mask) || statement_has(statement, "^", NULL)))
            return true;
    }
    return false;
}

/* (x | -x) >> 31 tests for zero without a comparison. */
static bool is_zero_test(struct cursor cursor)
{
    const struct token *const value = cursor.at++;
    return value->kind == TOKEN_WORD && token_is(cursor.at++, '|') && take_negation(&cursor) &&
           same_tokens(cursor.at++, value) && take(&cursor, ">>");
}

/* d |= a[i] ^ b[i] compares two arrays without stopping at the first difference. */
static bool is_full_comparison(struct cursor cursor)
{
    if (!token_is_text(cursor.at++, "|="))
        return false;
    skip_casts(&cursor);
    const struct token *const a = cursor.at;
    return cursor.end - a > 8 && token_is(a + 1, '[') && token_is(a + 3, ']') &&
           token_is(a + 4, '^') && token_is(a + 6, '[') && same_tokens(a + 2, a + 7) &&
           token_is(a + 8, ']');
}

/* volatile char *p = ..., and later *p++ = 0 or p[i] = 0 as the body of a loop. */
static bool is_volatile_wipe(struct cursor cursor)
{
    if (!token_is_text(cursor.at, "volatile"))
        return false;
    while (cursor.at < cursor.end && cursor.at->kind == TOKEN_WORD)
        cursor.at++;
    if (cursor.at == cursor.end || !token_is(cursor.at++, '*'))
        return false;
    while (cursor.at + 1 < cursor.end && cursor.at[1].kind == TOKEN_WORD)
        cursor.at++;
    const struct token *const pointer = cursor.at;
    for (cursor.at++; cursor.at < cursor.end; cursor.at++) {
        struct cursor store = {cursor.at + 1, cursor.end};
        if (!same_tokens(cursor.at, pointer))
            continue;
        if (take(&store, "[") && store.at->kind != TOKEN_NUMBER)
            while (store.at < store.end && !token_is(store.at++, ']'))
                continue;
        else if (!take(&store, "++"))
            continue;
        if (take(&store, "=") && take_zero(&store) && take(&store, ";"))
            return true;
    }
    return false;
}

const char *secrets_sign(const struct definition *definition)
{
    static const struct {
        bool (*starts)(struct cursor);
        const char *sign;
    } idioms[] = {{is_value_barrier, "it has a value barrier"},
                  {is_masked_select, "it selects with a mask"},
                  {is_zero_test, "it tests for zero without a comparison"},
                  {is_full_comparison, "it compares arrays in constant time"},
                  {is_volatile_wipe, "it wipes memory through a volatile pointer"}};
    enum { LONGEST_IDIOM = 400 }; /* in tokens */
    const struct token *const name = &definition->tokens[definition->name];
    const struct token *const end = definition->tokens + definition->count;
    for (const struct token *it = definition->tokens; it + 1 < end; it++) {
        if (it->kind == TOKEN_WORD &&
            (has_secret_word(it) || (it == name && is_secret_function_name(it))))
            return string_format("it has the name %.*s", (int)it->length, it->start);
        for (size_t i = 0; i < COUNT_OF(idioms); i++)
            if (idioms[i].starts(
                    (struct cursor){it, end - it > LONGEST_IDIOM ? it + LONGEST_IDIOM : end}))
                return idioms[i].sign;
    }
    return NULL;
}
