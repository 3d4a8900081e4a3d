/* What a call needs to know at run time to choose its number of threads. */
#include "Sharer.h"

/* Threads must beat the plan for one by this much. */
static const double LEAST_GAIN = 1.2;

static struct polly_estimate estimate(const struct polly_plan *plan,
                                      const struct polly_piece *piece,
                                      polly_counters counters, double typical) {
  struct polly_arena *arena = plan->scop->arena;
  while (piece->parent)
    piece = piece->parent;
  struct polly_amount *product = polly_constant(arena, 1);
  for (int c = 0; c < piece->statement->depth; c++)
    if (counters & POLLY_BIT(c))
      product = polly_combine(arena, POLLY_AMOUNT_PRODUCT, product,
                              polly_extent(arena, piece, c));
  polly_amount_resolve(plan->scop, product);
  return (struct polly_estimate){product, typical / product->typical};
}

static struct polly_estimate written_by(const struct polly_plan *plan,
                                        const struct polly_piece *piece) {
  const struct polly_reference *write = piece->work->write;
  struct polly_estimate cells =
      estimate(plan, piece, write->temporary ? 0 : write->varies, 1);
  return (struct polly_estimate){cells.amount, write->type.bytes};
}

void polly_plan_measure_phases(const struct polly_planner *planner,
                               struct polly_plan *plan,
                               const struct polly_node *tree,
                               const struct polly_node *serial) {
  struct polly_sharer sharer = {.planner = planner, .arena = planner->arena};
  const struct polly_path *paths = polly_paths(planner->arena, tree);
  for (int first = 0; first < tree->leaf_count;) {
    int level = polly_path_phase(&paths[first]);
    struct polly_part part = {paths[first].loops[level], &paths[first], level};
    const struct polly_path *path = polly_part_busiest(part);
    polly_counters around = 0;
    for (int l = 0; l < level; l++)
      around |= POLLY_BIT(path->bindings[l]->counter);
    POLLY_PUSH(
        planner->arena, plan->barriers,
        estimate(plan, path->leaf->piece, around, polly_part_starts(part)));
    if (part.node->sharing != POLLY_ALONE) {
      POLLY_PUSH(planner->arena, plan->written_bytes,
                 written_by(plan, path->leaf->piece));
      POLLY_PUSH(planner->arena, plan->shared_cycles,
                 estimate(plan, path->leaf->piece, ~0U,
                          polly_part_cycles(&sharer, part)));
    }
    first += part.node->leaf_count;
  }
  double dearer =
      polly_priced(planner, tree).cost / polly_priced(planner, serial).cost;
  plan->least_threads = 2;
  while (!plan->threads->force && plan->least_threads < POLLY_TEAM &&
         plan->least_threads < LEAST_GAIN * dearer)
    plan->least_threads++;
}
