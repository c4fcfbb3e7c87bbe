/* Reads what comes before a '{' in C++, outside any function. */
#ifndef MLCC_EXTRACT_HEADS_H
#define MLCC_EXTRACT_HEADS_H

#include "extract/definitions.h"

enum head_kind {
    HEAD_OTHER,    /* the braces hold no function, and end what they belong to */
    HEAD_UNENDED,  /* the same, but the declaration goes on after them */
    HEAD_SCOPE,    /* a namespace, or a linkage */
    HEAD_CLASS,    /* or a struct or union */
    HEAD_FUNCTION, /* or a lambda that initialises a variable */
};

struct head {
    enum head_kind kind;
    struct text name;     /* as qualified here, without template arguments; may be empty */
    size_t name_at, open; /* the indices of its last word, and of the '(' of the parameters */
    bool is_template, is_inline, is_static, is_friend, is_anonymous;
};

/* `head` keeps its storage from one call to the next. */
void head_read(const struct definition *definition, struct head *head);

#endif
