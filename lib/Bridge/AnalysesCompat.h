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
#else
inline bool isNonNegative(const Instruction *) { return false; }
inline bool isDisjoint(const Instruction *I) {
  return I->getOpcode() == Instruction::Or &&
         haveNoCommonBitsSet(I->getOperand(0), I->getOperand(1),
                             I->getModule()->getDataLayout());
}
#endif

inline const DILocalVariable *variableOf(Value *V) {
#if LLVM_VERSION_MAJOR >= 22
  SmallVector<DbgVariableRecord *> Bindings;
  findDbgValues(V, Bindings);
#elif LLVM_VERSION_MAJOR >= 19
  SmallVector<DbgValueInst *> Calls;
  SmallVector<DbgVariableRecord *> Bindings;
  findDbgValues(Calls, V, &Bindings);
#else
  SmallVector<DbgValueInst *> Bindings;
  findDbgValues(Bindings, V);
#endif
  // After `int j = i` a value has two names, and the first is its own.
  const DILocalVariable *First = nullptr;
  for (const auto *Binding : Bindings)
    if (!Binding->getDebugLoc().getInlinedAt() &&
        !Binding->getExpression()->isComplex() &&
        (!First || Binding->getVariable()->getLine() < First->getLine()))
      First = Binding->getVariable();
  return First;
}
} // namespace compat

#endif
