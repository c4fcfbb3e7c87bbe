// Describes a function for plugins/common/flow_graph.h.
#ifndef MLCC_PLUGINS_LLVM_PROFILE_GRAPH_H
#define MLCC_PLUGINS_LLVM_PROFILE_GRAPH_H

#include "plugins/llvm/llvm.h"

void graph_report(const counted_function &key, llvm::Function &function);

#endif
