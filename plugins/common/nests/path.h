/* The path through the outer loop's body that is jammed: from its header to the end of one of its
 * inner loops. A branch on it is either a *guard*, which must go the path's way in every lane, or
 * is small enough to become a select. What follows the path is the *rest*, which the original code
 * runs for one lane at a time. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_PATH_H
#define MLCC_PLUGINS_COMMON_NESTS_PATH_H

#include "plugins/common/nests/nest.h"

struct path {
    unsigned length;
    int blocks[NEST_MOST_BLOCKS];
    int last_loop;
    int before_last_loop; /* the block that jumps into it */

    /* These are indexed by block. */
    bool is_on_path[NEST_MOST_BLOCKS], is_in_rest[NEST_MOST_BLOCKS];
    bool always_runs[NEST_MOST_BLOCKS]; /* in an iteration that takes the path */
    int guarded[NEST_MOST_BLOCKS];      /* where a guard must go, or NEST_NONE */
    int selecting[NEST_MOST_BLOCKS];    /* for a join, the block with the branch; or NEST_NONE */
    /* Counts the inner loops of the outer one, and the straight code between them, from 1. */
    unsigned stage[NEST_MOST_BLOCKS];
};

/* Finds the path through the first `loops` inner loops of the outer one. */
bool path_find(const struct nest *nest, unsigned loops, struct path *path);

/* Whether an iteration that takes the path can go along this edge. */
bool path_allows(const struct path *path, int from, int to);

/* If only one input of a phi can arrive, returns that. Otherwise returns NEST_NONE. */
int path_only_input(const struct nest *nest, const struct path *path, int phi);

/* A select, or a phi on the path that becomes one. */
struct choice {
    int condition, if_true, if_false;
};

bool path_choice_of(const struct nest *nest, const struct path *path, int value,
                    struct choice *choice);

#endif
