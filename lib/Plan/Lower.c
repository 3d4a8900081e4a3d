/* Finds the bounds of loops and the guards of leaves.
 *
 * Bounds may take in values for which nothing runs; guards are exact. Both are
 * simplified under what the loops and tests around them have established. */
#include "polly/Ast.h"
#include "polly/Bundle.h"
#include <isl/constraint.h>
#include <isl/local_space.h>

struct scope {
  const struct polly_plan *plan;
  struct polly_arena *arena;
  const struct polly_placement *leaves; /* those of the current node */
  int level;
  isl_set *context;
  struct polly_shape shape;
  bool is_edge; /* in the narrow version of a vector loop */
  bool in_kernel;
};

static struct polly_ast *lower(struct scope scope,
                               const struct polly_node *node);

static struct polly_ast *create(const struct scope *scope,
                                enum polly_ast_kind kind) {
  struct polly_ast *ast = POLLY_NEW(scope->arena, struct polly_ast, 1);
  ast->kind = kind;
  return ast;
}

static struct polly_ast *chain(struct polly_ast *first,
                               struct polly_ast *second) {
  struct polly_ast **end = &first;
  while (*end)
    end = &(*end)->next;
  *end = second;
  return first;
}

static struct scope knowing(struct scope scope, __isl_take isl_set *facts) {
  isl_set *context = isl_set_intersect(isl_set_copy(scope.context), facts);
  scope.context = POLLY_KEEP(scope.arena, context);
  return scope;
}

static isl_set *between(isl_set *set, int variable, int count) {
  if (count == 1)
    return isl_set_fix_si(set, isl_dim_set, variable, 0);
  set = isl_set_lower_bound_si(set, isl_dim_set, variable, 0);
  return isl_set_upper_bound_si(set, isl_dim_set, variable, count - 1);
}

static isl_set *in_register_tile(const struct scope *scope, isl_set *set) {
  set = between(set, POLLY_COPY, scope->shape.copies);
  return between(set, POLLY_LANE, scope->shape.vectors * scope->shape.lanes);
}

static isl_set *simplified(const struct scope *scope, isl_set *set) {
  return isl_set_gist(set,
                      in_register_tile(scope, isl_set_copy(scope->context)));
}

static bool is_empty(isl_set *set) {
  return isl_set_plain_is_empty(set) != isl_bool_false;
}

static bool varies_in_tile(isl_set *set) {
  return isl_set_involves_dims(set, isl_dim_set, 0, POLLY_FIRST_VARIABLE) ==
         isl_bool_true;
}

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

static isl_set *at_both_ends(isl_set *set, int variable, int count) {
  isl_set *first = isl_set_fix_si(isl_set_copy(set), isl_dim_set, variable, 0);
  isl_set *last = isl_set_fix_si(set, isl_dim_set, variable, count - 1);
  return isl_set_intersect(polly_shadow(first, variable, 1),
                           polly_shadow(last, variable, 1));
}

/* Where the whole register tile lies in one convex part of `set`, leaving its
 * divisions aside. */
static isl_set *for_whole_tile(const struct scope *scope, isl_set *set) {
  isl_set *whole = isl_set_empty(isl_set_get_space(set));
  isl_basic_set_list *parts = isl_set_get_basic_set_list(set);
  for (int i = 0; i < isl_basic_set_list_size(parts); i++) {
    isl_set *part = isl_set_from_basic_set(isl_basic_set_list_get_at(parts, i));
    part = at_both_ends(part, POLLY_COPY, scope->shape.copies);
    part = at_both_ends(part, POLLY_LANE,
                        scope->shape.vectors * scope->shape.lanes);
    whole = isl_set_union(whole, part);
  }
  isl_basic_set_list_free(parts);
  isl_set_free(set);
  return isl_set_gist(whole, isl_set_copy(scope->context));
}

/* The first of the leaves that run most often. */
static int main_leaf(const struct polly_placement *leaves, int count) {
  int best = 0;
  for (int i = 1; i < count; i++)
    if (leaves[i].path->depth > leaves[best].path->depth)
      best = i;
  return best;
}

static struct polly_ast *conditional(const struct scope *scope, isl_set *test,
                                     struct polly_ast *body,
                                     struct polly_ast *other) {
  const struct polly_condition *condition =
      polly_condition_from(scope->arena, test);
  if (!condition || (!body && !other))
    return body;
  struct polly_ast *ast = create(scope, POLLY_AST_IF);
  ast->condition = condition;
  ast->body = body;
  ast->other = other;
  return ast;
}

static isl_set *guard_of(const struct scope *scope, isl_set *instances) {
  isl_set *guard = simplified(scope, isl_set_copy(instances));
  /* gist does not see that several parts together cover the context. */
  if (isl_set_n_basic_set(guard) > 1) {
    isl_set *all = in_register_tile(scope, isl_set_copy(scope->context));
    if (isl_set_is_subset(all, guard) == isl_bool_true)
      guard = isl_set_union(guard, isl_set_universe(isl_set_get_space(all)));
    guard = isl_set_coalesce(guard);
    isl_set_free(all);
  }
  return POLLY_KEEP(scope->arena, guard);
}

/* Where some instance of the register tile may run. */
static isl_set *for_some_instance(const struct scope *scope, isl_set *guard) {
  if (!varies_in_tile(guard))
    return guard;
  isl_set *some = polly_shadow(in_register_tile(scope, isl_set_copy(guard)), 0,
                               POLLY_FIRST_VARIABLE);
  return guard_of(scope, POLLY_KEEP(scope->arena, some));
}

static struct polly_ast *guarded_block(struct scope scope, isl_set **guards,
                                       int count, isl_set *entry) {
  bool is_tested = isl_set_plain_is_universe(entry) != isl_bool_true;
  if (is_tested)
    scope = knowing(scope, isl_set_copy(entry));
  isl_set *context = in_register_tile(&scope, isl_set_copy(scope.context));
  struct polly_ast *block = create(&scope, POLLY_AST_BLOCK);
  block->shape = scope.shape;
  for (int i = 0; i < count; i++) {
    isl_set *guard = is_tested ? guard_of(&scope, guards[i]) : guards[i];
    if (!is_empty(guard))
      POLLY_PUSH(
          scope.arena, block->steps,
          polly_step_lower(scope.plan, &scope.leaves[i], guard, context));
  }
  isl_set_free(context);
  polly_block_relate(scope.arena, block);
  return conditional(&scope, entry, block->steps.count ? block : NULL, NULL);
}

/* Leaves that are skipped together share a block. */
static struct polly_ast *blocks(struct scope scope, isl_set **guards,
                                int count) {
  bool may_split = scope.shape.copies == 1 || scope.shape.is_independent;
  const struct polly_placement *leaves = scope.leaves;
  struct polly_ast *ast = NULL;
  for (int first = 0, end; first < count; first = end) {
    isl_set *entry = for_some_instance(&scope, guards[first]);
    for (end = first + 1; end < count; end++) {
      isl_set *next = for_some_instance(&scope, guards[end]);
      if (is_empty(next) || isl_set_plain_is_equal(entry, next))
        continue;
      if (may_split)
        break;
      entry = isl_set_union(isl_set_copy(entry), isl_set_copy(next));
      entry = POLLY_KEEP(scope.arena, isl_set_coalesce(entry));
    }
    scope.leaves = leaves + first;
    if (!is_empty(entry))
      ast =
          chain(ast, guarded_block(scope, guards + first, end - first, entry));
  }
  return ast;
}

/* Where a leaf runs, and all that write the other fields of its structure. */
static isl_set *structure_guard(const struct scope *scope, isl_set **guards,
                                int count, int leaf) {
  isl_set *all = guards[leaf];
  for (int i = 0; i < count; i++)
    if (isl_set_plain_is_equal(all, guards[i]) != isl_bool_true &&
        polly_write_one_structure(scope->leaves[leaf].path->leaf->piece,
                                  scope->leaves[i].path->leaf->piece))
      all =
          POLLY_KEEP(scope->arena, isl_set_intersect(isl_set_copy(all),
                                                     isl_set_copy(guards[i])));
  return all;
}

/* The first guard that tells instances or fields apart, but not that of a
 * border. */
static isl_set *busiest_guard(const struct scope *scope, isl_set **guards,
                              int count) {
  for (int i = 0; i < count; i++) {
    if (scope->leaves[i].path->leaf->piece->is_border)
      continue;
    isl_set *all = structure_guard(scope, guards, count, i);
    if (all != guards[i] || varies_in_tile(all))
      return all;
  }
  return NULL;
}

/* Adjacent leaves. Masks cost time, so there is a version without them. */
static struct polly_ast *lower_run(struct scope scope, int count) {
  isl_set **guards = POLLY_NEW(scope.arena, isl_set *, count);
  for (int i = 0; i < count; i++)
    guards[i] = guard_of(&scope, scope.leaves[i].instances);
  struct polly_ast *masked = blocks(scope, guards, count);
  isl_set *busiest =
      scope.is_edge ? NULL : busiest_guard(&scope, guards, count);
  if (!busiest)
    return masked;
  isl_set *whole = for_whole_tile(&scope, isl_set_copy(busiest));
  if (is_empty(POLLY_KEEP(scope.arena, whole)))
    return masked;
  struct scope inside = knowing(scope, isl_set_copy(whole));
  for (int i = 0; i < count; i++)
    guards[i] = guard_of(&inside, guards[i]);
  return conditional(&scope, whole, blocks(inside, guards, count), masked);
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
    ast = chain(ast, run ? lower_run(scope, run) : lower(scope, child));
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
  values = shadow_after(in_register_tile(scope, values), variable);
  return polly_shadow(values, 0, POLLY_FIRST_VARIABLE);
}

static isl_set *loop_values(const struct scope *scope,
                            const struct polly_node *loop, int variable) {
  isl_set *values = leaf_values(scope, loop, 0, variable);
  for (int i = 1; i < loop->leaf_count; i++)
    values = isl_set_union(values, leaf_values(scope, loop, i, variable));
  values = isl_set_gist(values, isl_set_copy(scope->context));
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
  return for_whole_tile(wide, constraints_where(hull, offset, mentions));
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
    return lower_run(scope, 1);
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
