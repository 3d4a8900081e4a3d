/* Values that are fixed during a region, even if it computes or loads them.
 * The check computes them again, and makes sure that no store changes them. */
#include "Shape.h"

enum { MAX_EARLIER_INSTRUCTIONS = 300, MAX_WEB = 32, NEARBY_BYTES = 512 };

static LLVMValueRef pointer_of(LLVMValueRef access) {
  return LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0);
}

static LLVMTypeRef type_of(LLVMValueRef access) {
  return LLVMTypeOf(LLVMIsAStoreInst(access) ? LLVMGetOperand(access, 0)
                                             : access);
}

static bool same_pointer(struct model *m, LLVMValueRef a, LLVMValueRef b) {
  return a == b || (polly_invariant(m, a) &&
                    polly_invariant(m, a) == polly_invariant(m, b));
}

/* LLVM joins the addresses of a field where ways meet that the region omits. */
static struct root cell_of(struct model *m, LLVMValueRef access) {
  struct root root = polly_root(m->layout, pointer_of(access));
  LLVMValueRef same =
      LLVMIsAPHINode(root.pointer) ? polly_invariant(m, root.pointer) : NULL;
  if (!same || !root.is_constant)
    return root;
  struct root outer = polly_root(m->layout, same);
  outer.is_constant &=
      !__builtin_add_overflow(outer.offset, root.offset, &outer.offset);
  return outer.is_constant ? outer : root;
}

bool polly_same_cell(struct model *m, LLVMValueRef a, LLVMValueRef b) {
  struct root first = cell_of(m, a), second = cell_of(m, b);
  return type_of(a) == type_of(b) && first.is_constant && second.is_constant &&
         first.offset == second.offset &&
         same_pointer(m, first.pointer, second.pointer);
}

static bool may_free_or_publish(struct model *m, LLVMValueRef instruction) {
  if (LLVMIsACallInst(instruction) && !polly_calls_new_code(instruction))
    return polly_classify_call(m->graph->host, instruction).kind ==
               CALL_UNKNOWN ||
           polly_is_intrinsic(instruction, "lifetime");
  if (LLVMIsALoadInst(instruction) || LLVMIsAStoreInst(instruction))
    return LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
  return LLVMIsAInvokeInst(instruction) || LLVMIsACallBrInst(instruction) ||
         LLVMIsAFenceInst(instruction) || LLVMIsAAtomicRMWInst(instruction) ||
         LLVMIsAAtomicCmpXchgInst(instruction);
}

static bool is_available(const struct model *m, LLVMValueRef value) {
  const struct block *block = polly_block_of(m->graph, value);
  return !block || !block->claimed ||
         polly_table_get(&m->graph->exported, value);
}

/* The loads just before the region, latest first, whose cells still exist. */
void polly_find_earlier_loads(struct model *m) {
  int budget = m->graph->irreducible ? 0 : MAX_EARLIER_INSTRUCTIONS;
  for (int i = m->start->begin - 1; i >= m->start->parent->begin; i--) {
    const struct block *block = m->graph->blocks[i];
    for (LLVMValueRef at = polly_terminator(block); at;
         at = LLVMGetPreviousInstruction(at)) {
      budget -= !LLVMIsADbgInfoIntrinsic(at);
      if (budget < 0 || may_free_or_publish(m, at))
        return;
      if (LLVMIsALoadInst(at) && !LLVMGetVolatile(at) && is_available(m, at) &&
          polly_ir_dominates(m->graph->host, block->ref,
                             m->start->header->ref)) {
        POLLY_PUSH(m->arena, m->loads, at);
        m->outside_loads++;
      }
    }
  }
}

bool polly_cell_remains(struct model *m, LLVMValueRef load) {
  const struct block *home = polly_block_of(m->graph, load);
  if (!home || m->graph->irreducible)
    return false;
  /* A loop around the region may come back to it without passing `load`. */
  int end = m->start->begin;
  for (const struct loop *around = m->start->parent;
       !polly_loop_has(around, home); around = around->parent)
    end = around->end;
  for (int i = home->index; i < end; i++) {
    const struct block *block = m->graph->blocks[i];
    for (LLVMValueRef at = block == home ? load
                                         : LLVMGetFirstInstruction(block->ref);
         at && (!block->doomed || m->start->header->doomed);
         at = LLVMGetNextInstruction(at))
      if (may_free_or_publish(m, at) && !polly_is_intrinsic(at, "lifetime") &&
          !polly_allocates(m->graph->host, at))
        return false;
  }
  return true;
}

/* Is there a store that the check would be bound to find in the way? */
static bool is_overwritten(struct model *m, LLVMValueRef load) {
  struct root cell = polly_root(m->layout, pointer_of(load));
  for (int i = 0; i < m->stores.count; i++) {
    if (type_of(m->stores.at[i]) != type_of(load))
      continue;
    struct root stored = polly_root(m->layout, pointer_of(m->stores.at[i]));
    bool apart =
        cell.is_constant && stored.is_constant && cell.offset != stored.offset;
    if (!apart && stored.pointer == cell.pointer &&
        !polly_types_differ(m, load, m->stores.at[i]))
      return true;
  }
  return false;
}

static LLVMValueRef invariant_load(struct model *m, LLVMValueRef load) {
  if (!polly_invariant(m, pointer_of(load)) ||
      polly_work_array(m, pointer_of(load)) || is_overwritten(m, load))
    return NULL;
  for (int i = 0; i < m->loads.count && m->loads.at[i] != load; i++)
    if (polly_same_cell(m, m->loads.at[i], load))
      return m->loads.at[i];
  return load;
}

/* Phis that feed each other, and the other values that feed them. */
struct web {
  int count;
  LLVMValueRef at[MAX_WEB];
};

static bool is_live(const struct model *m, LLVMValueRef phi, unsigned i) {
  const struct place *place = polly_place(m, polly_block_of(m->graph, phi));
  if (!place || !place->settled || polly_is_header(place->block))
    return true;
  for (int j = 0; j < place->in.count; j++)
    if (place->in.at[j]->from->ref == LLVMGetIncomingBlock(phi, i))
      return true;
  return false;
}

static bool is_region_phi(const struct model *m, LLVMValueRef value) {
  return LLVMIsAPHINode(value) && polly_is_inside(m, value);
}

static bool weave(const struct model *m, struct web *web, LLVMValueRef value) {
  for (int i = 0; i < web->count; i++)
    if (web->at[i] == value)
      return true;
  if (web->count == MAX_WEB)
    return false;
  web->at[web->count++] = value;
  for (unsigned i = 0; is_region_phi(m, value) && i < LLVMCountIncoming(value);
       i++)
    if (is_live(m, value, i) && !weave(m, web, LLVMGetIncomingValue(value, i)))
      return false;
  return true;
}

static LLVMValueRef invariant_phi(struct model *m, LLVMValueRef phi) {
  struct web web = {0};
  if (!weave(m, &web, phi))
    return NULL;
  LLVMValueRef common = NULL;
  for (int i = 0; i < web.count; i++) {
    if (is_region_phi(m, web.at[i]))
      continue;
    LLVMValueRef source = polly_invariant(m, web.at[i]);
    if (!source || (common && source != common))
      return NULL;
    common = source;
  }
  return common;
}

static LLVMValueRef find_invariant(struct model *m, LLVMValueRef value) {
  if (LLVMIsAPHINode(value))
    return invariant_phi(m, value);
  if (LLVMIsALoadInst(value))
    return invariant_load(m, value);
  enum polly_opcode opcode;
  if (!polly_allocates(m->graph->host, value) &&
      (!polly_classify(m->graph->host, value, &opcode) ||
       polly_errno_effect(m, value)))
    return NULL;
  for (int i = 0; i < polly_operand_count(value); i++)
    if (!polly_invariant(m, LLVMGetOperand(value, i)))
      return NULL;
  return value;
}

LLVMValueRef polly_invariant(struct model *m, LLVMValueRef value) {
  if (!polly_is_inside(m, value))
    return is_available(m, value) ? value : NULL;
  struct fact *fact = polly_fact(m, value);
  if (fact->invariant_progress == UNSEEN && m->recursion < MAX_RECURSION) {
    fact->invariant_progress = UNDER_WAY;
    m->recursion++;
    fact->invariant = find_invariant(m, value);
    m->recursion--;
    fact->invariant_progress = KNOWN;
  }
  return fact->invariant;
}

/* Does `test` hold of each instruction that the check would repeat? */
static bool all_parts(struct model *m, LLVMValueRef value, int *budget,
                      bool (*test)(struct model *, LLVMValueRef)) {
  value = polly_invariant(m, value);
  if (!value || --*budget < 0)
    return false;
  if (!polly_is_inside(m, value))
    return true;
  for (int i = 0; i < polly_operand_count(value); i++)
    if (!all_parts(m, LLVMGetOperand(value, i), budget, test))
      return false;
  return test(m, value);
}

static bool is_free(struct model *m, LLVMValueRef instruction) {
  (void)m;
  return !LLVMIsALoadInst(instruction) && polly_is_harmless(instruction);
}

static int64_t offset_of(struct model *m, LLVMValueRef load) {
  return polly_root(m->layout, pointer_of(load)).offset;
}

/* A field that is loaded only for certain data can be loaded all the same if it
 * shares a page with one that is loaded for any. Returns that load, or NULL. */
static LLVMValueRef neighbour_of(struct model *m, LLVMValueRef load) {
  if (!LLVMIsALoadInst(load))
    return NULL;
  struct root own = polly_root(m->layout, pointer_of(load));
  for (int i = 0; own.is_constant && i < m->loads.count; i++) {
    struct root other = polly_root(m->layout, pointer_of(m->loads.at[i]));
    if (polly_is_near(own, other, NEARBY_BYTES) &&
        (i < m->outside_loads ||
         !polly_is_guarded(m, polly_block_of(m->graph, m->loads.at[i]))))
      return m->loads.at[i];
  }
  return NULL;
}

/* A load in the region promises that its result can be followed only where it
 * runs. */
static bool may_run_ahead(struct model *m, LLVMValueRef instruction) {
  return polly_is_harmless(instruction) &&
         !(LLVMIsALoadInst(instruction) &&
           polly_is_inside(
               m, polly_root(m->layout, pointer_of(instruction)).pointer));
}

static bool is_safe(struct model *m, LLVMValueRef instruction) {
  return may_run_ahead(m, instruction) ||
         polly_allocates(m->graph->host, instruction) ||
         !polly_is_guarded(m, polly_block_of(m->graph, instruction)) ||
         neighbour_of(m, instruction);
}

bool polly_is_free_invariant(struct model *m, LLVMValueRef value) {
  int budget = MAX_WEB;
  return all_parts(m, value, &budget, is_free);
}

bool polly_can_hoist(struct model *m, LLVMValueRef value) {
  int budget = MAX_RECURSION;
  return all_parts(m, value, &budget, is_safe);
}

static bool hoist_operands(struct model *m, LLVMValueRef instruction) {
  struct web web = {0};
  if (LLVMIsAPHINode(instruction))
    weave(m, &web, instruction);
  for (int i = 0; i < web.count; i++)
    if (!is_region_phi(m, web.at[i]) && !polly_hoist(m, web.at[i]))
      return false;
  for (int i = 0; !web.count && i < polly_operand_count(instruction); i++)
    if (!polly_hoist(m, LLVMGetOperand(instruction, i)))
      return false;
  return true;
}

static bool require_run(struct model *m, LLVMValueRef instruction) {
  const struct block *block = polly_block_of(m->graph, instruction);
  struct polly_premise premise = {.kind = POLLY_PREMISE_RUNS,
                                  .value = instruction};
  LLVMValueRef sure = instruction;
  if (!polly_place(m, block) ||
      (polly_is_guarded(m, block) && !(sure = neighbour_of(m, instruction))))
    return polly_refuse(m, instruction, "NonAffineAccess",
                        "a size or pointer is loaded only for certain data");
  if (sure != instruction) {
    premise.other = sure;
    premise.low = offset_of(m, sure) - offset_of(m, instruction);
  }
  if (polly_is_inside(m, sure)) {
    block = polly_block_of(m->graph, sure);
    premise.set = POLLY_KEEP(
        m->arena, isl_set_params(isl_set_copy(polly_place(m, block)->domain)));
    premise.first_pass = polly_first_pass(m, block);
  } else {
    premise.set = premise.first_pass =
        POLLY_KEEP(m->arena, isl_set_params(isl_set_copy(m->universe)));
  }
  polly_premise_add(m, premise, sure);
  return true;
}

static void require_fresh(struct model *m, LLVMValueRef load,
                          LLVMValueRef earlier) {
  if (polly_fact(m, earlier)->hoisted)
    return;
  polly_fact(m, earlier)->hoisted = true;
  struct need fresh = {.kind = NEED_FRESH,
                       .value = earlier,
                       .other = pointer_of(load),
                       .number = polly_poly_constant(m->arena, 0)};
  polly_meet(m, &fresh, m->universe, load);
  POLLY_PUSH(m->arena, m->cells, load);
}

bool polly_hoist(struct model *m, LLVMValueRef value) {
  if (!polly_is_inside(m, value) || polly_fact(m, value)->hoisted)
    return true;
  polly_fact(m, value)->hoisted = true;
  LLVMValueRef invariant = polly_invariant(m, value);
  LLVMValueRef same = invariant ? invariant : value;
  polly_table_put(m->arena, &m->origin->hoisted, value, same);
  if (!hoist_operands(m, value))
    return false;
  if (LLVMIsALoadInst(value) && !polly_is_inside(m, same))
    require_fresh(m, value, same);
  if (same != value)
    return polly_hoist(m, same);
  if (LLVMIsALoadInst(value) && invariant)
    POLLY_PUSH(m->arena, m->cells, value);
  return may_run_ahead(m, value) || polly_allocates(m->graph->host, value) ||
         require_run(m, value);
}
