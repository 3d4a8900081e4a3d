/* A plan's order as an isl schedule, for printing and for export. */
#include "polly/Ast.h"
#include <isl/schedule_node.h>

static isl_aff *row_of(const struct polly_path *path, int level) {
  const struct polly_node *loop = path->loops[level];
  isl_aff *row = polly_binding_row(path->bindings[level]);
  if (loop->kind == POLLY_LOOP)
    return row;
  long size = loop->size ? (long)loop->size->typical : polly_node_width(loop);
  return isl_aff_floor(isl_aff_scale_down_ui(row, size));
}

/* Here tiles start on multiples of their size. */
static isl_set *instances_of(const struct polly_path *path) {
  const struct polly_piece *piece = path->leaf->piece;
  isl_set *instances = isl_set_copy(piece->domain);
  for (int l = 0; l < path->depth; l++) {
    const struct polly_node *loop = path->loops[l];
    if (!loop->origin)
      continue;
    isl_aff *origin = isl_aff_scale_val(
        row_of(path, l), isl_val_int_from_si(isl_set_get_ctx(instances),
                                             (long)loop->size->typical));
    isl_space *space = isl_space_add_param_id(isl_set_get_space(instances),
                                              isl_id_copy(loop->origin));
    isl_aff *named =
        isl_aff_param_on_domain_space_id(space, isl_id_copy(loop->origin));
    origin = isl_aff_align_params(origin, isl_aff_get_domain_space(named));
    instances = isl_set_project_out_param_id(
        isl_set_intersect(instances, isl_aff_eq_set(origin, named)),
        isl_id_copy(loop->origin));
  }
  return isl_set_set_tuple_name(instances, piece->statement->name);
}

/* A band of one member for the leaves' loop at `level`, or, if `by_point`, for
 * the values within one iteration of it. */
static isl_schedule *with_band(isl_schedule *schedule,
                               const struct polly_path *paths, int count,
                               int level, bool by_point) {
  isl_union_pw_aff *member = NULL;
  for (const struct polly_path *path = paths; path < paths + count; path++) {
    const struct polly_piece *piece = path->leaf->piece;
    if (piece->index == POLLY_NONE)
      continue;
    isl_aff *row = by_point ? polly_binding_row(path->bindings[level])
                            : row_of(path, level);
    isl_pw_aff *own =
        isl_pw_aff_set_tuple_id(isl_pw_aff_from_aff(row), isl_dim_in,
                                isl_id_alloc(isl_set_get_ctx(piece->domain),
                                             piece->statement->name, NULL));
    if (piece->domain != piece->statement->domain)
      own = isl_pw_aff_intersect_domain(own, instances_of(path));
    member = member ? isl_union_pw_aff_union_add(
                          member, isl_union_pw_aff_from_pw_aff(own))
                    : isl_union_pw_aff_from_pw_aff(own);
  }
  return isl_schedule_insert_partial_schedule(
      schedule, isl_multi_union_pw_aff_from_union_pw_aff(member));
}

static isl_schedule *then(isl_schedule *first, isl_schedule *second) {
  if (!first || !second)
    return first ? first : second;
  return isl_schedule_sequence(first, second);
}

static isl_schedule *of_block(const struct polly_path *paths, int count) {
  isl_schedule *block = NULL;
  int jam = polly_path_find(paths, POLLY_JAM);
  int vector = polly_path_find(paths, POLLY_VECTOR);
  for (const struct polly_path *path = paths; path < paths + count; path++) {
    if (path->leaf->piece->index == POLLY_NONE)
      continue;
    isl_schedule *own =
        isl_schedule_from_domain(isl_union_set_from_set(instances_of(path)));
    block = then(block, vector == POLLY_NONE
                            ? own
                            : with_band(own, path, 1, vector, true));
  }
  return block && jam != POLLY_NONE ? with_band(block, paths, count, jam, true)
                                    : block;
}

static isl_schedule *of_body(const struct polly_path *paths, int count,
                             int level) {
  isl_schedule *body = NULL;
  for (int first = 0, length; first < count; first += length) {
    const struct polly_path *own = paths + first;
    length = polly_next_child(own, count - first, level);
    isl_schedule *child = own->depth == level ? of_block(own, length)
                                              : of_body(own, length, level + 1);
    if (child && own->depth > level)
      child = with_band(child, own, length, level, false);
    body = then(body, child);
  }
  return body;
}

static isl_schedule *in_model_counters(isl_schedule *order,
                                       const struct polly_rebased *rebased) {
  const struct polly_scop *scop = rebased->scop;
  isl_union_map *own = isl_union_map_empty(isl_set_get_space(scop->context));
  for (int s = 0; s < scop->statements.count; s++) {
    const char *name = scop->statements.at[s].name;
    isl_map *map =
        isl_map_from_multi_aff(isl_multi_aff_copy(rebased->counters[s]));
    map = isl_map_intersect_domain(map,
                                   isl_set_copy(scop->statements.at[s].domain));
    map = isl_map_set_tuple_name(map, isl_dim_in, name);
    map = isl_map_set_tuple_name(map, isl_dim_out, name);
    own = isl_union_map_add_map(own, isl_map_reverse(map));
  }
  return isl_schedule_pullback_union_pw_multi_aff(
      order, isl_union_pw_multi_aff_from_union_map(own));
}

__isl_give isl_schedule *polly_plan_schedule(const struct polly_plan *plan) {
  if (plan->given)
    return isl_schedule_copy(plan->given);
  for (int i = 0; i < plan->tree->leaf_count; i++)
    if (plan->paths[i].leaf->piece->expansions)
      return NULL;
  isl_schedule *order = of_body(plan->paths, plan->tree->leaf_count, 0);
  return plan->rebased ? in_model_counters(order, plan->rebased) : order;
}
