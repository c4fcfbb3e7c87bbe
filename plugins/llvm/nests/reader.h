// Defines the functions that plugins/common/nests/nest.h leaves to a plugin.
#ifndef MLCC_PLUGINS_LLVM_NESTS_READER_H
#define MLCC_PLUGINS_LLVM_NESTS_READER_H

#include "plugins/llvm/code.h"

extern "C" {
#include "plugins/common/nests/nest.h"
}

// Gives them the analyses to use. Call before any.
void nest_reader_use(llvm::FunctionAnalysisManager &analyses);

#endif
