// Runs plugins/common/nests/jam.h where vectorising is about to begin.
#ifndef MLCC_PLUGINS_LLVM_NESTS_JAM_H
#define MLCC_PLUGINS_LLVM_NESTS_JAM_H

#include "plugins/llvm/function_state.h"

// Whether the function has a nest that would be jammed with AVX2, and that would gain from that.
bool jam_gains_from_avx2(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                         const choices &wanted);

// Jams the function's nests if its decision says so, and records that as applied.
void jam_nests(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
               function_state &state);

// The same, as the step PASS_JAM or PASS_TILE of an order.
void jam_run_step(llvm::Function &function, llvm::FunctionAnalysisManager &analyses,
                  function_state &state, size_t pass);

#endif
