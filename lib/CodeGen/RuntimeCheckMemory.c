/* The work arrays that the original allocates in each iteration. */
#include "CommitFunction.h"
#include "RuntimeCheck.h"

/* Holds null until the array has been allocated. */
static LLVMValueRef add_slot(struct checker *c, LLVMTypeRef type) {
  LLVMBasicBlockRef here = LLVMGetInsertBlock(c->builder);
  LLVMBasicBlockRef entry =
      LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(here));
  LLVMPositionBuilder(c->builder, entry, LLVMGetFirstInstruction(entry));
  LLVMValueRef slot = LLVMBuildAlloca(c->builder, type, "");
  LLVMBuildStore(c->builder, LLVMConstNull(type), slot);
  LLVMPositionBuilderAtEnd(c->builder, here);
  POLLY_PUSH(c->arena, c->allocated, slot);
  return slot;
}

bool polly_check_allocate(struct checker *c) {
  for (int i = 0; i < c->origin->work_arrays.count; i++) {
    LLVMValueRef call = c->origin->work_arrays.at[i];
    LLVMValueRef bytes = LLVMGetOperand(call, 0);
    if (!c->target->may_allocate || !polly_value_is_ready(c, bytes))
      return false;
    polly_check_branch(c);
    bytes = LLVMBuildFreeze(c->builder, polly_check_value(c, bytes), "");
    /* The original might never have asked for that many. */
    LLVMValueRef memory =
        polly_call_keeping_errno(c->builder, "malloc", LLVMTypeOf(call), bytes);
    LLVMBuildStore(c->builder, memory, add_slot(c, LLVMTypeOf(call)));
    polly_require(c, LLVMBuildIsNotNull(c->builder, memory, ""));
    polly_table_put(c->arena, &c->copies, call, memory);
    polly_table_put(c->arena, &c->pending, call, NULL);
  }
  return true;
}

void polly_check_return(struct checker *c, bool ran) {
  for (int i = 0; i < c->allocated.count; i++) {
    LLVMValueRef slot = c->allocated.at[i];
    LLVMValueRef memory =
        LLVMBuildLoad2(c->builder, LLVMGetAllocatedType(slot), slot, "");
    polly_call_keeping_errno(c->builder, "free", LLVMVoidTypeInContext(c->llvm),
                             memory);
  }
  LLVMBuildRet(c->builder,
               LLVMConstInt(LLVMInt1TypeInContext(c->llvm), ran, false));
}
