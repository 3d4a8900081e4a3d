/* Questions about a part of a tree that is to become a phase for threads. */
#include "Sharer.h"
#include <math.h>
#include <stdlib.h>

const struct polly_node *polly_part_replace(const struct polly_sharer *sharer,
                                            struct polly_part part,
                                            const struct polly_node *tree) {
  for (int l = part.level - 1; l >= 0; l--)
    tree = polly_rewrap(sharer->arena, part.paths->loops[l], tree);
  return tree;
}

/* The dependences do not cover what the planner's own copies do, and calls
 * that set errno in turn must do so on one thread. */
static bool may_be_shared(const struct polly_piece *piece) {
  const struct polly_temporary *written = piece->work->write->temporary;
  return !piece->statement->pinned &&
         (piece->index != POLLY_NONE || (written && written->is_local));
}

/* Updates whose order is free have no dependence, but two threads still must
 * not make them at once. */
static bool keeps_updates_together(const struct polly_axis *axis,
                                   const struct polly_piece *a,
                                   const struct polly_piece *b) {
  polly_counters agreeing = polly_free_order(a, b);
  if (agreeing == POLLY_NO_FREE_ORDER)
    return true;
  const struct polly_binding *first = polly_axis_find(axis, a);
  const struct polly_binding *second = polly_axis_find(axis, b);
  return !first->row && !second->row && first->counter == second->counter &&
         (agreeing & POLLY_BIT(first->counter));
}

bool polly_phase_is_legal(const struct polly_sharer *sharer,
                          struct polly_part part,
                          const struct polly_node *phase) {
  for (int i = 0; i < part.node->leaf_count; i++) {
    const struct polly_piece *piece = part.paths[i].leaf->piece;
    if (!may_be_shared(piece))
      return false;
    for (const struct polly_node *tile = phase;
         tile->sharing == POLLY_DEALT || tile->sharing == POLLY_STAGES;
         tile = tile->children.at[0])
      for (int j = 0; j <= i; j++)
        if (!keeps_updates_together(tile->axis, piece,
                                    part.paths[j].leaf->piece))
          return false;
  }
  return polly_group_allows(sharer->all,
                            polly_part_replace(sharer, part, phase));
}

double polly_part_cycles(const struct polly_sharer *sharer,
                         struct polly_part part) {
  return polly_priced(sharer->planner,
                      polly_part_replace(sharer, part, part.node))
      .cost;
}

double polly_part_starts(struct polly_part part) {
  const struct polly_path *path = polly_part_busiest(part);
  double starts = 1;
  for (int l = 0; l < part.level; l++) {
    const struct polly_binding *binding = path->bindings[l];
    const struct polly_amount *size = path->loops[l]->size;
    if (binding->counter != POLLY_NONE)
      starts *= fmax(1, binding->piece->extents[binding->counter] /
                            (size ? size->typical : 1));
  }
  return starts;
}

double polly_barrier_cycles(const struct polly_sharer *sharer,
                            struct polly_part part) {
  return sharer->planner->settings->threads.force
             ? 0
             : POLLY_BARRIER_CYCLES * polly_part_starts(part);
}

struct polly_choice polly_phase_priced(const struct polly_sharer *sharer,
                                       struct polly_part part,
                                       const struct polly_node *phase,
                                       double overlap) {
  return (struct polly_choice){phase,
                               polly_part_cycles(sharer, part) / overlap +
                                   polly_barrier_cycles(sharer, part)};
}

const struct polly_path *polly_part_busiest(struct polly_part part) {
  return polly_busiest_path(part.paths, part.node->leaf_count);
}

bool polly_part_has_axis(struct polly_part part, const struct polly_axis *axis,
                         bool may_lean) {
  for (int i = 0; i < part.node->leaf_count; i++) {
    const struct polly_binding *binding =
        polly_axis_find(axis, part.paths[i].leaf->piece);
    if (!binding || binding->counter == POLLY_NONE ||
        (binding->row && !may_lean))
      return false;
  }
  return true;
}

int polly_share_unit(const struct polly_sharer *sharer,
                     const struct polly_path *path, int counter) {
  if (counter == POLLY_NONE)
    return 1;
  int width = 1;
  for (int l = 0; l < path->depth; l++)
    if (path->bindings[l]->counter == counter &&
        polly_node_width(path->loops[l]) > width)
      width = polly_node_width(path->loops[l]);
  long step = labs(path->leaf->piece->work->write->steps[counter]);
  int unit = width;
  while (step && step < sharer->planner->target->line_bytes / unit &&
         !sharer->planner->settings->threads.force)
    unit += width;
  return unit;
}
