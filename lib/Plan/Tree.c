#include "polly/Tree.h"
#include <isl/local_space.h>

struct polly_node *polly_node_leaf(struct polly_arena *arena,
                                   const struct polly_piece *piece) {
  struct polly_node *leaf = POLLY_NEW(arena, struct polly_node, 1);
  leaf->kind = POLLY_LEAF;
  leaf->leaf_count = 1;
  leaf->piece = piece;
  return leaf;
}

static void append(struct polly_arena *arena, struct polly_node *sequence,
                   const struct polly_node *node) {
  if (node->kind == POLLY_SEQUENCE) {
    for (int i = 0; i < node->children.count; i++)
      append(arena, sequence, node->children.at[i]);
    return;
  }
  POLLY_PUSH(arena, sequence->children, node);
  sequence->leaf_count += node->leaf_count;
}

const struct polly_node *polly_then(struct polly_arena *arena,
                                    const struct polly_node *first,
                                    const struct polly_node *second) {
  if (!first || !second)
    return first ? first : second;
  struct polly_node *sequence = POLLY_NEW(arena, struct polly_node, 1);
  sequence->kind = POLLY_SEQUENCE;
  append(arena, sequence, first);
  append(arena, sequence, second);
  return sequence;
}

struct polly_node *polly_rewrap(struct polly_arena *arena,
                                const struct polly_node *loop,
                                const struct polly_node *body) {
  struct polly_node *node = POLLY_NEW(arena, struct polly_node, 1);
  *node = *loop;
  node->leaf_count = body->leaf_count;
  node->children.count = 0;
  POLLY_PUSH(arena, node->children, body);
  return node;
}

struct polly_node *polly_wrap(struct polly_arena *arena,
                              enum polly_node_kind kind,
                              const struct polly_axis *axis,
                              const struct polly_node *body) {
  struct polly_node loop = {
      .kind = kind, .axis = axis, .factor = 1, .lanes = 1, .edge_lanes = 1};
  return polly_rewrap(arena, &loop, body);
}

struct polly_node *polly_tile(struct polly_arena *arena,
                              const struct polly_axis *axis,
                              struct polly_amount *size,
                              const struct polly_node *body) {
  struct polly_node *tile = polly_wrap(arena, POLLY_TILE, axis, body);
  tile->size = size;
  return tile;
}

static bool is_counter(const struct polly_piece *piece, int counter,
                       isl_aff *row) {
  if (counter == POLLY_NONE)
    return false;
  isl_aff *plain =
      polly_binding_row(&(struct polly_binding){piece, counter, NULL});
  isl_bool is_equal = isl_aff_plain_is_equal(plain, row);
  isl_aff_free(plain);
  return is_equal == isl_bool_true;
}

void polly_axis_bind(struct polly_arena *arena, struct polly_axis *axis,
                     const struct polly_piece *piece, int counter,
                     __isl_take isl_aff *row) {
  if (row && is_counter(piece, counter, row))
    row = isl_aff_free(row);
  struct polly_binding binding = {piece, counter,
                                  row ? POLLY_KEEP(arena, row) : NULL};
  POLLY_PUSH(arena, axis->bindings, binding);
}

const struct polly_binding *polly_axis_find(const struct polly_axis *axis,
                                            const struct polly_piece *piece) {
  for (; piece; piece = piece->parent)
    for (int i = 0; i < axis->bindings.count; i++)
      if (axis->bindings.at[i].piece == piece)
        return &axis->bindings.at[i];
  return NULL;
}

__isl_give isl_aff *polly_binding_row(const struct polly_binding *binding) {
  if (binding->row)
    return isl_aff_copy(binding->row);
  isl_space *space = isl_set_get_space(binding->piece->statement->domain);
  return isl_aff_var_on_domain(isl_local_space_from_space(space), isl_dim_set,
                               binding->counter);
}

int polly_node_width(const struct polly_node *loop) {
  return loop->kind == POLLY_VECTOR ? loop->factor * loop->lanes : loop->factor;
}

struct walk {
  struct polly_path *paths, current;
  int count;
};

static bool collect(struct walk *walk, const struct polly_node *node) {
  struct polly_path *current = &walk->current;
  if (node->kind == POLLY_LEAF) {
    current->leaf = node;
    for (int l = 0; l < current->depth; l++)
      current->bindings[l] =
          polly_axis_find(current->loops[l]->axis, node->piece);
    walk->paths[walk->count++] = *current;
    return true;
  }
  if (node->kind == POLLY_SEQUENCE) {
    for (int i = 0; i < node->children.count; i++)
      if (!collect(walk, node->children.at[i]))
        return false;
    return true;
  }
  if (current->depth == POLLY_MAX_LEVELS)
    return false;
  current->first_leaves[current->depth] = walk->count;
  current->loops[current->depth++] = node;
  current->run++;
  bool fits = collect(walk, node->children.at[0]);
  current->run++;
  current->depth--;
  return fits;
}

struct polly_path *polly_paths(struct polly_arena *arena,
                               const struct polly_node *tree) {
  struct walk walk = {
      .paths = POLLY_NEW(arena, struct polly_path, tree->leaf_count)};
  return collect(&walk, tree) ? walk.paths : NULL;
}

int polly_shared_levels(const struct polly_path *a,
                        const struct polly_path *b) {
  int level = 0;
  while (level < a->depth && level < b->depth &&
         a->first_leaves[level] == b->first_leaves[level])
    level++;
  return level;
}

bool polly_path_is_wavefront(const struct polly_path *path) {
  return path->depth && path->bindings[path->depth - 1]->row;
}

bool polly_path_leans(const struct polly_path *path) {
  for (int l = 0; l < path->depth; l++)
    if (path->loops[l]->kind == POLLY_TILE && path->bindings[l]->row &&
        path->bindings[l]->counter != POLLY_NONE)
      return true;
  return false;
}

int polly_path_find(const struct polly_path *path, enum polly_node_kind kind) {
  int level = path->depth - 1;
  while (level >= 0 && path->loops[level]->kind != kind)
    level--;
  return level;
}

int polly_path_phase(const struct polly_path *path) {
  int level = 0;
  while (level < path->depth && path->loops[level]->sharing == POLLY_TOGETHER)
    level++;
  return level;
}

int polly_next_child(const struct polly_path *paths, int count, int level) {
  int length = 1;
  while (length < count &&
         (paths->depth == level
              ? paths[length].depth == level
              : polly_shared_levels(paths, &paths[length]) > level))
    length++;
  return length;
}

int polly_path_block(const struct polly_path *path, isl_id *origin) {
  for (int l = 0; l < path->depth; l++)
    if (path->loops[l]->origin == origin)
      return l;
  return POLLY_NONE;
}

static void bind_leaves(struct polly_arena *arena, struct polly_axis *axis,
                        int counter, const struct polly_node *tree) {
  if (tree->kind == POLLY_LEAF)
    polly_axis_bind(arena, axis, tree->piece, counter, NULL);
  for (int i = 0; i < tree->children.count; i++)
    bind_leaves(arena, axis, counter, tree->children.at[i]);
}

const struct polly_node *polly_loops_over(struct polly_arena *arena,
                                          polly_counters counters,
                                          const struct polly_node *body) {
  for (int c = POLLY_MAX_DEPTH - 1; c >= 0; c--) {
    if (!(counters & POLLY_BIT(c)))
      continue;
    struct polly_axis *axis = POLLY_NEW(arena, struct polly_axis, 1);
    bind_leaves(arena, axis, c, body);
    body = polly_wrap(arena, POLLY_LOOP, axis, body);
  }
  return body;
}

const struct polly_loop *polly_exit_of(const struct polly_scop *scop,
                                       const struct polly_binding *binding) {
  if (binding->counter == POLLY_NONE)
    return NULL;
  const struct polly_loop *loop =
      &scop->loops.at[binding->piece->statement->loops[binding->counter]];
  return loop->ends_early ? loop : NULL;
}
