/* Shifts an axis for each member, and skews it by time if there is any. Each
 * member runs at its own place plus a shift plus a slope times the step, so
 * every dependence gives one inequality between two shifts, and the least
 * solution is a longest path.
 *
 * isl's scheduler finds the same, but its time has no bound: on alternating
 * sweeps it ran for minutes inside a small quota. */
#include "Planner.h"
#include <isl/ilp.h>

enum { MAX_SLOPE = 32 };

/* shift[sink] + (crosses_steps ? slope : 0) >= shift[source] + gap */
struct demand {
  int source, sink;
  long gap;
  bool crosses_steps;
};

struct sloping {
  struct polly_group group;
  struct polly_arena *arena;
  bool has_time;
  int counters[POLLY_MAX_PIECES];
  isl_aff *places[POLLY_MAX_PIECES];
  POLLY_LIST(struct demand) demands;
};

/* A boundary statement has no such counter, but writes at a fixed place in an
 * array that the counter indexes elsewhere. */
static isl_aff *place_written(const struct sloping *sloping, uint64_t matched,
                              const struct polly_reference *write) {
  POLLY_FOR_MEMBERS(p, matched) {
    const struct polly_work *work = polly_member(sloping->group, p)->work;
    for (int i = 0; i <= work->op_count; i++) {
      const struct polly_reference *other = polly_work_reference(work, i);
      for (int d = 0;
           other && polly_same_array(other, write) && d < other->rank; d++)
        if (other->subscripts[d].coefficients[sloping->counters[p]] == 1)
          return isl_multi_aff_get_at(write->access->subscripts, d);
    }
  }
  return NULL;
}

static bool find_places(struct sloping *sloping, int counter) {
  struct polly_group group = sloping->group;
  /* The step's own counter is no place. */
  struct polly_group space = {group.graph, group.members,
                              group.level + sloping->has_time};
  uint64_t matched = polly_group_match(space, counter, NULL, sloping->counters);
  POLLY_FOR_MEMBERS(p, group.members) {
    const struct polly_piece *piece = polly_member(group, p);
    if (!(matched & POLLY_MEMBER(p)))
      sloping->counters[p] = POLLY_NONE;
    struct polly_binding own = {piece, sloping->counters[p], NULL};
    isl_aff *place = own.counter == POLLY_NONE
                         ? place_written(sloping, matched, piece->work->write)
                         : polly_binding_row(&own);
    if (!place)
      return false;
    sloping->places[p] = POLLY_KEEP(sloping->arena, place);
  }
  return true;
}

/* False if the sink can lie any distance behind the source. */
static bool add_demand(struct sloping *sloping, const struct polly_edge *edge,
                       __isl_take isl_map *pairs, bool crosses_steps) {
  pairs = isl_map_apply_domain(
      pairs, isl_map_from_aff(isl_aff_copy(sloping->places[edge->source])));
  pairs = isl_map_apply_range(
      pairs, isl_map_from_aff(isl_aff_copy(sloping->places[edge->sink])));
  isl_val *least = isl_set_dim_min_val(isl_map_deltas(pairs), 0);
  if (isl_val_is_nan(least) == isl_bool_true) {
    isl_val_free(least);
    return true;
  }
  struct demand demand = {edge->source, edge->sink, 0, crosses_steps};
  if (!polly_val_to_long(isl_val_neg(least), &demand.gap) ||
      demand.gap > MAX_SLOPE)
    return false;
  POLLY_PUSH(sloping->arena, sloping->demands, demand);
  return true;
}

static bool add_demands(struct sloping *sloping, const struct polly_edge *edge,
                        isl_map *pairs) {
  if (!sloping->has_time)
    return add_demand(sloping, edge, isl_map_copy(pairs), false);
  struct polly_binding step = {.counter = sloping->group.level};
  for (int sign = 0; sign <= POLLY_FORWARD; sign += POLLY_FORWARD)
    if (!add_demand(sloping, edge,
                    polly_pairs_where(isl_map_copy(pairs), &step, &step, sign),
                    sign))
      return false;
  return true;
}

static bool find_demands(struct sloping *sloping) {
  struct polly_group group = sloping->group;
  const struct polly_scop *scop = group.graph->planner->scop;
  for (int i = 0; i < group.graph->edges.count; i++) {
    struct polly_edge *edge = group.graph->edges.at[i];
    isl_map *pairs = polly_edge_pairs(group, edge);
    if (pairs && !add_demands(sloping, edge, pairs))
      return false;
    /* The users of a temporary move as one, or it would outlive a tile. */
    if (pairs && scop->arrays.at[edge->array].kind == POLLY_ARRAY_TEMPORARY &&
        scop->arrays.at[edge->array].rank > group.level + sloping->has_time)
      POLLY_PUSH(sloping->arena, sloping->demands,
                 (struct demand){edge->sink, edge->source, 0, false});
  }
  return true;
}

static int member_of(const struct sloping *sloping,
                     const struct polly_piece *piece) {
  POLLY_FOR_MEMBERS(p, sloping->group.members) {
    if (polly_piece_descends(piece, polly_member(sloping->group, p)))
      return p;
  }
  return POLLY_NONE;
}

/* Statements in one block would run under masks if their tiles differed. */
static void keep_blocks_together(struct sloping *sloping,
                                 const struct polly_node *step) {
  const struct polly_path *paths = polly_paths(sloping->arena, step);
  for (int i = 1; paths && i < step->leaf_count; i++) {
    int a = member_of(sloping, paths[i - 1].leaf->piece);
    int b = member_of(sloping, paths[i].leaf->piece);
    if (paths[i - 1].run != paths[i].run ||
        sloping->counters[a] == POLLY_NONE ||
        sloping->counters[b] == POLLY_NONE)
      continue;
    POLLY_PUSH(sloping->arena, sloping->demands,
               (struct demand){a, b, 0, false});
    POLLY_PUSH(sloping->arena, sloping->demands,
               (struct demand){b, a, 0, false});
  }
}

static bool find_shifts(const struct sloping *sloping, long slope,
                        long *shifts) {
  POLLY_FOR_MEMBERS(p, sloping->group.members) { shifts[p] = 0; }
  for (int round = __builtin_popcountll(sloping->group.members); round >= 0;
       round--) {
    bool is_stable = true;
    for (int i = 0; i < sloping->demands.count; i++) {
      const struct demand *demand = &sloping->demands.at[i];
      long least =
          shifts[demand->source] + demand->gap - demand->crosses_steps * slope;
      is_stable &= shifts[demand->sink] >= least;
      if (shifts[demand->sink] < least)
        shifts[demand->sink] = least;
    }
    if (is_stable)
      return true;
  }
  return false;
}

/* The least one that works, or POLLY_NONE. */
static int find_slope(const struct sloping *sloping, long *shifts) {
  for (int slope = 0; slope <= (sloping->has_time ? MAX_SLOPE : 0); slope++)
    if (find_shifts(sloping, slope, shifts))
      return slope;
  return POLLY_NONE;
}

const struct polly_axis *polly_sloped_axis(struct polly_group group,
                                           const struct polly_node *step,
                                           int counter, bool has_time) {
  struct sloping sloping = {.group = group,
                            .has_time = has_time,
                            .arena = group.graph->planner->arena};
  if (!find_places(&sloping, counter) || !find_demands(&sloping))
    return NULL;
  long shifts[POLLY_MAX_PIECES];
  int needed = sloping.demands.count;
  keep_blocks_together(&sloping, step);
  int slope = find_slope(&sloping, shifts);
  sloping.demands.count = needed;
  if (slope == POLLY_NONE)
    slope = find_slope(&sloping, shifts);
  if (slope == POLLY_NONE)
    return NULL;
  struct polly_axis *axis = POLLY_NEW(sloping.arena, struct polly_axis, 1);
  POLLY_FOR_MEMBERS(p, group.members) {
    isl_aff *row = isl_aff_copy(sloping.places[p]);
    if (slope)
      row = isl_aff_add_coefficient_si(row, isl_dim_in, group.level, slope);
    polly_axis_bind(sloping.arena, axis, polly_member(group, p),
                    sloping.counters[p],
                    isl_aff_add_constant_si(row, (int)shifts[p]));
  }
  return axis;
}
