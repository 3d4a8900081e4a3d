/* Packing is loop-invariant code motion into an array. What a kernel computes
 * alike for many register tiles, loads and all, is computed once and laid out
 * in the order in which the tiles will read it. */
#include "Planner.h"
#include <stdlib.h>

/* May the group write a cell before `read` reads it? */
static bool is_fed(struct polly_group group, int reader,
                   const struct polly_reference *read) {
  struct polly_graph *graph = group.graph;
  /* Updates whose order is free feed each other, but have no edge to say so. */
  const struct polly_work *work = polly_member(group, reader)->work;
  if ((work->fold.exists || work->ops[work->value].extremum) &&
      polly_references_coincide(read, work->write))
    return true;
  for (int i = 0; i < graph->fed.count; i++) {
    const struct polly_fed *fed = &graph->fed.at[i];
    if (fed->members == group.members && fed->level == group.level &&
        fed->reader == reader && fed->read == read)
      return fed->answer;
  }
  struct polly_fed fed = {group.members, group.level, reader, read, false};
  for (int i = 0; !fed.answer && i < graph->edges.count; i++) {
    struct polly_edge *edge = graph->edges.at[i];
    if (edge->kind != POLLY_FLOW || edge->sink != reader ||
        edge->array != read->array || !polly_edge_pairs(group, edge))
      continue;
    fed.answer = polly_may_hold(polly_edge_feeding(group, edge, read));
  }
  POLLY_PUSH(graph->planner->arena, graph->fed, fed);
  return fed.answer;
}

/* What an operation, with all that leads to it, means for packing. */
struct source {
  bool is_movable; /* it can run ahead of the kernel, and more than once */
  /* The load whose layout decides how it is best copied, if any. */
  const struct polly_reference *read;
};

static const struct source *sources_of(struct polly_group group, int piece) {
  const struct polly_work *work = polly_member(group, piece)->work;
  struct source *sources =
      POLLY_NEW(group.graph->planner->arena, struct source, work->op_count);
  for (int i = 0; i < work->op_count; i++) {
    const struct polly_op *op = &work->ops[i];
    const struct polly_reference *read = polly_work_read(work, i);
    struct source *source = &sources[i];
    source->read = read;
    source->is_movable =
        work->live[i] && op->guard == POLLY_NONE && !op->sets_errno &&
        op->type.kind != POLLY_TYPE_OTHER &&
        !(read && (read->temporary || is_fed(group, piece, read)));
    for (int j = 0; j < op->operand_count; j++) {
      source->is_movable &= sources[op->operands[j]].is_movable;
      if (!source->read && work->varies[op->operands[j]])
        source->read = sources[op->operands[j]].read;
    }
  }
  return sources;
}

/* Members in all the main piece's loops have its counters. */
static bool is_beside_main(const struct polly_kernel *kernel, int p) {
  const struct polly_piece *main = polly_member(kernel->group, kernel->main);
  const struct polly_piece *piece = polly_member(kernel->group, p);
  int depth = main->statement->depth;
  if (piece->statement->depth != depth ||
      polly_shared_depth(piece->statement, main->statement) != depth)
    return false;
  for (int c = 0; c < depth; c++)
    if (kernel->axes[c] &&
        polly_axis_find(kernel->axes[c], piece)->counter != c)
      return false;
  return true;
}

static bool is_operand(const struct polly_pack_request *request,
                       polly_counters varies) {
  return (varies & POLLY_BIT(request->along)) && (varies & request->summed) &&
         (request->reused ? !(varies & request->reused)
                          : (request->kernel->outer & ~varies) != 0);
}

void polly_pack_survey(struct polly_pack_request *request) {
  const struct polly_kernel *kernel = request->kernel;
  const struct polly_reference *last = NULL;
  POLLY_FOR_MEMBERS(p, kernel->group.members) {
    const struct polly_work *work = request->pieces[p]->work;
    for (int i = 0; is_beside_main(kernel, p) && i < work->op_count; i++) {
      const struct polly_reference *read = polly_work_read(work, i);
      if (!read || read->temporary || !is_operand(request, read->varies) ||
          read == last)
        continue;
      request->varies |= read->varies;
      request->bytes += read->type.bytes;
      last = read;
    }
  }
}

static int adjacent_counter(const struct polly_reference *read,
                            polly_counters among) {
  for (int c = POLLY_MAX_DEPTH - 1; read && c >= 0; c--)
    if ((among & POLLY_BIT(c)) && labs(read->steps[c]) == read->type.bytes)
      return c;
  return POLLY_NONE;
}

static const struct polly_axis *own_axis(struct polly_arena *arena,
                                         const struct polly_piece *piece,
                                         int counter) {
  struct polly_axis *axis = POLLY_NEW(arena, struct polly_axis, 1);
  polly_axis_bind(arena, axis, piece, counter, NULL);
  return axis;
}

/* Reads along the source's rows, transposing if they run across the pack's. */
static const struct polly_node *fill_loops(const struct polly_kernel *kernel,
                                           const struct polly_piece *copy,
                                           polly_counters loops, int adjacent) {
  const struct polly_planner *planner = kernel->group.graph->planner;
  struct polly_arena *arena = planner->arena;
  const struct polly_temporary *pack = copy->work->write->temporary;
  int lane = pack->contiguous, lanes = kernel->lanes;
  bool transposes = adjacent != POLLY_NONE && adjacent != lane;
  struct polly_node *tree = polly_node_leaf(arena, copy);
  tree->is_serial = !polly_work_has_vector_form(copy->work);
  loops &= ~POLLY_BIT(lane);
  if (transposes) {
    tree = polly_wrap(arena, POLLY_JAM, own_axis(arena, copy, adjacent), tree);
    polly_jam_to_transpose(planner, tree, lanes < 16 ? lanes : 16);
    tree->is_independent = true;
    loops &= ~POLLY_BIT(adjacent);
  }
  /* A vector must lie within one sliver. */
  while (pack->sliver % lanes)
    lanes /= 2;
  int vectors = pack->sliver && !transposes ? pack->sliver / lanes : 1;
  tree = polly_vector_loop(planner, own_axis(arena, copy, lane), vectors, lanes,
                           tree);
  tree->start = pack->sliver ? POLLY_START_TILE : POLLY_START_FIRST;
  /* One vector is too little work for finding its place in a sliver. */
  if (pack->sliver && vectors == 1 && !transposes && loops) {
    int row = 31 - __builtin_clz(loops);
    tree = polly_wrap(arena, POLLY_JAM, own_axis(arena, copy, row), tree);
    tree->factor = 4;
    tree->is_independent = true;
    loops &= ~POLLY_BIT(row);
  }
  return polly_loops_over(arena, loops, tree);
}

/* Later members that repeat a load over the same instances use its pack. */
static void share(struct polly_pack_request *request, int packer,
                  const struct polly_reference *read,
                  const struct polly_reference *pack) {
  struct polly_group group = request->kernel->group;
  POLLY_FOR_MEMBERS(p, read ? group.members : 0) {
    if (p <= packer || !is_beside_main(request->kernel, p) ||
        isl_set_plain_is_equal(request->pieces[p]->domain,
                               request->pieces[packer]->domain) !=
            isl_bool_true)
      continue;
    const struct source *sources = sources_of(group, p);
    for (int i = 0; i < request->pieces[p]->work->op_count; i++) {
      const struct polly_reference *own =
          polly_work_read(request->pieces[p]->work, i);
      if (own && polly_references_coincide(own, read) && sources[i].is_movable)
        request->pieces[p] = polly_piece_reload(group.graph->planner->arena,
                                                request->pieces[p], i, pack);
    }
  }
}

/* Packs operation `index` of member `p`, and returns the loops that do it. */
static const struct polly_node *pack_one(struct polly_pack_request *request,
                                         int p, int index,
                                         const struct polly_reference *read) {
  const struct polly_kernel *kernel = request->kernel;
  struct polly_arena *arena = kernel->group.graph->planner->arena;
  const struct polly_piece *piece = request->pieces[p];
  const struct polly_work *work = piece->work;
  polly_counters loops =
      work->varies[index] & (request->summed | POLLY_BIT(request->along));
  polly_counters kept =
      loops | request->outer | (POLLY_BIT(kernel->group.level) - 1);
  int adjacent = adjacent_counter(read, loops);
  struct polly_temporary pack = {.counters = kept,
                                 .type = work->ops[index].type,
                                 .is_local = true,
                                 .is_pack = true,
                                 .contiguous = request->along};
  if (request->along == kernel->vector) {
    pack.sliver = kernel->vectors * kernel->lanes;
  } else if (adjacent == request->along &&
             !(kernel->copies & (kernel->copies - 1))) {
    pack.sliver = kernel->copies;
  } else {
    /* Scalars are read one by one, so rows will do as they are. */
    if (polly_work_read(work, index) || adjacent == POLLY_NONE ||
        adjacent == request->along)
      return NULL;
    pack.contiguous = adjacent;
  }
  request->has_slivers |= pack.sliver != 0;
  const struct polly_reference *reference =
      polly_temporary_reference(arena, pack);
  const struct polly_piece *copy =
      polly_piece_save(arena, piece, index, reference,
                       (POLLY_BIT(piece->statement->depth) - 1) & ~kept);
  request->pieces[p] = polly_piece_reload(arena, piece, index, reference);
  share(request, p, polly_work_read(work, index), reference);
  return fill_loops(kernel, copy, loops, adjacent);
}

/* Is it already read from a pack? */
static bool is_packed(const struct polly_work *work, int index) {
  const struct polly_reference *read = polly_work_read(work, index);
  return read && read->temporary;
}

const struct polly_node *polly_pack(struct polly_pack_request *request) {
  const struct polly_kernel *kernel = request->kernel;
  struct polly_arena *arena = kernel->group.graph->planner->arena;
  polly_counters inner = kernel->outer & ~request->outer;
  const struct polly_node *fill = NULL;
  POLLY_FOR_MEMBERS(p, kernel->group.members) {
    if (!is_beside_main(kernel, p))
      continue;
    const struct source *sources = sources_of(kernel->group, p);
    /* From the result backwards, so that the largest expressions come first. */
    for (int i = request->pieces[p]->work->op_count - 1; i >= 0; i--) {
      const struct polly_work *work = request->pieces[p]->work;
      if (work->live[i] && is_operand(request, work->varies[i]) &&
          !(work->varies[i] & inner) && sources[i].read &&
          sources[i].is_movable && !is_packed(work, i))
        fill =
            polly_then(arena, fill, pack_one(request, p, i, sources[i].read));
    }
  }
  return fill;
}
