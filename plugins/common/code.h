/* Writes code into the function that is being compiled. The transformations that both plugins share
 * are written against this, and each plugin implements it for its compiler in its code.cc.
 *
 * A *number* is a 64-bit integer that wraps around. Where a function takes `lanes`, 1 means a
 * scalar and more means a vector. There are no phis: a value that control flow joins is kept in a
 * variable, and code_end() turns the variables into SSA form. */
#ifndef MLCC_PLUGINS_COMMON_CODE_H
#define MLCC_PLUGINS_COMMON_CODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The compiler's own objects. */
typedef struct code_value_tag *code_value;
typedef struct code_type_tag *code_type;
typedef struct code_block_tag *code_block;
typedef struct code_statement_tag *code_statement;
typedef struct code_variable_tag *code_variable;

/* Starts a change. Its code gets the source location of `place`. */
void code_begin(code_statement place);
/* Ends it, and repairs the function's SSA form and its loops. */
void code_end(void);

/* A new block, which is expected to run as often as `like` does. */
code_block code_block_make(code_block like);
/* Adds all further code to this block, before its jump if it has one. */
void code_continue_in(code_block block);
/* Each of these ends the current block. `percent` is how often the condition should hold. */
void code_jump(code_block target);
void code_branch(code_value condition, unsigned percent, code_block if_true, code_block if_false);
/* Makes the condition of a block's branch false. It needs no code_begin(). */
void code_take_second_way(code_block block);
/* Puts a new block on an edge, and returns it. */
code_block code_split_edge(code_block from, code_block to);
/* Moves all but the block's phis into a new block, which it returns. The old one has no jump. */
code_block code_split_after_phis(code_block block);

/* The three blocks around a statement. The first has no jump, and the second goes to the third. */
struct code_parts {
    code_block before, own, after;
};

struct code_parts code_isolate(code_statement statement);

/* Tells the compiler about a new loop of one block, when that has its branch. If it
 * `is_independent`, no iteration touches memory that another one writes. Otherwise it is to be
 * neither vectorised nor unrolled. */
void code_mark_loop(code_block block, bool is_independent);

code_type code_integer_type(unsigned bytes);
code_type code_pointer_type(void);

code_variable code_variable_make(code_type type, unsigned lanes);
code_value code_get(code_variable variable);
void code_set(code_variable variable, code_value value);
/* The address of a new array on the stack. */
code_value code_array_make(code_type element, unsigned count);

/* The address of a variable of one byte that another file defines. */
code_value code_external_byte(const char *name);
/* Calls another file's function that has no arguments, and always returns the same pointer. */
code_value code_call_constant(const char *name);

/* Keeps a value of the original code in a variable, and has its users read that instead. The users
 * in the `count` blocks of `unchanged` are left alone. */
void code_reroute(code_value value, code_variable variable, const code_block *unchanged,
                  size_t count);
/* Has a phi take its value for the block `from` out of a variable. Returns the value that it took
 * until now. */
code_value code_reroute_input(code_value phi, code_block from, code_variable variable);

enum code_operator {
    CODE_ADD,
    CODE_MULTIPLY,
    CODE_DIVIDE, /* signed */
    CODE_SHIFT_RIGHT,
    CODE_AND,
    CODE_OR,
    CODE_XOR,
    CODE_LESS,  /* signed; gives a condition */
    CODE_BELOW, /* unsigned; gives a condition */
    CODE_EQUAL, /* gives a condition */
    CODE_OFFSET /* adds a number of bytes to a pointer */
};

code_value code_number(int64_t number);
code_value code_compute(enum code_operator operation, code_value left, code_value right);
/* An integer or a pointer as a number. */
code_value code_widen(code_value value, bool is_signed);
/* A number or a pointer as another integer or pointer. */
code_value code_convert(code_value value, code_type type);
code_value code_select(code_value condition, code_value if_true, code_value if_false);

/* `like` is a load or store of the original code whose alignment and aliasing type these share. If
 * it is NULL, they need no alignment and may alias anything. */
code_value code_load(code_value address, code_type type, unsigned lanes, code_statement like);
void code_store(code_value address, code_value value, code_statement like);

/* Repeats an operation or a comparison of the original code with other operands. A comparison of
 * vectors is good only for code_select(). */
code_value code_repeat(code_statement operation, const code_value *operands, unsigned lanes);
code_value code_repeat_comparison(code_statement comparison, code_value left, code_value right);
/* Whether the processor can do such an operation on a vector, or select by such a comparison. */
bool code_has_vector_form(code_statement operation, unsigned lanes);
bool code_has_vector_select(code_statement comparison, code_type selected, unsigned lanes);

code_value code_vector(const code_value *elements, unsigned lanes);
code_value code_element(code_value vector, unsigned lane);
code_value code_reverse(code_value vector);

#endif
