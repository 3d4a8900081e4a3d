/* Asks isl's scheduler for axes when the source's own counters give none: it
 * finds the skews, and places statements that lack a loop.
 *
 * It schedules units: statements that share an innermost loop or a temporary
 * must stay together, or the temporary would outlive a tile. */
#include "Planner.h"
#include <isl/options.h>
#include <isl/schedule_node.h>

enum { MAX_COEFFICIENT = 32 };
/* The scheduler can take seconds where there is no band to find. */
enum { MAX_ATTEMPTS = 6, ATTEMPT_QUOTA = 120000 };

struct units {
  struct polly_group group;
  int leaders[POLLY_MAX_PIECES]; /* by member */
  int depths[POLLY_MAX_PIECES];  /* by leader: the loops that all share */
};

static void unite(struct units *units, int a, int b) {
  int kept = units->leaders[a], gone = units->leaders[b];
  POLLY_FOR_MEMBERS(p, units->group.members) {
    if (units->leaders[p] == gone)
      units->leaders[p] = kept;
  }
}

static int shared_depth(struct polly_group group, int a, int b) {
  return polly_shared_depth(polly_member(group, a)->statement,
                            polly_member(group, b)->statement);
}

static struct units units_of(struct polly_group group) {
  struct units units = {.group = group};
  const struct polly_scop *scop = group.graph->planner->scop;
  POLLY_FOR_MEMBERS(p, group.members) { units.leaders[p] = p; }
  for (int i = 0; i < group.graph->edges.count; i++) {
    struct polly_edge *edge = group.graph->edges.at[i];
    const struct polly_array *array = &scop->arrays.at[edge->array];
    if (polly_edge_pairs(group, edge) && array->kind == POLLY_ARRAY_TEMPORARY &&
        array->rank > group.level + 1)
      unite(&units, edge->source, edge->sink);
  }
  POLLY_FOR_MEMBERS(p, group.members) {
    units.depths[p] = polly_member(group, p)->statement->depth;
  }
  POLLY_FOR_MEMBERS(p, group.members) {
    int leader = units.leaders[p], depth = shared_depth(group, leader, p);
    if (depth < units.depths[leader])
      units.depths[leader] = depth;
  }
  return units;
}

static isl_id *name_of(const struct units *units, int member) {
  const struct polly_piece *leader =
      polly_member(units->group, units->leaders[member]);
  return isl_id_alloc(isl_set_get_ctx(leader->domain), leader->statement->name,
                      NULL);
}

/* Keeps the counters that are free and that the whole unit has. */
static isl_map *in_unit(const struct units *units, isl_map *map,
                        enum isl_dim_type side, int member) {
  int depth = units->depths[units->leaders[member]];
  map = isl_map_project_out(map, side, depth, isl_map_dim(map, side) - depth);
  map = isl_map_project_out(map, side, 0, units->group.level);
  return isl_map_set_tuple_id(map, side, name_of(units, member));
}

static isl_set *unit_instances(const struct units *units, int member) {
  isl_set *domain = isl_set_copy(polly_member(units->group, member)->domain);
  return isl_map_range(
      in_unit(units, isl_map_from_range(domain), isl_dim_out, member));
}

static isl_union_map *unit_dependences(const struct units *units) {
  struct polly_group group = units->group;
  isl_union_map *all = isl_union_map_empty(
      isl_set_get_space(group.graph->planner->scop->context));
  for (int i = 0; i < group.graph->edges.count; i++) {
    struct polly_edge *edge = group.graph->edges.at[i];
    isl_map *pairs = polly_edge_pairs(group, edge);
    if (!pairs)
      continue;
    pairs = in_unit(units, isl_map_copy(pairs), isl_dim_in, edge->source);
    pairs = in_unit(units, pairs, isl_dim_out, edge->sink);
    if (units->leaders[edge->source] == units->leaders[edge->sink])
      pairs = isl_map_intersect(
          pairs, isl_map_lex_lt(isl_space_domain(isl_map_get_space(pairs))));
    all = isl_union_map_add_map(all, pairs);
  }
  return all;
}

/* The members of the outermost band, or NULL. */
static isl_multi_union_pw_aff *outer_band(const struct units *units) {
  const struct polly_scop *scop = units->group.graph->planner->scop;
  isl_ctx *ctx = isl_set_get_ctx(scop->context);
  isl_union_set *instances =
      isl_union_set_empty(isl_set_get_space(scop->context));
  POLLY_FOR_MEMBERS(p, units->group.members) {
    instances = isl_union_set_add_set(instances, unit_instances(units, p));
  }
  isl_options_set_schedule_whole_component(ctx, 1);
  isl_options_set_schedule_treat_coalescing(ctx, 0);
  isl_options_set_schedule_max_coefficient(ctx, MAX_COEFFICIENT);
  isl_schedule_constraints *constraints = isl_schedule_constraints_set_validity(
      isl_schedule_constraints_on_domain(instances), unit_dependences(units));
  if (isl_ctx_last_error(ctx) != isl_error_none) {
    isl_schedule_constraints_free(constraints);
    return NULL;
  }
  unsigned long quota = isl_ctx_get_max_operations(ctx);
  polly_quota_begin(ctx, ATTEMPT_QUOTA);
  isl_schedule *schedule =
      isl_schedule_constraints_compute_schedule(constraints);
  if (polly_quota_end(ctx) != POLLY_DONE)
    schedule = isl_schedule_free(schedule);
  polly_quota_begin(ctx, quota);
  if (!schedule)
    return NULL;
  isl_schedule_node *node =
      isl_schedule_node_child(isl_schedule_get_root(schedule), 0);
  isl_multi_union_pw_aff *band =
      isl_schedule_node_get_type(node) == isl_schedule_node_band
          ? isl_schedule_node_band_get_partial_schedule(node)
          : NULL;
  isl_schedule_node_free(node);
  isl_schedule_free(schedule);
  return band;
}

static isl_stat take_aff(isl_set *where, isl_aff *aff, void *user) {
  isl_aff **result = user;
  isl_set_free(where);
  isl_aff_free(*result);
  *result = aff;
  return isl_stat_ok;
}

/* A member of the band, in the counters of a piece. */
static isl_aff *row_for(const struct units *units, isl_union_pw_aff *member,
                        int p) {
  const struct polly_piece *piece = polly_member(units->group, p);
  isl_set *instances = unit_instances(units, p);
  isl_space *space = isl_space_add_dims(
      isl_space_from_domain(isl_set_get_space(instances)), isl_dim_out, 1);
  isl_set_free(instances);
  isl_pw_aff *pieces = isl_union_pw_aff_extract_pw_aff(member, space);
  isl_aff *row = NULL;
  pieces = isl_pw_aff_reset_tuple_id(pieces, isl_dim_in);
  isl_pw_aff_foreach_piece(pieces, take_aff, (void *)&row);
  isl_pw_aff_free(pieces);
  row = isl_aff_insert_dims(row, isl_dim_in, 0, units->group.level);
  return isl_aff_add_dims(
      row, isl_dim_in, piece->statement->depth - isl_aff_dim(row, isl_dim_in));
}

static int last_counter(isl_aff *row) {
  int counter = isl_aff_dim(row, isl_dim_in) - 1;
  while (counter >= 0 && !isl_aff_involves_dims(row, isl_dim_in, counter, 1))
    counter--;
  return counter < 0 ? POLLY_NONE : counter;
}

static const struct polly_axis *axis_for(const struct units *units,
                                         __isl_take isl_union_pw_aff *member) {
  struct polly_arena *arena = units->group.graph->planner->arena;
  struct polly_axis *axis = POLLY_NEW(arena, struct polly_axis, 1);
  bool is_complete = true;
  POLLY_FOR_MEMBERS(p, units->group.members) {
    isl_aff *row = row_for(units, member, p);
    is_complete &= row != NULL;
    if (row)
      polly_axis_bind(arena, axis, polly_member(units->group, p),
                      last_counter(row), row);
  }
  isl_union_pw_aff_free(member);
  return is_complete ? axis : NULL;
}

void polly_group_band(struct polly_group group,
                      const struct polly_axis **axes) {
  for (int c = 0; c < POLLY_MAX_DEPTH; c++)
    axes[c] = NULL;
  if (group.graph->bands_sought++ >= MAX_ATTEMPTS)
    return;
  struct units units = units_of(group);
  isl_multi_union_pw_aff *band = outer_band(&units);
  const struct polly_piece *main = polly_member(group, polly_group_main(group));
  for (int m = 0; band && m < isl_multi_union_pw_aff_size(band); m++) {
    const struct polly_axis *axis =
        axis_for(&units, isl_multi_union_pw_aff_get_at(band, m));
    int counter = axis ? polly_axis_find(axis, main)->counter : POLLY_NONE;
    if (counter != POLLY_NONE && !axes[counter])
      axes[counter] = axis;
  }
  isl_multi_union_pw_aff_free(band);
}
