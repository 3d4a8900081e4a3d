/* Updates of one cell whose order does not matter.
 *
 * Two statements may change places if both take the same integer minimum or
 * maximum: interval recurrences start a cell that way and then sweep a row and
 * a column into it. One statement may take its own terms in any order if they
 * make an exact sum or maximum, as the residual of a sweep often does. */
#include "Planner.h"

static bool is_own_cell(const struct polly_work *work, int index) {
  const struct polly_reference *read = polly_work_read(work, index);
  return read && polly_references_coincide(read, work->write);
}

/* Counts the uses of the old value in an expression: as an operand of a chain
 * of `extremum` they count 1, and anywhere else 2. */
static int uses_of_cell(const struct polly_work *work, int index, int extremum,
                        int *budget) {
  const struct polly_op *op = &work->ops[index];
  if (--*budget < 0 || op->guard != POLLY_NONE)
    return 2;
  if (is_own_cell(work, index))
    return extremum ? 1 : 2;
  int uses = 0;
  for (int i = 0; i < op->operand_count; i++)
    uses += uses_of_cell(work, op->operands[i],
                         op->extremum == extremum ? extremum : 0, budget);
  return uses;
}

/* The operation by which the piece updates its cell, or 0. */
static int update_of(const struct polly_piece *piece) {
  const struct polly_work *work = piece->work;
  int extremum = work->ops[work->value].extremum, budget = 64;
  return extremum && work->guard == POLLY_NONE && !piece->statement->pinned &&
                 !work->write->temporary &&
                 uses_of_cell(work, work->value, extremum, &budget) == 1
             ? extremum
             : 0;
}

static isl_map *in_same_iteration(isl_map *pairs, int depth) {
  return polly_pairs_agreeing(pairs, POLLY_BIT(depth) - 1);
}

/* Might `reader` see the cell through some other access? */
static bool peeks(const struct polly_piece *reader,
                  const struct polly_piece *writer, int depth) {
  const struct polly_reference *write = writer->work->write;
  for (int i = 0; i < reader->work->op_count; i++) {
    const struct polly_reference *read = polly_work_read(reader->work, i);
    if (read && polly_same_array(read, write) &&
        !is_own_cell(reader->work, i) &&
        polly_may_hold(in_same_iteration(
            isl_map_apply_range(
                polly_piece_cells(reader, read),
                isl_map_reverse(polly_piece_cells(writer, write))),
            depth)))
      return true;
  }
  return false;
}

static bool is_order_free(const struct polly_op *op, int term) {
  return op->extremum || (op->magnitudes >> term & 1) ||
         (op->opcode == POLLY_OP_ADD &&
          (op->type.kind == POLLY_TYPE_INTEGER || op->may_reassociate));
}

/* Is `old` all that the statement sees of its array, and seen by nothing but
 * the update and its test? */
static bool only_updates(const struct polly_work *work, int old) {
  const struct polly_op *update = &work->ops[work->value];
  int test =
      update->opcode == POLLY_OP_SELECT ? update->operands[0] : POLLY_NONE;
  for (int i = 0; i < work->op_count; i++) {
    const struct polly_op *op = &work->ops[i];
    const struct polly_reference *read = polly_work_read(work, i);
    if (op->sets_errno ||
        (read && i != old && polly_same_array(read, work->write)))
      return false;
    for (int j = 0; work->live[i] && j < op->operand_count; j++)
      if (i != work->value && (op->operands[j] == test || op->guard == old ||
                               (op->operands[j] == old && i != test)))
        return false;
  }
  return work->guard == POLLY_NONE && work->ops[old].guard == POLLY_NONE;
}

static struct polly_fold fold_of(const struct polly_work *work) {
  const struct polly_op *op = &work->ops[work->value];
  int first = op->opcode == POLLY_OP_SELECT;
  for (int i = 0; i < 2 && op->operand_count == first + 2; i++) {
    struct polly_fold fold = {true, op->operands[first + !i],
                              op->operands[first + i]};
    if (is_order_free(op, first + i) && fold.old != fold.term &&
        is_own_cell(work, fold.old) && only_updates(work, fold.old))
      return fold;
  }
  return (struct polly_fold){false, POLLY_NONE, POLLY_NONE};
}

/* LLVM reorders an exact sum by itself, unless the rest of the loop is in the
 * way. */
static bool has_company(const struct polly_scop *scop,
                        const struct polly_piece *pieces,
                        const struct polly_piece *piece) {
  int depth = piece->statement->depth;
  for (int p = 0; p < scop->statements.count; p++)
    if (polly_shared_depth(pieces[p].statement, piece->statement) == depth &&
        !pieces[p].work->write->temporary &&
        (pieces[p].work->write->varies & POLLY_BIT(depth - 1)))
      return true;
  return false;
}

void polly_free_folds(const struct polly_planner *planner,
                      struct polly_piece *pieces) {
  if (!planner->settings->reschedule)
    return;
  for (int p = 0; p < planner->scop->statements.count; p++) {
    const struct polly_piece *piece = &pieces[p];
    const struct polly_work *work = piece->work;
    int depth = piece->statement->depth;
    struct polly_fold fold = fold_of(work);
    if (!fold.exists || !depth || piece->statement->pinned ||
        work->write->varies >> (depth - 1) ||
        !(work->ops[work->value].magnitudes ||
          has_company(planner->scop, pieces, piece)))
      continue;
    pieces[p].work = polly_piece_fold(planner->arena, piece, fold)->work;
    pieces[p].recurrent = (POLLY_BIT(depth) - 1) & ~work->write->varies;
  }
}

static isl_map *without(struct polly_arena *arena, isl_map *pairs,
                        __isl_take isl_map *freed) {
  pairs = isl_map_subtract(isl_map_copy(pairs), freed);
  pairs = POLLY_KEEP(arena, isl_map_coalesce(pairs));
  return isl_map_is_empty(pairs) == isl_bool_true ? NULL : pairs;
}

static isl_map *agreeing_on(isl_map *like, polly_counters counters) {
  return polly_pairs_agreeing(isl_map_universe(isl_map_get_space(like)),
                              counters);
}

polly_counters polly_free_order(const struct polly_piece *a,
                                const struct polly_piece *b) {
  const struct polly_work *first = a->work, *second = b->work;
  if (a->index == POLLY_NONE || b->index == POLLY_NONE)
    return POLLY_NO_FREE_ORDER;
  if (a->statement == b->statement)
    return first->fold.exists ? first->write->varies : POLLY_NO_FREE_ORDER;
  return first->ops[first->value].extremum &&
                 second->ops[second->value].extremum &&
                 polly_references_coincide(first->write, second->write)
             ? POLLY_BIT(polly_shared_depth(a->statement, b->statement)) - 1
             : POLLY_NO_FREE_ORDER;
}

isl_map *polly_pairs_to_keep(const struct polly_planner *planner,
                             const struct polly_piece *pieces,
                             const struct polly_dependence *dependence) {
  const struct polly_piece *a = &pieces[dependence->source];
  const struct polly_piece *b = &pieces[dependence->sink];
  int depth = polly_shared_depth(a->statement, b->statement);
  if (a == b && a->work->fold.exists)
    return without(planner->arena, dependence->pairs,
                   agreeing_on(dependence->pairs, a->work->write->varies));
  if (a == b || !update_of(a) || update_of(a) != update_of(b) ||
      a->work->write->varies >> depth ||
      !polly_references_coincide(a->work->write, b->work->write) ||
      peeks(a, b, depth) || peeks(b, a, depth))
    return dependence->pairs;
  return without(planner->arena, dependence->pairs,
                 agreeing_on(dependence->pairs, POLLY_BIT(depth) - 1));
}
