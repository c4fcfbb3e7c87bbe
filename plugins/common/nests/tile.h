/* Tiling in registers. A few iterations of the loop around a jammed one, the tile's *rows*, are
 * jammed as scalars. The copy of the middle loop that this makes is then jammed like any other. So
 * what the rows have in common is loaded once for all of them, from memory as from the cache. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_TILE_H
#define MLCC_PLUGINS_COMMON_NESTS_TILE_H

#include "plugins/common/nests/plan.h"

/* Returns the plan for the rows of the loop at `header`, for the caller to free; or NULL if no tile
 * is expected to pay. `middle` is the plan of a loop right inside it. */
struct nest_plan *tile_plan_rows(code_block header, const struct nest_plan *middle,
                                 const struct choices *wanted);

/* Returns the plan for the rows' copy of the middle loop, for the caller to free; or NULL if it
 * cannot be jammed as the original is. */
struct nest_plan *tile_plan_columns(code_block header, const struct nest_plan *rows,
                                    const struct nest_plan *middle);

#endif
