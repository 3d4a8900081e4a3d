// The C++ side of struct polly_host.
#ifndef POLLY_BRIDGE_HOST_H
#define POLLY_BRIDGE_HOST_H
#include "polly/Host.h"
#include "llvm/Analysis/AliasAnalysis.h"
#include "llvm/Analysis/LoopInfo.h"
#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/IR/Dominators.h"

// Each getter computes its analysis on first use. The legacy pass manager gets
// an analysis manager of our own, so nothing else needs to know which one runs.
struct polly_host {
  llvm::Function &F;
  llvm::FunctionAnalysisManager &Analyses;

  llvm::LoopInfo &loops() { return get<llvm::LoopAnalysis>(); }
  llvm::DominatorTree &dominators() {
    return get<llvm::DominatorTreeAnalysis>();
  }
  llvm::AAResults &aliases() { return get<llvm::AAManager>(); }
  llvm::TargetLibraryInfo &library() {
    return get<llvm::TargetLibraryAnalysis>();
  }
  llvm::TargetTransformInfo &target() { return get<llvm::TargetIRAnalysis>(); }

  template <typename Analysis> typename Analysis::Result &get() {
    return Analyses.getResult<Analysis>(F);
  }
};

#endif
