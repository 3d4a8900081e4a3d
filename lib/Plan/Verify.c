/* Checks an order against the dependences, whatever the sizes of its tiles.
 *
 * No pair may go backward along a loop that it reaches. A plain loop then
 * orders the pairs that go forward; a tile orders none, as both ends may lie in
 * it. What is left must follow the order of the leaves. */
#include "Planner.h"

__isl_give isl_map *polly_pairs_where(__isl_take isl_map *pairs,
                                      const struct polly_binding *source,
                                      const struct polly_binding *sink,
                                      int sign) {
  if (!source->row && !sink->row) {
    isl_map *(*order)(isl_map *, enum isl_dim_type, int, enum isl_dim_type,
                      int) = isl_map_equate;
    if (sign)
      order = sign == POLLY_FORWARD ? isl_map_order_lt : isl_map_order_gt;
    return order(pairs, isl_dim_in, source->counter, isl_dim_out,
                 sink->counter);
  }
  isl_map *from = isl_map_from_aff(polly_binding_row(source));
  isl_map *to = isl_map_from_aff(polly_binding_row(sink));
  if (!sign)
    return isl_map_intersect(pairs,
                             isl_map_apply_range(from, isl_map_reverse(to)));
  return isl_map_intersect(pairs, sign == POLLY_FORWARD
                                      ? isl_map_lex_lt_map(from, to)
                                      : isl_map_lex_gt_map(from, to));
}

__isl_give isl_map *polly_pairs_agreeing(__isl_take isl_map *pairs,
                                         polly_counters counters) {
  for (int c = 0; c < POLLY_MAX_DEPTH; c++)
    if (counters & POLLY_BIT(c))
      pairs = isl_map_equate(pairs, isl_dim_in, c, isl_dim_out, c);
  return pairs;
}

bool polly_may_hold(__isl_take isl_map *pairs) {
  isl_bool is_empty = isl_map_is_empty(pairs);
  isl_map_free(pairs);
  return is_empty != isl_bool_true;
}

/* The leaf's instances, over all tiles of the loops from `level` on. */
static isl_set *instances_below(const struct polly_path *path, int level) {
  isl_set *domain = isl_set_copy(path->leaf->piece->domain);
  for (int l = level; l < path->depth; l++)
    if (path->loops[l]->origin)
      domain = isl_set_project_out_param_id(
          domain, isl_id_copy(path->loops[l]->origin));
  return domain;
}

struct pair_of_leaves {
  const struct polly_path *source, *sink;
  enum polly_dependence_kind kind;
  int block; /* the level of a tile in which their cells live, or 0 */
};

/* Are any of `pairs` between the two leaves, given `level` loops in common? */
static bool occur(const struct pair_of_leaves *leaves, isl_map *pairs,
                  int level) {
  if (isl_map_is_empty(pairs) == isl_bool_true) {
    isl_map_free(pairs);
    return false;
  }
  pairs =
      isl_map_intersect_domain(pairs, instances_below(leaves->source, level));
  return polly_may_hold(
      isl_map_intersect_range(pairs, instances_below(leaves->sink, level)));
}

static isl_map *along(const struct pair_of_leaves *leaves, isl_map *pairs,
                      int level, int sign) {
  return polly_pairs_where(pairs, leaves->source->bindings[level],
                           leaves->sink->bindings[level], sign);
}

/* For pairs that no loop orders, between leaves with no loop in between. */
static bool block_allows(const struct pair_of_leaves *leaves, isl_map *pairs) {
  const struct polly_path *path = leaves->source;
  int jam = polly_path_find(path, POLLY_JAM);
  int vector = polly_path_find(path, POLLY_VECTOR);
  if (jam != POLLY_NONE && !path->loops[jam]->is_independent)
    pairs = along(leaves, pairs, jam, 0);
  if (path == leaves->sink && vector != POLLY_NONE &&
      (path->leaf->is_serial || leaves->kind == POLLY_ANTI))
    pairs = along(leaves, pairs, vector, 0);
  return !occur(leaves, pairs, path->depth);
}

static bool allows(const struct pair_of_leaves *leaves, isl_map *pairs) {
  const struct polly_path *source = leaves->source, *sink = leaves->sink;
  int shared = polly_shared_levels(source, sink);
  for (int l = 0; l < shared; l++) {
    const struct polly_node *loop = source->loops[l];
    if (occur(leaves, along(leaves, isl_map_copy(pairs), l, POLLY_BACKWARD),
              l) ||
        ((loop->is_independent || l < leaves->block) &&
         occur(leaves, along(leaves, isl_map_copy(pairs), l, POLLY_FORWARD),
               l))) {
      isl_map_free(pairs);
      return false;
    }
    if (loop->kind == POLLY_LOOP)
      pairs = along(leaves, pairs, l, 0);
  }
  if (source < sink) {
    isl_map_free(pairs);
    return true;
  }
  return source->run == sink->run ? block_allows(leaves, pairs)
                                  : !occur(leaves, pairs, shared);
}

/* Is the leaf part of that piece, and not just a copy made for it? */
static bool is_part_of(const struct polly_path *path,
                       const struct polly_piece *whole) {
  const struct polly_piece *piece = path->leaf->piece;
  return piece->index != POLLY_NONE && polly_piece_descends(piece, whole);
}

/* Between two iterations with copies of their own, the order is free. Within
 * one, no loop around the block may come between the ends of a pair. */
static bool copies_allow(struct pair_of_leaves leaves,
                         const struct polly_expansion *expansion,
                         isl_map *pairs) {
  isl_map *near =
      polly_pairs_agreeing(isl_map_universe(isl_map_get_space(pairs)),
                           POLLY_BIT(expansion->counter) - 1);
  isl_map *within = polly_pairs_agreeing(isl_map_copy(pairs),
                                         POLLY_BIT(expansion->counter + 1) - 1);
  bool is_allowed =
      allows(&leaves, isl_map_subtract(isl_map_copy(pairs), near));
  leaves.block = polly_path_block(leaves.source, expansion->block);
  return allows(&leaves, within) && is_allowed;
}

static bool leaves_allow(struct pair_of_leaves leaves, int array,
                         isl_map *pairs) {
  const struct polly_expansion *expansion =
      polly_piece_expansion(leaves.source->leaf->piece, array);
  if (!expansion ||
      expansion != polly_piece_expansion(leaves.sink->leaf->piece, array))
    return allows(&leaves, isl_map_copy(pairs));
  int block = polly_path_block(leaves.source, expansion->block);
  /* While its body is being planned, there is no block yet. */
  return (block == POLLY_NONE ||
          block < polly_shared_levels(leaves.source, leaves.sink)) &&
         copies_allow(leaves, expansion, pairs);
}

static bool tree_allows(const struct polly_path *paths, int count,
                        struct polly_group group, struct polly_edge *edge) {
  const struct polly_piece *source = polly_member(group, edge->source);
  const struct polly_piece *sink = polly_member(group, edge->sink);
  for (int a = 0; a < count; a++)
    for (int b = 0; is_part_of(&paths[a], source) && b < count; b++) {
      struct pair_of_leaves leaves = {&paths[a], &paths[b], edge->kind, 0};
      if (is_part_of(&paths[b], sink) &&
          !leaves_allow(leaves, edge->array, polly_edge_pairs(group, edge)))
        return false;
    }
  return true;
}

/* A loop that may end early must be able to: it is not cut up, and it has no
 * loop inside that went around it in the source. */
static bool can_end_early(const struct polly_scop *scop,
                          const struct polly_path *path) {
  int open = POLLY_NONE;
  for (int l = 0; l < path->depth; l++) {
    const struct polly_binding *binding = path->bindings[l];
    if (binding->counter < open && path->loops[l]->kind != POLLY_TILE)
      return false;
    if (!polly_exit_of(scop, binding))
      continue;
    if (path->loops[l]->kind != POLLY_LOOP || binding->row)
      return false;
    open = binding->counter;
  }
  return true;
}

bool polly_shares_an_exit(const struct polly_scop *scop,
                          const struct polly_path *paths, int count) {
  for (const struct polly_path *b = paths + 1; b < paths + count; b++)
    for (int l = 0; l < polly_shared_levels(b - 1, b); l++)
      if (polly_exit_of(scop, b[-1].bindings[l]) !=
          polly_exit_of(scop, b->bindings[l]))
        return true;
  return false;
}

bool polly_group_allows(struct polly_group group,
                        const struct polly_node *tree) {
  const struct polly_path *paths =
      polly_paths(group.graph->planner->arena, tree);
  const struct polly_scop *scop = group.graph->planner->scop;
  if (paths && polly_shares_an_exit(scop, paths, tree->leaf_count))
    return false;
  for (int i = 0; paths && i < tree->leaf_count; i++)
    if (!can_end_early(scop, &paths[i]))
      return false;
  for (int i = 0; paths && i < group.graph->edges.count; i++) {
    struct polly_edge *edge = group.graph->edges.at[i];
    if (polly_edge_pairs(group, edge) &&
        !tree_allows(paths, tree->leaf_count, group, edge))
      return false;
  }
  return paths != NULL;
}

/* Do the leaves of a statement run all of its instances? */
static bool is_covered(const struct polly_path *paths, int count,
                       const struct polly_piece *whole) {
  isl_set *covered = isl_set_empty(isl_set_get_space(whole->domain));
  for (int i = 0; i < count; i++)
    if (is_part_of(&paths[i], whole))
      covered = isl_set_union(covered, instances_below(&paths[i], 0));
  isl_bool is_subset = isl_set_plain_is_equal(whole->domain, covered);
  if (is_subset == isl_bool_false)
    is_subset = isl_set_is_subset(whole->domain, covered);
  isl_set_free(covered);
  return is_subset == isl_bool_true;
}

bool polly_verify(struct polly_group all, const struct polly_node *tree) {
  const struct polly_path *paths = polly_paths(all.graph->planner->arena, tree);
  POLLY_FOR_MEMBERS(p, all.members) {
    if (!paths || !is_covered(paths, tree->leaf_count, polly_member(all, p)))
      return false;
  }
  return polly_group_allows(all, tree);
}
