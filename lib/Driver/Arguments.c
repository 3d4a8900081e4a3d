/* Arguments that are passed in memory, as Fortran's scalars and descriptors
 * are. In the copy of a callee's body, each load of one gives way to the value
 * that was stored just before the call. */
#include "../Analysis/Instruction.h"
#include "Run.h"
#include <string.h>

struct passing {
  struct polly_host *host;
  LLVMTargetDataRef layout;
  LLVMValueRef call;
};

static bool has_attribute(LLVMValueRef call, int argument, const char *name) {
  return LLVMGetEnumAttributeAtIndex(
      LLVMGetCalledValue(call), (unsigned)argument + 1,
      LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

/* Is `local` an argument that cannot change during the call? */
static bool is_only_read(const struct passing *p, LLVMValueRef local) {
  bool is_passed = false;
  for (int i = 0; i < polly_operand_count(p->call); i++) {
    if (polly_root(p->layout, LLVMGetOperand(p->call, i)).pointer != local)
      continue;
    if (!has_attribute(p->call, i, "noalias") ||
        !has_attribute(p->call, i, "readonly"))
      return false;
    is_passed = true;
  }
  return is_passed && LLVMIsAAllocaInst(local);
}

static int64_t bytes_of(const struct passing *p, LLVMValueRef value) {
  return (int64_t)LLVMStoreSizeOfType(p->layout, LLVMTypeOf(value));
}

/* The store of the call's own block that `load` reads, or NULL. */
static LLVMValueRef store_for(const struct passing *p, LLVMValueRef load) {
  struct root cell = polly_root(p->layout, LLVMGetOperand(load, 0));
  if (!cell.is_constant || LLVMGetVolatile(load) ||
      !is_only_read(p, cell.pointer))
    return NULL;
  enum polly_opcode opcode;
  for (LLVMValueRef at = p->call; (at = LLVMGetPreviousInstruction(at));) {
    if (LLVMIsALoadInst(at) || LLVMIsADbgInfoIntrinsic(at) ||
        polly_classify(p->host, at, &opcode))
      continue;
    if (!LLVMIsAStoreInst(at))
      return NULL;
    struct root own = polly_root(p->layout, LLVMGetOperand(at, 1));
    LLVMValueRef value = LLVMGetOperand(at, 0);
    if (!LLVMIsAAllocaInst(own.pointer) || !own.is_constant)
      return NULL;
    if (polly_is_near(own, cell,
                      bytes_of(p, own.offset < cell.offset ? value : load)))
      return own.offset == cell.offset && LLVMTypeOf(value) == LLVMTypeOf(load)
                 ? at
                 : NULL;
  }
  return NULL;
}

/* Floating point is left alone, for the sake of its fused products. */
static LLVMValueRef folded(LLVMValueRef instruction) {
  if (!LLVMIsAICmpInst(instruction) && !LLVMIsABinaryOperator(instruction))
    return NULL;
  LLVMValueRef operands[] = {LLVMGetOperand(instruction, 0),
                             LLVMGetOperand(instruction, 1)};
  return LLVMIsAConstantInt(operands[0]) && LLVMIsAConstantInt(operands[1])
             ? LLVMIsAConstantInt(polly_ir_fold(instruction, operands))
             : NULL;
}

/* Lists the stores into `pointer`. False if anything but the call reads it. */
static bool serves_only_call(const struct passing *p, LLVMValueRef pointer,
                             struct polly_arena *arena, value_list *stores) {
  for (LLVMUseRef use = LLVMGetFirstUse(pointer); use;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != pointer)
      POLLY_PUSH(arena, *stores, user);
    else if (LLVMIsAGetElementPtrInst(user)
                 ? !serves_only_call(p, user, arena, stores)
                 : user != p->call && !polly_is_intrinsic(user, "lifetime"))
      return false;
  }
  return true;
}

/* New code need not make these. */
static void mark_idle_stores(const struct passing *p, struct polly_arena *arena,
                             struct polly_table *idle) {
  for (int i = 0; i < polly_operand_count(p->call); i++) {
    LLVMValueRef local = LLVMGetOperand(p->call, i);
    value_list stores = {0};
    if (!LLVMIsAAllocaInst(local) ||
        !serves_only_call(p, local, arena, &stores))
      continue;
    for (int j = 0; j < stores.count; j++)
      if (LLVMGetInstructionParent(stores.at[j]) ==
          LLVMGetInstructionParent(p->call))
        polly_table_put(arena, idle, stores.at[j], p->call);
  }
}

void polly_pass_arguments(struct run *run, struct opened opened,
                          struct trial *trial) {
  LLVMModuleRef module = LLVMGetGlobalParent(polly_host_function(run->host));
  struct passing p = {run->host, LLVMGetModuleDataLayout(module), opened.call};
  for (LLVMBasicBlockRef block = LLVMGetInstructionParent(p.call);
       (block = LLVMGetNextBasicBlock(block)) != opened.rest;)
    for (LLVMValueRef at = LLVMGetFirstInstruction(block), next; at;
         at = next) {
      next = LLVMGetNextInstruction(at);
      LLVMValueRef store = LLVMIsALoadInst(at) ? store_for(&p, at) : NULL;
      LLVMValueRef value = store ? LLVMGetOperand(store, 0) : folded(at);
      if (value) {
        LLVMReplaceAllUsesWith(at, value);
        LLVMInstructionEraseFromParent(at);
      }
    }
  mark_idle_stores(&p, run->arena, &trial->opening.idle);
}
