/* The allow-list: every option that mlcc may ever set. None touches floating point, aliasing,
 * overflow, the ABI, the instruction set or hardening. Needs only libc: the plugins use it.
 */
#ifndef MLCC_PREDICT_DECISION_OPTION_TABLE_H
#define MLCC_PREDICT_DECISION_OPTION_TABLE_H

#include "base/compiler/family.h"

#include <stdbool.h>
#include <stddef.h>

enum { KNOB_COUNT = 137, FILE_KNOB_COUNT = 14, KNOB_MOST_OPTIONS = 4 };

struct knob {
    /* Spelt as on the compiler's command line, where it has such an option. Unused ones are NULL.
     */
    const char *options[KNOB_MOST_OPTIONS];
    /* How many of the first choices differ from what GCC's -O2 does, and may be faster. */
    unsigned char non_default_count;
    /* Whether its first choice can leave dead code in place, and with it a call to a function that
     * is defined nowhere. */
    bool keeps_dead_code;
    /* Space-separated names of other options that also speak for this one when the user gives them,
     * as "tree-vectorize" does for -ftree-loop-vectorize. A name that starts with '+' counts only
     * when the user turns that option on: this knob would make it do nothing. */
    const char *overruled_by;
};

/* These act on one function after inlining. */
extern const struct knob knobs[KNOB_COUNT];
/* These act on a whole file, and come only from a plan. */
extern const struct knob file_knobs[FILE_KNOB_COUNT];

/* GCC's knobs come first, then Clang's, and last those of both. The frugal ones of each only save
 * bytes or compile time, so a search for speed leaves them out. */
enum {
    KNOB_UNROLL = 6, /* Clang has this one too */
    KNOB_GCC_SIZE_ONLY = 86,
    KNOB_CLANG = 100,
    KNOB_VECTORIZE = KNOB_CLANG,
    KNOB_SLP,
    KNOB_VECTOR_WIDTH,
    KNOB_INTERLEAVE,
    KNOB_UNROLL_COUNT,
    KNOB_RUNTIME_UNROLL,
    KNOB_DISTRIBUTE,
    KNOB_CLANG_BACKEND = KNOB_CLANG + 10,
    KNOB_CLANG_SIZE_ONLY = KNOB_CLANG_BACKEND + 15,
    KNOB_FRAME_POINTER = KNOB_COUNT - 3,
    KNOB_ALIGN_FUNCTION,
    KNOB_SMALL,
};
enum {
    FILE_KNOB_PROFILE,
    FILE_KNOB_LTO,
    FILE_KNOB_FIRST_INLINING,
    FILE_KNOB_CLANG = FILE_KNOB_COUNT - 1
};

struct knob_table {
    const struct knob *knobs;
    size_t count;
};

extern const struct knob_table function_knob_table, file_knob_table;

bool knob_is_for(size_t knob, enum family family);
bool file_knob_is_for(size_t knob, enum family family);
bool knob_is_size_only(size_t knob);
/* How many of a knob's first choices the model for speed learns about. */
size_t knob_learnt_options(size_t knob, enum family family);
/* Whether the compiler has an option that does to a whole file what the knob does to a function. */
bool knob_has_option(size_t knob);

/* Finds an exact spelling, `length` bytes long. */
bool knob_find(const struct knob_table *table, const char *option, size_t length, size_t *knob,
               size_t *choice);

/* Where the bare name starts in "-fNAME", "-fno-NAME", "-fNAME=V", the same with -m, or
 * "--param=NAME=V", and its length. NULL for any other option. */
const char *knob_option_name(const char *option, size_t *length);

#endif
