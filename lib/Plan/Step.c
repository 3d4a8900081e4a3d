/* Lowers one leaf: its references become addresses, each with its own guard. */
#include "polly/Ast.h"

struct lowering {
  const struct polly_plan *plan;
  struct polly_arena *arena;
  const struct polly_placement *placement;
  struct polly_step *step;
  isl_set *guard, *context;
  /* By which of the copy and the lane a cell does not tell apart. */
  const struct polly_condition *guards[4];
  bool has_guard[4];
};

static struct polly_formula in_variables(const struct lowering *lowering,
                                         __isl_take isl_aff *aff) {
  aff = isl_aff_pullback_multi_aff(
      aff, isl_multi_aff_copy(lowering->placement->counters));
  struct polly_formula formula = polly_formula_from(lowering->arena, aff);
  isl_aff_free(aff);
  return formula;
}

static struct polly_term term_for(struct polly_arena *arena,
                                  struct polly_cell *cell,
                                  struct polly_formula index) {
  struct polly_term term = {.index = index};
  cell->by_copy |= polly_formula_involves(&index, POLLY_COPY);
  cell->by_lane |= polly_formula_involves(&index, POLLY_LANE);
  if (!polly_formula_is_linear(&index, POLLY_COPY) ||
      !polly_formula_is_linear(&index, POLLY_LANE)) {
    cell->is_irregular = true;
    return term;
  }
  term.per_copy = polly_formula_coefficient(&index, POLLY_COPY);
  term.per_lane = polly_formula_coefficient(&index, POLLY_LANE);
  index = polly_formula_without(arena, &index, POLLY_COPY);
  term.index = polly_formula_without(arena, &index, POLLY_LANE);
  if (index.divisor == 1) {
    term.constant = index.constant;
    term.index.constant = 0;
  }
  return term;
}

static void address_memory(const struct lowering *lowering,
                           struct polly_cell *cell) {
  const struct polly_reference *reference = cell->reference;
  const struct polly_array *array =
      &lowering->plan->scop->arrays.at[reference->array];
  cell->is_streamed = polly_is_streamed(lowering->placement->path, reference);
  cell->rank = reference->rank;
  cell->terms = POLLY_NEW(lowering->arena, struct polly_term, cell->rank);
  for (int d = 0; d < cell->rank; d++) {
    cell->terms[d] = term_for(
        lowering->arena, cell,
        in_variables(lowering,
                     isl_multi_aff_get_at(reference->access->subscripts, d)));
    cell->terms[d].stride = array->strides[d];
  }
}

/* Splits a term into a slab and a place in it. A register tile starts on a
 * multiple of its own width, which divides the slab's, so it lies in one. */
static struct polly_term cut_into_slabs(struct polly_arena *arena,
                                        struct polly_term *term, long width) {
  struct polly_formula *quotient = POLLY_NEW(arena, struct polly_formula, 1);
  *quotient = term->index;
  quotient->divisor = width;
  struct polly_term slab = {.index = {.divisor = 1}};
  POLLY_PUSH(arena, slab.index.summands,
             (struct polly_summand){1, 0, quotient});
  term->index = polly_formula_without(arena, &term->index, POLLY_LANE);
  POLLY_PUSH(arena, term->index.summands,
             (struct polly_summand){-width, 0, quotient});
  return slab;
}

static void address_scratch(const struct lowering *lowering,
                            struct polly_cell *cell) {
  struct polly_arena *arena = lowering->arena;
  const struct polly_storage *storage = cell->storage;
  cell->terms =
      POLLY_NEW(arena, struct polly_term, storage->dimensions.count + 1);
  for (int d = 0; d < storage->dimensions.count; d++) {
    const struct polly_dimension *dimension = &storage->dimensions.at[d];
    isl_aff *index =
        isl_multi_aff_get_at(lowering->placement->counters, dimension->counter);
    if (dimension->level != POLLY_NONE)
      index = isl_aff_add_coefficient_si(
          index, isl_dim_in, lowering->placement->variables[dimension->level],
          -1);
    struct polly_term *term = &cell->terms[cell->rank++];
    *term = term_for(arena, cell, polly_formula_from(arena, index));
    isl_aff_free(index);
    term->lowest = dimension->lowest;
    term->scratch_stride = dimension->stride;
    if (dimension->slab_stride) {
      struct polly_term *slab = &cell->terms[cell->rank++];
      *slab = cut_into_slabs(arena, term, storage->temporary->sliver);
      slab->scratch_stride = dimension->slab_stride;
    }
  }
}

static void address_copy(const struct lowering *lowering,
                         struct polly_cell *cell) {
  const struct polly_reference *reference = cell->reference;
  const struct polly_placement *placement = lowering->placement;
  int block = polly_path_block(placement->path, reference->expansion->block);
  cell->rank = reference->rank + 1;
  cell->terms = POLLY_NEW(lowering->arena, struct polly_term, cell->rank);
  for (int d = 0; d < reference->rank; d++) {
    cell->terms[d] = term_for(
        lowering->arena, cell,
        in_variables(lowering,
                     isl_multi_aff_get_at(reference->access->subscripts, d)));
    cell->terms[d].scratch_stride =
        polly_constant(lowering->arena, reference->subscripts[d].stride);
  }
  struct polly_formula *iteration = &cell->terms[reference->rank - 1].index;
  *iteration = polly_formula_without(lowering->arena, iteration, POLLY_LANE);
  POLLY_PUSH(lowering->arena, iteration->summands,
             (struct polly_summand){-1, placement->variables[block], NULL});
  cell->terms[reference->rank] = (struct polly_term){
      .index = {.divisor = 1},
      .lowest = cell->storage->lowest,
      .scratch_stride =
          polly_constant(lowering->arena, (long)reference->expansion->copies *
                                              reference->type.bytes)};
}

/* A cell that several instances share is read if any of them runs. */
static const struct polly_condition *read_guard(struct lowering *lowering,
                                                const struct polly_cell *cell) {
  const struct polly_condition *own = lowering->step->guard;
  bool any_copy = !cell->by_copy && polly_condition_involves(own, POLLY_COPY);
  bool any_lane = !cell->by_lane && polly_condition_involves(own, POLLY_LANE);
  int kind = 2 * any_copy + any_lane;
  if (!kind)
    return own;
  if (!lowering->has_guard[kind]) {
    isl_set *any = isl_set_intersect(isl_set_copy(lowering->guard),
                                     isl_set_copy(lowering->context));
    any =
        isl_set_eliminate(any, isl_dim_set, any_copy ? POLLY_COPY : POLLY_LANE,
                          any_copy + any_lane);
    any = polly_gist(isl_set_coalesce(any), isl_set_copy(lowering->context));
    lowering->guards[kind] = polly_condition_from(lowering->arena, any);
    lowering->has_guard[kind] = true;
    isl_set_free(any);
  }
  return lowering->guards[kind];
}

static struct polly_cell *cell_for(const struct lowering *lowering,
                                   const struct polly_reference *reference) {
  struct polly_cell *cell = POLLY_NEW(lowering->arena, struct polly_cell, 1);
  cell->reference = reference;
  cell->family = cell;
  cell->storage =
      polly_plan_storage(lowering->plan, polly_reference_storage(reference));
  if (!cell->storage) {
    address_memory(lowering, cell);
  } else if (reference->expansion) {
    address_copy(lowering, cell);
  } else if (cell->storage->bytes) {
    address_scratch(lowering, cell);
  } else {
    cell->by_copy = cell->storage->by_copy;
    cell->by_lane = cell->storage->by_lane;
  }
  return cell;
}

/* The counter that goes up by one from lane to lane, if no other moves. */
static int lane_counter(const struct lowering *lowering) {
  const struct polly_path *path = lowering->placement->path;
  for (int l = 0; l < path->depth; l++)
    if (path->loops[l]->kind != POLLY_TILE && path->bindings[l]->row)
      return POLLY_NONE;
  int level = polly_path_find(path, POLLY_VECTOR);
  return level == POLLY_NONE ? POLLY_NONE : path->bindings[level]->counter;
}

static void lower_operation(struct lowering *lowering, int index) {
  struct polly_step *step = lowering->step;
  const struct polly_op *op = &step->work->ops[index];
  if (op->index)
    step->indices[index] = in_variables(lowering, isl_aff_copy(op->index));
  if (op->opcode == POLLY_OP_TEST) {
    isl_set *test = isl_set_preimage_multi_aff(
        isl_set_copy(op->test),
        isl_multi_aff_copy(lowering->placement->counters));
    test = polly_gist(test, isl_set_copy(lowering->context));
    step->tests[index] = polly_condition_from(lowering->arena, test);
    isl_set_free(test);
  } else if (polly_work_read(step->work, index)) {
    struct polly_cell *cell = step->reads[index] =
        cell_for(lowering, polly_work_read(step->work, index));
    if (cell->storage && !cell->storage->bytes)
      return;
    if (op->opcode == POLLY_OP_LOOKUP)
      cell->layout =
          polly_look_up_layout(step->work, index, lane_counter(lowering));
    else if (polly_is_stretched(cell->reference, lane_counter(lowering)) &&
             polly_formula_involves(&cell->terms[cell->rank - 1].index,
                                    POLLY_LANE))
      cell->layout = POLLY_NEAR;
    bool depends_on_data =
        op->opcode == POLLY_OP_LOOKUP || op->guard != POLLY_NONE;
    cell->guard = depends_on_data ? step->guard : read_guard(lowering, cell);
  }
}

struct polly_step polly_step_lower(const struct polly_plan *plan,
                                   const struct polly_placement *placement,
                                   __isl_keep isl_set *guard,
                                   __isl_keep isl_set *context) {
  struct polly_arena *arena = plan->scop->arena;
  const struct polly_node *leaf = placement->path->leaf;
  const struct polly_work *work = leaf->piece->work;
  struct polly_step step = {
      .work = work,
      .is_serial = leaf->is_serial,
      .guard = polly_condition_from(arena, guard),
      .reads = POLLY_NEW(arena, struct polly_cell *, work->op_count),
      .indices = POLLY_NEW(arena, struct polly_formula, work->op_count),
      .tests = POLLY_NEW(arena, const struct polly_condition *, work->op_count),
      .counters = POLLY_NEW(arena, struct polly_formula, POLLY_MAX_DEPTH)};
  struct lowering lowering = {.plan = plan,
                              .arena = arena,
                              .placement = placement,
                              .step = &step,
                              .guard = guard,
                              .context = context};
  for (int i = 0; i < work->op_count; i++)
    if (work->live[i])
      lower_operation(&lowering, i);
  step.write = cell_for(&lowering, work->write);
  step.write->guard = step.guard;
  for (int c = 0; c < leaf->piece->statement->depth; c++) {
    if (leaf->piece->dropped & POLLY_BIT(c))
      continue;
    isl_aff *counter = isl_multi_aff_get_at(placement->counters, c);
    step.counters[step.depth++] = polly_formula_from(arena, counter);
    isl_aff_free(counter);
  }
  return step;
}
