/* A work array that each iteration of a loop fills before it reads it ties the
 * iterations together for no reason. They run in blocks instead, each with a
 * copy of its own, and the last one's values go back to the array.
 *
 * The copies of a cell are adjacent, so that lanes can cross iterations. */
#include "Planner.h"

/* A multiple of most register tiles, but no power of two for caches to trip
 * over. */
enum { BLOCK = 48, MAX_STRIDE = 1 << 20 };

struct expander {
  struct polly_group group;
  struct polly_arena *arena;
  isl_id *origin;
  const struct polly_piece *parts[POLLY_MAX_PIECES]; /* by member */
  const struct polly_node *copies_back;
};

static bool never_occurs(struct polly_group group, __isl_take isl_map *map) {
  return !polly_may_hold(isl_map_intersect_params(
      map, isl_set_copy(group.graph->planner->scop->context)));
}

bool polly_can_expand(const struct polly_reference *reference, int bytes,
                      int counter) {
  bool fits = reference->rank && reference->rank < POLLY_MAX_RANK &&
              reference->type.bytes == bytes &&
              reference->type.bits == 8 * bytes &&
              !(reference->varies & POLLY_BIT(counter));
  for (int d = 0; d < reference->rank; d++)
    fits &= reference->subscripts[d].stride > 0 &&
            reference->subscripts[d].stride < MAX_STRIDE &&
            reference->subscripts[d].stride % bytes == 0;
  return fits;
}

/* Has the same iteration surely written every cell that `read` reads? */
static bool is_filled(struct polly_group group, int reader,
                      const struct polly_reference *read) {
  const struct polly_piece *piece = polly_member(group, reader);
  isl_set *left = isl_set_copy(piece->domain);
  for (int i = 0; i < group.graph->edges.count; i++) {
    struct polly_edge *edge = group.graph->edges.at[i];
    if (edge->kind != POLLY_FLOW || edge->sink != reader ||
        edge->array != read->array ||
        polly_member(group, edge->source)->work->guard != POLLY_NONE ||
        !polly_edge_pairs(polly_group_inside(group), edge))
      continue;
    left = isl_set_subtract(left, isl_map_range(polly_edge_feeding(
                                      polly_group_inside(group), edge, read)));
  }
  return never_occurs(group, isl_map_from_range(left));
}

static bool is_work_array(struct polly_group group,
                          const struct polly_reference *write) {
  bool is_read = false;
  for (int is_costly = 0; is_costly < 2; is_costly++)
    POLLY_FOR_MEMBERS(p, group.members) {
      const struct polly_work *work = polly_member(group, p)->work;
      for (int i = 0; i <= work->op_count; i++) {
        const struct polly_reference *own = polly_work_reference(work, i);
        if (!own || !polly_same_array(own, write))
          continue;
        is_read |= i < work->op_count && !polly_same_array(work->write, own);
        if (is_costly
                ? !is_read || (i < work->op_count && !is_filled(group, p, own))
                : !polly_can_expand(own, write->type.bytes, group.level))
          return false;
      }
    }
  return true;
}

static isl_map *by_outer_counters(__isl_take isl_map *map, int count) {
  return isl_map_project_out(map, isl_dim_in, count,
                             isl_map_dim(map, isl_dim_in) - count);
}

/* From the counters up to the group's own, to the cells written there. */
static isl_map *cells_written(struct polly_group group, int writer) {
  const struct polly_piece *piece = polly_member(group, writer);
  return by_outer_counters(polly_piece_cells(piece, piece->work->write),
                           group.level + 1);
}

static isl_set *last_of(__isl_take isl_set *iterations, int level) {
  isl_map *own = isl_map_move_dims(isl_map_from_range(iterations), isl_dim_in,
                                   0, isl_dim_out, 0, level);
  return isl_set_flatten(isl_map_wrap(isl_map_lexmax(own)));
}

/* The writers whose last iteration leaves the array as it must end: 0 if an
 * earlier iteration writes further cells. */
static uint64_t last_writers(struct polly_group group, uint64_t writers,
                             isl_map *written, isl_set *last) {
  isl_map *left = by_outer_counters(isl_map_copy(written), group.level);
  uint64_t needed = 0;
  POLLY_FOR_MEMBERS(p, writers) {
    if (polly_member(group, p)->work->guard != POLLY_NONE ||
        never_occurs(group, isl_map_copy(left)))
      continue;
    isl_map *cells =
        isl_map_intersect_domain(cells_written(group, p), isl_set_copy(last));
    left = isl_map_subtract(left, by_outer_counters(cells, group.level));
    needed |= POLLY_MEMBER(p);
  }
  return never_occurs(group, left) ? needed : 0;
}

const struct polly_piece *polly_piece_over(struct polly_arena *arena,
                                           __isl_take isl_set *offsets) {
  struct polly_statement *statement =
      POLLY_NEW(arena, struct polly_statement, 1);
  struct polly_piece *piece = POLLY_NEW(arena, struct polly_piece, 1);
  statement->depth = 1;
  piece->statement = statement;
  piece->domain = statement->domain = POLLY_KEEP(arena, offsets);
  return piece;
}

/* A piece whose one counter takes the offsets, in elements, of `cells`. */
static const struct polly_piece *offsets_of(struct polly_arena *arena,
                                            const struct polly_reference *like,
                                            __isl_take isl_set *cells) {
  isl_aff *offset = isl_aff_zero_on_domain_space(isl_set_get_space(cells));
  for (int d = 0; d < like->rank; d++)
    offset = isl_aff_set_coefficient_si(offset, isl_dim_in, d,
                                        (int)like->subscripts[d].stride /
                                            like->type.bytes);
  cells = isl_set_remove_divs(isl_set_apply(cells, isl_map_from_aff(offset)));
  return polly_piece_over(arena, isl_set_coalesce(cells));
}

/* The same cell in the copy of the piece's own iteration. */
static const struct polly_reference *
expanded(struct polly_arena *arena, const struct polly_reference *reference,
         const struct polly_expansion *expansion) {
  struct polly_access *access = POLLY_NEW(arena, struct polly_access, 1);
  *access = *reference->access;
  isl_multi_aff *counters = isl_multi_aff_identity_on_domain_space(
      isl_multi_aff_get_domain_space(access->subscripts));
  isl_aff *iteration = isl_multi_aff_get_at(counters, expansion->counter);
  isl_multi_aff_free(counters);
  access->subscripts = POLLY_KEEP(
      arena,
      isl_multi_aff_flat_range_product(isl_multi_aff_copy(access->subscripts),
                                       isl_multi_aff_from_aff(iteration)));
  struct polly_reference *copy = POLLY_NEW(arena, struct polly_reference, 1);
  *copy = *reference;
  copy->access = access;
  copy->expansion = expansion;
  copy->subscripts = POLLY_NEW(arena, struct polly_subscript, ++copy->rank);
  for (int d = 0; d < reference->rank; d++) {
    copy->subscripts[d] = reference->subscripts[d];
    copy->subscripts[d].stride *= expansion->copies;
  }
  for (int c = 0; c < POLLY_MAX_DEPTH; c++)
    copy->steps[c] *= copy->steps[c] == POLLY_FAR ? 1 : expansion->copies;
  copy->varies |= POLLY_BIT(expansion->counter);
  copy->subscripts[reference->rank].coefficients[expansion->counter] = 1;
  copy->subscripts[reference->rank].stride = copy->steps[expansion->counter] =
      reference->type.bytes;
  return copy;
}

const struct polly_piece *
polly_piece_expand(struct polly_arena *arena, const struct polly_piece *piece,
                   const struct polly_expansion *expansion) {
  struct polly_piece *part = polly_piece_derive(arena, piece);
  part->expansions = expansion;
  piece = part;
  for (int i = 0; i <= piece->work->op_count; i++) {
    const struct polly_reference *own = polly_work_reference(piece->work, i);
    if (own && own->array == expansion->array && !own->expansion)
      piece = polly_piece_redirect(arena, piece, own,
                                   expanded(arena, own, expansion));
  }
  return piece;
}

static const struct polly_node *copy_back(const struct expander *x, int writer,
                                          isl_set *last) {
  const struct polly_reference *cell =
      polly_member(x->group, writer)->work->write;
  struct polly_piece *piece = polly_piece_derive(x->arena, x->parts[writer]);
  int level = x->group.level, depth = piece->statement->depth;
  piece->domain = POLLY_KEEP(
      x->arena,
      isl_set_intersect(isl_set_copy(piece->domain),
                        isl_set_add_dims(isl_set_copy(last), isl_dim_set,
                                         depth - level - 1)));
  piece->extents[level] = 1;
  polly_counters inner = POLLY_BIT(depth) - 2 * POLLY_BIT(level);
  const struct polly_piece *copy = polly_piece_move(
      x->arena, piece, piece->work->write, cell, inner & ~cell->varies);
  return polly_loops_over(x->arena, POLLY_BIT(level) | (inner & cell->varies),
                          polly_node_leaf(x->arena, copy));
}

static void expand(struct expander *x, const struct polly_reference *write) {
  struct polly_group group = x->group;
  uint64_t writers = polly_group_writers(group, write);
  isl_map *written = NULL;
  POLLY_FOR_MEMBERS(p, writers) {
    isl_map *own = cells_written(group, p);
    written = written ? isl_map_union(written, own) : own;
  }
  written = POLLY_KEEP(x->arena, isl_map_coalesce(written));
  isl_set *last = POLLY_KEEP(
      x->arena, last_of(isl_map_domain(isl_map_copy(written)), group.level));
  writers = last_writers(group, writers, written, last);
  if (!writers)
    return;
  struct polly_expansion *expansion =
      POLLY_NEW(x->arena, struct polly_expansion, 1);
  *expansion = (struct polly_expansion){
      .temporary = {.type = write->type, .is_local = true},
      .next = x->parts[__builtin_ctzll(writers)]->expansions,
      .array = write->array,
      .counter = group.level,
      .copies = BLOCK,
      .block = x->origin,
      .offsets =
          offsets_of(x->arena, write, isl_map_range(isl_map_copy(written)))};
  POLLY_FOR_MEMBERS(p, group.members) {
    x->parts[p] = polly_piece_expand(x->arena, x->parts[p], expansion);
  }
  POLLY_FOR_MEMBERS(p, writers) {
    x->copies_back =
        polly_then(x->arena, x->copies_back, copy_back(x, p, last));
  }
}

struct polly_choice polly_search_expanded(struct polly_group group) {
  const struct polly_planner *planner = group.graph->planner;
  const struct polly_axis *axis = polly_group_loop(group);
  if (group.graph->is_split || group.graph->is_expanded ||
      !planner->target->may_allocate || !planner->settings->tile)
    return polly_priced(planner, NULL);
  struct expander x = {.group = group, .arena = planner->arena};
  x.origin =
      POLLY_KEEP(x.arena, isl_id_alloc(isl_set_get_ctx(planner->scop->context),
                                       "block", (void *)axis));
  POLLY_FOR_MEMBERS(p, group.members) {
    struct polly_piece *part =
        polly_piece_derive(x.arena, polly_member(group, p));
    if (part->extents[group.level] > BLOCK)
      part->extents[group.level] = BLOCK;
    x.parts[p] = part;
  }
  POLLY_FOR_MEMBERS(p, group.members) {
    const struct polly_reference *write = polly_member(group, p)->work->write;
    if (!write->temporary &&
        __builtin_ctzll(polly_group_writers(group, write)) == p &&
        is_work_array(group, write))
      expand(&x, write);
  }
  const struct polly_node *body =
      x.copies_back ? polly_search(polly_group_expand(group, x.parts)).tree
                    : NULL;
  if (!body)
    return polly_priced(planner, NULL);
  struct polly_node *tile =
      polly_tile(x.arena, axis, polly_constant(x.arena, BLOCK),
                 polly_then(x.arena, body, x.copies_back));
  tile->origin = x.origin;
  tile->has_copies = true;
  return polly_priced(planner, tile);
}
