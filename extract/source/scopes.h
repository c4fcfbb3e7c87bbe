/* Cuts a C++ unit into its function definitions, keeping track of the namespaces and classes. */
#ifndef MLCC_EXTRACT_SOURCE_SCOPES_H
#define MLCC_EXTRACT_SOURCE_SCOPES_H

#include "extract/source/heads.h"

struct open_scope;

/* A zeroed struct is ready for use. */
struct scopes {
    /* Of the latest definition. */
    const char *stem; /* as from name_stem(), as far as the source shows it */
    bool shared;      /* any unit may emit it, and the linker keeps one copy */
    struct head head;

    /* Private. */
    struct open_scope *open;
    size_t depth;
};

/* Reads the tokens of the next function into `definition`, and describes it in `scopes`. False at
 * the end of the unit. */
bool scopes_next(struct scopes *scopes, struct lexer *lexer, struct definition *definition);

#endif
