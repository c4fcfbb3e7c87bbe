/* Jamming changes the order of loads and stores. This finds the checks under which no two that
 * change places touch the same memory. */
#ifndef MLCC_PLUGINS_COMMON_NESTS_OVERLAP_H
#define MLCC_PLUGINS_COMMON_NESTS_OVERLAP_H

#include "plugins/common/nests/checks.h"

void overlap_add_checks(struct checks *checks);

#endif
