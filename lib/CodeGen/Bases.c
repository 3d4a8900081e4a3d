/* The back end's strength reduction tries every way to split an address among
 * the loops around it, which took a sixth of all compile time. So what an
 * innermost loop starts from is made opaque, once no pass would undo that. */
#include "../Analysis/Graph.h"
#include "../Analysis/Instruction.h"
#include "polly/Callers.h"
#include "polly/Host.h"

static bool has_constant_offset(LLVMValueRef address) {
  for (int i = 1; i < LLVMGetNumOperands(address); i++)
    if (!LLVMIsAConstant(LLVMGetOperand(address, i)))
      return false;
  return true;
}

/* Addresses a constant apart keep one base, and so one register. */
static LLVMValueRef base_outside(const struct graph *graph,
                                 LLVMValueRef address) {
  LLVMValueRef base = LLVMGetOperand(address, 0);
  while (LLVMIsAGetElementPtrInst(base) && has_constant_offset(base))
    base = LLVMGetOperand(base, 0);
  const struct block *block =
      LLVMIsAGetElementPtrInst(base) ? polly_block_of(graph, base) : NULL;
  return block && block->loop->depth && block->loop->height > 1 ? base : NULL;
}

static void freeze(LLVMBuilderRef builder, LLVMValueRef base) {
  LLVMPositionBuilderBefore(builder, LLVMGetNextInstruction(base));
  LLVMValueRef frozen = LLVMBuildFreeze(builder, base, "");
  LLVMReplaceAllUsesWith(base, frozen);
  LLVMSetOperand(frozen, 0, base);
}

bool polly_freeze_bases(struct polly_host *host) {
  LLVMValueRef function = polly_host_function(host);
  if (!polly_is_new_code(function))
    return false;
  struct polly_arena *arena = polly_arena_create();
  const struct graph *graph = polly_graph_build(host, function, arena);
  LLVMBuilderRef builder =
      LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(function)));
  for (int i = 0; i < graph->count; i++) {
    const struct block *block = graph->blocks[i];
    if (block->loop->height != 1)
      continue;
    POLLY_EACH_INSTRUCTION(address, block->ref) {
      LLVMValueRef base = LLVMIsAGetElementPtrInst(address)
                              ? base_outside(graph, address)
                              : NULL;
      if (base)
        freeze(builder, base);
    }
  }
  LLVMDisposeBuilder(builder);
  polly_arena_destroy(arena);
  return true;
}
