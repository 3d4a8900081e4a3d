/* The back end's strength reduction tries every way to split an address among
 * the loops around it, which is slow, and with many addresses it settles for a
 * counter each, on the stack. So parts of an innermost loop's addresses are
 * made opaque, once no pass would undo that. */
#include "../Analysis/Graph.h"
#include "../Analysis/Instruction.h"
#include "polly/Callers.h"
#include "polly/Host.h"

/* With fewer rows, strength reduction does well. */
enum { MANY_ROWS = 6 };

/* A value that moves in a loop, and is added to the fixed start of each row. */
struct cursor {
  int rows;
  LLVMValueRef frozen;
};

struct row {
  LLVMValueRef address;
  int operand; /* the cursor's */
  struct cursor *cursor;
};

static LLVMValueRef frozen_copy(LLVMBuilderRef builder, LLVMValueRef value) {
  LLVMValueRef next = LLVMGetNextInstruction(value);
  while (LLVMIsAPHINode(next))
    next = LLVMGetNextInstruction(next);
  LLVMPositionBuilderBefore(builder, next);
  return LLVMBuildFreeze(builder, value, "");
}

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

static void freeze_bases(LLVMBuilderRef builder, const struct graph *graph,
                         const struct block *block) {
  POLLY_EACH_INSTRUCTION(address, block->ref) {
    LLVMValueRef base =
        LLVMIsAGetElementPtrInst(address) ? base_outside(graph, address) : NULL;
    if (!base)
      continue;
    LLVMValueRef frozen = frozen_copy(builder, base);
    LLVMReplaceAllUsesWith(base, frozen);
    LLVMSetOperand(frozen, 0, base);
  }
}

static bool moves(const struct graph *graph, const struct loop *loop,
                  LLVMValueRef value) {
  const struct block *block = polly_block_of(graph, value);
  return block && block->loop == loop;
}

/* Which operand of an address alone moves in the loop, or -1. */
static int cursor_operand(const struct graph *graph, const struct loop *loop,
                          LLVMValueRef address) {
  if (!LLVMIsAGetElementPtrInst(address) || LLVMGetNumOperands(address) != 2 ||
      LLVMGetTypeKind(LLVMTypeOf(address)) != LLVMPointerTypeKind ||
      has_constant_offset(address))
    return -1;
  bool pointer = moves(graph, loop, LLVMGetOperand(address, 0));
  bool index = moves(graph, loop, LLVMGetOperand(address, 1));
  return pointer == index ? -1 : index;
}

/* Rows that share a cursor then share its one counter. */
static void freeze_cursors(struct polly_arena *arena, LLVMBuilderRef builder,
                           const struct graph *graph, const struct loop *loop) {
  struct polly_table cursors = {0};
  POLLY_LIST(struct row) rows = {0};
  for (int i = loop->begin; i < loop->end; i++)
    POLLY_EACH_INSTRUCTION(address, graph->blocks[i]->ref) {
      int operand = cursor_operand(graph, loop, address);
      if (operand < 0)
        continue;
      LLVMValueRef value = LLVMGetOperand(address, operand);
      struct cursor *cursor = polly_table_get(&cursors, value);
      if (!cursor) {
        cursor = POLLY_NEW(arena, struct cursor, 1);
        polly_table_put(arena, &cursors, value, cursor);
      }
      cursor->rows++;
      POLLY_PUSH(arena, rows, (struct row){address, operand, cursor});
    }
  for (int i = 0; rows.count >= MANY_ROWS && i < rows.count; i++) {
    struct row row = rows.at[i];
    if (row.cursor->rows == 1)
      continue;
    if (!row.cursor->frozen)
      row.cursor->frozen =
          frozen_copy(builder, LLVMGetOperand(row.address, row.operand));
    LLVMSetOperand(row.address, row.operand, row.cursor->frozen);
  }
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
    if (polly_is_header(block))
      freeze_cursors(arena, builder, graph, block->loop);
    freeze_bases(builder, graph, block);
  }
  LLVMDisposeBuilder(builder);
  polly_arena_destroy(arena);
  return true;
}
