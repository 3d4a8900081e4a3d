/* The functions that threads run, which get the caller's values in a frame. */
#include "Team.h"
#include <string.h>

static const char *const HELPER_MARK = "polly.team";

struct polly_emitter polly_helper_begin(const struct polly_emitter *e,
                                        const char *suffix,
                                        LLVMTypeRef *parameters, int count) {
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(e->context),
                                      parameters, count, false);
  struct polly_emitter helper = polly_emitter_at(e->site);
  helper.plan = e->plan;
  helper.target = e->target;
  helper.function = LLVMAddFunction(
      e->module,
      polly_arena_printf(e->arena, "%s%s", e->site->scop->function, suffix),
      type);
  LLVMSetLinkage(helper.function, LLVMInternalLinkage);
  polly_copy_attributes(e->arena, helper.function, e->function, true);
  LLVMAddTargetDependentFunctionAttr(helper.function, HELPER_MARK, "");
  helper.builder = LLVMCreateBuilderInContext(e->context);
  LLVMPositionBuilderAtEnd(helper.builder,
                           polly_new_block(&helper, "polly.par.setup"));
  return helper;
}

/* A thread-local address must be the calling thread's. */
static bool is_thread_local(LLVMValueRef value) {
  bool found = LLVMIsAGlobalVariable(value) && LLVMIsThreadLocal(value);
  bool is_derived = LLVMIsAConstantExpr(value) || LLVMIsAGlobalAlias(value);
  for (int i = 0; is_derived && i < LLVMGetNumOperands(value); i++)
    found |= is_thread_local(LLVMGetOperand(value, i));
  return found;
}

static bool is_foreign(LLVMValueRef value, LLVMValueRef function) {
  if (LLVMIsAArgument(value) || LLVMIsAInstruction(value))
    return !polly_belongs_to(value, function);
  return is_thread_local(value);
}

static LLVMValueRef field(LLVMBuilderRef builder, LLVMTypeRef type,
                          LLVMValueRef frame, int index) {
  frame = LLVMBuildPointerCast(builder, frame, LLVMPointerType(type, 0), "");
  return LLVMBuildStructGEP2(builder, type, frame, index, "");
}

LLVMValueRef polly_helper_end(const struct polly_emitter *e,
                              const struct polly_emitter *helper) {
  LLVMBuildRetVoid(helper->builder);
  struct outlined outside = {0};
  foreign_list uses = polly_find_arguments(
      e->arena, helper->function, is_foreign, helper->function, &outside);
  int count = outside.arguments.count;
  LLVMValueRef *values = outside.arguments.at;
  LLVMTypeRef *types = POLLY_NEW(e->arena, LLVMTypeRef, count);
  for (int i = 0; i < count; i++)
    types[i] = LLVMTypeOf(values[i]);
  LLVMTypeRef type = LLVMStructTypeInContext(e->context, types, count, false);
  LLVMValueRef frame = polly_stack_slot(e, type);
  LLVMPositionBuilderBefore(
      helper->builder,
      LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(helper->function)));
  LLVMValueRef passed = LLVMGetLastParam(helper->function);
  for (int i = 0; i < count; i++) {
    LLVMBuildStore(e->builder, values[i], field(e->builder, type, frame, i));
    values[i] = LLVMBuildLoad2(helper->builder, types[i],
                               field(helper->builder, type, passed, i), "");
  }
  for (int i = 0; i < uses.count; i++)
    LLVMSetOperand(uses.at[i].user, uses.at[i].operand,
                   values[uses.at[i].argument]);
  LLVMDisposeBuilder(helper->builder);
  return LLVMBuildPointerCast(e->builder, frame, e->byte_pointer, "");
}

static LLVMValueRef as_helper(LLVMValueRef value) {
  if (LLVMIsAConstantExpr(value))
    value = LLVMGetOperand(value, 0);
  return LLVMIsAFunction(value) && LLVMGetStringAttributeAtIndex(
                                       value, LLVMAttributeFunctionIndex,
                                       HELPER_MARK, strlen(HELPER_MARK))
             ? value
             : NULL;
}

/* Each helper names the next, and the last holds the loops. */
LLVMValueRef polly_team_body(LLVMValueRef function) {
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
         at = LLVMGetNextInstruction(at))
      for (int i = 0; LLVMIsACallInst(at) && i < LLVMGetNumOperands(at); i++) {
        LLVMValueRef helper = as_helper(LLVMGetOperand(at, i));
        if (helper) {
          LLVMValueRef next = polly_team_body(helper);
          return next ? next : helper;
        }
      }
  return NULL;
}
