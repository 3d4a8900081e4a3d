#include "polly/Inlining.h"
#include "llvm/Analysis/InlineCost.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"
#include "llvm/Transforms/Utils/Cloning.h"
using namespace llvm;

bool polly_ir_may_open(LLVMValueRef CallRef) {
  auto *Call = unwrap<CallInst>(CallRef);
  Function *Callee = Call->getCalledFunction(), *Caller = Call->getCaller();
  return Callee && !Callee->isDeclaration() && !Callee->isInterposable() &&
         !Call->isNoInline() && !Call->hasOperandBundles() &&
         !Call->hasByValArgument() && !Callee->hasGC() &&
         Call->getCallingConv() == Callee->getCallingConv() &&
         (!Callee->hasPersonalityFn() ||
          (Caller->hasPersonalityFn() &&
           Caller->getPersonalityFn() == Callee->getPersonalityFn())) &&
         AttributeFuncs::areInlineCompatible(*Caller, *Callee) &&
         isInlineViable(*Callee).isSuccess();
}

LLVMBasicBlockRef polly_ir_open(LLVMValueRef CallRef) {
  auto *Call = unwrap<CallInst>(CallRef);
  BasicBlock *Before = Call->getParent();
  BasicBlock *Rest = Before->splitBasicBlock(Call->getNextNode());
  BasicBlock *Body = Before->splitBasicBlock(Before->getTerminator());
  IRBuilder<> Builder(Body->getTerminator());
  auto *Copy = cast<CallInst>(Call->clone());
  // The inliner must not fold constants: that would merge blocks, and change
  // which products are fused with sums.
  SmallVector<Instruction *> Hidden;
  for (Use &Argument : Copy->args())
    if (isa<ConstantData>(Argument))
      Argument = Hidden.emplace_back(Builder.Insert(new FreezeInst(Argument)));
  Builder.Insert(Copy)->setDebugLoc(Call->getDebugLoc());
  if (!Call->getType()->isVoidTy()) {
    Builder.SetInsertPoint(Rest, Rest->begin());
    PHINode *Result = Builder.CreatePHI(Call->getType(), 1);
    Call->replaceAllUsesWith(Result);
    Result->addIncoming(Copy, Body);
  }
  InlineFunctionInfo Info;
  Info.UpdateProfile = false;
  if (InlineFunction(*Copy, Info).isSuccess())
    Call->addFnAttr(Attribute::get(Call->getContext(), POLLY_OPENED_MARK));
  for (Instruction *Freeze : Hidden) {
    Freeze->replaceAllUsesWith(Freeze->getOperand(0));
    Freeze->eraseFromParent();
  }
  return wrap(Rest);
}

void polly_ir_close(LLVMValueRef CallRef, LLVMBasicBlockRef RestRef) {
  auto *Call = unwrap<CallInst>(CallRef);
  BasicBlock *Before = Call->getParent(), *Rest = unwrap(RestRef);
  Call->removeAttributeAtIndex(AttributeList::FunctionIndex, POLLY_OPENED_MARK);
  if (auto *Result = dyn_cast<PHINode>(&Rest->front())) {
    Result->replaceAllUsesWith(Call);
    Result->eraseFromParent();
  }
  Before->getTerminator()->setSuccessor(0, Rest);
  SmallVector<BasicBlock *> Body(make_pointer_range(
      make_range(std::next(Before->getIterator()), Rest->getIterator())));
  DeleteDeadBlocks(Body);
  MergeBlockIntoPredecessor(Rest);
}
