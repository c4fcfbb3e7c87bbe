/* Inlines the common case of some calls into glibc on x86-64, and leaves the call for the others.
 * The wrapper asks for this only if the unit has that library's headers. See
 * docs/internals/libc-calls.md. */
#ifndef MLCC_PLUGINS_COMMON_LIBC_CALLS_H
#define MLCC_PLUGINS_COMMON_LIBC_CALLS_H

#include "plugins/common/code.h"
#include "predict/options/option_table.h"

enum { LIBC_MOST_ARGUMENTS = 3 };
/* The choices of the knobs for calls. */
enum { LIBC_EVERYWHERE = 1, LIBC_IN_LOOPS };

/* A call of a function that is declared, but not defined. */
struct libc_call {
    const char *name;
    /* A letter for the result and for each argument: 'i' for an int, 'n' for a size, 'p' for a
     * pointer, and another for anything else. */
    char signature[LIBC_MOST_ARGUMENTS + 2];
    bool is_builtin; /* the compiler knows what it does, and the user has not turned that off */
    bool is_only_tested_for_zero;
    code_statement statement;
    code_value result; /* NULL if it is not used */
    code_type result_type;
    code_value arguments[LIBC_MOST_ARGUMENTS];
    /* For each argument that is a constant or a string literal: its value or length. Otherwise -1.
     */
    int64_t constants[LIBC_MOST_ARGUMENTS];
};

/* The knob that covers calls of a function, or KNOB_COUNT. */
enum knob_name libc_knob_for(const char *name);

/* Returns whether it changed the call. Call between code_begin() and code_end(). */
bool libc_inline(const struct libc_call *call);

#endif
