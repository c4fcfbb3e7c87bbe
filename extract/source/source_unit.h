/* What the source of one translation unit says about its functions: their names, hashes, calls and
 * source features. source_read() in extract/source/source.h fills these types in. */
#ifndef MLCC_EXTRACT_SOURCE_SOURCE_UNIT_H
#define MLCC_EXTRACT_SOURCE_SOURCE_UNIT_H

#include "base/hash.h"
#include "base/text.h"
#include "extract/schema.h"
#include "extract/source/lexer.h"

struct source_call {
    const char *name;
    uint32_t loop_depth;
};

struct source_function {
    const char *name;
    uint32_t line;
    /* Covers its tokens and those of the unit's functions that it calls, however indirectly. */
    struct hash hash;
    uint64_t sketch;  /* of its own tokens; see extract/source/sketch.h */
    bool is_new;      /* the caller sets this if the plan's tune did not see it in this unit */
    bool parsed;      /* if false, the features are unreliable */
    bool ineligible;  /* mentions assembly, setjmp, a stack switch or an attribute that sets options
                       */
    bool own_options; /* has such an attribute */
    const char *secret_sign; /* see extract/source/secrets.h; or NULL */
    struct features features;
    struct source_call *calls;
    size_t call_count;

    /* Only in C++. Any unit may emit a shared function, and the linker keeps one copy. So its hash
     * and its features come from its own tokens alone, and are the same in every unit. */
    bool shared, in_header;
    bool is_template, is_const, is_lambda;
    size_t position;           /* its index among the unit's definitions, in source order */
    size_t ordinal;            /* for a lambda, its index among those of its function */
    struct strings parameters; /* as written, with a space between tokens */
};

struct source_unit {
    /* `functions` is sorted by name, without repeats. In C++ only the compiler knows the full
     * names, so source_read() leaves it empty and fills in `definitions`, whose names are stems.
     * The caller then builds `functions` with overloads_describe(). */
    struct source_function *functions;
    size_t count;
    struct source_function *definitions;
    size_t definition_count;
    struct hash tokens;     /* a hash of all its functions' tokens, in order */
    struct strings headers; /* sorted, without repeats */
    const struct file_alias *aliases;
    size_t alias_count;
    struct strings pragma_options; /* what its `#pragma GCC optimize` lines set */
    bool ineligible;               /* a function is ineligible, or a pragma sets options */
    bool has_assembly;             /* outside system headers */
    bool floating;                 /* it mentions floating point anywhere */
};

/* Sorts `functions` by name, as source_find() needs, and keeps one function for each name. */
void source_sort_functions(struct source_unit *unit);
/* The function called `name` among the unit's sorted `functions`, or NULL. */
struct source_function *source_find(const struct source_unit *unit, const char *name);

#endif
