/* A store that may alias a size or pointer, as any store of a byte may, makes
 * the original load it anew in each iteration. LLVM then cannot vectorize the
 * loop, while new code, which the check has cleared, can. */
#include "Graph.h"
#include "Instruction.h"

enum { MAX_DEPTH = 6, MAX_BLOCKS = 8, FEW_OPERATIONS = 4 };

static bool is_in(const struct graph *graph, const struct loop *loop,
                  LLVMValueRef value) {
  const struct block *block = polly_block_of(graph, value);
  return block && polly_loop_has(loop, block);
}

static bool needs_reload(const struct graph *graph, const struct loop *loop,
                         LLVMValueRef value, int depth) {
  if (depth == MAX_DEPTH || !is_in(graph, loop, value) || LLVMIsAPHINode(value))
    return false;
  if (LLVMIsALoadInst(value))
    return !is_in(graph, loop, LLVMGetOperand(value, 0)) ||
           (polly_is_pointer(value) &&
            needs_reload(graph, loop, LLVMGetOperand(value, 0), depth + 1));
  for (int i = 0; i < polly_operand_count(value) && i < POLLY_MAX_OPERANDS; i++)
    if (needs_reload(graph, loop, LLVMGetOperand(value, i), depth + 1))
      return true;
  return false;
}

bool polly_reloads(const struct graph *graph, const struct loop *loop) {
  for (int i = loop->begin; loop->height == 1 && i < loop->end; i++) {
    const struct block *block = graph->blocks[i];
    for (int j = 0; j < block->out.count; j++)
      if (!polly_loop_has(loop, block->out.at[j]->to) &&
          !block->out.at[j]->to->doomed &&
          needs_reload(graph, loop, polly_terminator(block), 0))
        return true;
    POLLY_EACH_INSTRUCTION(at, block->ref) {
      bool is_store = LLVMIsAStoreInst(at);
      if ((is_store || LLVMIsALoadInst(at)) &&
          needs_reload(graph, loop, LLVMGetOperand(at, is_store), 0))
        return true;
    }
  }
  return false;
}

/* Loops that only copy or fill are many, and mostly short. */
bool polly_gains_alone(const struct graph *graph, const struct loop *loop) {
  int operations = 0;
  for (int i = loop->begin;
       i < loop->end && loop->end - loop->begin <= MAX_BLOCKS; i++)
    POLLY_EACH_INSTRUCTION(at, graph->blocks[i]->ref) {
      operations += LLVMIsABinaryOperator(at) || LLVMIsASelectInst(at) ||
                    polly_is_intrinsic(at, "fmuladd") || polly_extremum(at);
    }
  return operations >= FEW_OPERATIONS && polly_reloads(graph, loop);
}
