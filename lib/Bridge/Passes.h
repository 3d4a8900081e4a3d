// What the passes of both pass managers share.
#ifndef POLLY_BRIDGE_PASSES_H
#define POLLY_BRIDGE_PASSES_H
#include "polly/Pipeline.h"
#include "llvm/IR/PassManager.h"

namespace conure {
// Holds polly_host_history, so that the manager drops it when the IR changes.
struct History : llvm::AnalysisInfoMixin<History> {
  static inline llvm::AnalysisKey Key;
  using Result = polly_pipeline;
  Result run(llvm::Function &, llvm::FunctionAnalysisManager &) { return {}; }
};
} // namespace conure

#endif
