/* The values that a region leaves for later code. */
#include "Variable.h"

static bool is_used_later(struct model *m, LLVMValueRef value) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    const struct block *block = polly_block_of(m->graph, user);
    if (!block || (block != m->exit && polly_place(m, block)))
      continue;
    if (!LLVMIsAPHINode(user) || m->graph->irreducible) {
      if (block->index >= m->exit->index || m->graph->irreducible)
        return true;
      continue;
    }
    for (unsigned i = 0; i < LLVMCountIncoming(user); i++) {
      const struct block *from =
          polly_table_get(&m->graph->by_ref, LLVMGetIncomingBlock(user, i));
      if (from && LLVMGetIncomingValue(user, i) == value &&
          (from->index >= m->exit->index ||
           (block == m->exit && from->ref == m->origin->exit.from)))
        return true;
    }
  }
  return false;
}

/* Where a walking pointer ends up. Left to a statement, it would chain all
 * iterations together. */
static struct term final_address(struct model *m, LLVMValueRef value) {
  if (!polly_is_pointer(value) ||
      LLVMGetPointerAddressSpace(LLVMTypeOf(value)) ||
      polly_is_guarded(m, polly_block_of(m->graph, value)))
    return polly_no_term(NULL);
  struct term t = polly_term(m, value, m->exit);
  return t.base && !t.path.levels && polly_poly_is_fixed(t.number) &&
                 polly_poly_degree(t.number) && !polly_is_inside(m, t.base)
             ? t
             : polly_no_term(NULL);
}

static bool add_result(struct model *m, LLVMValueRef value, bool is_exit_phi) {
  struct polly_result result = {
      .value = value,
      .is_exit_phi = is_exit_phi,
      .slot = polly_origin_add(m, value, POLLY_RECIPE_SLOT, NULL),
      .invariant = POLLY_NONE};
  LLVMValueRef source = polly_resolve(m, value);
  if (polly_is_hoistable(m, source))
    result.invariant = polly_leaf(m, source);
  struct term end = result.invariant == POLLY_NONE ? final_address(m, source)
                                                   : polly_no_term(NULL);
  if (end.number)
    result.invariant =
        polly_origin_add(m, end.base, POLLY_RECIPE_ADDRESS, end.number);
  POLLY_PUSH(m->arena, m->origin->results, result);
  if (end.number)
    return polly_meet(m, end.needs, m->universe, source);
  if (result.invariant != POLLY_NONE)
    return polly_hoist(m, source);
  if (!polly_has_fixed_size(LLVMTypeOf(value)))
    return polly_refuse(m, value, "UnknownInst",
                        "the loop has values of no fixed size");
  struct polly_array slot = {.base = result.slot};
  struct task task = {.point = {INT32_MAX, NULL, m->start->parent},
                      .domain = m->universe,
                      .value = value,
                      .write = {.array = polly_add_array(m, slot, value),
                                .type = polly_type_of(m, LLVMTypeOf(value)),
                                .alignment = (int)LLVMABIAlignmentOfType(
                                    m->layout, LLVMTypeOf(value)),
                                .origin = POLLY_NONE},
                      .unconditional = true};
  task.point.block =
      polly_place(m, m->exit)
          ? m->exit
          : polly_table_get(&m->graph->by_ref, m->origin->exit.from);
  return polly_add_statement(m, task);
}

bool polly_add_results(struct model *m) {
  LLVMBasicBlockRef end =
      m->origin->exit.from ? m->origin->exit.from : m->exit->ref;
  for (int i = 0; i < m->blocks.count; i++) {
    if (!polly_ir_dominates(m->graph->host, m->blocks.at[i]->ref, end))
      continue;
    POLLY_EACH_INSTRUCTION(value, m->blocks.at[i]->ref) {
      if (is_used_later(m, value) && !add_result(m, value, false))
        return false;
    }
  }
  POLLY_EACH_PHI(phi, m->exit->ref) {
    if (!m->origin->exit.from && !add_result(m, phi, true))
      return false;
  }
  return true;
}
