/* The functions of one preprocessed C unit: their hashes and their source features. */
#ifndef MLCC_EXTRACT_SOURCE_H
#define MLCC_EXTRACT_SOURCE_H

#include "base/hash.h"
#include "base/text.h"
#include "extract/schema.h"

struct source_call {
    const char *name;
    uint32_t loop_depth;
};

struct source_function {
    const char *name;
    uint32_t line;
    /* Covers its tokens and those of the unit's functions that it calls, however indirectly. */
    struct hash hash;
    bool parsed;   /* false leaves the features doubtful */
    bool delicate; /* mentions assembly, setjmp, a stack switch or an attribute that sets options */
    struct features features;
    struct source_call *calls;
    size_t call_count;
};

struct source_unit {
    struct source_function *functions; /* sorted by name, without repeats */
    size_t count;
    struct hash tokens;     /* of all its functions, in order */
    struct strings headers; /* sorted, without repeats */
    bool delicate;          /* some function is, or a pragma sets options */
    bool floating;          /* it mentions floating point anywhere */
};

/* `text` is the output of `cc -E`. Functions in system headers are left out. */
bool source_read(const struct text *text, struct source_unit *unit);

/* The function called `name`, or NULL. */
struct source_function *source_find(const struct source_unit *unit, const char *name);

#endif
