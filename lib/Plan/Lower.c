/* Finds the bounds of loops. They may take in values for which nothing runs. */
#include "Lower.h"
#include <isl/constraint.h>
#include <isl/local_space.h>

static struct polly_ast *lower(struct scope scope,
                               const struct polly_node *node);

/* The constraints of a convex set that `keep` accepts for `variable`. */
static isl_set *constraints_where(isl_basic_set *set, int variable,
                                  isl_bool (*keep)(isl_constraint *, int)) {
  isl_basic_set *result = isl_basic_set_universe(isl_basic_set_get_space(set));
  isl_constraint_list *list = isl_basic_set_get_constraint_list(set);
  for (int i = 0; i < isl_constraint_list_size(list); i++) {
    isl_constraint *constraint = isl_constraint_list_get_at(list, i);
    if (keep(constraint, variable) == isl_bool_true)
      result = isl_basic_set_add_constraint(result, constraint);
    else
      isl_constraint_free(constraint);
  }
  isl_constraint_list_free(list);
  isl_basic_set_free(set);
  return isl_set_from_basic_set(result);
}

static isl_bool mentions(isl_constraint *constraint, int variable) {
  return isl_constraint_involves_dims(constraint, isl_dim_set, variable, 1);
}

static isl_bool holds_below(isl_constraint *constraint, int variable) {
  if (isl_constraint_is_equality(constraint))
    return isl_bool_not(mentions(constraint, variable));
  return isl_bool_not(
      isl_constraint_is_lower_bound(constraint, isl_dim_set, variable));
}

/* The first of the leaves that run most often. */
static int main_leaf(const struct polly_placement *leaves, int count) {
  int best = 0;
  for (int i = 1; i < count; i++)
    if (leaves[i].path->depth > leaves[best].path->depth)
      best = i;
  return best;
}

static struct polly_ast *lower_sequence(struct scope scope,
                                        const struct polly_node *node) {
  struct polly_ast *ast = NULL;
  for (int i = 0; i < node->children.count;) {
    int run = 0;
    while (i + run < node->children.count &&
           node->children.at[i + run]->kind == POLLY_LEAF)
      run++;
    const struct polly_node *child = node->children.at[i];
    ast = chain(ast, run ? polly_lower_run(scope, run) : lower(scope, child));
    scope.leaves += run ? run : child->leaf_count;
    i += run ? run : 1;
  }
  return ast;
}

/* Lowers what one iteration of a loop runs, or the whole plan. */
static struct polly_ast *lower_body(struct scope scope,
                                    const struct polly_node *body) {
  struct polly_ast *ast = lower(scope, body);
  int first_leaf = (int)(scope.leaves->path - scope.plan->paths);
  for (int i = 0; ast && i < scope.plan->storage.count; i++) {
    const struct polly_storage *storage = scope.plan->storage.at[i];
    if (storage->bytes || storage->depth != scope.level ||
        storage->first_leaf != first_leaf)
      continue;
    struct polly_ast *declaration = create(&scope, POLLY_AST_DECLARE);
    declaration->storage = storage;
    declaration->shape = scope.shape;
    ast = chain(declaration, ast);
  }
  return ast;
}

static isl_set *shadow_after(isl_set *set, int variable) {
  return polly_shadow(set, variable + 1,
                      isl_set_dim(set, isl_dim_set) - variable - 1);
}

/* The values of the loop's axis for which a leaf may run. */
static isl_set *leaf_values(const struct scope *scope,
                            const struct polly_node *loop, int leaf,
                            int variable) {
  isl_set *values = isl_set_copy(scope->leaves[leaf].instances);
  if (loop->kind == POLLY_TILE)
    values = isl_set_equate(values, isl_dim_set, variable, isl_dim_set,
                            variable + 1);
  /* Until a register loop is entered its offset stays 0, and its own variable
   * reaches every value. */
  values = shadow_after(polly_in_register_tile(scope, values), variable);
  return polly_shadow(values, 0, POLLY_FIRST_VARIABLE);
}

static isl_set *loop_values(const struct scope *scope,
                            const struct polly_node *loop, int variable) {
  isl_set *values = leaf_values(scope, loop, 0, variable);
  for (int i = 1; i < loop->leaf_count; i++)
    values = isl_set_union(values, leaf_values(scope, loop, i, variable));
  values = polly_gist(values, isl_set_copy(scope->context));
  return isl_set_remove_divs(isl_set_coalesce(values));
}

static isl_set *at_most(isl_set *like, int smaller, int larger) {
  isl_local_space *space = isl_local_space_from_space(isl_set_get_space(like));
  isl_aff *first =
      isl_aff_var_on_domain(isl_local_space_copy(space), isl_dim_set, smaller);
  return isl_aff_le_set(first,
                        isl_aff_var_on_domain(space, isl_dim_set, larger));
}

/* Both ends of a tile lie in the loop's range. */
static isl_set *tile_facts(isl_set *facts, int origin) {
  isl_set *order = at_most(facts, origin, origin + 1);
  isl_set *last = isl_set_equate(isl_set_copy(facts), isl_dim_set, origin,
                                 isl_dim_set, origin + 1);
  facts = isl_set_intersect(facts, polly_shadow(last, origin, 1));
  return isl_set_intersect(facts, order);
}

static int enclosing_tile(const struct scope *scope) {
  const struct polly_path *path = scope->leaves->path;
  for (int l = scope->level - 1; l >= 0; l--)
    if (path->loops[l]->kind == POLLY_TILE && !path->bindings[l]->row &&
        path->bindings[l]->counter == path->bindings[scope->level]->counter)
      return scope->leaves->variables[l];
  return POLLY_NONE;
}

/* Where the main leaves have work for all that the loop takes at once. */
static isl_set *full_tiles(const struct scope *wide,
                           const struct polly_node *loop, int variable) {
  int leaf = main_leaf(wide->leaves, loop->leaf_count);
  int offset = loop->kind == POLLY_JAM ? POLLY_COPY : POLLY_LANE;
  isl_set *work = isl_set_empty(isl_set_get_space(wide->context));
  for (int i = leaf; i < loop->leaf_count; i++)
    if (wide->leaves[i].path->run == wide->leaves[leaf].path->run)
      work = isl_set_union(
          work,
          shadow_after(isl_set_copy(wide->leaves[i].instances), variable));
  /* A loop further in takes its own offset out of the set. */
  isl_basic_set *hull = isl_set_unshifted_simple_hull(
      isl_set_remove_divs(isl_set_coalesce(work)));
  return polly_for_whole_tile(wide, constraints_where(hull, offset, mentions));
}

static void lower_versions(struct scope inner, const struct polly_node *loop,
                           struct polly_ast *ast) {
  struct scope wide = inner, narrow = inner;
  if (loop->kind == POLLY_JAM) {
    wide.shape.copies = loop->factor;
    narrow.shape.copies = loop->edge_lanes;
    wide.shape.is_independent = narrow.shape.is_independent =
        loop->is_independent;
    narrow.is_edge |= loop->edge_lanes > 1;
  } else {
    wide.shape.vectors = loop->factor;
    wide.shape.lanes = loop->lanes;
    narrow.shape.lanes = loop->edge_lanes;
    narrow.is_edge = true;
  }
  if (!inner.is_edge) {
    isl_set *full = full_tiles(&wide, loop, ast->variable);
    ast->condition = polly_condition_from(inner.arena, full);
    if (!is_empty(POLLY_KEEP(inner.arena, full)))
      ast->body =
          lower_body(knowing(wide, isl_set_copy(full)), loop->children.at[0]);
  }
  if (!ast->body || ast->condition)
    ast->other = lower_body(narrow, loop->children.at[0]);
}

/* What tells the instances of a register tile to go on with that loop. */
static const struct polly_storage *alive_in(const struct scope *scope) {
  const struct polly_loop *exit = polly_exit_of(
      scope->plan->scop, scope->leaves->path->bindings[scope->level]);
  for (int i = 0; exit && i < scope->plan->storage.count; i++) {
    const struct polly_storage *storage = scope->plan->storage.at[i];
    if (storage->array == exit->alive && !storage->bytes &&
        storage->depth <= scope->level)
      return storage;
  }
  return NULL;
}

static struct polly_ast *lower_loop(struct scope scope,
                                    const struct polly_node *loop) {
  int variable = scope.leaves->variables[scope.level];
  isl_set *values = loop_values(&scope, loop, variable);
  if (is_empty(POLLY_KEEP(scope.arena, values)))
    return NULL;
  struct polly_ast *ast = create(&scope, POLLY_AST_LOOP);
  ast->loop = loop;
  ast->variable = variable;
  ast->storage = alive_in(&scope);
  ast->shape = scope.shape;
  ast->aligned_to =
      loop->start == POLLY_START_TILE ? enclosing_tile(&scope) : POLLY_NONE;
  ast->range = polly_range_from(scope.arena, values, variable);
  if (loop->size)
    polly_amount_resolve(scope.plan->scop, loop->size);

  isl_basic_set *hull =
      isl_set_plain_unshifted_simple_hull(isl_set_copy(values));
  isl_set *facts = loop->start == POLLY_START_FIRST
                       ? isl_set_from_basic_set(hull)
                       : constraints_where(hull, variable, holds_below);
  if (ast->aligned_to != POLLY_NONE)
    facts =
        isl_set_intersect(facts, at_most(values, ast->aligned_to, variable));
  if (loop->kind == POLLY_TILE)
    facts = tile_facts(facts, variable);
  bool has_versions = loop->kind == POLLY_JAM || loop->kind == POLLY_VECTOR;
  struct scope inner = knowing(scope, facts);
  inner.level++;
  inner.in_kernel |= has_versions;
  bool is_for_llvm = loop->kind == POLLY_LOOP && loop->lanes > 1;
  ast->is_finished =
      (inner.in_kernel && !is_for_llvm) || loop->kind == POLLY_TILE;
  if (has_versions)
    lower_versions(inner, loop, ast);
  else
    ast->body = lower_body(inner, loop->children.at[0]);
  return ast->body || ast->other ? ast : NULL;
}

static struct polly_ast *lower(struct scope scope,
                               const struct polly_node *node) {
  if (node->kind == POLLY_LEAF)
    return polly_lower_run(scope, 1);
  return node->kind == POLLY_SEQUENCE ? lower_sequence(scope, node)
                                      : lower_loop(scope, node);
}

void polly_plan_lower(struct polly_plan *plan) {
  struct scope scope = {.plan = plan,
                        .arena = plan->scop->arena,
                        .leaves = polly_plan_place(plan),
                        .shape = {1, 1, 1, true}};
  isl_set *context = isl_set_intersect_params(
      isl_set_universe(isl_set_get_space(scope.leaves->instances)),
      isl_set_copy(plan->scop->context));
  scope.context = POLLY_KEEP(scope.arena, context);
  plan->ast = lower_body(scope, plan->tree);
}
