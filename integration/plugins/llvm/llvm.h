// LLVM's headers, and mlcc's C headers.
#ifndef MLCC_INTEGRATION_PLUGINS_LLVM_LLVM_H
#define MLCC_INTEGRATION_PLUGINS_LLVM_LLVM_H

#include "integration/plugins/llvm/versions.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/SmallPtrSet.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/Analysis/AliasAnalysis.h>
#include <llvm/Analysis/AssumptionCache.h>
#include <llvm/Analysis/BlockFrequencyInfo.h>
#include <llvm/Analysis/BranchProbabilityInfo.h>
#include <llvm/Analysis/CFG.h>
#include <llvm/Analysis/InlineCost.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolution.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Analysis/TargetTransformInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/MDBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/Signals.h>
#include <llvm/Transforms/Utils/Cloning.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

extern "C" {
#include "integration/plugins/common/blocks.h"
#include "integration/plugins/common/counts.h"
#include "integration/plugins/common/dispatch.h"
#include "integration/plugins/common/exclusions.h"
#include "integration/plugins/common/float_operations.h"
#include "integration/plugins/common/hazards.h"
#include "integration/plugins/common/job.h"
#include "integration/plugins/common/pass_driver.h"
#include "integration/plugins/common/work.h"
#include "predict/decision/rounding.h"
}

#endif
