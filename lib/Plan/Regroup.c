/* Other orders for a part that threads cannot share as it is. */
#include "Sharer.h"

static bool is_source_loop(const struct polly_path *path, int level) {
  return level < path->depth && path->loops[level]->kind == POLLY_LOOP &&
         path->bindings[level]->counter == level && !path->bindings[level]->row;
}

static bool is_in_source_loops(struct polly_part part, int depth) {
  for (int i = 0; i < part.node->leaf_count; i++)
    for (int l = 0; l < depth; l++)
      if (!is_source_loop(&part.paths[i], l))
        return false;
  return true;
}

/* The members that leaves `first` to `end` belong to. */
static uint64_t members_of(struct polly_group all,
                           const struct polly_path *first,
                           const struct polly_path *end) {
  uint64_t members = 0;
  for (; first < end; first++)
    POLLY_FOR_MEMBERS(p, all.members) {
      if (polly_piece_descends(first->leaf->piece, polly_member(all, p)))
        members |= POLLY_MEMBER(p);
    }
  return members;
}

struct polly_group polly_part_group(const struct polly_sharer *sharer,
                                    struct polly_part part) {
  const struct polly_path *end = part.paths + part.node->leaf_count;
  uint64_t inside = members_of(sharer->all, part.paths, end);
  uint64_t outside =
      members_of(sharer->all, sharer->paths, part.paths) |
      members_of(sharer->all, end, sharer->paths + sharer->leaf_count);
  bool is_whole = !(inside & outside) && is_in_source_loops(part, part.level);
  return (struct polly_group){sharer->all.graph, is_whole ? inside : 0,
                              part.level};
}

/* Loops that were fused to read an array once may be parallel in different
 * directions, as in A'(Ax). The search has planned each of them already. */
const struct polly_node *polly_part_unfused(const struct polly_sharer *sharer,
                                            struct polly_part part) {
  struct polly_group group = polly_part_group(sharer, part);
  uint64_t parts[POLLY_MAX_PIECES];
  int count = polly_group_distribute(group, parts);
  if (count < 2 || !sharer->planner->settings->reschedule)
    return NULL;
  const struct polly_node *tree = NULL;
  for (int i = 0; i < count; i++) {
    group.members = parts[i];
    const struct polly_node *own = polly_search(group).tree;
    if (!own)
      return NULL;
    tree = polly_then(sharer->arena, tree, own);
  }
  return tree;
}

struct crossing {
  struct polly_arena *arena;
  isl_aff *offset; /* in the counters up to `counter` */
  int counter, side;
};

static const struct polly_node *one_side(const struct crossing *crossing,
                                         const struct polly_node *node) {
  if (node->kind == POLLY_LEAF) {
    isl_aff *offset =
        isl_aff_add_dims(isl_aff_copy(crossing->offset), isl_dim_in,
                         node->piece->statement->depth - crossing->counter - 1);
    struct polly_node *leaf = POLLY_NEW(crossing->arena, struct polly_node, 1);
    *leaf = *node;
    leaf->piece = polly_crossing_side(crossing->arena, node->piece, offset,
                                      crossing->counter, crossing->side);
    return leaf->piece ? leaf : NULL;
  }
  const struct polly_node *body = NULL;
  for (int i = 0; i < node->children.count; i++)
    body = polly_then(crossing->arena, body,
                      one_side(crossing, node->children.at[i]));
  return body && node->axis ? polly_rewrap(crossing->arena, node, body) : body;
}

/* A loop that overwrites a row which all its iterations read, as in shortest
 * paths, has no dependence before that row and none after it. */
const struct polly_node *polly_part_cut(const struct polly_sharer *sharer,
                                        struct polly_part part) {
  const struct polly_piece *main = polly_part_busiest(part)->leaf->piece;
  if (sharer->is_cut || !is_in_source_loops(part, part.level + 1))
    return NULL;
  isl_aff *offset = polly_past_fixed_cell(main, part.level);
  int inner = main->statement->depth - part.level - 1;
  if (!offset ||
      isl_aff_involves_dims(offset, isl_dim_in, part.level + 1, inner)) {
    isl_aff_free(offset);
    return NULL;
  }
  struct crossing crossing = {
      sharer->arena,
      POLLY_KEEP(sharer->arena,
                 isl_aff_drop_dims(offset, isl_dim_in, part.level + 1, inner)),
      part.level, 0};
  const struct polly_node *tree = NULL;
  for (; crossing.side < POLLY_CROSSING_SIDES; crossing.side++)
    tree = polly_then(sharer->arena, tree, one_side(&crossing, part.node));
  return tree;
}
