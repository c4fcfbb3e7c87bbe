/* Describes a nest's integers and addresses as polynomials in the lane, in the counters of the
 * inner loops, and in the values that cannot be broken down further.
 *
 * A value equals the low bits of its polynomial, in which each narrow atom is sign-extended. That
 * presumes that no index wraps around before it is extended; checks.h tests this at run time. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_INDUCTION_H
#define MLCC_PLUGINS_COMMON_NESTS_INDUCTION_H

#include "plugins/common/nests/path.h"
#include "plugins/common/nests/polynomial.h"

enum {
    /* Plus a loop's index: the number of its iterations so far. For the outer loop this is the
     * lane, which counts from the current iteration. */
    ATOM_COUNTER = 1,
    ATOM_LANE = ATOM_COUNTER,
    /* Plus a loop's index: the quotient in its number of trips. */
    ATOM_QUOTIENT = ATOM_COUNTER + NEST_MOST_LOOPS,
    /* How many more lanes are jammed than the narrow version has. */
    ATOM_EXTRA_LANES = ATOM_QUOTIENT + NEST_MOST_LOOPS,
    /* Plus a value's index. For an induction variable of the outer loop, its value in lane 0. */
    ATOM_VALUE,
    /* Added to an atom that differs between lanes, this means its value in a second lane. */
    ATOM_IN_OTHER_LANE = 1024
};

/* When a value can be known. */
enum timing {
    TIMING_FIXED, /* before the jammed code, and it is the same in all lanes */
    TIMING_EARLY, /* before the jammed code, for each lane */
    TIMING_LATE,
};

/* How often a loop's body runs. */
struct trips {
    struct polynomial count; /* invalid if that is not known */
    /* If `count` has the loop's quotient, that is `dividend` / `divisor`. */
    struct polynomial dividend;
    int64_t divisor;
};

struct induction {
    const struct nest *nest;
    const struct path *path;
    bool has_timings;
    struct {
        bool is_known, has_timing;
        bool is_induction; /* it is a header's phi that grows by a fixed step */
        /* Its step is 0, if a check shows that it already has the fixed value that it will get. */
        bool is_reloaded;
        enum timing timing;
        struct polynomial polynomial, step;
    } of[NEST_MOST_VALUES];
    bool has_trips[NEST_MOST_LOOPS];
    struct trips trips[NEST_MOST_LOOPS];
};

/* Analyses the nest into a zeroed struct, which keeps both pointers. */
void induction_find(const struct nest *nest, const struct path *path, struct induction *induction);

/* A value as a block sees it: a loop that is over by then is in its last iteration. */
struct polynomial induction_at(struct induction *induction, int value, int block);
/* A value in its own block. */
struct polynomial induction_of(struct induction *induction, int value);
const struct trips *induction_trips(struct induction *induction, int loop);
/* A number as it is when the outer loop starts. */
struct polynomial induction_at_entry(struct induction *induction, struct polynomial count);
/* The trips of the outer loop if they are a constant, or else 0. */
unsigned induction_outer_trips(struct induction *induction);

/* Whether a value is an atom of its own. */
bool induction_is_atom(struct induction *induction, int value);
/* Whether a value's polynomial is sure to be in the range of its type, taken as signed. */
bool induction_is_exact(struct induction *induction, int value);

enum timing induction_timing(struct induction *induction, int value);
/* The latest timing among the atoms. It leaves out the counters. */
enum timing induction_timing_of(struct induction *induction, const struct polynomial *polynomial);
/* Whether the polynomial has the counter of an inner loop. */
bool induction_moves(const struct polynomial *polynomial);

#endif
