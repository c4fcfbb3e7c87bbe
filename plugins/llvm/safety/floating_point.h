// Keeps floating-point results the same as in the plain build. LLVM folds, fuses and vectorises on
// its IR and while it selects instructions, so a function whose results depend on that gets only
// the choices for later passes. See docs/internals/floating-point.md.
#ifndef MLCC_PLUGINS_LLVM_SAFETY_FLOATING_POINT_H
#define MLCC_PLUGINS_LLVM_SAFETY_FLOATING_POINT_H

#include "plugins/llvm/llvm.h"

// Call before any pass has run.
void floating_point_note_module(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);
// Why no pass may be left out while inlining is still to come, or null. That would affect other
// functions of the module.
const char *floating_point_early_hazard();

// Why a change to the whole module could alter its results, or null. Call when it is in SSA form,
// before inlining.
const char *floating_point_unit_hazard(const llvm::Module &module);

// Reports on the whole module, if the job asks. Call when it is in SSA form, before inlining.
void floating_point_survey(llvm::Module &module, llvm::ModuleAnalysisManager &analyses);

// Why not even the back end may change for the function, or null.
const char *floating_point_ineligible_reason(const llvm::Function &function);

// Takes out of the decision what could change the function's results, once inlining is over.
// Returns the reason if it took anything, or else null.
const char *floating_point_restrict(llvm::Function &function, choices *wanted);

#endif
