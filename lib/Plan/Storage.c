/* Shrinks each temporary to the cells that are live at one time. */
#include "polly/Ast.h"

struct users {
  POLLY_LIST(const struct polly_path *) paths;
};

/* The row as a function of a temporary's counters, or NULL if it needs more. */
static isl_aff *row_over(const struct polly_binding *binding,
                         polly_counters counters) {
  isl_aff *row = polly_binding_row(binding);
  for (int c = isl_aff_dim(row, isl_dim_in) - 1; c >= 0; c--) {
    if (counters & POLLY_BIT(c))
      continue;
    if (isl_aff_involves_dims(row, isl_dim_in, c, 1))
      return isl_aff_free(row);
    row = isl_aff_drop_dims(row, isl_dim_in, c, 1);
  }
  return row;
}

/* Are all the uses of any one cell in the same iteration of that loop? */
static bool separates_cells(const struct users *users, int level,
                            polly_counters counters) {
  isl_aff *first = row_over(users->paths.at[0]->bindings[level], counters);
  bool same = first != NULL;
  for (int i = 1; same && i < users->paths.count; i++) {
    isl_aff *row = row_over(users->paths.at[i]->bindings[level], counters);
    same = row && isl_aff_plain_is_equal(first, row) == isl_bool_true;
    isl_aff_free(row);
  }
  isl_aff_free(first);
  return same;
}

static int scope_depth(const struct users *users,
                       const struct polly_temporary *temporary) {
  const struct polly_path *first = users->paths.at[0];
  int shared =
      polly_shared_levels(first, users->paths.at[users->paths.count - 1]);
  if (temporary->is_local)
    return shared;
  int depth = 0;
  while (depth < shared && separates_cells(users, depth, temporary->counters))
    depth++;
  return depth;
}

static int vector_counter(const struct users *users) {
  for (int i = users->paths.count - 1; i >= 0; i--) {
    int level = polly_path_find(users->paths.at[i], POLLY_VECTOR);
    if (level != POLLY_NONE)
      return users->paths.at[i]->bindings[level]->counter;
  }
  return POLLY_NONE;
}

/* A piece whose `counters` take every value that any user's do. */
static const struct polly_piece *all_users(struct polly_arena *arena,
                                           const struct users *users,
                                           polly_counters counters) {
  const struct polly_piece *first = users->paths.at[0]->leaf->piece;
  struct polly_piece *all = polly_piece_derive(arena, first);
  int depth = first->statement->depth;
  isl_set *domain = isl_set_empty(isl_set_get_space(first->statement->domain));
  for (int i = 0; i < users->paths.count; i++) {
    const struct polly_piece *user = users->paths.at[i]->leaf->piece;
    isl_set *cells = isl_set_copy(user->domain);
    int kept = user->statement->depth;
    while (kept > 0 && !(counters & POLLY_BIT(kept - 1)))
      cells = isl_set_remove_dims(cells, isl_dim_set, --kept, 1);
    domain = isl_set_union(domain,
                           isl_set_add_dims(cells, isl_dim_set, depth - kept));
  }
  all->domain = POLLY_KEEP(arena, isl_set_coalesce(domain));
  return all;
}

static void add_dimension(struct polly_arena *arena,
                          struct polly_storage *storage,
                          const struct polly_path *path,
                          const struct polly_piece *cells, int counter,
                          int level) {
  struct polly_dimension dimension = {counter, level, NULL, storage->bytes,
                                      NULL};
  struct polly_amount *extent;
  if (storage->temporary->sliver && !storage->dimensions.count) {
    extent = polly_constant(arena, storage->temporary->sliver);
  } else if (level == POLLY_NONE) {
    extent = polly_measure(arena, POLLY_AMOUNT_EXTENT, cells, counter);
    dimension.lowest =
        polly_measure(arena, POLLY_AMOUNT_LOWEST, cells, counter);
  } else if (path->loops[level]->kind == POLLY_TILE) {
    extent = path->loops[level]->size;
  } else {
    extent = polly_constant(arena, polly_node_width(path->loops[level]));
  }
  storage->bytes =
      polly_combine(arena, POLLY_AMOUNT_PRODUCT, storage->bytes, extent);
  POLLY_PUSH(arena, storage->dimensions, dimension);
}

/* Dimensions are listed from the contiguous one outwards. */
static void lay_out(const struct polly_scop *scop,
                    struct polly_storage *storage, const struct users *users,
                    polly_counters counters, const int *levels) {
  struct polly_arena *arena = scop->arena;
  const struct polly_temporary *temporary = storage->temporary;
  const struct polly_path *path = users->paths.at[0];
  const struct polly_piece *cells =
      all_users(arena, users, temporary->counters);
  int last = temporary->is_pack && temporary->contiguous != POLLY_NONE
                 ? temporary->contiguous
                 : vector_counter(users);
  storage->bytes = polly_constant(arena, temporary->type.bytes);
  if (counters & POLLY_BIT(last))
    add_dimension(arena, storage, path, cells, last, levels[last]);
  for (int c = POLLY_MAX_DEPTH - 1; c >= 0; c--)
    if (c != last && (counters & POLLY_BIT(c)))
      add_dimension(arena, storage, path, cells, c, levels[c]);
  if (temporary->sliver) {
    storage->dimensions.at[0].slab_stride = storage->bytes;
    struct polly_amount *slabs = polly_combine(
        arena, POLLY_AMOUNT_QUOTIENT, path->loops[levels[last]]->size,
        polly_constant(arena, temporary->sliver));
    storage->bytes =
        polly_combine(arena, POLLY_AMOUNT_PRODUCT, storage->bytes, slabs);
  }
  polly_amount_resolve(scop, storage->bytes);
  for (int d = 0; d < storage->dimensions.count; d++)
    if (storage->dimensions.at[d].lowest)
      polly_amount_resolve(scop, storage->dimensions.at[d].lowest);
}

static void lay_out_copies(const struct polly_scop *scop,
                           struct polly_storage *storage,
                           const struct polly_expansion *expansion) {
  struct polly_arena *arena = scop->arena;
  storage->bytes = polly_combine(
      arena, POLLY_AMOUNT_PRODUCT,
      polly_measure(arena, POLLY_AMOUNT_EXTENT, expansion->offsets, 0),
      polly_constant(arena, (long)expansion->copies *
                                expansion->temporary.type.bytes));
  storage->lowest =
      polly_measure(arena, POLLY_AMOUNT_LOWEST, expansion->offsets, 0);
  polly_amount_resolve(scop, storage->bytes);
  polly_amount_resolve(scop, storage->lowest);
}

/* What outlives one thread's tile lives through the whole phase, as the tiles
 * of a phase run at the same time. */
static void share_if_needed(struct polly_storage *storage,
                            const struct polly_path *path) {
  storage->is_shared = storage->depth < path->depth &&
                       path->loops[storage->depth]->sharing != POLLY_OWN &&
                       path->loops[storage->depth]->sharing != POLLY_PROGRESS;
  if (storage->is_shared && storage->depth > polly_path_phase(path))
    storage->depth = polly_path_phase(path);
}

static void allocate(struct polly_plan *plan,
                     const struct polly_reference *reference, int first_user) {
  const struct polly_temporary *temporary = polly_reference_storage(reference);
  struct polly_arena *arena = plan->scop->arena;
  struct users users = {0};
  POLLY_PUSH(arena, users.paths, &plan->paths[first_user]);
  for (int i = first_user + 1; i < plan->tree->leaf_count; i++)
    if (polly_work_uses(plan->paths[i].leaf->piece->work, temporary))
      POLLY_PUSH(arena, users.paths, &plan->paths[i]);
  struct polly_storage *storage = POLLY_NEW(arena, struct polly_storage, 1);
  storage->temporary = temporary;
  storage->array = reference->array;
  storage->index = POLLY_PUSH(arena, plan->storage, storage);
  storage->depth = scope_depth(&users, temporary);
  const struct polly_path *path = users.paths.at[0];
  share_if_needed(storage, path);
  if (storage->depth)
    storage->first_leaf = path->first_leaves[storage->depth - 1];

  if (reference->expansion) {
    lay_out_copies(plan->scop, storage, reference->expansion);
    return;
  }
  polly_counters unfixed = temporary->counters, in_registers = 0;
  int levels[POLLY_MAX_DEPTH];
  for (int c = 0; c < POLLY_MAX_DEPTH; c++)
    levels[c] = POLLY_NONE;
  for (int l = 0; l < storage->depth; l++) {
    const struct polly_binding *binding = path->bindings[l];
    enum polly_node_kind kind = path->loops[l]->kind;
    polly_counters counter = POLLY_BIT(binding->counter) & unfixed;
    if (kind == POLLY_LOOP)
      unfixed &= ~counter;
    else if (counter && !binding->row)
      levels[binding->counter] = l;
    if (kind == POLLY_JAM || kind == POLLY_VECTOR)
      in_registers |= counter;
    storage->by_copy |= counter && kind == POLLY_JAM;
    storage->by_lane |= counter && kind == POLLY_VECTOR;
  }
  if ((unfixed & ~in_registers) || storage->is_shared)
    lay_out(plan->scop, storage, &users, unfixed, levels);
}

const struct polly_storage *
polly_plan_storage(const struct polly_plan *plan,
                   const struct polly_temporary *temporary) {
  for (int i = 0; i < plan->storage.count; i++)
    if (plan->storage.at[i]->temporary == temporary)
      return plan->storage.at[i];
  return NULL;
}

void polly_plan_allocate(struct polly_plan *plan) {
  for (int i = 0; i < plan->tree->leaf_count; i++) {
    const struct polly_work *work = plan->paths[i].leaf->piece->work;
    for (int j = 0; j <= work->op_count; j++) {
      const struct polly_reference *reference = polly_work_reference(work, j);
      if (reference && polly_reference_storage(reference) &&
          !polly_plan_storage(plan, polly_reference_storage(reference)))
        allocate(plan, reference, i);
    }
  }
}
