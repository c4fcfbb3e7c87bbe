/* Finds where the x86-64 code of a linked file calls functions by name: through its PLT or its GOT,
 * or directly in a static program that has a symbol table. */
#ifndef MLCC_EXTRACT_ELF_NAMED_CALLS_H
#define MLCC_EXTRACT_ELF_NAMED_CALLS_H

#include "extract/elf/elf_file.h"

struct named_call {
    size_t at;        /* the offset of the instruction in `code` */
    const char *name; /* NULL for a direct call of a function that has none */
    size_t target;    /* the offset that such a call goes to */
    bool is_own;      /* the file itself defines the function */
};

struct named_calls {
    struct bytes code;        /* the .text section */
    struct named_call *items; /* in the order of `at` */
    size_t count;
    struct strings addresses_taken; /* the names that data or the GOT holds the address of */
    bool is_x86_64;
    uint64_t zeroed_bytes;
};

/* The result is in the arena, and points into `file`. It is empty if that is not ELF. */
struct named_calls named_calls_read(struct bytes file);

#endif
