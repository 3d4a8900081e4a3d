/* Moves cells that a loop keeps coming back to into temporaries, with a load
 * before the loop and a store after it. Neither touches a cell that the loop
 * itself would leave alone. */
#include "Planner.h"

struct promotion {
  struct polly_arena *arena;
  const struct polly_path *paths; /* of the loop's leaves, from the root */
  int count, level;               /* level is the loop's */
  const struct polly_path *first;
  const struct polly_reference *cell;
};

static polly_counters counters_inside(const struct polly_path *path,
                                      int level) {
  polly_counters counters = 0;
  for (int l = level; l < path->depth; l++)
    if (path->loops[l]->kind != POLLY_TILE)
      counters |= path->bindings[l]->counter == POLLY_NONE
                      ? ~0U
                      : POLLY_BIT(path->bindings[l]->counter);
  return counters;
}

static bool is_user(const struct promotion *promotion,
                    const struct polly_path *path,
                    const struct polly_reference *reference) {
  for (int l = 0; l < promotion->level; l++) {
    const struct polly_binding *a = promotion->first->bindings[l];
    const struct polly_binding *b = path->bindings[l];
    if (path->loops[l]->kind != POLLY_TILE &&
        (a->counter != b->counter || a->row || b->row))
      return false;
  }
  return !path->leaf->piece->dropped &&
         polly_references_coincide(promotion->cell, reference);
}

/* The instances of two leaves that touch one cell in one start of the loop. */
static isl_map *meetings(const struct promotion *promotion,
                         const struct polly_path *user,
                         const struct polly_reference *cell,
                         const struct polly_path *other,
                         const struct polly_reference *reference) {
  isl_map *pairs = isl_map_apply_range(
      polly_piece_cells(user->leaf->piece, cell),
      isl_map_reverse(polly_piece_cells(other->leaf->piece, reference)));
  for (int l = 0; l < promotion->level; l++)
    if (user->loops[l]->kind == POLLY_LOOP)
      pairs =
          polly_pairs_where(pairs, user->bindings[l], other->bindings[l], 0);
  return pairs;
}

/* Might two instances of a register tile hold the same cell? */
static bool is_shared_in_tile(const struct promotion *promotion,
                              const struct polly_path *user, isl_map *pairs) {
  bool is_shared = false;
  for (int l = 0; l < promotion->level; l++)
    for (int sign = POLLY_BACKWARD; sign <= POLLY_FORWARD; sign++)
      if (user->loops[l]->kind == POLLY_JAM ||
          user->loops[l]->kind == POLLY_VECTOR)
        is_shared = is_shared || polly_may_hold(polly_pairs_where(
                                     isl_map_copy(pairs), user->bindings[l],
                                     user->bindings[l], sign));
  isl_map_free(pairs);
  return is_shared;
}

static bool is_guarded(const struct polly_work *work, int index) {
  return (index == work->op_count ? work->guard : work->ops[index].guard) !=
         POLLY_NONE;
}

/* Does anything in the loop get in the way of this use of the cell? */
static bool is_disturbed(const struct promotion *promotion,
                         const struct polly_path *user, int index) {
  const struct polly_work *own = user->leaf->piece->work;
  const struct polly_reference *cell = polly_work_reference(own, index);
  if (is_guarded(own, index))
    return true;
  for (int p = 0; p < promotion->count; p++) {
    const struct polly_path *other = &promotion->paths[p];
    const struct polly_work *work = other->leaf->piece->work;
    for (int i = index == own->op_count ? 0 : work->op_count;
         i <= work->op_count; i++) {
      const struct polly_reference *reference = polly_work_reference(work, i);
      if (!reference || !polly_same_array(reference, cell))
        continue;
      isl_map *pairs = meetings(promotion, user, cell, other, reference);
      if (is_user(promotion, other, reference)
              ? is_shared_in_tile(promotion, user, pairs)
              : polly_may_hold(pairs))
        return true;
    }
  }
  return false;
}

/* The index of a use of the cell from `start` on, or POLLY_NONE. */
static int next_use(const struct promotion *promotion,
                    const struct polly_path *path, int start) {
  const struct polly_work *work = path->leaf->piece->work;
  for (int i = start; i <= work->op_count; i++) {
    const struct polly_reference *reference = polly_work_reference(work, i);
    if (reference && is_user(promotion, path, reference))
      return i;
  }
  return POLLY_NONE;
}

/* Does the leaf lie beside the loops, as the start or the end of a sum does? */
static bool is_beside(const struct promotion *promotion,
                      const struct polly_path *path) {
  return path->depth == promotion->level;
}

/* Wherever such a leaf runs, so must the sum, which loads and stores for it. */
static bool is_covered(const struct promotion *promotion,
                       const struct polly_path *path) {
  const struct polly_piece *sum = promotion->first->leaf->piece;
  polly_counters inside = counters_inside(promotion->first, promotion->level);
  int depth = path->leaf->piece->statement->depth;
  if (inside != POLLY_BIT(sum->statement->depth) - POLLY_BIT(depth) ||
      isl_set_n_basic_set(sum->domain) != 1 ||
      !polly_references_coincide(sum->work->write, promotion->cell))
    return false;
  isl_map *pairs = isl_map_from_domain_and_range(
      isl_set_copy(path->leaf->piece->domain), isl_set_copy(sum->domain));
  pairs = polly_pairs_agreeing(pairs, POLLY_BIT(depth) - 1);
  bool is_aligned = true;
  for (int l = 0; is_aligned && l < promotion->level; l++) {
    const struct polly_binding *own = path->bindings[l];
    const struct polly_binding *theirs = promotion->first->bindings[l];
    bool is_slice = own->counter == POLLY_NONE &&
                    (inside & POLLY_BIT(theirs->counter)) &&
                    !sum->coupled[theirs->counter];
    is_aligned = !theirs->row &&
                 (is_slice || (!own->row && own->counter == theirs->counter));
    /* The sum may have no term in the slice that the leaf runs in. */
    if (is_aligned && is_slice)
      pairs = polly_pairs_where(pairs, own, theirs, 0);
  }
  isl_set *summed = POLLY_KEEP(promotion->arena, isl_map_domain(pairs));
  return is_aligned &&
         isl_set_is_subset(path->leaf->piece->domain, summed) == isl_bool_true;
}

/* The domain of a part that was cut at the ends of a block has no meaning
 * outside the block, which is where the copies would run. */
static bool is_cut_inside(const struct promotion *promotion,
                          const struct polly_path *path) {
  for (int l = promotion->level; l < path->depth; l++)
    if (path->loops[l]->origin && !path->loops[l]->has_copies)
      return true;
  return false;
}

static bool is_possible(const struct promotion *promotion) {
  for (int p = 0; p < promotion->count; p++) {
    const struct polly_path *path = &promotion->paths[p];
    if (is_beside(promotion, path) &&
        next_use(promotion, path, 0) != POLLY_NONE &&
        !is_covered(promotion, path))
      return false;
    for (int i = next_use(promotion, path, 0); i != POLLY_NONE;
         i = next_use(promotion, path, i + 1))
      if (is_cut_inside(promotion, path) || is_disturbed(promotion, path, i))
        return false;
  }
  return true;
}

/* Sums are worth it, and so are vectors; a scalar is cheap to load again. */
static bool is_worthwhile(const struct polly_path *path, int level, int index) {
  const struct polly_work *work = path->leaf->piece->work;
  const struct polly_reference *cell = polly_work_reference(work, index);
  if (!cell || cell->temporary || !cell->access->subscripts ||
      path->leaf->piece->dropped ||
      (cell->varies & counters_inside(path, level)))
    return false;
  int vector = polly_path_find(path, POLLY_VECTOR);
  return index == work->op_count ||
         (vector != POLLY_NONE &&
          (cell->varies & POLLY_BIT(path->bindings[vector]->counter)));
}

/* `*pieces` gives the pieces of the leaves, in order, and is advanced. */
static const struct polly_node *
with_pieces(struct polly_arena *arena, const struct polly_node *node,
            const struct polly_piece ***pieces) {
  if (node->kind == POLLY_LEAF) {
    struct polly_node *leaf = polly_node_leaf(arena, *(*pieces)++);
    leaf->is_serial = node->is_serial;
    return leaf;
  }
  struct polly_node *copy = POLLY_NEW(arena, struct polly_node, 1);
  *copy = *node;
  copy->children.count = 0;
  for (int i = 0; i < node->children.count; i++) {
    const struct polly_node *child =
        with_pieces(arena, node->children.at[i], pieces);
    POLLY_PUSH(arena, copy->children, child);
  }
  return copy;
}

static const struct polly_node *copy_leaf(const struct promotion *promotion,
                                          const struct polly_path *path,
                                          const struct polly_reference *from,
                                          const struct polly_reference *to) {
  struct polly_node *leaf = polly_node_leaf(
      promotion->arena,
      polly_piece_move(promotion->arena, path->leaf->piece, from, to,
                       counters_inside(path, promotion->level)));
  leaf->is_serial = !polly_work_has_vector_form(leaf->piece->work);
  return leaf;
}

/* A loop, and the copies around it. */
struct promoted {
  const struct polly_node *before, *loop, *after;
};

static void apply(const struct promotion *promotion, struct promoted *result) {
  struct polly_arena *arena = promotion->arena;
  polly_counters all =
      POLLY_BIT(promotion->first->leaf->piece->statement->depth) - 1;
  const struct polly_reference *temporary = polly_temporary_reference(
      arena, (struct polly_temporary){
                 .counters =
                     all & ~counters_inside(promotion->first, promotion->level),
                 .type = promotion->cell->type,
                 .is_local = true});
  const struct polly_piece **pieces =
      POLLY_NEW(arena, const struct polly_piece *, promotion->count);
  for (int p = 0; p < promotion->count; p++) {
    const struct polly_path *path = &promotion->paths[p];
    pieces[p] = path->leaf->piece;
    int use = next_use(promotion, path, 0);
    if (use == POLLY_NONE)
      continue;
    const struct polly_work *work = pieces[p]->work;
    const struct polly_reference *cell = polly_work_reference(work, use);
    pieces[p] = polly_piece_redirect(arena, pieces[p], cell, temporary);
    if (is_beside(promotion, path))
      continue;
    result->before = polly_then(arena, result->before,
                                copy_leaf(promotion, path, cell, temporary));
    if (polly_references_coincide(work->write, cell))
      result->after = polly_then(arena, result->after,
                                 copy_leaf(promotion, path, temporary, cell));
  }
  result->loop = with_pieces(arena, result->loop, &pieces);
}

struct around {
  const struct polly_node *loops[POLLY_MAX_LEVELS];
  int depth;
};

static const struct polly_path *paths_within(struct polly_arena *arena,
                                             const struct around *around,
                                             const struct polly_node *tree) {
  for (int l = around->depth - 1; l >= 0; l--)
    tree = polly_rewrap(arena, around->loops[l], tree);
  return polly_paths(arena, tree);
}

static struct promoted promote_cells(struct polly_arena *arena,
                                     const struct around *around,
                                     const struct polly_node *loop) {
  struct promoted result = {NULL, loop, NULL};
  struct promotion promotion = {arena,
                                paths_within(arena, around, loop),
                                loop->leaf_count,
                                around->depth,
                                NULL,
                                NULL};
  for (int p = 0; p < loop->leaf_count; p++)
    for (int i = promotion.paths[p].leaf->piece->work->op_count; i >= 0; i--) {
      promotion.first = &promotion.paths[p];
      if (is_beside(&promotion, promotion.first) ||
          (loop->kind == POLLY_SEQUENCE &&
           i < promotion.first->leaf->piece->work->op_count) ||
          !is_worthwhile(promotion.first, around->depth, i))
        continue;
      promotion.cell =
          polly_work_reference(promotion.first->leaf->piece->work, i);
      if (!is_user(&promotion, promotion.first, promotion.cell) ||
          !is_possible(&promotion))
        continue;
      apply(&promotion, &result);
      promotion.paths = paths_within(arena, around, result.loop);
    }
  return result;
}

/* A loop, or the body of a register tile: one loop and the leaves beside it. */
static bool is_candidate(const struct around *around,
                         const struct polly_node *node) {
  if (node->kind != POLLY_SEQUENCE)
    return node->kind != POLLY_TILE && node->sharing == POLLY_OWN;
  int loops = 0;
  for (int i = 0; i < node->children.count; i++)
    loops += node->children.at[i]->kind != POLLY_LEAF;
  return loops == 1 && around->depth &&
         around->loops[around->depth - 1]->kind == POLLY_VECTOR;
}

static const struct polly_node *promote(struct polly_arena *arena,
                                        struct around *around,
                                        const struct polly_node *node) {
  if (node->kind == POLLY_LEAF)
    return node;
  struct promoted result = {NULL, node, NULL};
  if (is_candidate(around, node))
    result = promote_cells(arena, around, node);
  const struct polly_node *inside = NULL;
  if (node->kind == POLLY_SEQUENCE) {
    for (int i = 0; i < node->children.count; i++)
      inside = polly_then(arena, inside,
                          promote(arena, around, result.loop->children.at[i]));
  } else {
    around->loops[around->depth++] = result.loop;
    inside = polly_rewrap(arena, result.loop,
                          promote(arena, around, result.loop->children.at[0]));
    around->depth--;
  }
  return polly_then(arena, polly_then(arena, result.before, inside),
                    result.after);
}

const struct polly_node *polly_promote(struct polly_arena *arena,
                                       const struct polly_node *tree) {
  struct around around = {0};
  return promote(arena, &around, tree);
}
