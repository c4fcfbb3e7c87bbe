/* The conditions that the jammed code tests before it runs, and the bounds that they are made of.
 * If one fails, the original code runs instead. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_CHECKS_H
#define MLCC_PLUGINS_COMMON_NESTS_CHECKS_H

#include "plugins/common/nests/layout.h"

enum { CHECKS_MOST = 96 };

/* Which pairs of lanes a statement is about. */
enum pairing {
    PAIRING_ANY,
    PAIRING_SAME,
    PAIRING_LATER,   /* the second lane comes after the first */
    PAIRING_NEXT,    /* right after it */
    PAIRING_DISTANT, /* after the next */
};

/* At least one of the polynomials is not negative. If they still have atoms that differ between
 * lanes, that is so for each lane or pair of lanes. If they have a loop's counter, or atoms from
 * that loop, it is so for each of its iterations. */
struct check {
    unsigned count;
    struct polynomial any_of[2];
    enum pairing pairing;
    int scanned_loop; /* or 0 */
};

struct checks {
    struct lanes *lanes;
    const struct layout *layout;
    bool is_hopeless; /* something could not be expressed, or is sure to fail */
    unsigned count;
    struct check all[CHECKS_MOST];
    bool has_trips[NEST_MOST_LOOPS], has_range[NEST_MOST_VALUES];
};

/* Adds the checks for the guards, the trips and the indexes, to a zeroed struct. */
void checks_find(struct lanes *lanes, const struct layout *layout, struct checks *checks);

void checks_add(struct checks *checks, struct check check);
/* Adds the checks under which a value is what its polynomial says. */
void checks_follow(struct checks *checks, int value);

enum extreme { LOWEST = -1, HIGHEST = 1 };

/* Which iterations of the last loop a bound covers, if it has a tail. */
enum part { PART_WHOLE, PART_JAMMED, PART_TAIL };

/* These may add checks, and give an invalid polynomial if there is no bound. */

/* The sign that a stride is taken to have, as an extreme; or 0 if it is 0. */
int checks_sign(struct checks *checks, struct polynomial stride);
/* A bound over the iterations of the inner loops. */
struct polynomial checks_over_loops(struct checks *checks, struct polynomial polynomial,
                                    enum extreme extreme, enum part part);
/* A bound over the lanes, if the polynomial is linear in the lane. Otherwise it is unchanged. */
struct polynomial checks_over_lanes(struct checks *checks, struct polynomial polynomial,
                                    enum extreme extreme);
struct polynomial checks_lane_count(const struct checks *checks);
/* The iterations of a loop that are jammed. */
struct polynomial checks_jammed_trips(struct checks *checks, int loop);

/* The check that the outer loop has an iteration for each of so many lanes. */
struct check checks_outer_loop_lasts(struct checks *checks, struct polynomial lane_count);

#endif
