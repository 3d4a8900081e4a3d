/* A local array that is declared inside a loop holds nothing from one iteration
 * to the next. The front end's markers say so. */
#include "Shape.h"

enum { MAX_BYTES = 1 << 14 };

static bool comes_before(struct model *m, LLVMValueRef a, LLVMValueRef b) {
  return polly_fact(m, a)->position < polly_fact(m, b)->position &&
         polly_ir_dominates(m->graph->host, LLVMGetInstructionParent(a),
                            LLVMGetInstructionParent(b));
}

/* The region's last marker of that name for the whole of `local`, or NULL. */
static LLVMValueRef marker_of(struct model *m, LLVMValueRef local,
                              const char *name) {
  LLVMValueRef found = NULL;
  for (int i = 0; i < m->origin->lifetimes.count; i++) {
    LLVMValueRef marker = m->origin->lifetimes.at[i];
    const struct block *block = polly_block_of(m->graph, marker);
    if (!block || block == m->exit || !polly_place(m, block) ||
        !polly_is_intrinsic(marker, name))
      continue;
    struct root root = polly_root(
        m->layout, LLVMGetOperand(marker, polly_operand_count(marker) - 1));
    if (root.pointer == local && root.is_constant && !root.offset)
      found = marker;
  }
  return found;
}

/* Does every way out of an iteration of `nest` pass `end`? */
static bool ends_each_iteration(struct model *m, const struct nest *nest,
                                LLVMValueRef end) {
  bool holds = polly_block_of(m->graph, end)->loop == nest->loop &&
               comes_before(m, end, polly_terminator(nest->back->from));
  for (int i = 0; i < nest->exits.count; i++)
    holds &= comes_before(m, end, polly_terminator(nest->exits.at[i]->from));
  return holds;
}

struct polly_lifetime polly_find_lifetime(struct model *m,
                                          const struct group *group) {
  struct polly_lifetime none = {0};
  int64_t count;
  if (!LLVMIsAAllocaInst(group->base) || group->rows.levels ||
      !polly_has_fixed_size(LLVMGetAllocatedType(group->base)) ||
      !polly_is_number(LLVMGetOperand(group->base, 0), &count) || count != 1)
    return none;
  uint64_t bytes =
      LLVMABISizeOfType(m->layout, LLVMGetAllocatedType(group->base));
  LLVMValueRef start = marker_of(m, group->base, "lifetime.start");
  LLVMValueRef end = marker_of(m, group->base, "lifetime.end");
  const struct nest *nest =
      start ? polly_nest(m, polly_block_of(m->graph, start)->loop) : NULL;
  for (const struct nest *around = nest; around;
       around = polly_nest(m, around->loop->parent))
    if (around->only_value)
      return none;
  if (!nest || !end || bytes > MAX_BYTES || !ends_each_iteration(m, nest, end))
    return none;
  for (int i = 0; i < group->references.count; i++) {
    LLVMValueRef access = group->references.at[i].access->instruction;
    if (!comes_before(m, start, access) ||
        polly_fact(m, access)->position > polly_fact(m, end)->position)
      return none;
  }
  return (struct polly_lifetime){polly_depth(m, nest->loop), (int)bytes};
}
