/* The order of a block's copies. One after the other, a large window leaves
 * more vectors for the next copy than registers hold. If the copies go in step
 * instead, each vector is used up soon. */
#include "Emitter.h"

/* The operation at which the next copy reads the same vector, or POLLY_NONE. */
static int next_reader(const struct polly_step *step, int index) {
  const struct polly_cell *cell = step->reads[index];
  for (int i = 0;
       cell && cell->by_copy && cell->by_lane && i < step->work->op_count;
       i++) {
    const struct polly_cell *other = step->reads[i];
    bool same = other && other->family == cell->family;
    for (int d = 0; same && d < cell->rank; d++)
      same = polly_cell_position(cell, POLLY_ORIGIN, d) ==
             polly_cell_position(other, (struct polly_spot){.copy = 1}, d);
    if (same)
      return i;
  }
  return POLLY_NONE;
}

static int vectors_left(const struct polly_step *step) {
  int count = 0;
  for (int i = 0; i < step->work->op_count; i++)
    count += next_reader(step, i) != POLLY_NONE;
  return count;
}

bool polly_goes_in_step(const struct polly_emitter *e) {
  const struct polly_ast *block = e->block;
  bool is_crowded = false;
  if (!block->shape.is_independent || block->shape.copies == 1)
    return false;
  for (int s = 0; s < block->steps.count; s++) {
    const struct polly_step *step = &block->steps.at[s];
    /* Copies that fold into one cell count as independent, but must take turns.
     */
    if (step->is_serial || !step->write->by_lane || !step->write->by_copy)
      return false;
    is_crowded |=
        2 * vectors_left(step) * block->shape.vectors > e->target->registers;
  }
  return is_crowded;
}

int polly_lag_of(const struct polly_step *step) {
  int weights = 0, lag = 0;
  for (int i = 0; i < step->work->op_count; i++) {
    int reader = lag ? POLLY_NONE : next_reader(step, i);
    lag = reader == POLLY_NONE ? lag : i - reader;
    weights += step->reads[i] && !step->reads[i]->by_copy;
  }
  /* With a lag, it is the weights that would have to wait in registers. */
  return 2 * weights > vectors_left(step) ? 0 : lag;
}
