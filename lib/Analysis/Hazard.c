/* Stores that might change a size or pointer on which the check relies to load
 * or divide. The overlap test comes too late for those, so they are listed with
 * what they endanger, for the check to rule out beforehand. */
#include "Model.h"

enum { MAX_HAZARDS = 1024 };

/* Marks what `value` is computed from, but not the addresses of mere data. */
static void mark_sources(struct model *m, struct polly_table *marked,
                         LLVMValueRef value) {
  POLLY_LIST(LLVMValueRef) todo = {0};
  POLLY_PUSH(m->arena, todo, value);
  while (todo.count) {
    value = todo.at[--todo.count];
    if (!polly_is_inside(m, value) || polly_table_get(marked, value))
      continue;
    polly_table_put(m->arena, marked, value, value);
    if (LLVMIsALoadInst(value) && !polly_is_pointer(value) &&
        !polly_fact(m, value)->hoisted)
      continue;
    for (int i = 0; i < LLVMGetNumOperands(value); i++)
      if (LLVMIsAInstruction(LLVMGetOperand(value, i)))
        POLLY_PUSH(m->arena, todo, LLVMGetOperand(value, i));
  }
}

static bool has_type_tag(struct model *m, LLVMValueRef load) {
  return LLVMGetMetadata(
      load, LLVMGetMDKindIDInContext(m->llvm, "tbaa", sizeof "tbaa" - 1));
}

/* LLVM drops the tag of a load that it moves ahead of a branch. Against a store
 * of a number, any pointer load that has kept its tag can stand in. */
static LLVMValueRef tagged_like(struct model *m, LLVMValueRef load,
                                const struct store *store) {
  if (has_type_tag(m, load) || !polly_is_pointer(load) ||
      !polly_is_harmless(load) ||
      LLVMGetTypeKind(store->access->type) == LLVMPointerTypeKind)
    return load;
  for (int i = 0; i < m->accesses.count; i++) {
    LLVMValueRef other = m->accesses.at[i]->instruction;
    if (LLVMIsALoadInst(other) && polly_is_pointer(other) &&
        has_type_tag(m, other))
      return other;
  }
  return load;
}

static bool types_allow(struct model *m, LLVMValueRef load,
                        const struct store *store) {
  return !polly_ir_types_differ(m->graph->host, tagged_like(m, load, store),
                                store->access->instruction);
}

static bool refuse(struct model *m, const struct store *store) {
  return polly_refuse(
      m, store->access->instruction, "Alias",
      "a store to %s may change a size or pointer that leads to a table's rows",
      polly_array_name(m, store->access->pointer));
}

/* Row lengths, and tables that are swapped, have no fixed cell to test. */
static bool types_protect(struct model *m, const struct polly_table *sources,
                          bool of_length) {
  for (int i = 0; i < m->accesses.count; i++) {
    LLVMValueRef load = m->accesses.at[i]->instruction;
    if (!polly_table_get(sources, load) || !polly_is_pointer(load) ||
        polly_invariant(m, load))
      continue;
    bool is_swapped = polly_invariant(m, LLVMGetOperand(load, 0));
    for (int j = 0; (is_swapped || of_length) && j < m->written.count; j++) {
      const struct store *store = &m->written.at[j];
      bool swaps = is_swapped &&
                   LLVMGetTypeKind(store->access->type) == LLVMPointerTypeKind;
      if (!swaps && !m->settings->ignore_aliasing &&
          types_allow(m, load, store))
        return refuse(m, store);
    }
  }
  return true;
}

static void add_hazards(struct model *m, int index) {
  const struct store *store = &m->written.at[index];
  struct polly_table seen = {0};
  for (int i = 0; i < m->accesses.count; i++) {
    LLVMValueRef load = m->accesses.at[i]->instruction;
    const struct fact *fact = polly_fact(m, load);
    if (!fact->hoisted || !fact->invariant ||
        polly_table_get(&seen, fact->invariant) || !types_allow(m, load, store))
      continue;
    struct polly_hazard hazard = {.stored = store->stored,
                                  .store = index,
                                  .load = fact->invariant,
                                  .cell = polly_cell_footprint(m, load)};
    polly_table_put(m->arena, &seen, fact->invariant, load);
    if (polly_may_overlap(m, &store->stored->footprint, &hazard.cell))
      POLLY_PUSH(m->arena, m->origin->hazards, hazard);
  }
}

/* The hazards to the loads among `sources` and to those that steer a branch. */
static polly_hazard_list hazards_to(struct model *m,
                                    const struct polly_table *sources,
                                    const struct polly_table *steering) {
  struct polly_table cells = {0};
  for (int i = 0; i < m->accesses.count; i++) {
    LLVMValueRef load = m->accesses.at[i]->instruction,
                 same = polly_fact(m, load)->invariant;
    if (same &&
        (polly_table_get(sources, load) || polly_table_get(steering, load)))
      polly_table_put(m->arena, &cells, same, load);
  }
  polly_hazard_list list = {0};
  for (int i = 0; i < m->origin->hazards.count; i++)
    if (polly_table_get(&cells, m->origin->hazards.at[i].load))
      POLLY_PUSH(m->arena, list, &m->origin->hazards.at[i]);
  return list;
}

static struct loop *outermost(struct model *m, const struct block *block) {
  struct loop *loop = block->loop;
  while (polly_depth(m, loop) > 1)
    loop = loop->parent;
  return loop;
}

/* A load or division must run once; a length is taken in every iteration. */
static void assign_hazards(struct model *m, struct polly_premise *premise,
                           polly_hazard_list all) {
  const struct block *block = polly_block_of(m->graph, premise->value);
  const struct nest *nest = polly_nest(m, outermost(m, block));
  for (int i = 0; i < all.count; i++) {
    const struct access *write = m->written.at[all.at[i]->store].access;
    bool earlier =
        polly_fact(m, write->instruction)->position < premise->position;
    bool comes_round =
        nest && polly_loop_has(nest->loop, write->block) &&
        (premise->kind == POLLY_PREMISE_LENGTH ||
         !polly_ir_dominates(m->graph->host, block->ref, write->block->ref));
    if (earlier)
      POLLY_PUSH(m->arena, premise->first_pass_hazards, all.at[i]);
    if (earlier || comes_round)
      POLLY_PUSH(m->arena, premise->hazards, all.at[i]);
  }
}

/* The check may read a table's next entry once the rows before it have proved
 * harmless, if the original writes no other rows first. */
static bool rows_are_written_in_order(struct model *m) {
  const struct store *first = NULL;
  for (int i = 0; i < m->origin->table_hazards.count; i++) {
    const struct store *store =
        &m->written.at[m->origin->table_hazards.at[i]->store];
    if (!store->row)
      continue;
    first = first ? first : store;
    bool ascends = polly_poly_is_fixed(store->row) ||
                   polly_poly_is_fixed(
                       polly_poly_subtract(store->row, polly_counter(m, 1)));
    if (!ascends || store->stored != first->stored ||
        !polly_poly_equal(store->row, first->row) ||
        outermost(m, store->access->block) !=
            outermost(m, first->access->block))
      return refuse(m, store);
  }
  return true;
}

static bool guard_tables(struct model *m, const struct polly_table *steering) {
  struct polly_table sources = {0};
  bool has_tables = false;
  for (int i = 0; i < m->accesses.count; i++)
    if (m->accesses.at[i]->address.row) {
      has_tables = true;
      mark_sources(m, &sources, m->accesses.at[i]->pointer);
    }
  if (has_tables)
    m->origin->table_hazards = hazards_to(m, &sources, steering);
  return types_protect(m, &sources, false) && rows_are_written_in_order(m);
}

bool polly_find_hazards(struct model *m) {
  for (int i = 0; i < m->written.count; i++)
    add_hazards(m, i);
  if (m->origin->hazards.count > MAX_HAZARDS)
    return polly_refuse(
        m, polly_terminator(m->start->header), "Alias",
        "more than %d pairs of a store and a size might overlap", MAX_HAZARDS);
  struct polly_table steering = {0};
  for (int i = 0; m->origin->hazards.count && i < m->blocks.count; i++)
    mark_sources(m, &steering, polly_terminator(m->blocks.at[i]));
  for (int i = 0; i < m->origin->premises.count; i++) {
    struct polly_premise *premise = &m->origin->premises.at[i];
    bool is_length = premise->kind == POLLY_PREMISE_LENGTH;
    if (!is_length && premise->kind != POLLY_PREMISE_RUNS)
      continue;
    struct polly_table sources = {0};
    mark_sources(m, &sources, premise->value);
    if (is_length && !types_protect(m, &sources, true))
      return false;
    assign_hazards(m, premise, hazards_to(m, &sources, &steering));
  }
  return guard_tables(m, &steering);
}
