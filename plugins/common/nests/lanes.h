/* What the jammed code must compute for each lane: the path's loads and stores, the values that
 * they need, and those that it hands over to the original code. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_LANES_H
#define MLCC_PLUGINS_COMMON_NESTS_LANES_H

#include "plugins/common/nests/extrema.h"
#include "plugins/common/nests/induction.h"

enum { LANES_MOST_ACCESSES = 64, LANES_MOST_BUFFERS = 4 };

enum role {
    ROLE_PLAIN,
    /* Its address stays the same throughout a stage's loop, so a register stands in for it. */
    ROLE_REGISTER,
    /* All lanes use one address in an iteration, and one of them stores there. The value passes
     * from lane to lane in a register. */
    ROLE_SHARED,
    ROLE_REST, /* it is not jammed */
};

struct access {
    int value;
    bool is_store;
    struct polynomial address;
    enum role role;
    /* For the two roles with a register: the first access that has it, and whether any stores. */
    unsigned leader;
    bool is_written;
};

/* How the original code gets a value of the path. */
enum handover { HANDOVER_NONE, HANDOVER_RECOMPUTED, HANDOVER_BUFFERED };

struct lanes {
    struct induction *induction;
    /* The last loop's trips differ between the lanes. So only the iterations that all of them have
     * are jammed, and the original loop runs the others. */
    bool has_tail;
    struct extremum extremum; /* its values are NEST_NONE if there is none */
    unsigned access_count;
    struct access accesses[LANES_MOST_ACCESSES];
    struct {
        bool is_hoisted; /* it is computed before the checks, so a load comes before all stores */
        bool is_needed;  /* by the jammed code */
        bool is_recomputed;         /* perhaps, for a handover */
        bool has_variation, varies; /* between lanes */
        enum handover handover;
        struct access *access;
    } of[NEST_MOST_VALUES];
};

/* Fills in a zeroed struct. Fails if the path has something that cannot be jammed. */
bool lanes_find(struct induction *induction, struct lanes *lanes);

/* Whether a value is computed from its polynomial, and not by repeating its statement. */
bool lanes_uses_polynomial(const struct lanes *lanes, int value);
/* Whether a phi carries a value from one iteration of a jammed loop to the next. */
bool lanes_is_carried(const struct lanes *lanes, int value);
bool lanes_vary(struct lanes *lanes, int value);
bool lanes_vary_in(struct lanes *lanes, const struct polynomial *polynomial);
/* Whether a polynomial has only atoms that are there before the checks. */
bool lanes_is_hoisted(const struct lanes *lanes, const struct polynomial *polynomial);
/* Whether a polynomial grows by a fixed amount from each lane to the next. */
bool lanes_is_linear(struct lanes *lanes, const struct polynomial *polynomial);
/* The bytes from an address to that of the next lane, or 0 if that is not a constant. */
int64_t lanes_stride(struct lanes *lanes, const struct polynomial *address);
/* Whether the compiler leaves it open that two accesses touch the same memory. */
bool lanes_may_conflict(const struct lanes *lanes, const struct access *one,
                        const struct access *other);

#endif
