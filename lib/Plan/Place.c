/* Changes coordinates from each leaf's counters to the loops' variables. */
#include "polly/Ast.h"
#include <isl/local_space.h>

static isl_aff *variable(isl_space *space, int position) {
  return isl_aff_var_on_domain(
      isl_local_space_from_space(isl_space_copy(space)), isl_dim_set, position);
}

static isl_aff *loop_value(const struct polly_placement *placement,
                           isl_space *space, int level) {
  isl_aff *value = variable(space, placement->variables[level]);
  enum polly_node_kind kind = placement->path->loops[level]->kind;
  if (kind == POLLY_LOOP)
    return value;
  return isl_aff_add(
      value, variable(space, kind == POLLY_JAM ? POLLY_COPY : POLLY_LANE));
}

static isl_map *equate(isl_map *relation, isl_aff *value, isl_aff *row) {
  return isl_map_intersect(
      relation, isl_map_apply_range(isl_map_from_aff(value),
                                    isl_map_reverse(isl_map_from_aff(row))));
}

/* The general case: solves `relation`, from variables to counters. */
static isl_multi_aff *solve(const struct polly_piece *piece, isl_map *relation,
                            isl_set **solvable) {
  if (isl_map_is_single_valued(relation) != isl_bool_true)
    relation = isl_map_intersect_range(relation, isl_set_copy(piece->domain));
  *solvable =
      isl_set_intersect(*solvable, isl_map_domain(isl_map_copy(relation)));
  isl_pw_multi_aff *solution = isl_pw_multi_aff_from_map(relation);
  solution = isl_pw_multi_aff_gist(
      solution, isl_pw_multi_aff_domain(isl_pw_multi_aff_copy(solution)));
  return isl_pw_multi_aff_as_multi_aff(isl_pw_multi_aff_coalesce(solution));
}

/* Dropped counters get spare variables, for as long as they are needed. */
static isl_multi_aff *find_counters(const struct polly_placement *placement,
                                    isl_space *space, isl_set **solvable) {
  const struct polly_path *path = placement->path;
  const struct polly_piece *piece = path->leaf->piece;
  isl_space *map_space = isl_space_map_from_domain_and_range(
      isl_space_copy(space), isl_set_get_space(piece->statement->domain));
  isl_aff *values[POLLY_MAX_DEPTH] = {0};
  int depth = piece->statement->depth;
  int spare = placement->variables[path->depth];
  for (int c = 0; c < depth; c++)
    if (piece->dropped & POLLY_BIT(c))
      values[c] = variable(space, spare++);
  isl_map *relation = isl_map_universe(isl_space_copy(map_space));
  bool is_permutation = true;
  for (int l = 0; l < path->depth; l++) {
    const struct polly_binding *binding = path->bindings[l];
    if (path->loops[l]->kind == POLLY_TILE)
      continue;
    if (!binding->row && !values[binding->counter]) {
      values[binding->counter] = loop_value(placement, space, l);
      continue;
    }
    relation = equate(relation, loop_value(placement, space, l),
                      polly_binding_row(binding));
    is_permutation = false;
  }
  for (int c = 0; c < depth; c++)
    is_permutation &= values[c] != NULL;

  if (is_permutation) {
    isl_map_free(relation);
    isl_multi_aff *counters = isl_multi_aff_zero(map_space);
    for (int c = 0; c < depth; c++)
      counters = isl_multi_aff_set_at(counters, c, values[c]);
    return counters;
  }
  isl_space_free(map_space);
  for (int c = 0; c < depth; c++) {
    struct polly_binding own = {piece, c, NULL};
    if (values[c])
      relation = equate(relation, values[c], polly_binding_row(&own));
  }
  return solve(piece, relation, solvable);
}

static isl_set *within_tile(isl_set *instances,
                            const struct polly_placement *placement,
                            isl_space *space, int level) {
  int origin = placement->variables[level];
  isl_id *name = placement->path->loops[level]->origin;
  int parameter =
      name ? isl_set_find_dim_by_id(instances, isl_dim_param, name) : -1;
  if (parameter >= 0) {
    instances = isl_set_equate(instances, isl_dim_param, parameter, isl_dim_set,
                               origin);
    instances = isl_set_project_out(instances, isl_dim_param, parameter, 1);
  }
  isl_aff *row = isl_aff_pullback_multi_aff(
      polly_binding_row(placement->path->bindings[level]),
      isl_multi_aff_copy(placement->counters));
  instances = isl_set_intersect(
      instances, isl_aff_ge_set(isl_aff_copy(row), variable(space, origin)));
  return isl_set_intersect(instances,
                           isl_aff_le_set(row, variable(space, origin + 1)));
}

static void place(struct polly_arena *arena, struct polly_placement *placement,
                  isl_space *space) {
  const struct polly_path *path = placement->path;
  const struct polly_piece *piece = path->leaf->piece;
  isl_set *instances = isl_set_universe(isl_space_copy(space));
  isl_multi_aff *counters = find_counters(placement, space, &instances);
  placement->counters = POLLY_KEEP(arena, counters);
  instances = isl_set_intersect(
      instances, isl_set_preimage_multi_aff(isl_set_copy(piece->domain),
                                            isl_multi_aff_copy(counters)));
  for (int l = 0; l < path->depth; l++)
    if (path->loops[l]->kind == POLLY_TILE)
      instances = within_tile(instances, placement, space, l);
  if (piece->dropped)
    instances = isl_set_coalesce(isl_set_compute_divs(isl_set_eliminate(
        instances, isl_dim_set, placement->variables[path->depth],
        __builtin_popcount(piece->dropped))));
  placement->instances = POLLY_KEEP(arena, instances);
}

const struct polly_placement *polly_plan_place(const struct polly_plan *plan) {
  struct polly_arena *arena = plan->scop->arena;
  int count = plan->tree->leaf_count, variable_count = POLLY_FIRST_VARIABLE;
  struct polly_placement *placements =
      POLLY_NEW(arena, struct polly_placement, count);
  for (int i = 0; i < count; i++) {
    const struct polly_path *path = placements[i].path = &plan->paths[i];
    int *variables = placements[i].variables;
    variables[0] = POLLY_FIRST_VARIABLE;
    for (int l = 0; l < path->depth; l++)
      variables[l + 1] =
          variables[l] + (path->loops[l]->kind == POLLY_TILE ? 2 : 1);
    int needed =
        variables[path->depth] + __builtin_popcount(path->leaf->piece->dropped);
    if (needed > variable_count)
      variable_count = needed;
  }
  isl_space *space = isl_space_add_dims(
      isl_space_set_from_params(isl_set_get_space(plan->scop->context)),
      isl_dim_set, variable_count);
  for (int i = 0; i < count; i++)
    place(arena, &placements[i], space);
  isl_space_free(space);
  return placements;
}
