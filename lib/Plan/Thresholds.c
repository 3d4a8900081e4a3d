/* Conditions on a plan's sizes, and those of them that follow from the form of
 * its tiles where the cost model is too coarse. */
#include "Planner.h"
#include <stdlib.h>

struct polly_threshold polly_at_least(const struct polly_plan *plan,
                                      const struct polly_piece *piece,
                                      polly_counters counters, double minimum) {
  struct polly_arena *arena = plan->scop->arena;
  struct polly_amount *product = polly_constant(arena, 1);
  for (int c = 0; c < piece->statement->depth; c++)
    if (counters & POLLY_BIT(c))
      product =
          polly_combine(arena, POLLY_AMOUNT_PRODUCT, product,
                        polly_measure(arena, POLLY_AMOUNT_EXTENT, piece, c));
  polly_amount_resolve(plan->scop, product);
  return (struct polly_threshold){product, (long)minimum};
}

void polly_require_least(struct polly_plan *plan,
                         const struct polly_piece *piece,
                         polly_counters counters, double minimum) {
  if ((counters & ~piece->known) && minimum >= 2)
    POLLY_PUSH(plan->scop->arena, plan->thresholds,
               polly_at_least(plan, piece, counters, minimum));
}

void polly_require_below(struct polly_plan *plan,
                         const struct polly_piece *piece, int counter,
                         long limit) {
  struct polly_arena *arena = plan->scop->arena;
  struct polly_amount *room =
      polly_combine(arena, POLLY_AMOUNT_QUOTIENT, polly_constant(arena, limit),
                    polly_measure(arena, POLLY_AMOUNT_EXTENT, piece, counter));
  polly_amount_resolve(plan->scop, room);
  POLLY_PUSH(arena, plan->thresholds, (struct polly_threshold){room, 2});
}

const struct polly_piece *polly_whole_of(const struct polly_piece *piece) {
  while (piece->parent)
    piece = piece->parent;
  return piece;
}

/* Copies of a long array would come from fresh pages on every call. */
static void limit_copies(struct polly_plan *plan,
                         const struct polly_expansion *expansion) {
  enum { MOST_BYTES = 24 << 20 };
  for (; expansion; expansion = expansion->next)
    polly_require_below(plan, expansion->offsets, 0,
                        MOST_BYTES / expansion->copies /
                            expansion->temporary.type.bytes);
}

/* Where fused statements have different bounds, the tiles at both ends run
 * masked and share no loads. The gain needs a whole tile between them. */
static void require_inner_tiles(struct polly_plan *plan) {
  for (int i = 1; i < plan->tree->leaf_count; i++) {
    const struct polly_path *path = &plan->paths[i];
    const struct polly_piece *a = path[-1].leaf->piece, *b = path->leaf->piece;
    int level = polly_path_find(path, POLLY_VECTOR),
        depth = b->statement->depth;
    if (level == POLLY_NONE || path[-1].run != path->run ||
        a->index == POLLY_NONE || b->index == POLLY_NONE ||
        polly_shared_depth(a->statement, b->statement) == depth ||
        a->statement->depth != depth ||
        isl_set_plain_is_equal(a->statement->domain, b->statement->domain))
      continue;
    polly_require_least(plan, polly_whole_of(b),
                        POLLY_BIT(path->bindings[level]->counter),
                        3 * polly_node_width(path->loops[level]));
    return;
  }
}

/* A loop that only moves cells takes a cycle for each. Turning rows into
 * columns is faster only in whole squares. */
static void require_squares(struct polly_plan *plan,
                            const struct polly_path *path, int vector) {
  const struct polly_piece *piece = path->leaf->piece;
  int jam = polly_path_find(path, POLLY_JAM);
  if (jam == POLLY_NONE || plan->tree->leaf_count > 1)
    return;
  int lane = path->bindings[vector]->counter,
      copy = path->bindings[jam]->counter;
  polly_counters both = POLLY_BIT(lane) | POLLY_BIT(copy);
  bool turns = false;
  for (int i = 0; i <= piece->work->op_count; i++) {
    const struct polly_reference *r = polly_work_reference(piece->work, i);
    turns |= r && r->steps[lane] == POLLY_FAR &&
             labs(r->steps[copy]) == r->type.bytes;
  }
  if (!turns || (both & (piece->recurrent | ~piece->work->write->varies)))
    return;
  polly_require_least(plan, polly_whole_of(piece), POLLY_BIT(lane),
                      path->loops[vector]->lanes);
  polly_require_least(plan, polly_whole_of(piece), POLLY_BIT(copy),
                      path->loops[jam]->factor);
}

static bool slide_together(const struct polly_formula *a,
                           const struct polly_formula *b, int counter) {
  bool holds = a->divisor == 1 && b->divisor == 1 &&
               polly_formula_coefficient(a, counter);
  for (int c = 0; c < POLLY_MAX_DEPTH; c++)
    holds &= polly_formula_coefficient(a, c) ==
                 (c == counter ? polly_formula_coefficient(b, c) : 0) &&
             (c == counter || !polly_formula_involves(b, c));
  return holds;
}

/* Where both ends of a loop move with the lanes, as in a moving sum, a narrow
 * band leaves most of each tile empty. */
static void require_wide_band(struct polly_plan *plan,
                              const struct polly_piece *piece, int lane,
                              int counter) {
  enum { LEAST_WIDTH = 40 };
  struct polly_arena *arena = plan->scop->arena;
  /* A window that borders clip has such bounds too. */
  if (counter <= lane || piece->extents[counter] < LEAST_WIDTH ||
      (piece->known & POLLY_BIT(counter)) ||
      !(piece->coupled[counter] & POLLY_BIT(lane)))
    return;
  const struct polly_range *range = polly_range_from(
      arena,
      POLLY_KEEP(arena, polly_shadow(isl_set_copy(piece->domain), counter + 1,
                                     piece->statement->depth - counter - 1)),
      counter);
  for (int i = 0; i < range->intervals.count; i++) {
    const struct polly_interval *interval = &range->intervals.at[i];
    for (int l = 0; l < interval->lower.count; l++)
      for (int u = 0; u < interval->upper.count; u++) {
        if (!slide_together(&interval->lower.at[l], &interval->upper.at[u],
                            lane))
          continue;
        struct polly_interval band = {0};
        POLLY_PUSH(arena, band.lower,
                   polly_formula_without(arena, &interval->lower.at[l], lane));
        POLLY_PUSH(arena, band.upper,
                   polly_formula_without(arena, &interval->upper.at[u], lane));
        struct polly_range *width = POLLY_NEW(arena, struct polly_range, 1);
        POLLY_PUSH(arena, width->intervals, band);
        struct polly_amount *amount =
            polly_measure(arena, POLLY_AMOUNT_EXTENT, piece, counter);
        amount->range = width;
        POLLY_PUSH(arena, plan->thresholds,
                   (struct polly_threshold){amount, LEAST_WIDTH});
        return;
      }
  }
}

void polly_require_full_tiles(struct polly_plan *plan,
                              const struct polly_path *path,
                              bool gains_in_cache) {
  const struct polly_piece *whole = polly_whole_of(path->leaf->piece);
  limit_copies(plan, path->leaf->piece->expansions);
  require_inner_tiles(plan);
  /* Until there are whole blocks, there is only the slow work near their own.
   */
  for (int l = 0; l < path->depth; l++)
    if (path->loops[l]->origin && !path->loops[l]->has_copies)
      polly_require_least(plan, whole, POLLY_BIT(path->bindings[l]->counter),
                          2 * path->loops[l]->size->typical);
  int vector = polly_path_find(path, POLLY_VECTOR);
  if (vector == POLLY_NONE)
    return;
  int lane = path->bindings[vector]->counter;
  require_squares(plan, path, vector);
  for (int c = 0; !plan->rebased && c < whole->statement->depth; c++)
    require_wide_band(plan, whole, lane, c);
  /* A wavefront's last, partial tile takes as long as several whole ones. */
  if (polly_path_is_wavefront(path))
    polly_require_least(plan, whole, POLLY_BIT(lane),
                        3 * path->loops[vector]->lanes);
  /* A loop that ends early may leave a tile little to save. */
  if (!gains_in_cache || polly_path_leans(path) ||
      polly_ends_early(plan->scop, whole->statement, 0))
    polly_require_least(plan, whole, POLLY_BIT(lane),
                        polly_node_width(path->loops[vector]));
}
