/* A nest of a few iterations never reaches its jammed code, but would still pay for the tests
 * before that, and for the registers that it takes. So it runs in a copy of the original loops. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_SMALL_NESTS_H
#define MLCC_PLUGINS_COMMON_NESTS_SMALL_NESTS_H

#include "plugins/common/nests/layout.h"

/* Makes that copy, if the nest's size is known when it starts and is not a constant. The loop must
 * then be read again. `worthwhile` is as for rewrite_nest(). */
bool small_nests_get_copy(struct lanes *lanes, const struct layout *layout,
                          const struct polynomial *worthwhile);

#endif
