// Where the hosts differ, for Analyses.cpp.
#ifndef POLLY_BRIDGE_ANALYSES_COMPAT_H
#define POLLY_BRIDGE_ANALYSES_COMPAT_H
#include "llvm/Analysis/TypeBasedAliasAnalysis.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"
#include "llvm/IR/Module.h"
#include "llvm/Support/KnownBits.h"

namespace compat {
using namespace llvm;

#if LLVM_VERSION_MAJOR >= 19
inline bool isNonNegative(const Instruction *I) {
  return isa<PossiblyNonNegInst>(I) && I->hasNonNeg();
}
inline bool isDisjoint(const Instruction *I) {
  const auto *Or = dyn_cast<PossiblyDisjointInst>(I);
  return Or && Or->isDisjoint();
}
inline void dropPromises(Instruction *I) {
  I->dropUBImplyingAttrsAndUnknownMetadata();
}
#else
inline void dropPromises(Instruction *I) {
  I->dropUndefImplyingAttrsAndUnknownMetadata();
}
inline bool isNonNegative(const Instruction *) { return false; }
inline bool isDisjoint(const Instruction *I) {
  return I->getOpcode() == Instruction::Or &&
         haveNoCommonBitsSet(I->getOperand(0), I->getOperand(1),
                             I->getModule()->getDataLayout());
}
#endif
} // namespace compat

#endif
