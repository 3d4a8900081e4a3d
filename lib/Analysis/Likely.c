/* Which way a test is likely to go. The model takes that for granted and has
 * the check confirm it, so a wrong guess costs only the new code. */
#include "Model.h"

enum { MAX_CONNECTIVES = 4, MAX_USES = 64 };

/* Is this the test that ends a loop in the ordinary way? */
static bool is_loop_test(const struct block *block) {
  const struct block *header = block->loop->header;
  for (int i = 0; header && i < header->in.count; i++) {
    const struct block *latch = header->in.at[i]->from;
    if (polly_is_back_edge(header->in.at[i]) &&
        block == (latch->out.count > 1 ? latch : header))
      return true;
  }
  return false;
}

/* Is it more than a comparison of sizes with constants? */
static bool is_in_doubt(LLVMValueRef test, int depth) {
  struct connective c = polly_connective(test);
  if (c.kind != CONNECTIVE_NONE && depth > 0)
    return is_in_doubt(c.left, depth - 1) ||
           (c.right && is_in_doubt(c.right, depth - 1));
  return !LLVMIsAPHINode(test) &&
         !(LLVMIsAICmpInst(test) && polly_is_integer(LLVMGetOperand(test, 0)) &&
           LLVMIsAConstant(LLVMGetOperand(test, 1)));
}

/* Loops over a halo or a remainder often run zero times while the others do
 * much work. If `edge` merely skips such a loop, the model takes it in. */
static bool skips_little(const struct edge *edge) {
  const struct block *from = edge->from;
  LLVMValueRef test = LLVMGetCondition(polly_terminator(from));
  double skipped = from->deep_edge->to->weight - edge->to->weight;
  return edge->to->in.count > 1 && !polly_is_back_edge(edge) &&
         skipped * (is_in_doubt(test, MAX_CONNECTIVES) ? 2 : 5) <=
             from->loop->weight;
}

static bool is_factor(LLVMValueRef value) {
  LLVMUseRef use = LLVMIsAConstant(value) ? NULL : LLVMGetFirstUse(value);
  for (int i = 0; use && i < MAX_USES; use = LLVMGetNextUse(use), i++)
    if (polly_opcode_of(LLVMGetUser(use)) == LLVMMul ||
        polly_opcode_of(LLVMGetUser(use)) == LLVMShl)
      return true;
  return false;
}

/* Does `test` come out as `outcome` just when some extent is not positive? */
static bool says_empty(struct model *m, LLVMValueRef test, bool outcome,
                       int depth) {
  struct connective c = polly_connective(test);
  if (c.kind != CONNECTIVE_NONE && depth > 0)
    return says_empty(m, c.left, outcome != (c.kind == CONNECTIVE_NOT),
                      depth - 1) &&
           (!c.right || says_empty(m, c.right, outcome, depth - 1));
  int64_t limit;
  if (!LLVMIsAICmpInst(test) ||
      !polly_is_number(LLVMGetOperand(test, 1), &limit))
    return false;
  LLVMValueRef size = LLVMGetOperand(test, 0);
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
  bool tests_zero =
      outcome ? predicate == (limit ? LLVMIntSLT : LLVMIntEQ)
              : !limit && (predicate == LLVMIntNE || predicate == LLVMIntSGT);
  return tests_zero && (limit == 0 || limit == 1) && polly_width(size) == 64 &&
         (is_factor(size) || polly_bounds_loop(m->graph, size, false));
}

static bool sizes_allocation(struct model *m, LLVMValueRef value, int *budget) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use && --*budget > 0;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (polly_allocates(m->graph->host, user) ||
        ((LLVMIsABinaryOperator(user) || polly_extremum(user)) &&
         sizes_allocation(m, user, budget)))
      return true;
  }
  return false;
}

/* LLVM bounds a loop by max(n, 1) when it has lost sight of the guard, and
 * flang gives an array max(n, 0) elements. */
bool polly_is_idle_maximum(struct model *m, LLVMValueRef maximum,
                           int64_t floor) {
  int budget = MAX_USES;
  return polly_bounds_loop(m->graph, maximum, false) ||
         (floor <= 1 && sizes_allocation(m, maximum, &budget));
}

/* Fortran gives an empty array other bounds. */
bool polly_likely_outcome(struct model *m, LLVMValueRef test, bool *outcome) {
  *outcome = says_empty(m, test, false, MAX_CONNECTIVES);
  return (*outcome || says_empty(m, test, true, MAX_CONNECTIVES)) &&
         polly_can_hoist(m, test);
}

static bool says_contiguous(struct model *m, LLVMValueRef test, int depth) {
  struct connective c = polly_connective(test);
  if (c.kind == CONNECTIVE_AND && depth > 0)
    return says_contiguous(m, c.left, depth - 1) &&
           (!c.right || says_contiguous(m, c.right, depth - 1));
  if (LLVMIsAConstantInt(test))
    return !LLVMIsNull(test);
  return LLVMIsAICmpInst(test) && LLVMGetICmpPredicate(test) == LLVMIntEQ &&
         LLVMIsAConstantInt(LLVMGetOperand(test, 1)) &&
         polly_is_first_stride(m->layout, LLVMGetOperand(test, 0)) &&
         is_factor(LLVMGetOperand(test, 0));
}

static void guess_strides(struct model *m, LLVMValueRef test) {
  struct connective c = polly_connective(test);
  if (c.kind == CONNECTIVE_NONE) {
    LLVMValueRef stride = LLVMIsAICmpInst(test)
                              ? polly_invariant(m, LLVMGetOperand(test, 0))
                              : NULL;
    if (stride)
      polly_adopt_guess(
          m, (struct guess){stride, LLVMGetOperand(test, 1), .factor = 1});
    return;
  }
  guess_strides(m, c.left);
  if (c.right)
    guess_strides(m, c.right);
}

/* flang gives a loop a second version for arrays that are not contiguous. */
static bool leads_to_strides(struct model *m, const struct edge *edge) {
  LLVMValueRef branch = polly_terminator(edge->from);
  return LLVMGetSuccessor(branch, 1) == edge->to->ref &&
         says_contiguous(m, LLVMGetCondition(branch), 2 * MAX_CONNECTIVES);
}

static bool allocates(struct model *m, const struct block *block,
                      bool past_test) {
  POLLY_EACH_INSTRUCTION(at, block->ref) {
    if (polly_allocates(m->graph->host, at))
      return true;
  }
  if (!past_test || block->out.count != 2)
    return false;
  const struct block *a = block->out.at[0]->to, *b = block->out.at[1]->to;
  return a->doomed != b->doomed && allocates(m, a->doomed ? b : a, false);
}

/* An empty vector has no memory. */
static bool skips_allocation(struct model *m, const struct edge *edge) {
  const struct block *from = edge->from;
  const struct block *other = from->out.at[from->out.at[0] == edge]->to;
  LLVMValueRef branch = polly_terminator(from), test = LLVMGetCondition(branch);
  bool is_taken_if_true = LLVMGetSuccessor(branch, 0) == edge->to->ref;
  return LLVMIsAICmpInst(test) &&
         LLVMGetICmpPredicate(test) ==
             (is_taken_if_true ? LLVMIntEQ : LLVMIntNE) &&
         other->in.count == 1 && allocates(m, other, true);
}

bool polly_is_assumed_away(struct model *m, const struct edge *edge) {
  const struct block *from = edge->from;
  LLVMValueRef branch = polly_terminator(from);
  if (LLVMIsAInvokeInst(branch))
    return LLVMGetUnwindDest(branch) == edge->to->ref;
  if (edge->to->doomed && !from->doomed && !is_loop_test(from))
    return true;
  if (!LLVMIsABranchInst(branch) || from->out.count != 2)
    return false;
  int64_t truth;
  if (polly_is_number(LLVMGetCondition(branch), &truth) && !is_loop_test(from))
    return LLVMGetSuccessor(branch, truth != 0) == edge->to->ref;
  bool is_unlikely =
      from->deep_edge && from->deep_edge != edge && !skips_little(edge);
  if (polly_nest(m, from->loop) && !is_loop_test(from)) {
    const struct edge *other = from->out.at[from->out.at[0] == edge];
    if (leads_to_strides(m, other) || skips_allocation(m, other) ||
        other->to->doomed)
      return false;
    if (leads_to_strides(m, edge))
      guess_strides(m, LLVMGetCondition(branch));
    is_unlikely |= leads_to_strides(m, edge) || skips_allocation(m, edge);
  }
  return is_unlikely && polly_invariant(m, LLVMGetCondition(branch));
}
