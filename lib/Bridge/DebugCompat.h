// How the hosts bind variables: by records, by calls, or by either.
#ifndef POLLY_BRIDGE_DEBUGCOMPAT_H
#define POLLY_BRIDGE_DEBUGCOMPAT_H
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/IntrinsicInst.h"

namespace conure {
template <typename Visitor> void eachBinding(llvm::Value *V, Visitor Visit) {
#if LLVM_VERSION_MAJOR >= 22
  llvm::SmallVector<llvm::DbgVariableRecord *> Bindings;
  findDbgUsers(V, Bindings);
#elif LLVM_VERSION_MAJOR >= 19
  llvm::SmallVector<llvm::DbgVariableIntrinsic *> Calls;
  llvm::SmallVector<llvm::DbgVariableRecord *> Bindings;
  findDbgUsers(Calls, V, &Bindings);
#else
  llvm::SmallVector<llvm::DbgVariableIntrinsic *> Bindings;
  findDbgUsers(Bindings, V);
#endif
  llvm::for_each(Bindings, Visit);
}

inline auto after(llvm::Instruction *I) {
#if LLVM_VERSION_MAJOR >= 22
  return std::next(I->getIterator());
#else
  return I->getNextNode();
#endif
}

// Visit may erase what it is given.
template <typename Visitor>
void eachBindingAt(llvm::Instruction &I, Visitor Visit) {
#if LLVM_VERSION_MAJOR >= 19
  for (llvm::DbgVariableRecord &Record :
       make_early_inc_range(filterDbgVars(I.getDbgRecordRange())))
    Visit(&Record);
#else
  if (auto *Call = llvm::dyn_cast<llvm::DbgVariableIntrinsic>(&I))
    Visit(Call);
#endif
}
} // namespace conure

#endif
