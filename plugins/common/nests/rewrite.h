/* Adds the jammed code to the outer loop. An iteration then starts in one of three ways:
 *
 * - If lanes are waiting, it takes the next one's values and goes on where the path ends.
 * - If it is time to try, it runs the checks, and if they hold, the path for all the lanes.
 * - Otherwise it runs the original code. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_REWRITE_H
#define MLCC_PLUGINS_COMMON_NESTS_REWRITE_H

#include "plugins/common/nests/checks.h"

/* The lanes or pairs of lanes that a check is written for. */
unsigned rewrite_copies_of(struct checks *checks, const struct check *check);

struct rewritten {
    code_block last_loop; /* the header of the jammed copy of the path's last loop */
    code_block gate;      /* for a tile, a block whose second way goes round the jammed code */
};

/* `worthwhile` is negative, in lane 0, if the inner loops are too short for jamming to pay. */
struct rewritten rewrite_nest(struct checks *checks, const struct polynomial *worthwhile);

#endif
