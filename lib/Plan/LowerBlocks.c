/* Finds the guards of leaves, which are exact, and puts leaves into blocks. */
#include "Lower.h"
#include "polly/Bundle.h"

static isl_set *between(isl_set *set, int variable, int count) {
  if (count == 1)
    return isl_set_fix_si(set, isl_dim_set, variable, 0);
  set = isl_set_lower_bound_si(set, isl_dim_set, variable, 0);
  return isl_set_upper_bound_si(set, isl_dim_set, variable, count - 1);
}

isl_set *polly_in_register_tile(const struct scope *scope, isl_set *set) {
  set = between(set, POLLY_COPY, scope->shape.copies);
  return between(set, POLLY_LANE, scope->shape.vectors * scope->shape.lanes);
}

static isl_set *simplified(const struct scope *scope, isl_set *set) {
  return polly_gist(
      set, polly_in_register_tile(scope, isl_set_copy(scope->context)));
}

static bool varies_in_tile(isl_set *set) {
  return isl_set_involves_dims(set, isl_dim_set, 0, POLLY_FIRST_VARIABLE) ==
         isl_bool_true;
}

static isl_set *at_both_ends(isl_set *set, int variable, int count) {
  isl_set *first = isl_set_fix_si(isl_set_copy(set), isl_dim_set, variable, 0);
  isl_set *last = isl_set_fix_si(set, isl_dim_set, variable, count - 1);
  return isl_set_intersect(polly_shadow(first, variable, 1),
                           polly_shadow(last, variable, 1));
}

isl_set *polly_for_whole_tile(const struct scope *scope, isl_set *set) {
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
  return polly_gist(whole, isl_set_copy(scope->context));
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
    isl_set *all = polly_in_register_tile(scope, isl_set_copy(scope->context));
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
  isl_set *some =
      polly_shadow(polly_in_register_tile(scope, isl_set_copy(guard)), 0,
                   POLLY_FIRST_VARIABLE);
  return guard_of(scope, POLLY_KEEP(scope->arena, some));
}

static struct polly_ast *guarded_block(struct scope scope, isl_set **guards,
                                       int count, isl_set *entry) {
  bool is_tested = isl_set_plain_is_universe(entry) != isl_bool_true;
  if (is_tested)
    scope = knowing(scope, isl_set_copy(entry));
  isl_set *context =
      polly_in_register_tile(&scope, isl_set_copy(scope.context));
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

struct polly_ast *polly_lower_run(struct scope scope, int count) {
  isl_set **guards = POLLY_NEW(scope.arena, isl_set *, count);
  for (int i = 0; i < count; i++)
    guards[i] = guard_of(&scope, scope.leaves[i].instances);
  struct polly_ast *masked = blocks(scope, guards, count);
  isl_set *busiest =
      scope.is_edge ? NULL : busiest_guard(&scope, guards, count);
  if (!busiest)
    return masked;
  isl_set *whole = polly_for_whole_tile(&scope, isl_set_copy(busiest));
  if (is_empty(POLLY_KEEP(scope.arena, whole)))
    return masked;
  struct scope inside = knowing(scope, isl_set_copy(whole));
  for (int i = 0; i < count; i++)
    guards[i] = guard_of(&inside, guards[i]);
  return conditional(&scope, whole, blocks(inside, guards, count), masked);
}
