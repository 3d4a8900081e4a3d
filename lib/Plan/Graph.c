/* The dependence graph, and the questions that the search asks of it. */
#include "Planner.h"
#include "polly/Bundle.h"

enum { SIGNS_KNOWN = 4 };

static bool carries(isl_map *pairs, int counter) {
  polly_counters all = POLLY_BIT(isl_map_dim(pairs, isl_dim_in)) - 1;
  return polly_may_hold(
      polly_pairs_agreeing(isl_map_copy(pairs), all & ~POLLY_BIT(counter)));
}

static void add_edge(struct polly_graph *graph, struct polly_edge edge,
                     isl_map *pairs) {
  /* An update in place gives the same pairs for each kind of dependence. */
  for (int i = 0; i < graph->edges.count; i++) {
    struct polly_edge *twin = graph->edges.at[i];
    if (twin->source == edge.source && twin->sink == edge.sink &&
        twin->array == edge.array && twin->kind == POLLY_FLOW &&
        isl_map_plain_is_equal(twin->pairs[0], pairs) == isl_bool_true)
      return;
  }
  struct polly_edge *added =
      POLLY_NEW(graph->planner->arena, struct polly_edge, 1);
  *added = edge;
  added->pairs[0] = pairs;
  added->known_levels = 1;
  if (edge.source == edge.sink && edge.kind != POLLY_ANTI)
    for (int c = 0; c < isl_map_dim(pairs, isl_dim_in); c++)
      added->carried |= carries(pairs, c) ? POLLY_BIT(c) : 0;
  POLLY_PUSH(graph->planner->arena, graph->edges, added);
}

struct polly_graph *
polly_graph_of(const struct polly_planner *planner,
               const struct polly_dependences *dependences) {
  struct polly_graph *graph = POLLY_NEW(planner->arena, struct polly_graph, 1);
  graph->planner = planner;
  struct polly_piece *pieces = polly_pieces_of(planner->scop);
  polly_pieces_estimate(planner->scop, pieces);
  polly_free_folds(planner, pieces);
  for (int i = 0; i < planner->scop->statements.count; i++)
    POLLY_PUSH(planner->arena, graph->pieces, &pieces[i]);
  for (int i = 0; i < dependences->list.count; i++) {
    const struct polly_dependence *dependence = &dependences->list.at[i];
    isl_map *pairs = polly_pairs_to_keep(planner, pieces, dependence);
    if (!pairs)
      continue;
    add_edge(graph,
             (struct polly_edge){.source = dependence->source,
                                 .sink = dependence->sink,
                                 .kind = dependence->kind,
                                 .array = dependence->array},
             pairs);
  }
  for (int i = 0; i < graph->edges.count; i++)
    if (graph->edges.at[i]->kind == POLLY_FLOW)
      pieces[graph->edges.at[i]->source].recurrent |=
          graph->edges.at[i]->carried;
  return graph;
}

struct polly_graph *polly_graph_split(struct polly_group group,
                                      const struct polly_piece **parts,
                                      int count) {
  struct polly_arena *arena = group.graph->planner->arena;
  struct polly_graph *graph = POLLY_NEW(arena, struct polly_graph, 1);
  graph->planner = group.graph->planner;
  graph->is_split = true;
  for (int i = 0; i < count; i++)
    POLLY_PUSH(arena, graph->pieces, parts[i]);
  for (int i = 0; i < group.graph->edges.count; i++) {
    struct polly_edge *edge = group.graph->edges.at[i];
    isl_map *whole = polly_edge_pairs(group, edge);
    for (int pair = 0; whole && pair < count * count; pair++) {
      struct polly_edge part = {.source = pair / count,
                                .sink = pair % count,
                                .kind = edge->kind,
                                .array = edge->array};
      if (parts[part.source]->parent != polly_member(group, edge->source) ||
          parts[part.sink]->parent != polly_member(group, edge->sink))
        continue;
      isl_map *pairs = isl_map_intersect_domain(
          isl_map_copy(whole), isl_set_copy(parts[part.source]->domain));
      pairs = isl_map_intersect_range(pairs,
                                      isl_set_copy(parts[part.sink]->domain));
      if (isl_map_is_empty(POLLY_KEEP(arena, pairs)) != isl_bool_true)
        add_edge(graph, part, pairs);
    }
  }
  return graph;
}

struct polly_group polly_group_expand(struct polly_group group,
                                      const struct polly_piece **parts) {
  struct polly_arena *arena = group.graph->planner->arena;
  struct polly_graph *graph = POLLY_NEW(arena, struct polly_graph, 1);
  graph->planner = group.graph->planner;
  graph->is_expanded = true;
  struct polly_piece *pieces[POLLY_MAX_PIECES];
  for (int p = 0; p < group.graph->pieces.count; p++) {
    pieces[p] =
        polly_piece_derive(arena, parts[p] ? parts[p] : polly_member(group, p));
    if (pieces[p]->work->write->expansion)
      pieces[p]->recurrent &= ~POLLY_BIT(group.level);
    POLLY_PUSH(arena, graph->pieces, pieces[p]);
  }
  for (int i = 0; i < group.graph->edges.count; i++) {
    struct polly_edge *edge = group.graph->edges.at[i];
    if (!polly_edge_pairs(group, edge))
      continue;
    struct polly_group iteration = polly_group_inside(group);
    if (!polly_piece_expansion(parts[edge->source], edge->array))
      POLLY_PUSH(arena, graph->edges, edge);
    else if (polly_edge_pairs(iteration, edge))
      add_edge(graph,
               (struct polly_edge){.source = edge->source,
                                   .sink = edge->sink,
                                   .kind = edge->kind,
                                   .array = edge->array},
               polly_edge_pairs(iteration, edge));
  }
  return (struct polly_group){graph, group.members, group.level};
}

isl_map *polly_edge_pairs(struct polly_group group, struct polly_edge *edge) {
  if (!(group.members & POLLY_MEMBER(edge->source)) ||
      !(group.members & POLLY_MEMBER(edge->sink)))
    return NULL;
  for (; edge->known_levels <= group.level; edge->known_levels++) {
    int counter = edge->known_levels - 1;
    if (!edge->pairs[counter])
      continue;
    isl_map *pairs = isl_map_equate(isl_map_copy(edge->pairs[counter]),
                                    isl_dim_in, counter, isl_dim_out, counter);
    pairs = POLLY_KEEP(group.graph->planner->arena, pairs);
    if (isl_map_is_empty(pairs) != isl_bool_true)
      edge->pairs[counter + 1] = pairs;
  }
  return edge->pairs[group.level];
}

__isl_give isl_map *polly_edge_feeding(struct polly_group group,
                                       struct polly_edge *edge,
                                       const struct polly_reference *read) {
  const struct polly_piece *writer = polly_member(group, edge->source);
  isl_map *same =
      isl_map_apply_range(polly_piece_cells(writer, writer->work->write),
                          isl_map_reverse(polly_piece_cells(
                              polly_member(group, edge->sink), read)));
  return isl_map_intersect(same, isl_map_copy(polly_edge_pairs(group, edge)));
}

uint64_t polly_group_writers(struct polly_group group,
                             const struct polly_reference *reference) {
  uint64_t writers = 0;
  POLLY_FOR_MEMBERS(p, group.members) {
    if (polly_same_array(polly_member(group, p)->work->write, reference))
      writers |= POLLY_MEMBER(p);
  }
  return writers;
}

int polly_edge_signs(struct polly_group group, struct polly_edge *edge,
                     int source_counter, int sink_counter) {
  isl_map *pairs = polly_edge_pairs(group, edge);
  if (!pairs)
    return 0;
  unsigned char *signs =
      &edge->signs[group.level][source_counter][sink_counter];
  if (!*signs) {
    struct polly_binding source = {.counter = source_counter};
    struct polly_binding sink = {.counter = sink_counter};
    *signs = SIGNS_KNOWN;
    for (int sign = POLLY_BACKWARD; sign <= POLLY_FORWARD; sign++)
      if (polly_may_hold(
              polly_pairs_where(isl_map_copy(pairs), &source, &sink, sign)))
        *signs |= sign;
  }
  return *signs & ~SIGNS_KNOWN;
}

int polly_group_signs(struct polly_group group, const struct polly_axis *axis,
                      int array) {
  int signs = 0;
  for (int i = 0; i < group.graph->edges.count; i++) {
    struct polly_edge *edge = group.graph->edges.at[i];
    if (!polly_edge_pairs(group, edge) ||
        (array != POLLY_NONE &&
         (edge->array != array || edge->kind != POLLY_FLOW)))
      continue;
    signs |= polly_edge_signs(
        group, edge,
        polly_axis_find(axis, polly_member(group, edge->source))->counter,
        polly_axis_find(axis, polly_member(group, edge->sink))->counter);
    if (signs & POLLY_BACKWARD)
      break;
  }
  return signs;
}

bool polly_piece_carries(struct polly_group group, int piece, int counter) {
  const struct polly_work *work = polly_member(group, piece)->work;
  if (!(work->write->varies & POLLY_BIT(counter)))
    return !work->fold.exists;
  for (int i = 0; i < group.graph->edges.count; i++) {
    struct polly_edge *edge = group.graph->edges.at[i];
    if (edge->source == piece && (edge->carried & POLLY_BIT(counter)))
      return true;
  }
  return false;
}

/* Parting the users of a temporary costs memory: a row is acceptable, or the
 * rows of one block, but a matrix is not. */
static bool is_glue(struct polly_group group, const struct polly_edge *edge) {
  const struct polly_planner *planner = group.graph->planner;
  const struct polly_array *array = &planner->scop->arrays.at[edge->array];
  if (array->rank > group.level &&
      polly_is_exit_flag(planner->scop, edge->array))
    return true;
  return array->kind == POLLY_ARRAY_TEMPORARY &&
         array->rank - group.level >
             (planner->target->may_allocate
                  ? 1 + (group.graph->is_split || group.graph->is_expanded)
                  : 0);
}

/* Do they come from one loop body, and write along the same counters? */
static bool are_alike(struct polly_group group, uint64_t first,
                      uint64_t second) {
  const struct polly_piece *a = polly_member(group, __builtin_ctzll(first));
  const struct polly_piece *b = polly_member(group, __builtin_ctzll(second));
  return polly_shared_depth(a->statement, b->statement) ==
             a->statement->depth &&
         a->statement->depth == b->statement->depth &&
         a->work->write->varies == b->work->write->varies;
}

/* The first cycle that waits for nothing else, unless one is like `previous`:
 * only neighbours are fused again. */
static uint64_t next_part(struct polly_group group, const uint64_t *before,
                          uint64_t left, uint64_t previous) {
  uint64_t first = 0;
  POLLY_FOR_MEMBERS(piece, left) {
    uint64_t cycle = POLLY_MEMBER(piece);
    POLLY_FOR_MEMBERS(other, before[piece]) {
      if (before[other] & POLLY_MEMBER(piece))
        cycle |= POLLY_MEMBER(other);
    }
    if (before[piece] & left & ~cycle)
      continue;
    if (!previous || are_alike(group, previous, cycle))
      return cycle;
    first = first ? first : cycle;
  }
  return first;
}

int polly_group_distribute(struct polly_group group, uint64_t *parts) {
  uint64_t before[POLLY_MAX_PIECES] = {0};
  for (int i = 0; i < group.graph->edges.count; i++) {
    struct polly_edge *edge = group.graph->edges.at[i];
    if (!polly_edge_pairs(group, edge))
      continue;
    before[edge->sink] |= POLLY_MEMBER(edge->source);
    if (is_glue(group, edge))
      before[edge->source] |= POLLY_MEMBER(edge->sink);
  }
  /* The fields of a structure are cheaper to store together. */
  POLLY_FOR_MEMBERS(a, group.members) {
    POLLY_FOR_MEMBERS(b, group.members) {
      if (polly_write_one_structure(polly_member(group, a),
                                    polly_member(group, b)))
        before[a] |= POLLY_MEMBER(b);
    }
  }
  POLLY_FOR_MEMBERS(via, group.members) {
    POLLY_FOR_MEMBERS(piece, group.members) {
      if (before[piece] & POLLY_MEMBER(via))
        before[piece] |= before[via];
    }
  }
  int count = 0;
  for (uint64_t left = group.members; left; left &= ~parts[count++])
    parts[count] = next_part(group, before, left, count ? parts[count - 1] : 0);
  return count;
}

int polly_group_main(struct polly_group group) {
  int main = POLLY_NONE, most = -1;
  POLLY_FOR_MEMBERS(p, group.members) {
    const struct polly_piece *piece = polly_member(group, p);
    int depth = piece->statement->depth;
    int weight = 8 * depth + 4 * !piece->is_border +
                 !piece->work->write->temporary +
                 2 * (__builtin_popcount(piece->work->write->varies) < depth) -
                 3 * piece->work->fold.exists;
    if (weight > most) {
      main = p;
      most = weight;
    }
  }
  return main;
}

const struct polly_axis *polly_group_loop(struct polly_group group) {
  struct polly_arena *arena = group.graph->planner->arena;
  const struct polly_statement *first =
      polly_member(group, __builtin_ctzll(group.members))->statement;
  struct polly_axis *axis = POLLY_NEW(arena, struct polly_axis, 1);
  POLLY_FOR_MEMBERS(p, group.members) {
    const struct polly_piece *piece = polly_member(group, p);
    if (polly_shared_depth(first, piece->statement) <= group.level)
      return NULL;
    polly_axis_bind(arena, axis, piece, group.level, NULL);
  }
  return axis;
}

static isl_aff *bound_of(const struct polly_scop *scop,
                         const struct polly_piece *piece, int counter,
                         bool is_upper) {
  isl_set *values = isl_set_copy(piece->domain);
  values = isl_set_remove_dims(values, isl_dim_set, counter + 1,
                               piece->statement->depth - counter - 1);
  values = isl_set_remove_dims(values, isl_dim_set, 0, counter);
  isl_pw_aff *bound =
      is_upper ? isl_set_dim_max(values, 0) : isl_set_dim_min(values, 0);
  bound = isl_pw_aff_gist(bound, isl_pw_aff_domain(isl_pw_aff_copy(bound)));
  if (isl_pw_aff_isa_aff(bound) != isl_bool_true ||
      isl_pw_aff_dim(bound, isl_dim_param) != scop->parameters.count) {
    isl_pw_aff_free(bound);
    return NULL;
  }
  /* A bound of n/2 must be an integer even where the piece has no instance. */
  isl_aff *whole = isl_aff_floor(isl_pw_aff_as_aff(bound));
  return POLLY_KEEP(scop->arena, isl_aff_from_range(whole));
}

isl_aff *polly_group_bound(struct polly_group group, int counter,
                           bool is_upper) {
  struct polly_graph *graph = group.graph;
  struct polly_bound bound = {polly_group_main(group), counter, is_upper, NULL};
  for (int i = 0; i < graph->bounds.count; i++) {
    const struct polly_bound *known = &graph->bounds.at[i];
    if (known->piece == bound.piece && known->counter == counter &&
        known->is_upper == is_upper)
      return known->value;
  }
  bound.value = bound_of(graph->planner->scop, polly_member(group, bound.piece),
                         counter, is_upper);
  POLLY_PUSH(graph->planner->arena, graph->bounds, bound);
  return bound.value;
}
