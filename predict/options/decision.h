/* A decision says what to change about one function, file or link, and where it came from. It is
 * text only in files, in the plugin protocol and on the screen. */
#ifndef MLCC_PREDICT_OPTIONS_DECISION_H
#define MLCC_PREDICT_OPTIONS_DECISION_H

#include "predict/options/choices_text.h"
#include "predict/options/user_options.h"

/* Who decided. */
enum origin {
    ORIGIN_UNKNOWN, /* it is not on record */
    ORIGIN_NONE,    /* nobody, so the code is compiled as the command line says */
    ORIGIN_RULE,    /* a fixed list of options; see predict/rules/ */
    ORIGIN_MODEL,   /* options that were learnt from measurements */
    ORIGIN_PLAN,
    ORIGIN_USER, /* the user's own options or attributes leave nothing to decide */
};

struct decision {
    enum scope scope;
    enum origin origin;
    /* The target. `unit` is the path of a source, or of a link's output, from the project's root;
     * or "*" for any. `function` is a name or a stem as in extract/names.h, or "*" for any
     * function; it is NULL unless the scope is a function. */
    const char *unit, *function;
    /* NULL unless a tune measured the decision. Then it is the start of the hash that the function
     * had at the time, or "" for a file. */
    const char *tuned_for;
    /* In hexadecimal, or NULL: the similarity hash that a tuned function had. For a tuned "FILE:*",
     * the filter of the names that the source had; see predict/plan/name_filter.h. */
    const char *sketch;
    unsigned percent; /* a tuned function's share of the time; 0 if it is cold, or not on record */
    struct choices choices; /* empty to leave the target as it is */
};

/* Whether mlcc decided by itself, with no plan. */
static inline bool origin_is_default(enum origin origin)
{
    return origin == ORIGIN_RULE || origin == ORIGIN_MODEL;
}

/* The word for an origin in records and in JSON, or NULL for ORIGIN_UNKNOWN. */
const char *origin_name(enum origin origin);
/* The origin that has this word, or ORIGIN_UNKNOWN. */
enum origin origin_find(const char *name);

/* Orders two `struct decision` for qsort() and bsearch(): by source, then a file before its
 * functions, then a pin (a line of the plan that a person wrote) before a tuned decision. */
int decision_compare(const void *left, const void *right);

/* Whether its target is every function of its source, or of all sources. */
bool decision_is_for_any_function(const struct decision *decision);
/* Whether it is "*:* = none", which keeps the model away from all that a plan does not name. */
bool decision_is_catch_all(const struct decision *decision);
/* Whether it was tuned for other code than that of the function which now has this hash. */
bool decision_is_stale(const struct decision *decision, const char *hash);
/* Whether it is not, or the function with this hash and sketch has changed only a little. */
bool decision_holds(const struct decision *decision, const char *hash, uint64_t sketch);

/* Takes out of a decision what this compiler lacks and what the user's options have decided. If
 * that leaves nothing, changes its origin and returns the reason, for a person. Otherwise returns
 * NULL. */
const char *decision_restrict(struct decision *decision, enum family family,
                              const struct reserved_knobs *reserved);

#endif
