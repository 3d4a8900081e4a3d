/* Statements that each fold a value into one cell with the same integer minimum
 * or maximum give the same result in either order. Interval recurrences start
 * a cell that way and then sweep a row and a column into it. */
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
  for (int c = 0; c < depth; c++)
    pairs = isl_map_equate(pairs, isl_dim_in, c, isl_dim_out, c);
  return pairs;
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

isl_map *polly_pairs_to_keep(const struct polly_planner *planner,
                             const struct polly_piece *pieces,
                             const struct polly_dependence *dependence) {
  const struct polly_piece *a = &pieces[dependence->source];
  const struct polly_piece *b = &pieces[dependence->sink];
  int depth = polly_shared_depth(a->statement, b->statement);
  /* Threads may not make such updates at the same time. */
  if (a == b || planner->settings->threads.enabled || !update_of(a) ||
      update_of(a) != update_of(b) || a->work->write->varies >> depth ||
      !polly_references_coincide(a->work->write, b->work->write) ||
      peeks(a, b, depth) || peeks(b, a, depth))
    return dependence->pairs;
  isl_map *all = isl_map_copy(dependence->pairs);
  isl_map *kept = isl_map_subtract(
      all, in_same_iteration(isl_map_universe(isl_map_get_space(all)), depth));
  kept = POLLY_KEEP(planner->arena, isl_map_coalesce(kept));
  return isl_map_is_empty(kept) == isl_bool_true ? NULL : kept;
}
