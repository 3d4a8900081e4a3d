// How LLVM 14, 19 and 22 differ for the host side of the bridge.
#ifndef POLLY_BRIDGE_HOSTCOMPAT_H
#define POLLY_BRIDGE_HOSTCOMPAT_H
#include "llvm/Analysis/TargetTransformInfo.h"
#include "llvm/Config/llvm-config.h"

#if LLVM_VERSION_MAJOR >= 22
#include "llvm/Plugins/PassPlugin.h"
#else
#include "llvm/Passes/PassPlugin.h"
#endif

// Can opt name legacy passes by flag? Can the legacy manager run -O3? Does opt
// refuse legacy passes beside a pass plugin?
#define POLLY_HAS_LEGACY_FLAGS (LLVM_VERSION_MAJOR < 22)
#define POLLY_HAS_LEGACY_PIPELINE (LLVM_VERSION_MAJOR == 14)
#define POLLY_OPT_REFUSES_MIXING (LLVM_VERSION_MAJOR == 19)
// Is a built-in Polly the one that runs as a list of phases?
#define POLLY_HAS_PHASES (LLVM_VERSION_MAJOR >= 22)

namespace conure {
inline bool canMask(llvm::TargetTransformInfo &TTI, llvm::Type *Vector) {
#if LLVM_VERSION_MAJOR >= 22
  return TTI.isLegalMaskedStore(Vector, llvm::Align(4), /*AddressSpace=*/0);
#else
  return TTI.isLegalMaskedStore(Vector, llvm::Align(4));
#endif
}

// Calls Note when the pipeline for full LTO starts, on hosts where that one has
// an extension point of its own but none at the start of the vectorizer.
template <typename Builder, typename Callback>
void onFullLinkWithoutVectorizerStart([[maybe_unused]] Builder &PB,
                                      [[maybe_unused]] const Callback &Note) {
#if LLVM_VERSION_MAJOR == 19
  PB.registerFullLinkTimeOptimizationEarlyEPCallback(Note);
#endif
}

// The point between inlining and the first function's vectorizer, if any.
template <typename Builder, typename Callback>
void onOptimizerStart([[maybe_unused]] Builder &PB,
                      [[maybe_unused]] const Callback &Add) {
#if LLVM_VERSION_MAJOR >= 19
  PB.registerOptimizerEarlyEPCallback(Add);
#endif
}
} // namespace conure

#endif
