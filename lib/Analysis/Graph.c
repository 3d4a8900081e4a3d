#include "Graph.h"
#include "Instruction.h"
#include <llvm-c/DebugInfo.h>

enum { LOOP_WEIGHT = 8, MAX_USES_FOLLOWED = 384, MAX_DEPTH_FOLLOWED = 8 };

static struct block *add_block(struct graph *graph, struct polly_arena *arena,
                               LLVMBasicBlockRef ref) {
  struct block *block = POLLY_NEW(arena, struct block, 1);
  block->ref = ref;
  polly_table_put(arena, &graph->by_ref, ref, block);
  return block;
}

static void connect(struct polly_arena *arena, struct block *from,
                    struct block *to) {
  for (int i = 0; i < from->out.count; i++)
    if (from->out.at[i]->to == to)
      return;
  struct edge *edge = POLLY_NEW(arena, struct edge, 1);
  *edge = (struct edge){from, to};
  POLLY_PUSH(arena, from->out, edge);
  POLLY_PUSH(arena, to->in, edge);
}

/* Successors are taken last first, so that the first comes first in reverse. */
static struct block **postorder(struct graph *graph, LLVMValueRef function,
                                struct polly_arena *arena) {
  struct visit {
    struct block *block;
    unsigned done;
  } *stack = POLLY_NEW(arena, struct visit, LLVMCountBasicBlocks(function));
  struct block **order =
      POLLY_NEW(arena, struct block *, LLVMCountBasicBlocks(function));
  stack[0].block = add_block(graph, arena, LLVMGetEntryBasicBlock(function));
  for (int top = 0; top >= 0;) {
    struct block *block = stack[top].block;
    unsigned count = LLVMGetNumSuccessors(polly_terminator(block));
    if (stack[top].done == count) {
      order[graph->count++] = stack[top--].block;
      continue;
    }
    LLVMBasicBlockRef next =
        LLVMGetSuccessor(polly_terminator(block), count - ++stack[top].done);
    struct block *successor = polly_table_get(&graph->by_ref, next);
    if (!successor) {
      successor = add_block(graph, arena, next);
      stack[++top] = (struct visit){successor, 0};
    }
    connect(arena, block, successor);
  }
  return order;
}

static struct loop *loop_with_header(struct graph *graph,
                                     LLVMBasicBlockRef header) {
  if (!header)
    return &graph->root;
  return ((struct block *)polly_table_get(&graph->by_ref, header))->loop;
}

/* Leaves the number of each loop's blocks in `end`. */
static void find_loops(struct graph *graph, struct block **order,
                       struct polly_arena *arena) {
  for (int i = graph->count - 1; i >= 0; i--) {
    struct block *block = order[i];
    LLVMBasicBlockRef header = polly_ir_loop_of(graph->host, block->ref);
    if (header == block->ref) {
      struct loop *parent =
          loop_with_header(graph, polly_ir_parent_loop(graph->host, header));
      block->loop = POLLY_NEW(arena, struct loop, 1);
      *block->loop = (struct loop){
          .header = block, .parent = parent, .depth = parent->depth + 1};
    }
    block->loop = loop_with_header(graph, header);
    for (struct loop *loop = block->loop; loop; loop = loop->parent) {
      int height = block->loop->depth - loop->depth + 1;
      loop->height = height > loop->height ? height : loop->height;
      loop->end++;
    }
  }
}

/* A header reserves room for its loop, whose `end` then moves across it. */
static void place_blocks(struct graph *graph, struct block **order,
                         struct polly_arena *arena) {
  graph->blocks = POLLY_NEW(arena, struct block *, graph->count);
  graph->root.end = 0;
  for (int i = graph->count - 1; i >= 0; i--) {
    struct block *block = order[i];
    struct loop *loop = block->loop;
    if (polly_is_header(block)) {
      loop->begin = loop->parent->end;
      loop->parent->end += loop->end;
      loop->end = loop->begin;
    }
    block->index = loop->end++;
    graph->blocks[block->index] = block;
  }
}

static bool is_in_exit_test(const struct graph *graph, LLVMValueRef branch) {
  const struct block *block = polly_block_of(graph, branch);
  for (int i = 0; block && i < block->out.count; i++)
    if (!polly_loop_has(block->loop, block->out.at[i]->to))
      return true;
  return false;
}

static bool reaches_exit_test(const struct graph *graph, LLVMValueRef value,
                              bool through_phis, int *budget, int depth) {
  if (LLVMIsAConstant(value) || depth > MAX_DEPTH_FOLLOWED)
    return false;
  for (LLVMUseRef use = LLVMGetFirstUse(value); use && --*budget > 0;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if ((LLVMIsABranchInst(user) && is_in_exit_test(graph, user)) ||
        (through_phis && LLVMIsAMemIntrinsic(user)))
      return true;
    bool passes_on = polly_is_integer(user) && !LLVMIsALoadInst(user) &&
                     (through_phis || !LLVMIsAPHINode(user));
    if (passes_on &&
        reaches_exit_test(graph, user, through_phis, budget, depth + 1))
      return true;
  }
  return false;
}

bool polly_bounds_loop(const struct graph *graph, LLVMValueRef value,
                       bool or_start) {
  int budget = MAX_USES_FOLLOWED;
  return reaches_exit_test(graph, value, or_start, &budget, 0);
}

/* A size in memory is loaded anew for each test. */
static bool is_trip_count(const struct graph *graph, LLVMValueRef value) {
  if (polly_bounds_loop(graph, value, true))
    return true;
  for (unsigned i = 0; LLVMIsAPHINode(value) && i < LLVMCountIncoming(value);
       i++)
    if (LLVMIsALoadInst(LLVMGetIncomingValue(value, i)))
      return is_trip_count(graph, LLVMGetIncomingValue(value, i));
  LLVMUseRef use =
      LLVMIsALoadInst(value) ? LLVMGetFirstUse(LLVMGetOperand(value, 0)) : NULL;
  for (int i = 0; use && i < MAX_USES_FOLLOWED; use = LLVMGetNextUse(use), i++)
    if (LLVMIsALoadInst(LLVMGetUser(use)) &&
        polly_bounds_loop(graph, LLVMGetUser(use), true))
      return true;
  return false;
}

/* Can a comparison with a constant come out as `outcome` for a large value? */
static bool admits_large(LLVMValueRef compare, bool outcome) {
  switch (LLVMGetICmpPredicate(compare)) {
  case LLVMIntSGT:
  case LLVMIntSGE:
  case LLVMIntUGT:
  case LLVMIntUGE:
  case LLVMIntNE:
    return outcome;
  default:
    return !outcome;
  }
}

/* Does `outcome` of `condition` say, among other things, that a loop runs? */
static bool says_loop_runs(const struct graph *graph, LLVMValueRef condition,
                           bool outcome, int depth) {
  if (depth > MAX_DEPTH_FOLLOWED || !LLVMIsAInstruction(condition))
    return false;
  struct connective c = polly_connective(condition);
  if (c.kind != CONNECTIVE_NONE) {
    bool inner = c.kind == CONNECTIVE_NOT ? !outcome : outcome;
    return c.kind != (outcome ? CONNECTIVE_OR : CONNECTIVE_AND) &&
           (says_loop_runs(graph, c.left, inner, depth + 1) ||
            (c.right && says_loop_runs(graph, c.right, inner, depth + 1)));
  }
  for (unsigned i = 0;
       LLVMIsAPHINode(condition) && i < LLVMCountIncoming(condition); i++)
    if (says_loop_runs(graph, LLVMGetIncomingValue(condition, i), outcome,
                       depth + MAX_DEPTH_FOLLOWED / 2))
      return true;
  if (!LLVMIsAICmpInst(condition))
    return false;
  LLVMValueRef left = LLVMGetOperand(condition, 0);
  LLVMValueRef right = LLVMGetOperand(condition, 1);
  if (!polly_is_integer(left))
    return !LLVMIsAConstant(right) && (polly_bounds_loop(graph, left, true) ||
                                       polly_bounds_loop(graph, right, true));
  if (LLVMIsAConstant(right))
    return admits_large(condition, outcome) && is_trip_count(graph, left);
  return is_trip_count(graph, left) && is_trip_count(graph, right);
}

static double weight_along(const struct edge *edge) {
  bool stays = polly_loop_has(edge->from->loop, edge->to);
  return stays && !polly_is_back_edge(edge) ? edge->to->weight : 0;
}

static struct edge *find_deep_edge(const struct graph *graph,
                                   const struct block *block) {
  LLVMValueRef branch = polly_terminator(block);
  if (block->out.count != 2 || !LLVMIsABranchInst(branch) ||
      is_in_exit_test(graph, branch))
    return NULL;
  double first = weight_along(block->out.at[0]);
  double second = weight_along(block->out.at[1]);
  struct edge *deep = block->out.at[second > first];
  bool outcome = LLVMGetSuccessor(branch, 0) == deep->to->ref;
  return first != second &&
                 says_loop_runs(graph, LLVMGetCondition(branch), outcome, 0)
             ? deep
             : NULL;
}

static double own_weight(const struct block *block) {
  double weight = 0;
  POLLY_EACH_INSTRUCTION(instruction, block->ref) {
    if (LLVMIsAMemIntrinsic(instruction))
      weight += !LLVMIsAConstant(LLVMGetOperand(instruction, 2));
  }
  return weight;
}

/* What lies ahead of a loop's exits, within its parent. */
static double weight_after(const struct graph *graph, const struct loop *loop) {
  double weight = 0;
  for (int i = loop->begin; i < loop->end; i++)
    for (int j = 0; j < graph->blocks[i]->out.count; j++) {
      const struct block *to = graph->blocks[i]->out.at[j]->to;
      if (to->index >= loop->end && polly_loop_has(loop->parent, to) &&
          to->weight > weight)
        weight = to->weight;
    }
  return weight;
}

/* A header's weight is that seen from outside its loop. */
static void weigh(const struct graph *graph, struct block *block) {
  block->doomed =
      block->out.count > 0 || !LLVMIsAReturnInst(polly_terminator(block));
  for (int i = 0; i < block->out.count; i++) {
    const struct edge *edge = block->out.at[i];
    if (weight_along(edge) > block->weight)
      block->weight = weight_along(edge);
    block->doomed &= !polly_is_back_edge(edge) && edge->to->doomed;
  }
  block->weight += own_weight(block);
  block->deep_edge = find_deep_edge(graph, block);
  if (block->index == block->loop->begin)
    block->loop->weight = block->weight;
  if (polly_is_header(block))
    block->weight =
        LOOP_WEIGHT * (block->weight + 1) + weight_after(graph, block->loop);
}

static void classify(struct graph *graph, struct block *block) {
  block->leftover = block->index > 0;
  for (int i = 0; i < block->in.count; i++) {
    const struct edge *edge = block->in.at[i];
    const struct edge *deep = edge->from->deep_edge;
    if (!polly_is_back_edge(edge))
      block->leftover &= edge->from->leftover || (deep && deep != edge);
    else if (!polly_is_header(block) ||
             !polly_loop_has(block->loop, edge->from))
      graph->irreducible = block->irreducible = edge->from->irreducible = true;
  }
}

/* What LLVM's copies of a loop have in common; NULL if nothing is known. */
static LLVMValueRef mark_of(const struct loop *loop) {
  LLVMValueRef mark = NULL;
  for (int i = 0; !mark && i < loop->header->in.count; i++)
    if (polly_is_back_edge(loop->header->in.at[i]))
      mark =
          polly_loop_metadata(polly_terminator(loop->header->in.at[i]->from));
  return mark;
}

/* With debug information, inlining gives each copy a mark of its own. */
static bool are_copies(LLVMValueRef a, LLVMValueRef b) {
  LLVMMetadataRef places[2] = {NULL, NULL};
  for (int i = 0; b && i < 2; i++) {
    LLVMValueRef mark = i ? b : a;
    LLVMValueRef first =
        LLVMGetNumOperands(mark) > 1 ? LLVMGetOperand(mark, 1) : NULL;
    if (!first || LLVMGetMetadataKind(places[i] = LLVMValueAsMetadata(first)) !=
                      LLVMDILocationMetadataKind)
      return a == b;
  }
  return b &&
         LLVMDILocationGetScope(places[0]) ==
             LLVMDILocationGetScope(places[1]) &&
         LLVMDILocationGetLine(places[0]) == LLVMDILocationGetLine(places[1]);
}

bool polly_is_leftover(const struct graph *graph, const struct loop *loop) {
  if (!loop->header->leftover)
    return false;
  LLVMValueRef mark = loop->height > 1 ? mark_of(loop) : NULL;
  for (int i = 0; mark && i < graph->count; i++) {
    const struct block *other = graph->blocks[i];
    if (polly_is_header(other) && (!other->leftover || i < loop->begin) &&
        are_copies(mark, mark_of(other->loop)))
      return true;
  }
  return !mark;
}

struct graph *polly_graph_build(struct polly_host *host, LLVMValueRef function,
                                struct polly_arena *arena) {
  struct graph *graph = POLLY_NEW(arena, struct graph, 1);
  graph->host = host;
  struct block **order = postorder(graph, function, arena);
  find_loops(graph, order, arena);
  place_blocks(graph, order, arena);
  for (int i = graph->count - 1; i >= 0; i--)
    weigh(graph, graph->blocks[i]);
  for (int i = 0; i < graph->count; i++)
    classify(graph, graph->blocks[i]);
  return graph;
}

unsigned *polly_graph_most_steps(const struct graph *graph,
                                 struct polly_arena *arena) {
  LLVMBasicBlockRef *blocks = POLLY_NEW(arena, LLVMBasicBlockRef, graph->count);
  unsigned *steps = POLLY_NEW(arena, unsigned, graph->count);
  for (int i = 0; i < graph->count; i++)
    blocks[i] = graph->blocks[i]->ref;
  polly_ir_most_steps(graph->host, blocks, graph->count, steps);
  return steps;
}

struct block *polly_block_of(const struct graph *graph, LLVMValueRef value) {
  if (!LLVMIsAInstruction(value))
    return NULL;
  return polly_table_get(&graph->by_ref, LLVMGetInstructionParent(value));
}
