/* All that is worked out before a nest is rewritten: its lanes, their layout and their checks. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_PLAN_H
#define MLCC_PLUGINS_COMMON_NESTS_PLAN_H

#include "plugins/common/nests/checks.h"
#include "predict/options/choices.h"

/* Its parts point to each other, so it may not be copied. */
struct nest_plan {
    struct nest nest;
    struct path path;
    struct induction induction;
    struct lanes lanes;
    struct layout layout;
    struct checks checks;
    struct polynomial worthwhile; /* negative if the inner loops are too short to pay */
};

/* Returns a plan that has only its nest, for the caller to free; or NULL if that cannot be read. */
struct nest_plan *nest_plan_read(code_block header);
/* Finds the lanes of the path through the first `loops` inner loops. */
bool nest_plan_find_lanes(struct nest_plan *plan, unsigned loops);
/* Finds the checks for the plan's layout. Fails if they cannot hold, or would cost too much. */
bool nest_plan_find_checks(struct nest_plan *plan);

/* Returns the best way to jam a loop, for the caller to free; or NULL if none is expected to pay.
 */
struct nest_plan *nest_plan_best(code_block header, const struct choices *wanted,
                                 unsigned vector_bytes);

/* The layout as the network for nests sees it. */
struct nest_way nest_plan_way(const struct layout *layout);

#endif
