// Describes a function for plugins/common/flow_graph.h.
#ifndef MLCC_PLUGINS_GCC_PROFILE_GRAPH_H
#define MLCC_PLUGINS_GCC_PROFILE_GRAPH_H

#include "plugins/gcc/gcc.h"

void graph_report(const counted_function &key, function *body);

#endif
