/* Decides whether a plan is worth having, and from which sizes on. */
#include "Planner.h"
#include <math.h>

/* What the plan must gain at any size that it accepts: the model's error. */
static const double LEAST_GAIN = 1.25;
/* The call and the run-time check. */
static const double ENTRY_CYCLES = 120;

struct comparison {
  const struct polly_planner *planner;
  const struct polly_node *tree, *source;
};

static double gain(const struct comparison *c, double scale) {
  return polly_tree_cost(c->planner, c->source, scale) /
         (polly_tree_cost(c->planner, c->tree, scale) + ENTRY_CYCLES);
}

static double instances(const struct polly_piece *piece,
                        polly_counters counters, double scale) {
  double count = 1;
  for (int c = 0; c < piece->statement->depth; c++)
    if (counters & POLLY_BIT(c))
      count *= piece->known & POLLY_BIT(c) ? piece->extents[c]
                                           : fmin(scale, piece->extents[c]);
  return count;
}

const struct polly_path *polly_busiest_path(const struct polly_path *paths,
                                            int count) {
  const struct polly_path *best = paths;
  double most = 0;
  for (int i = 0; i < count; i++) {
    const struct polly_piece *piece = paths[i].leaf->piece;
    double own = instances(piece, ~0U, INFINITY);
    if (piece->index != POLLY_NONE && !piece->is_border && own > most) {
      best = &paths[i];
      most = own;
    }
  }
  return best;
}

static void require(struct polly_plan *plan, const struct polly_piece *piece,
                    polly_counters counters, double minimum) {
  struct polly_arena *arena = plan->scop->arena;
  struct polly_amount *product = polly_constant(arena, 1);
  for (int c = 0; c < piece->statement->depth; c++)
    if (counters & POLLY_BIT(c))
      product =
          polly_combine(arena, POLLY_AMOUNT_PRODUCT, product,
                        polly_measure(arena, POLLY_AMOUNT_EXTENT, piece, c));
  if (!(counters & ~piece->known) || minimum < 2)
    return;
  polly_amount_resolve(plan->scop, product);
  struct polly_threshold threshold = {product, (long)minimum};
  POLLY_PUSH(arena, plan->thresholds, threshold);
}

static polly_counters largest_array(const struct polly_piece *piece) {
  polly_counters best = 0;
  for (int i = 0; i <= piece->work->op_count; i++) {
    const struct polly_reference *r = polly_work_reference(piece->work, i);
    if (r && !r->temporary &&
        instances(piece, r->varies, INFINITY) >
            instances(piece, best, INFINITY))
      best = r->varies;
  }
  return best;
}

static void add_thresholds(const struct comparison *comparison,
                           struct polly_plan *plan) {
  /* Beyond this size it is the caches that make the difference. */
  enum { LARGEST = 1 << 16, IN_CACHE = 64 };
  const struct polly_path *path =
      polly_busiest_path(plan->paths, plan->tree->leaf_count);
  const struct polly_piece *whole = path->leaf->piece;
  while (whole->parent)
    whole = whole->parent;
  double scale = LARGEST;
  while (scale > 2 && gain(comparison, round(scale / M_SQRT2)) >= LEAST_GAIN)
    scale = round(scale / M_SQRT2);

  polly_counters counters = scale > IN_CACHE ? largest_array(whole) : ~0U;
  require(plan, whole, counters, instances(whole, counters, scale));
  /* Until there are whole blocks, there is only the slow work near their own.
   */
  for (int l = 0; l < path->depth; l++)
    if (path->loops[l]->origin)
      require(plan, whole, POLLY_BIT(path->bindings[l]->counter),
              2 * path->loops[l]->size->typical);
  /* However much work there is, it must reach across the lanes. */
  int vector = polly_path_find(path, POLLY_VECTOR);
  if (vector != POLLY_NONE) {
    const struct polly_node *loop = path->loops[vector];
    require(plan, whole, POLLY_BIT(path->bindings[vector]->counter),
            loop->edge_lanes > 1 ? loop->lanes / 2 : polly_node_width(loop));
  }
}

bool polly_plan_weigh(const struct polly_planner *planner,
                      struct polly_plan *plan, const struct polly_node *tree,
                      const struct polly_node *source) {
  struct comparison comparison = {planner, tree, source};
  if (gain(&comparison, INFINITY) < LEAST_GAIN)
    return false;
  add_thresholds(&comparison, plan);
  return true;
}
