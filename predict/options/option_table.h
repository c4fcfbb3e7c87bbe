/* The option table: every compiler option that mlcc may ever set. Each row is a knob, which is a
 * group of options that exclude each other, such as -funroll-loops and -fno-unroll-loops. No option
 * changes the rules for floating point, aliasing or overflow, nor the ABI or hardening, and only
 * KNOB_ARCH the instruction set. The rows are in option_table.def. This module needs only libc,
 * because the plugins use it. */
#ifndef MLCC_PREDICT_OPTIONS_OPTION_TABLE_H
#define MLCC_PREDICT_OPTIONS_OPTION_TABLE_H

#include <stdbool.h>
#include <stddef.h>

#include "base/compiler/family.h"

/* How much of a program one choice affects. */
enum scope { SCOPE_FUNCTION, SCOPE_FILE, SCOPE_LINK };

/* When an option acts, in the order in which a compiler gets there. */
enum phase {
    PHASE_PROFILE,   /* when the counts of a PGO profile are read */
    PHASE_INLINING,  /* while functions are inlined and cloned */
    PHASE_IR,        /* after inlining, on GIMPLE or LLVM IR */
    PHASE_BACK_END,  /* on RTL, or in LLVM's code generator */
    PHASE_PROCESSOR, /* throughout, as it says what the code is to run on */
    PHASE_LINK,
};

enum knob_trait {
    /* Its first option can leave dead code in place, and with it a call to a function that is
     * defined nowhere. */
    KNOB_KEEPS_DEAD_CODE = 1 << 0,
    /* It can save only bytes or compile time, so a search for speed leaves it out. */
    KNOB_SIZE_ONLY = 1 << 1,
    /* No command-line option does to a whole file just what the knob does to a function. */
    KNOB_PLUGIN_ONLY = 1 << 2,
    /* A tune sets it for a purpose of its own, so its search does not vary it. */
    KNOB_NOT_SEARCHED = 1 << 3,
    /* GCC's plugin carries it out with code of its own, and changes none of GCC's options. */
    KNOB_SETS_NO_GCC_OPTION = 1 << 4,
    /* Its first option turns off a pass that selects need in order to form, and so is withheld
     * unless the project has no secrets. */
    KNOB_PREVENTS_SELECTS = 1 << 5,
    /* It only chooses registers, or orders or aligns code. Any other knob could leave a branch
     * where the plain build has a select, unless the plugin protects those. */
    KNOB_ADDS_NO_BRANCH = 1 << 6,
    /* Its first option copies a branch or moves it out of a loop, so that it no longer becomes a
     * select. It is withheld where there is no plugin to convert the selects first. */
    KNOB_COPIES_BRANCHES = 1 << 7,
    /* It does nothing in a function without a loop. */
    KNOB_ABOUT_LOOPS = 1 << 8,
    /* Its first option leaves a long loop's iterations in the loop, as splitting, versioning and
     * jamming do not. So it cannot give a math call a constant argument. */
    KNOB_KEEPS_ITERATIONS = 1 << 9,
    /* With Clang it can change a floating-point result, which the other knobs of the back end
     * cannot. Any knob of an earlier phase can, with either compiler. */
    KNOB_ROUNDS_WITH_CLANG = 1 << 10,
    /* GCC turns its first option on when it has a profile. */
    KNOB_IMPLIED_BY_PROFILE = 1 << 11,
    /* Under `objective = size`, every function gets it on this instruction set. */
    KNOB_SHRINKS_X86 = 1 << 12,
    KNOB_SHRINKS_THUMB = 1 << 13,
    /* Only a plan or the user's consent turns it on. The word of base/consent.h that allows it is
     * its option's name: "allocator" for -fallocator=mimalloc. If it is a knob of functions, a
     * plan's line for a file may have it too, as that consent. */
    KNOB_NEEDS_CONSENT = 1 << 14,
    /* It is a knob of the link that the compiles must prepare for, so a file may have it too. */
    KNOB_STARTS_IN_COMPILE = 1 << 15,
    /* It changes how a program gets its memory, so it is timed by runs in turn. */
    KNOB_CHANGES_MEMORY = 1 << 16,
    /* It relies on how glibc works, so it is withheld from a unit without that library's headers.
     */
    KNOB_NEEDS_GLIBC = 1 << 17,
    /* Its pass sees to it that the compiler evaluates the same math calls as without it. So it can
     * change a floating-point result only where products are fused. */
    KNOB_MAKES_NO_CONSTANT = 1 << 18,
    /* It does nothing in a function that has no kernel inside another loop. */
    KNOB_NEEDS_NEST = 1 << 19,

    /* A pass of the plugin's own carries it out; see plugins/gcc/own_passes.h. */
    KNOB_OWN_PASS = KNOB_PLUGIN_ONLY | KNOB_SETS_NO_GCC_OPTION,
};

enum knob_name {
#define KNOB(name, ...) KNOB_##name,
#include "predict/options/option_table.def"
#undef KNOB
    KNOB_COUNT
};

enum { KNOB_MOST_OPTIONS = 4 };

struct knob {
    unsigned compilers; /* a bit for each `enum family` that has it */
    enum scope scope;
    enum phase phase;
    unsigned traits; /* of `enum knob_trait` */
    /* How many of `options`, from the first on, differ from what GCC's -O2 does and may be
     * faster. */
    unsigned char non_default_count;
    /* The names, separated by spaces, of other options with which the user also decides this one,
     * as "tree-vectorize" decides -ftree-loop-vectorize. A name that starts with '+' counts only if
     * the user turns that option on, because this knob would then make it do nothing. */
    const char *overruled_by;
    /* Spelt as on the compiler's command line, where it has such an option. The rest are NULL. */
    const char *options[KNOB_MOST_OPTIONS];
};

extern const struct knob knobs[KNOB_COUNT];

bool knob_is_for(size_t knob, enum family family);
bool knob_has(size_t knob, enum knob_trait trait);

/* Whether a decision of this scope may set the knob. */
bool knob_fits(size_t knob, enum scope scope);

/* How many of a knob's first options the speed model learns about for single functions. */
size_t knob_learnt_options(size_t knob, enum family family);

/* Looks for the option that is spelt by the `length` bytes at `option`. If there is one, sets
 * `knob` to its row and `choice` to its index among that row's options. */
bool knob_find(const char *option, size_t length, size_t *knob, size_t *choice);

#endif
