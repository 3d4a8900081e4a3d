/* How many steps any loop of the function takes, by a look at its exit tests.
 * This errs only in what is taken for a late constant. */
#include "Folding.h"
#include <math.h>

enum { ITERATIONS_UNROLLED = 1 << 14, ITERATIONS_FORWARDED = 256 };
enum { SIZE_UNROLLED = 300, LOADS_IN_STATEMENT = 4 }; /* in instructions */

static LLVMValueRef exit_test(const struct loop *loop,
                              const struct block *block) {
  LLVMValueRef branch = polly_terminator(block);
  return block->loop == loop && block->out.count == 2 &&
                 LLVMIsABranchInst(branch) &&
                 !(polly_loop_has(loop, block->out.at[0]->to) &&
                   polly_loop_has(loop, block->out.at[1]->to))
             ? LLVMGetCondition(branch)
             : NULL;
}

static bool is_carried(const struct model *m, const struct loop *loop,
                       LLVMValueRef value) {
  return LLVMIsAPHINode(value) &&
         polly_block_of(m->graph, value) == loop->header;
}

/* An integer or a pointer, as a constant distance from another or from NULL. */
static struct root position_of(const struct model *m, LLVMValueRef value) {
  int64_t number;
  if (polly_is_number(value, &number))
    return (struct root){NULL, true, number};
  if (polly_opcode_of(value) == LLVMAdd &&
      polly_is_number(LLVMGetOperand(value, 1), &number))
    return (struct root){LLVMGetOperand(value, 0), true, number};
  return polly_root(m->layout, value);
}

/* Of a counter of `loop`, as it is before or after its step. */
static double steps_to(const struct model *m, const struct loop *loop,
                       LLVMValueRef counter, struct root end) {
  counter = polly_opcode_of(counter) == LLVMAdd
                ? LLVMGetOperand(counter, 0)
                : polly_root(m->layout, counter).pointer;
  if (!end.is_constant || !is_carried(m, loop, counter))
    return INFINITY;
  double distance = INFINITY, step = 1;
  for (unsigned i = 0; i < LLVMCountIncoming(counter); i++) {
    struct root value = position_of(m, LLVMGetIncomingValue(counter, i));
    if (value.is_constant && value.pointer == end.pointer)
      distance = fabs((double)end.offset - (double)value.offset);
    else if (value.is_constant && value.pointer == counter)
      step = fmax(1, fabs((double)value.offset));
  }
  return fmax(1, distance / step);
}

static double fixed_steps(const struct model *m, const struct loop *loop) {
  double steps = INFINITY;
  for (int i = loop->begin; i < loop->end; i++) {
    LLVMValueRef test = exit_test(loop, m->graph->blocks[i]);
    /* LLVM turns the counter of two steps into a flag. */
    if (is_carried(m, loop, test) && LLVMIsAConstant(LLVMGetOperand(test, 0)) &&
        LLVMIsAConstant(LLVMGetOperand(test, LLVMGetNumOperands(test) - 1)))
      steps = fmin(steps, 2);
    else if (LLVMIsAICmpInst(test))
      steps =
          fmin(steps, steps_to(m, loop, without_casts(LLVMGetOperand(test, 0)),
                               position_of(m, LLVMGetOperand(test, 1))));
  }
  return steps;
}

/* LLVM may see these only later, once it has put the tests in other words. */
static double tested_steps(struct model *m, const struct polly_table *limits,
                           const struct loop *loop) {
  double steps = INFINITY;
  for (int i = loop->begin; i < loop->end; i++) {
    LLVMValueRef test = exit_test(loop, m->graph->blocks[i]);
    for (int side = 0; LLVMIsAICmpInst(test) && side < 2; side++)
      steps = fmin(steps, polly_tested_range(m, limits, loop,
                                             LLVMGetOperand(test, side)));
  }
  return ceil(steps);
}

static double most_iterations(const struct loop *loop) {
  return loop->inner_iterations *
         (isinf(loop->fixed_steps) ? loop->most_steps : loop->fixed_steps);
}

void polly_count_steps(struct model *m) {
  if (m->graph->root.inner_iterations)
    return;
  const unsigned *steps = polly_graph_most_steps(m->graph, m->arena);
  struct polly_table limits = polly_gather_limits(m);
  for (int i = m->graph->count - 1; i >= 0; i--) {
    struct loop *loop = m->graph->blocks[i]->loop;
    if (!polly_is_header(m->graph->blocks[i]))
      continue;
    loop->fixed_steps = fixed_steps(m, loop);
    loop->most_steps = fmin(steps[i] ? (double)steps[i] : INFINITY,
                            tested_steps(m, &limits, loop));
    loop->inner_iterations = fmax(1, loop->inner_iterations);
    loop->parent->inner_iterations =
        fmax(loop->parent->inner_iterations, most_iterations(loop));
  }
}

static bool may_become_innermost(const struct loop *loop) {
  return loop->inner_iterations <= SMALL_SIZE;
}

const struct loop *polly_loop_of_low_bits(const struct model *m,
                                          LLVMValueRef value) {
  int64_t number;
  if (polly_opcode_of(value) != LLVMAnd ||
      !polly_is_number(LLVMGetOperand(value, 1), &number) || number <= 0 ||
      number >= FEW_STEPS)
    return NULL;
  LLVMValueRef counter = without_casts(LLVMGetOperand(value, 0));
  if (polly_opcode_of(counter) == LLVMAdd &&
      polly_is_number(LLVMGetOperand(counter, 1), &number))
    counter = without_casts(LLVMGetOperand(counter, 0));
  const struct block *block =
      LLVMIsAPHINode(counter) ? polly_block_of(m->graph, counter) : NULL;
  return block && polly_is_header(block) && block->loop->height > 1 &&
                 may_become_innermost(block->loop)
             ? block->loop
             : NULL;
}

static bool is_few(int64_t steps) { return steps > 1 && steps <= FEW_STEPS; }

/* By the way it is computed, or by a test somewhere. */
static bool may_be_few(struct model *m, LLVMValueRef bound) {
  enum { MAX_USES = 32 };
  if (is_few(polly_largest_value(m, bound)))
    return true;
  LLVMUseRef use = LLVMIsAConstant(bound) ? NULL : LLVMGetFirstUse(bound);
  for (int i = 0; use && i < MAX_USES; use = LLVMGetNextUse(use), i++) {
    int64_t limit;
    if (LLVMIsAICmpInst(LLVMGetUser(use)) &&
        polly_is_number(LLVMGetOperand(LLVMGetUser(use), 1), &limit) &&
        limit > 0 && is_few(limit - 1))
      return true;
  }
  return false;
}

static bool ends_soon(struct model *m, LLVMValueRef test, int depth) {
  if (LLVMIsAICmpInst(test))
    return may_be_few(m, without_casts(LLVMGetOperand(test, 1)));
  if (!depth || !LLVMIsAInstruction(test))
    return false;
  struct connective c = polly_connective(test);
  return c.kind != CONNECTIVE_NONE &&
         (ends_soon(m, c.left, depth - 1) || ends_soon(m, c.right, depth - 1));
}

/* LLVM copies the header of a loop that tests there, to test at the end. */
static bool is_yet_to_rotate(const struct model *m, const struct loop *loop) {
  for (int i = loop->begin + 1; i < loop->end; i++)
    if (exit_test(loop, m->graph->blocks[i]))
      return false;
  return loop->end > loop->begin + 1 && exit_test(loop, loop->header);
}

static bool follows_counter(const struct model *m, const struct loop *loop,
                            LLVMValueRef value, int depth) {
  value = without_casts(value);
  if (!depth || !LLVMIsABinaryOperator(value))
    return is_carried(m, loop, value);
  return follows_counter(m, loop, LLVMGetOperand(value, 0), depth - 1) ||
         follows_counter(m, loop, LLVMGetOperand(value, 1), depth - 1);
}

/* Might `value` be the same in all steps of `loop` but a few at either end? */
static bool may_settle(const struct model *m, const struct loop *loop,
                       LLVMValueRef value) {
  if (LLVMIsAICmpInst(value) || polly_extremum(value))
    return follows_counter(m, loop, LLVMGetOperand(value, 0), 3) ||
           follows_counter(m, loop, LLVMGetOperand(value, 1), 3);
  if (!is_carried(m, loop, value))
    return false;
  for (unsigned i = 0; i < LLVMCountIncoming(value); i++) {
    LLVMValueRef next = without_casts(LLVMGetIncomingValue(value, i));
    const struct block *block = polly_block_of(m->graph, next);
    if (block && polly_loop_has(loop, block))
      return is_carried(m, loop, next);
  }
  return true;
}

/* LLVM peels those steps off innermost loops only, so it has yet to look at a
 * loop around others. */
static bool may_be_peeled(const struct model *m, const struct loop *loop) {
  if (loop->height == 1 || !may_become_innermost(loop))
    return false;
  for (int i = loop->begin; i < loop->end; i++) {
    const struct block *block = m->graph->blocks[i];
    LLVMValueRef end = exit_test(loop, block);
    POLLY_EACH_INSTRUCTION(value, block->ref) {
      if (value != end && may_settle(m, loop, value))
        return true;
    }
  }
  return false;
}

/* LLVM found the loop too large to unroll, but looks again once like
 * statements in it have become vectors. */
static bool may_shrink_enough(const struct model *m, const struct loop *loop) {
  double least_size = 0;
  bool shrinks = false;
  for (int i = loop->begin; i < loop->end; i++) {
    int size = 0, loads = 0, stores = 0;
    POLLY_EACH_INSTRUCTION(value, m->graph->blocks[i]->ref) {
      size += LLVMIsABinaryOperator(value) || LLVMIsACmpInst(value);
      loads += LLVMIsALoadInst(value) != NULL;
      stores += LLVMIsAStoreInst(value) != NULL;
    }
    int lanes = stores > loads / LOADS_IN_STATEMENT
                    ? stores
                    : loads / LOADS_IN_STATEMENT;
    shrinks |= lanes > 1;
    least_size += (size + loads + stores) / fmax(1, lanes);
  }
  return shrinks && loop->fixed_steps * least_size <= SIZE_UNROLLED;
}

/* Of an innermost loop, at least the last steps may be. One around others was
 * too large before, but they may yet shrink to a few vectors. */
bool polly_may_be_unrolled(struct model *m, const struct loop *loop) {
  if (is_yet_to_rotate(m, loop) || may_be_peeled(m, loop))
    return true;
  double steps = loop->fixed_steps;
  if (!isinf(steps))
    return loop->height == 1 ||
           (steps <= UNROLLED_VALUES &&
            (most_iterations(loop) <= ITERATIONS_UNROLLED ||
             may_shrink_enough(m, loop)));
  for (int i = loop->begin; i < loop->end; i++)
    if (ends_soon(m, exit_test(loop, m->graph->blocks[i]), 2))
      return true;
  return loop->most_steps <=
         (may_become_innermost(loop) ? SMALL_SIZE : FEW_STEPS);
}

bool polly_may_straighten(const struct model *m, const struct block *from,
                          const struct block *to) {
  enum { MAX_BLOCKS = 16 };
  if (to->index < from->index || to->index > from->index + MAX_BLOCKS)
    return false;
  const struct loop *common = polly_common_loop(from->loop, to);
  for (int i = from->index; i <= to->index; i++)
    for (struct loop *loop = m->graph->blocks[i]->loop; loop != common;
         loop = loop->parent)
      if (most_iterations(loop) > ITERATIONS_FORWARDED)
        return false;
  return from != to;
}
