/* A call whose arguments repeat from one iteration to another, such as the
 * cosine of a transform, is made once for each value, ahead of all the loops.
 */
#include "Planner.h"

static const double MOST_CELLS = 4e6;

static polly_counters all_counters(const struct polly_piece *piece) {
  return POLLY_BIT(piece->statement->depth) - 1;
}

/* By operation: can it run before the region, and only once for all the values
 * of the counters that it does not vary with? */
static const bool *movable_operations(struct polly_group all,
                                      const struct polly_work *work) {
  bool *movable = POLLY_NEW(all.graph->planner->arena, bool, work->op_count);
  for (int i = 0; i < work->op_count; i++) {
    const struct polly_op *op = &work->ops[i];
    const struct polly_reference *read = polly_work_read(work, i);
    movable[i] = work->live[i] && op->guard == POLLY_NONE &&
                 op->type.kind != POLLY_TYPE_OTHER &&
                 !(read && polly_group_writers(all, read));
    for (int j = 0; j < op->operand_count; j++)
      movable[i] &= movable[op->operands[j]];
  }
  return movable;
}

static bool is_worth_a_table(const struct polly_piece *piece,
                             polly_counters counters) {
  double cells = 1, uses = 1;
  for (int c = 0; c < piece->statement->depth; c++)
    *(counters & POLLY_BIT(c) ? &cells : &uses) *= piece->extents[c];
  return uses > 1 && cells <= MOST_CELLS;
}

/* Makes member `p` read operation `op` from a table. Returns the leaf that
 * fills the table. */
static const struct polly_node *tabulate(struct polly_group all, int p, int op,
                                         polly_counters counters) {
  struct polly_arena *arena = all.graph->planner->arena;
  const struct polly_piece *piece = polly_member(all, p);
  const struct polly_reference *table = polly_temporary_reference(
      arena, (struct polly_temporary){.counters = counters,
                                      .type = piece->work->ops[op].type,
                                      .is_local = true,
                                      .is_pack = true,
                                      .contiguous = POLLY_NONE});
  all.graph->pieces.at[p] = polly_piece_reload(arena, piece, op, table);
  return polly_node_leaf(arena,
                         polly_piece_save(arena, piece, op, table,
                                          all_counters(piece) & ~counters));
}

/* A member that only copies a table into a temporary has nothing left to do. */
static void bypass(struct polly_group *all, int p) {
  const struct polly_work *work = polly_member(*all, p)->work;
  const struct polly_reference *table = polly_work_read(work, work->value);
  if (!work->write->temporary || work->guard != POLLY_NONE ||
      (table->varies & ~work->write->varies) ||
      polly_group_writers(*all, work->write) != POLLY_MEMBER(p))
    return;

  all->members &= ~POLLY_MEMBER(p);
  POLLY_FOR_MEMBERS(q, all->members) {
    const struct polly_piece *reader = polly_member(*all, q);
    if (polly_work_uses(reader->work, work->write->temporary))
      all->graph->pieces.at[q] = polly_piece_redirect(
          all->graph->planner->arena, reader, work->write, table);
  }
}

/* Calls that must set errno in turn do so if they all move together, and if
 * the last use of each cell comes in the order of the cells. */
static const struct polly_node *calls_in_turn(struct polly_group *all) {
  uint64_t pinned = 0, calls = 0;
  polly_counters counters = 0;
  const struct polly_piece *first = NULL;
  POLLY_FOR_MEMBERS(p, all->members) {
    const struct polly_piece *piece = polly_member(*all, p);
    const struct polly_work *work = piece->work;
    pinned |= piece->statement->pinned ? POLLY_MEMBER(p) : 0;
    if (!piece->statement->pinned || !work->ops[work->value].sets_errno)
      continue;
    first = first ? first : piece;
    if (!movable_operations(*all, work)[work->value] ||
        piece->statement->depth != first->statement->depth ||
        polly_shared_depth(piece->statement, first->statement) !=
            first->statement->depth ||
        isl_set_is_equal(piece->domain, first->domain) != isl_bool_true)
      return NULL;
    calls |= POLLY_MEMBER(p);
    counters |= work->varies[work->value];
  }
  if (!first || !is_worth_a_table(first, counters) ||
      isl_set_n_basic_set(first->domain) != 1)
    return NULL;
  for (int c = 0; c < first->statement->depth; c++)
    if ((counters & POLLY_BIT(c)) && (first->coupled[c] & ~counters))
      return NULL;

  struct polly_arena *arena = all->graph->planner->arena;
  const struct polly_node *fills = NULL;
  all->members &= ~pinned | calls;
  POLLY_FOR_MEMBERS(p, calls) {
    int call = polly_member(*all, p)->work->value;
    fills = polly_then(arena, fills, tabulate(*all, p, call, counters));
    bypass(all, p);
  }
  return polly_loops_over(arena, counters, fills);
}

/* The last call of the member that has a table to gain, or POLLY_NONE. */
static int repeated_call(struct polly_group all, int p) {
  const struct polly_piece *piece = polly_member(all, p);
  const struct polly_work *work = piece->work;
  const bool *movable = movable_operations(all, work);
  for (int i = work->op_count - 1; i >= 0; i--)
    if (work->ops[i].opcode == POLLY_OP_SCALAR && movable[i] &&
        is_worth_a_table(piece, work->varies[i]))
      return i;
  return POLLY_NONE;
}

const struct polly_node *polly_tabulate(struct polly_group *all) {
  const struct polly_planner *planner = all->graph->planner;
  if (!planner->target->may_allocate || !planner->settings->reschedule)
    return NULL;
  const struct polly_node *fills = calls_in_turn(all);
  POLLY_FOR_MEMBERS(p, all->members) {
    if (polly_member(*all, p)->statement->pinned)
      continue;
    for (int op; (op = repeated_call(*all, p)) != POLLY_NONE;) {
      const struct polly_work *work = polly_member(*all, p)->work;
      polly_counters counters = work->varies[op];
      fills = polly_then(planner->arena, fills,
                         polly_loops_over(planner->arena, counters,
                                          tabulate(*all, p, op, counters)));
      if (op == work->value)
        bypass(all, p);
    }
  }
  return fills;
}
