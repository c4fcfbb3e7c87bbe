// Judges the job's `inlining` line. With Clang the wrapper has already put it on the command line,
// so the plugin cannot withhold it. Where it is unsafe, the plugin ends the compile, and the
// wrapper runs another without it.
#ifndef MLCC_PLUGINS_LLVM_INLINING_INLINING_H
#define MLCC_PLUGINS_LLVM_INLINING_INLINING_H

#include "plugins/llvm/llvm.h"

// Call when the module is in SSA form, before inlining.
void inlining_check_before(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);

// Call when the passes on the IR are over.
void inlining_check_after(const llvm::Module &module);

#endif
