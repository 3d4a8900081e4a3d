#include "CommitFunction.h"
#include "polly/Analyses.h"

static LLVMValueRef add_function(LLVMValueRef caller, const char *name,
                                 LLVMTypeRef *parameters, int count) {
  LLVMTypeRef type = LLVMFunctionType(
      LLVMInt1TypeInContext(LLVMGetTypeContext(LLVMTypeOf(caller))), parameters,
      (unsigned)count, false);
  LLVMValueRef function =
      LLVMAddFunction(LLVMGetGlobalParent(caller), name, type);
  LLVMSetLinkage(function, LLVMInternalLinkage);
  LLVMSetUnnamedAddress(function, LLVMGlobalUnnamedAddr);
  return function;
}

LLVMValueRef polly_draft_function(struct polly_arena *arena,
                                  LLVMValueRef caller) {
  LLVMValueRef draft = add_function(caller, "", NULL, 0);
  polly_copy_attributes(arena, draft, caller, false);
  polly_add_attribute(draft, "noinline");
  polly_add_attribute(draft, "nounwind");
  LLVMAddTargetDependentFunctionAttr(draft, "polly.skip.fn", "");
  return draft;
}

bool polly_belongs_to(LLVMValueRef value, LLVMValueRef function) {
  if (LLVMIsAArgument(value))
    return LLVMGetParamParent(value) == function;
  return LLVMIsAInstruction(value) &&
         LLVMGetBasicBlockParent(LLVMGetInstructionParent(value)) == function;
}

foreign_list polly_find_arguments(struct polly_arena *arena, LLVMValueRef draft,
                                  bool (*is_wanted)(LLVMValueRef, LLVMValueRef),
                                  LLVMValueRef owner,
                                  struct outlined *outlined) {
  foreign_list uses = {0};
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(draft); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef user = LLVMGetFirstInstruction(block); user;
         user = LLVMGetNextInstruction(user))
      for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef value = LLVMGetOperand(user, i);
        if (!is_wanted(value, owner))
          continue;
        int argument = 0;
        while (argument < outlined->arguments.count &&
               outlined->arguments.at[argument] != value)
          argument++;
        if (argument == outlined->arguments.count)
          POLLY_PUSH(arena, outlined->arguments, value);
        POLLY_PUSH(arena, uses, (struct foreign){user, i, argument});
      }
  return uses;
}

/* The two functions may disagree on the registers for a vector. */
static bool goes_by_address(LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  return kind == LLVMVectorTypeKind || kind == LLVMStructTypeKind ||
         kind == LLVMArrayTypeKind;
}

static void position_at_start(LLVMBuilderRef builder, LLVMValueRef function) {
  LLVMPositionBuilderBefore(
      builder, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
}

static void receive(const struct outlined *outlined, foreign_list uses) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(
      LLVMGetTypeContext(LLVMTypeOf(outlined->function)));
  position_at_start(builder, outlined->function);
  for (int i = 0; i < uses.count; i++) {
    LLVMTypeRef type = LLVMTypeOf(outlined->arguments.at[uses.at[i].argument]);
    LLVMValueRef value = LLVMGetParam(outlined->function, uses.at[i].argument);
    if (goes_by_address(type))
      value = LLVMBuildLoad2(builder, type, value, "");
    LLVMSetOperand(uses.at[i].user, uses.at[i].operand, value);
  }
  LLVMDisposeBuilder(builder);
}

static LLVMValueRef address_of(LLVMBuilderRef builder, LLVMValueRef value) {
  LLVMBuilderRef entry =
      LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(value)));
  position_at_start(entry,
                    LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  LLVMValueRef slot = LLVMBuildAlloca(entry, LLVMTypeOf(value), "");
  LLVMDisposeBuilder(entry);
  LLVMBuildStore(builder, value, slot);
  return slot;
}

LLVMValueRef polly_call_outlined(struct polly_arena *arena,
                                 LLVMBuilderRef builder,
                                 const struct outlined *outlined) {
  int count = outlined->arguments.count;
  LLVMValueRef *passed = POLLY_NEW(arena, LLVMValueRef, count);
  for (int i = 0; i < count; i++) {
    LLVMValueRef value = outlined->arguments.at[i];
    passed[i] =
        goes_by_address(LLVMTypeOf(value)) ? address_of(builder, value) : value;
  }
  return LLVMBuildCall2(builder, LLVMGlobalGetValueType(outlined->function),
                        outlined->function, passed, (unsigned)count,
                        "polly.ran");
}

struct outlined polly_outline(struct polly_arena *arena, LLVMValueRef draft,
                              LLVMValueRef caller) {
  struct outlined outlined = {0};
  foreign_list uses =
      polly_find_arguments(arena, draft, polly_belongs_to, caller, &outlined);
  LLVMTypeRef *types = POLLY_NEW(arena, LLVMTypeRef, outlined.arguments.count);
  for (int i = 0; i < outlined.arguments.count; i++) {
    types[i] = LLVMTypeOf(outlined.arguments.at[i]);
    if (goes_by_address(types[i]))
      types[i] = LLVMPointerType(types[i], 0);
  }
  size_t length;
  const char *name =
      polly_arena_printf(arena, "%s.polly", LLVMGetValueName2(caller, &length));
  outlined.function =
      add_function(caller, name, types, outlined.arguments.count);
  polly_copy_attributes(arena, outlined.function, draft, true);
  if (LLVMGetSection(caller))
    LLVMSetSection(outlined.function, LLVMGetSection(caller));
  for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(draft));) {
    LLVMRemoveBasicBlockFromParent(block);
    LLVMAppendExistingBasicBlock(outlined.function, block);
  }
  LLVMDeleteFunction(draft);
  receive(&outlined, uses);
  polly_ir_adopt_locations(outlined.function, caller);
  return outlined;
}
