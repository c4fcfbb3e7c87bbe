// Chooses the repeated sequences of instructions that save most bytes as subroutines.
#ifndef MLCC_PLUGINS_GCC_SIZE_REPEATS_H
#define MLCC_PLUGINS_GCC_SIZE_REPEATS_H

#include "plugins/gcc/gcc.h"

// What the search knows of one instruction.
struct token {
    unsigned kind; // the same for instructions that can stand in for each other, and only for those
    int bytes;
    bool is_call; // it can only be the last of a sequence, which then needs no return
    bool is_in_loop;
};

struct outlining_costs {
    int call_bytes, return_bytes;
    // In a loop, only a sequence that ends in a call is taken. That adds one jump to it, where any
    // other sequence gets a call and a return.
    bool adds_no_call_to_loops;
};

// Positions are indices of tokens. All the occurrences of one sequence have the same `first`.
struct occurrence {
    unsigned first, start, length;
};

// Appends occurrences that do not overlap, sequence by sequence, and each sequence's first one
// first. The last token must be the only one of its kind.
void repeats_choose(const vec<token> &tokens, outlining_costs costs, vec<occurrence> *chosen);

#endif
