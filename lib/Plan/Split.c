/* Cuts statements into parts, so that most of their work is free of the
 * dependences that hold the rest back. */
#include "Planner.h"
#include <isl/local_space.h>

enum { BLOCK = 64, MAX_PARTS = 16 };

struct parts {
  struct polly_arena *arena;
  POLLY_LIST(const struct polly_piece *) list;
};

/* Where a part lies on an axis, next to a stretch of it. */
enum zone { BEFORE, WITHIN, AFTER, ZONE_COUNT };

/* `offset` is the distance from the start of a stretch of `length` values. */
static isl_set *zone_set(enum zone zone, __isl_take isl_aff *offset,
                         int length) {
  isl_aff *beyond = isl_aff_add_constant_si(isl_aff_copy(offset), -length);
  isl_set *before = isl_set_from_basic_set(isl_aff_neg_basic_set(offset));
  isl_set *short_of = isl_set_from_basic_set(isl_aff_neg_basic_set(beyond));
  if (zone == WITHIN)
    return isl_set_subtract(short_of, before);
  isl_set_free(zone == BEFORE ? short_of : before);
  return zone == BEFORE ? before : isl_set_complement(short_of);
}

/* Narrows `part`, which must be its own copy. False if nothing is left. */
static bool confine(struct polly_arena *arena, struct polly_piece *part,
                    enum zone zone, __isl_take isl_aff *offset, int counter,
                    int length) {
  isl_set *domain = isl_set_intersect(isl_set_copy(part->domain),
                                      zone_set(zone, offset, length));
  part->domain = POLLY_KEEP(arena, isl_set_remove_redundancies(domain));
  if (counter != POLLY_NONE && zone == WITHIN) {
    part->extents[counter] = length;
    part->known |= POLLY_BIT(counter);
  }
  return isl_set_is_empty(part->domain) == isl_bool_false;
}

static struct polly_choice solve_parts(struct polly_group group,
                                       const struct parts *parts) {
  int count = parts->list.count;
  if (count > MAX_PARTS || count <= __builtin_popcountll(group.members))
    return polly_priced(group.graph->planner, NULL);
  struct polly_group split = {polly_graph_split(group, parts->list.at, count),
                              POLLY_MEMBER(count) - 1, group.level};
  return polly_search(split);
}

struct blocking {
  struct parts parts;
  const struct polly_axis *axes[POLLY_MAX_DEPTH];
  polly_counters coupled; /* axes that dependences go along */
  isl_id *origin;
};

static isl_aff *from_origin(const struct blocking *blocking,
                            const struct polly_binding *binding) {
  isl_aff *row = polly_binding_row(binding);
  isl_space *space = isl_space_add_param_id(isl_aff_get_domain_space(row),
                                            isl_id_copy(blocking->origin));
  row = isl_aff_align_params(row, isl_space_copy(space));
  return isl_aff_sub(row, isl_aff_param_on_domain_space_id(
                              space, isl_id_copy(blocking->origin)));
}

static void cut(struct blocking *blocking, const struct polly_piece *whole,
                polly_counters axes) {
  struct polly_arena *arena = blocking->parts.arena;
  if (!axes) {
    POLLY_PUSH(arena, blocking->parts.list, whole);
    return;
  }
  const struct polly_binding *binding =
      polly_axis_find(blocking->axes[__builtin_ctz(axes)], whole);
  for (enum zone zone = 0; zone < ZONE_COUNT; zone++) {
    struct polly_piece *part = POLLY_NEW(arena, struct polly_piece, 1);
    *part = *whole;
    if (confine(arena, part, zone, from_origin(blocking, binding),
                binding->counter, BLOCK))
      cut(blocking, part, axes & (axes - 1));
  }
}

static polly_counters sums_of(const struct polly_piece *piece, int level) {
  return (POLLY_BIT(piece->statement->depth) - POLLY_BIT(level)) &
         ~piece->work->write->varies;
}

/* An axis through every member's sum. A member that has none, such as the
 * division by a pivot, goes by the counter that keeps it in order. */
static const struct polly_axis *sum_axis(struct polly_group group) {
  int counters[POLLY_MAX_PIECES];
  struct polly_group placed = {group.graph, 0, group.level};
  POLLY_FOR_MEMBERS(p, group.members) {
    polly_counters sums = sums_of(polly_member(group, p), group.level);
    counters[p] = sums ? __builtin_ctz(sums) : POLLY_NONE;
    placed.members |= sums ? POLLY_MEMBER(p) : 0;
  }
  POLLY_FOR_MEMBERS(p, group.members) {
    if (counters[p] != POLLY_NONE)
      continue;
    placed.members |= POLLY_MEMBER(p);
    counters[p] = polly_member(group, p)->statement->depth - 1;
    while (counters[p] > group.level && !polly_plain_axis(placed, counters))
      counters[p]--;
  }
  return polly_plain_axis(group, counters);
}

static const struct polly_axis *output_axis(struct polly_group group,
                                            int counter) {
  int counters[POLLY_MAX_PIECES];
  return polly_group_match(group, counter, NULL, counters) == group.members
             ? polly_plain_axis(group, counters)
             : NULL;
}

/* Does the sum read results of its own array from other iterations? */
static bool feeds_itself(const struct polly_piece *piece) {
  const struct polly_work *work = piece->work;
  for (int i = 0; i < work->op_count; i++) {
    const struct polly_reference *read = polly_work_read(work, i);
    if (read && polly_same_array(read, work->write) &&
        (read->varies & ~work->write->varies))
      return true;
  }
  return false;
}

/* A factorization or a solve goes through its sum in blocks. Away from the
 * block's own rows and columns, it is then a plain product. */
static struct polly_choice in_blocks(struct polly_group group) {
  const struct polly_planner *planner = group.graph->planner;
  const struct polly_piece *main = polly_member(group, polly_group_main(group));
  polly_counters free =
      POLLY_BIT(main->statement->depth) - POLLY_BIT(group.level);
  polly_counters sums = sums_of(main, group.level);
  struct blocking blocking = {.parts = {.arena = planner->arena}};
  if (__builtin_popcount(sums) != 1 || sums == free || !feeds_itself(main) ||
      main->extents[__builtin_ctz(sums)] < 2 * BLOCK)
    return polly_priced(planner, NULL);
  int blocked = __builtin_ctz(sums);
  for (int c = group.level; c < main->statement->depth; c++) {
    blocking.axes[c] = c == blocked ? sum_axis(group) : output_axis(group, c);
    if (c != blocked && blocking.axes[c] &&
        polly_group_signs(group, blocking.axes[c], POLLY_NONE))
      blocking.coupled |= POLLY_BIT(c);
  }
  if (!blocking.coupled || !blocking.axes[blocked])
    return polly_priced(planner, NULL);
  /* With one output counter there is no reuse to gain, so keep rows long. */
  if (blocking.coupled == (free & ~sums) &&
      __builtin_popcount(blocking.coupled) == 1) {
    blocked = __builtin_ctz(blocking.coupled);
    blocking.coupled = sums;
  }

  blocking.origin = POLLY_KEEP(
      planner->arena, isl_id_alloc(isl_set_get_ctx(main->domain), "block",
                                   (void *)blocking.axes[blocked]));
  POLLY_FOR_MEMBERS(p, group.members) {
    struct polly_piece *part =
        polly_piece_derive(planner->arena, polly_member(group, p));
    const struct polly_binding *binding =
        polly_axis_find(blocking.axes[blocked], part);
    if (confine(planner->arena, part, WITHIN, from_origin(&blocking, binding),
                binding->counter, BLOCK))
      cut(&blocking, part, blocking.coupled);
  }
  const struct polly_node *body = solve_parts(group, &blocking.parts).tree;
  if (!body)
    return polly_priced(planner, NULL);
  struct polly_node *tile =
      polly_tile(planner->arena, blocking.axes[blocked],
                 polly_constant(planner->arena, BLOCK), body);
  tile->origin = blocking.origin;
  return polly_priced(planner, tile);
}

__isl_give isl_aff *polly_past_fixed_cell(const struct polly_piece *piece,
                                          int counter) {
  const struct polly_reference *write = piece->work->write;
  for (int i = 0; i < piece->work->op_count; i++) {
    const struct polly_reference *read = polly_work_read(piece->work, i);
    if (!read || !polly_same_array(read, write) ||
        (read->varies & POLLY_BIT(counter)))
      continue;
    for (int d = 0; d < write->rank; d++)
      if (write->subscripts[d].coefficients[counter] == 1)
        return isl_aff_sub(isl_multi_aff_get_at(write->access->subscripts, d),
                           isl_multi_aff_get_at(read->access->subscripts, d));
  }
  return NULL;
}

const struct polly_piece *polly_crossing_side(struct polly_arena *arena,
                                              const struct polly_piece *piece,
                                              __isl_take isl_aff *offset,
                                              int counter, int side) {
  struct polly_piece *part = polly_piece_derive(arena, piece);
  part->recurrent &= ~POLLY_BIT(counter);
  part->known &= ~POLLY_BIT(counter);
  part->extents[counter] /= 2;
  return confine(arena, part, side, offset, counter, 1) ? part : NULL;
}

/* An innermost loop that overwrites a cell which it keeps reading has no
 * dependence before that point, and none after it. */
static struct polly_choice at_crossing(struct polly_group group) {
  struct parts parts = {.arena = group.graph->planner->arena};
  const struct polly_piece *main = polly_member(group, polly_group_main(group));
  isl_aff *offset = main->statement->depth == group.level + 1 &&
                            main->recurrent >> group.level
                        ? polly_past_fixed_cell(main, group.level)
                        : NULL;
  POLLY_FOR_MEMBERS(p, group.members) {
    for (enum zone zone = 0; offset && zone < ZONE_COUNT; zone++) {
      const struct polly_piece *part =
          polly_crossing_side(parts.arena, polly_member(group, p),
                              isl_aff_copy(offset), group.level, zone);
      if (part)
        POLLY_PUSH(parts.arena, parts.list, part);
    }
  }
  isl_aff_free(offset);
  return solve_parts(group, &parts);
}

struct polly_choice polly_search_split(struct polly_group group) {
  const struct polly_planner *planner = group.graph->planner;
  if (group.graph->is_split || group.graph->is_expanded)
    return polly_priced(planner, NULL);
  struct polly_choice choice = at_crossing(group);
  return choice.tree || !planner->settings->tile ? choice : in_blocks(group);
}
