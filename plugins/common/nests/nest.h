/* A loop and the loops in it, in a form that does not depend on the compiler. Each plugin reads its
 * own IR into this. Values, blocks and loops refer to each other by their indexes. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_NEST_H
#define MLCC_PLUGINS_COMMON_NESTS_NEST_H

#include "plugins/common/code.h"

enum {
    NEST_MOST_VALUES = 512,
    NEST_MOST_INPUTS = 1024,
    NEST_MOST_BLOCKS = 64,
    NEST_MOST_LOOPS = 8
};
/* No value, or a block outside the nest. */
enum { NEST_NONE = -1 };

enum nest_kind {
    NEST_OUTSIDE,    /* a constant, or a value from before the nest */
    NEST_PHI,        /* each input has its block */
    NEST_OPERATION,  /* for code_repeat() */
    NEST_COMPARISON, /* for code_repeat_comparison() */
    NEST_SELECT,     /* inputs: the condition, and the values if it holds and if not */
    NEST_LOAD,       /* input: the address */
    NEST_STORE,      /* inputs: the address and the value */
    NEST_DERIVED,    /* a part of an address, which has only its meaning */
    NEST_OTHER,      /* it touches no memory, but cannot be repeated */
    NEST_MARKER,     /* the start or the end of an object's life */
    NEST_MATH_CALL,  /* it changes no memory but errno */
};

enum nest_class { NEST_INTEGER, NEST_POINTER, NEST_FLOAT, NEST_FLAG, NEST_UNKNOWN };

/* What an integer or a pointer is, in terms of other values. */
enum nest_meaning {
    NEST_OPAQUE,
    NEST_CONSTANT,
    NEST_SUM,
    NEST_DIFFERENCE,
    NEST_PRODUCT,
    NEST_LOW_BITS, /* of a value that is at least as wide */
    NEST_SIGN_EXTENSION,
    NEST_ZERO_EXTENSION,
};

enum nest_relation { NEST_UNORDERED, NEST_LESS, NEST_AT_MOST, NEST_EQUAL, NEST_UNEQUAL };

enum nest_effort {
    NEST_SIMPLE,
    NEST_REDUCTION, /* an integer operation that a vectoriser may regroup */
    NEST_ABSOLUTE,  /* of an integer */
    NEST_MULTIPLICATION,
    NEST_MULTIPLY_ADD, /* the sum is its last input */
    NEST_DIVISION,
    NEST_FREE
};

struct nest_value {
    enum nest_kind kind;
    int block;
    code_value original; /* NULL if the compiler has no such value */
    code_statement statement;
    code_type type; /* for a store, the three fields about the type are those of what it stores */
    enum nest_class type_class;
    unsigned bytes;
    unsigned first_input, input_count;

    enum nest_meaning meaning;
    int terms[2];
    int64_t constant;     /* sign-extended */
    bool cannot_overflow; /* as a signed operation */

    /* A comparison of integers or pointers says: terms[0] `relation` terms[1]. */
    enum nest_relation relation;
    bool is_signed;
    bool is_strict;   /* a comparison of any numbers that is < or > */
    bool is_extremum; /* the less or the greater of two integers */

    enum nest_effort effort;
    bool may_trap;
    bool is_inexact;    /* it calls a math function that has more than one right result */
    bool is_used_after; /* outside the nest */
};

struct nest_input {
    int value, block;
};

struct nest_block {
    code_block original;
    int loop;
    int condition;     /* or NEST_NONE */
    int successors[2]; /* if the condition holds, and if not */
};

/* A loop has one way in, one way back and one way out. */
struct nest_loop {
    int parent;
    int header, latch, exiting;
    unsigned likely_trips; /* at most; or 0 if that is not known */
};

/* Loop 0 is the outer one, and a loop comes after its parent. Block 0 is the outer loop's header,
 * and a block comes after those that jump forward to it. The loads and stores are in that order. */
struct nest {
    bool is_unreadable;
    code_block entry;     /* the block before the outer loop */
    code_statement place; /* its test */
    unsigned value_count, input_count, block_count, loop_count;
    struct nest_value values[NEST_MOST_VALUES];
    struct nest_input inputs[NEST_MOST_INPUTS];
    struct nest_block blocks[NEST_MOST_BLOCKS];
    struct nest_loop loops[NEST_MOST_LOOPS];
};

/* Each plugin defines these two. The first fills in a zeroed `nest`, and fails if that cannot
 * describe the loop with this header. The second says whether two loads or stores may touch the
 * same memory, in any iterations. It goes by their types only if `by_type` is set. */
bool nest_read(code_block header, struct nest *nest);
bool nest_may_alias(const struct nest_value *one, const struct nest_value *other, bool by_type);

/* Each plugin defines this too. It has the block `before` a loop go to a new copy of that if the
 * condition holds. Call between code_begin() and code_end(). */
void nest_copy(code_block header, code_block before, code_value condition);

/* For the readers. If there is no room, these set `is_unreadable` and return a valid index. All the
 * inputs of a value must be added together. */
int nest_add(struct nest *nest, const struct nest_value *value);
void nest_add_input(struct nest *nest, int value, int input, int block);
int nest_constant(struct nest *nest, int64_t constant);
/* A 64-bit value with this meaning. The second term may be NEST_NONE. */
int nest_derive(struct nest *nest, enum nest_meaning meaning, int first, int second);
/* The low `bytes` of a value. */
int nest_truncate(struct nest *nest, int value, unsigned bytes);

int nest_input(const struct nest *nest, int value, unsigned which);
/* The loop that a value is in, or NEST_NONE. */
int nest_loop_of(const struct nest *nest, int value);
/* Whether `loop` is `inner`, or is around it. */
bool nest_encloses(const struct nest *nest, int loop, int inner);
bool nest_is_innermost(const struct nest *nest, int loop);
bool nest_is_header_phi(const struct nest *nest, int value);
/* For a header's phi: its value in the first iteration, and in the next. */
int nest_first_value(const struct nest *nest, int phi);
int nest_next_value(const struct nest *nest, int phi);

/* What a block's condition says of two integers or pointers when it goes to `successor`. */
struct nest_test {
    enum nest_relation relation;
    bool is_signed;
    int left, right;
};

struct nest_test nest_test_for(const struct nest *nest, int block, int successor);
/* The same, for a loop to go on. */
struct nest_test nest_test_to_repeat(const struct nest *nest, int loop);
/* The block that follows a loop. */
int nest_exit_of(const struct nest *nest, int loop);

#endif
