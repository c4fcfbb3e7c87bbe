/* A compiler may round otherwise when it evaluates a math function itself. It can no longer do that
 * with a value that comes out of jammed code, so a nest is left alone if that could matter. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_FOLDING_H
#define MLCC_PLUGINS_COMMON_NESTS_FOLDING_H

#include "plugins/common/nests/lanes.h"

/* Whether no value that the compiler could have made a constant reaches such a function, or leaves
 * the nest. */
bool folding_is_unaffected(struct lanes *lanes);

#endif
