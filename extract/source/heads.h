/* Classifies a C++ declaration by its head, the tokens before its '{', and finds its name. It is
 * for declarations outside any function. */
#ifndef MLCC_EXTRACT_SOURCE_HEADS_H
#define MLCC_EXTRACT_SOURCE_HEADS_H

#include "extract/source/definitions.h"

enum head_kind {
    HEAD_OTHER,    /* the braces hold no function, and end the declaration */
    HEAD_UNENDED,  /* the same, but the declaration goes on after them */
    HEAD_SCOPE,    /* a namespace, or extern "C" */
    HEAD_CLASS,    /* a class, struct or union */
    HEAD_FUNCTION, /* a function, or a lambda that initialises a variable */
};

struct head {
    enum head_kind kind;
    struct text name;     /* as qualified here, without template arguments; may be empty */
    size_t name_at, open; /* the indices of its last word, and of the '(' of the parameters */
    bool is_template, is_inline, is_static, is_friend, is_anonymous;
};

/* Fills in `head` from the tokens that `definition` has so far. The storage of its name is reused
 * from one call to the next, so start with a zeroed struct. */
void head_read(const struct definition *definition, struct head *head);

#endif
