/* What both plugins share about a function's AVX2 version: the rule for when one is worth its
 * bytes, and the test of the processor. See docs/internals/dispatch.md. */
#ifndef MLCC_PLUGINS_COMMON_DISPATCH_H
#define MLCC_PLUGINS_COMMON_DISPATCH_H

#include <stdbool.h>
#include <stdint.h>

/* The AVX2 version of `f` is the local symbol `f.avx2`. */
#define DISPATCH_SUFFIX "avx2"

/* The symbol of a function's version, which the caller frees. gdb takes a C++ symbol with that
 * suffix for the function itself, and would stop in both for one call. So where there is debug
 * information, a second dot keeps it from being demangled. */
char *dispatch_symbol(const char *function, bool has_debug_information);

/* The values of a unit's byte that says which versions to run. */
enum dispatch_state { DISPATCH_UNKNOWN, DISPATCH_BASELINE, DISPATCH_AVX2 };

/* Assembly that leaves DISPATCH_BASELINE or DISPATCH_AVX2 in %al. It changes the flags, %rax, %rbx,
 * %rcx and %rdx. */
extern const char dispatch_detection[];

/* The body of a vectorised loop. */
struct dispatch_loop {
    uint32_t loads, stores, operations; /* on whole vectors */
    uint32_t lane_moves;                /* insertions and extractions of one lane */
    bool carries_float;                 /* it adds up floating-point numbers one at a time */
    bool is_short; /* it is known to cover less than DISPATCH_LEAST_VECTORS vectors of 256 bits */
};

enum { DISPATCH_LEAST_VECTORS = 2 };

/* Whether the loop should run faster with wider vectors. */
bool dispatch_loop_gains(const struct dispatch_loop *loop);

/* A function before it is vectorised. Work is the number of instructions that one call is expected
 * to run, where a call to another function counts as DISPATCH_CALL_WORK. */
struct dispatch_function {
    uint32_t instructions;
    double work;
    double gaining_work; /* the part that is in loops that gain */
};

enum { DISPATCH_CALL_WORK = 20, DISPATCH_MOST_INSTRUCTIONS = 2000 };

/* Whether a second copy of the whole function is worth its bytes. */
bool dispatch_pays(const struct dispatch_function *function);

#endif
