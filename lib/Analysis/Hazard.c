/* Stores that might change a size or pointer on which the check relies to load
 * or divide. The overlap test comes too late for those, so they are listed with
 * what they endanger, for the check to rule out beforehand. */
#include "Model.h"

enum { MAX_HAZARDS = 1024 };

/* Marks what `value` is computed from, but not the addresses of mere data. */
static void mark_sources(struct model *m, struct polly_table *marked,
                         LLVMValueRef value) {
  value_list todo = {0};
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

static bool types_allow(struct model *m, LLVMValueRef load,
                        const struct store *store) {
  return !polly_types_differ(m, load, store->access->instruction);
}

static bool refuse(struct model *m, const struct store *store) {
  return polly_refuse(m, store->access->instruction, "Alias",
                      "a store to %s may change a size or pointer that leads "
                      "to a table's rows",
                      polly_array_name(m, store->access->pointer)) ||
         polly_hint(m, "copy the sizes and the tables' pointers into local "
                       "variables ahead of the loops");
}

/* The load that the check makes of the same cell, or NULL. A cell whose pointer
 * is swapped has one too. */
static LLVMValueRef cell_of(struct model *m, LLVMValueRef load) {
  const struct fact *fact = polly_fact(m, load);
  if (!LLVMIsALoadInst(load) || fact->invariant)
    return fact->invariant;
  for (int i = m->outside_loads; fact->term.number && i < m->loads.count; i++)
    if (polly_fact(m, m->loads.at[i])->hoisted &&
        polly_same_cell(m, m->loads.at[i], load))
      return m->loads.at[i];
  return NULL;
}

/* Row lengths, and pointers that lead to other tables, are too many to test. */
static bool types_protect(struct model *m, const struct polly_table *sources) {
  for (int i = 0; i < m->accesses.count && !m->settings->ignore_aliasing; i++) {
    LLVMValueRef load = m->accesses.at[i]->instruction;
    if (!polly_table_get(sources, load) || !polly_is_pointer(load) ||
        cell_of(m, load))
      continue;
    for (int j = 0; j < m->written.count; j++)
      if (types_allow(m, load, &m->written.at[j]))
        return refuse(m, &m->written.at[j]);
  }
  return true;
}

/* Rotation.c follows the stores that name the object of a swapped pointer. */
static bool is_followed(struct model *m, const struct access *write,
                        const struct access *load) {
  return polly_root(m->layout, write->pointer).pointer ==
         polly_root(m->layout, load->pointer).pointer;
}

static bool is_swapped(struct model *m, const struct access *load) {
  return !polly_fact(m, load->instruction)->invariant &&
         cell_of(m, load->instruction);
}

/* It misses one through a walking pointer, and so does the check, for which
 * that is a store to the same array. */
static bool swaps_are_followed(struct model *m) {
  for (int i = 0; i < m->accesses.count; i++) {
    const struct access *load = m->accesses.at[i];
    for (int j = 0; j < m->written.count && is_swapped(m, load); j++) {
      const struct store *store = &m->written.at[j];
      const struct polly_footprint *f = &store->stored->footprint;
      if (m->origin->values.at[f->base] == load->address.base &&
          store->access->address.path.levels == load->address.path.levels &&
          !is_followed(m, store->access, load) &&
          types_allow(m, load->instruction, store))
        return polly_refuse(
            m, store->access->instruction, "Alias",
            "a store to %s may change a pointer that is swapped",
            polly_array_name(m, store->access->pointer));
    }
  }
  return true;
}

/* Can the store come before the original makes `load`? */
static bool may_precede(struct model *m, const struct store *store,
                        const struct access *load) {
  return polly_nest(m, load->block->loop) ||
         store->stored->position < polly_fact(m, load->instruction)->position;
}

static void add_hazards(struct model *m, int index) {
  const struct store *store = &m->written.at[index];
  struct polly_table seen = {0};
  for (int i = 0; i < m->accesses.count; i++) {
    LLVMValueRef load = m->accesses.at[i]->instruction;
    const struct fact *fact = polly_fact(m, load);
    LLVMValueRef cell = cell_of(m, load);
    if (!cell ||
        (fact->invariant ? !fact->hoisted
                         : is_followed(m, store->access, m->accesses.at[i])) ||
        polly_table_get(&seen, cell) ||
        !may_precede(m, store, m->accesses.at[i]) ||
        !types_allow(m, load, store))
      continue;
    struct polly_hazard hazard = {
        .stored = store->stored,
        .store = index,
        .load = cell,
        .cell = polly_cell_footprint(m, fact->invariant ? load : cell)};
    polly_table_put(m->arena, &seen, cell, load);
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
    LLVMValueRef load = m->accesses.at[i]->instruction, same = cell_of(m, load);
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

/* A load or division must run once; a length is taken in every iteration. */
static void assign_hazards(struct model *m, struct polly_premise *premise,
                           polly_hazard_list all) {
  LLVMValueRef sure = premise->other ? premise->other : premise->value;
  if (!polly_is_inside(m, sure))
    return;
  const struct block *block = polly_block_of(m->graph, sure);
  const struct nest *nest = polly_nest(m, polly_loop_at(m, block, 1));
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

/* The order of the rows shows nothing if a store's entry may not be read. */
static bool has_sure_entries(struct model *m, const struct store *store) {
  struct polly_table sources = {0};
  mark_sources(m, &sources, store->access->pointer);
  for (int i = 0; i < m->accesses.count; i++) {
    const struct access *load = m->accesses.at[i];
    if (polly_table_get(&sources, load->instruction) &&
        polly_fact(m, load->instruction)->term.path.levels &&
        !polly_surely_runs(m, load))
      return false;
  }
  return true;
}

static bool guard_tables(struct model *m, const struct polly_table *steering) {
  struct polly_table sources = {0}, of_deep_tables = {0};
  bool has_tables = false;
  for (int i = 0; i < m->accesses.count; i++) {
    const struct access *access = m->accesses.at[i];
    has_tables |= access->address.path.levels > 0;
    if (access->address.path.levels)
      mark_sources(m, &sources, access->pointer);
    if (access->address.path.levels > 1)
      mark_sources(m, &of_deep_tables, access->pointer);
  }
  if (has_tables)
    m->origin->table_hazards = hazards_to(m, &sources, steering);
  for (int i = 0; i < m->origin->table_hazards.count; i++) {
    const struct store *store =
        &m->written.at[m->origin->table_hazards.at[i]->store];
    if (!has_sure_entries(m, store))
      return refuse(m, store);
  }
  if (!types_protect(m, &of_deep_tables))
    return false;
  const struct store *unordered = polly_find_turns(m);
  return !unordered || refuse(m, unordered);
}

bool polly_find_hazards(struct model *m) {
  if (!swaps_are_followed(m))
    return false;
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
    if (is_length && !types_protect(m, &sources))
      return false;
    assign_hazards(m, premise, hazards_to(m, &sources, &steering));
  }
  return guard_tables(m, &steering);
}
