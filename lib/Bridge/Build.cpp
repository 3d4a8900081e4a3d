#include "polly/Build.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"
using namespace llvm;

LLVMValueRef polly_build_masked_load(LLVMBuilderRef Builder, LLVMTypeRef Type,
                                     LLVMValueRef Address, unsigned Alignment,
                                     LLVMValueRef Mask) {
  Value *Zero = Constant::getNullValue(unwrap(Type));
  if (unwrap(Address)->getType()->isVectorTy())
    return wrap(unwrap(Builder)->CreateMaskedGather(
        unwrap(Type), unwrap(Address), Align(Alignment), unwrap(Mask), Zero));
  return wrap(unwrap(Builder)->CreateMaskedLoad(
      unwrap(Type), unwrap(Address), Align(Alignment), unwrap(Mask), Zero));
}

LLVMValueRef polly_build_masked_store(LLVMBuilderRef Builder,
                                      LLVMValueRef Stored, LLVMValueRef Address,
                                      unsigned Alignment, LLVMValueRef Mask) {
  if (unwrap(Address)->getType()->isVectorTy())
    return wrap(unwrap(Builder)->CreateMaskedScatter(
        unwrap(Stored), unwrap(Address), Align(Alignment), unwrap(Mask)));
  return wrap(unwrap(Builder)->CreateMaskedStore(
      unwrap(Stored), unwrap(Address), Align(Alignment), unwrap(Mask)));
}

void polly_copy_flags(LLVMValueRef From, LLVMValueRef To) {
  if (auto *Copy = dyn_cast<Instruction>(unwrap(To)))
    Copy->copyIRFlags(unwrap(From));
}

void polly_build_destructor(LLVMValueRef FunctionRef) {
  // Just before the priorities that belong to the system, so after the
  // program's own destructors.
  constexpr int Priority = 101;
  Function *F = unwrap<Function>(FunctionRef);
  appendToGlobalDtors(*F->getParent(), F, Priority);
}
