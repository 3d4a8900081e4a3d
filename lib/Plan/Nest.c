/* Builds the loops around a register tile. From the outside in:
 *
 *   the axes that the streamed operands vary with
 *     a panel of the vector axis and a slice of the sum, sized for L2
 *       their packs; the other axes
 *         packs for one row of tiles; the jammed loop; the vector loop
 *           the remaining loops, in source order
 *
 * The streamed operands are those that the jammed loop reuses. */
#include "Planner.h"

struct nest {
  const struct polly_kernel *kernel;
  const struct polly_planner *planner;
  struct polly_arena *arena;
  const struct polly_piece *pieces[POLLY_MAX_PIECES];
  polly_counters taken[POLLY_MAX_PIECES]; /* by loops outside */
  polly_counters summed;                  /* the main piece's body loops */
};

static int next_counter(const struct nest *nest, int piece) {
  int counter = __builtin_ctz(~nest->taken[piece]);
  return counter < nest->pieces[piece]->statement->depth ? counter : POLLY_NONE;
}

static const struct polly_node *leaf_for(const struct nest *nest, int p) {
  const struct polly_kernel *kernel = nest->kernel;
  const struct polly_piece *piece = nest->pieces[p];
  struct polly_node *leaf = polly_node_leaf(nest->arena, piece);
  if (kernel->vector != POLLY_NONE) {
    int lane = polly_axis_find(kernel->axes[kernel->vector], piece)->counter;
    leaf->is_serial =
        !polly_work_has_vector_form(piece->work) ||
        (!kernel->skew && polly_piece_carries(kernel->group, p, lane));
  }
  for (int c = 0; c < POLLY_MAX_DEPTH; c++)
    if (c == kernel->vector || c == kernel->jam)
      leaf->is_exposed |= kernel->exposed[c] >> p & 1;
  return leaf;
}

static isl_aff *skewed_row(const struct nest *nest, int piece, int counter) {
  if (!nest->kernel->skew)
    return NULL;
  struct polly_binding own = {nest->pieces[piece], counter, NULL};
  return isl_aff_set_coefficient_si(polly_binding_row(&own), isl_dim_in,
                                    nest->kernel->group.level,
                                    nest->kernel->skew);
}

static bool has_loops(const struct polly_node *tree) {
  bool found = tree->axis != NULL;
  for (int i = 0; !found && i < tree->children.count; i++)
    found = has_loops(tree->children.at[i]);
  return found;
}

static const struct polly_node *body_of(struct nest *nest, uint64_t members);

/* A sum that may be reordered can have its own lanes, which LLVM provides. */
static void leave_to_llvm(const struct nest *nest, struct polly_node *loop,
                          uint64_t members) {
  const struct polly_binding *first = loop->axis->bindings.at;
  struct polly_group innermost = {nest->kernel->group.graph, members,
                                  first->counter};
  bool has_sum = false;
  POLLY_FOR_MEMBERS(p, members) {
    has_sum |=
        !(nest->pieces[p]->work->write->varies & POLLY_BIT(first->counter));
  }
  if (has_sum && polly_llvm_can_vectorize(innermost))
    loop->lanes = polly_group_lanes(
        innermost, nest->planner->target->preferred_bits, first->counter);
}

/* The loop that starts at the first member. Takes its members out. */
static const struct polly_node *next_loop(struct nest *nest,
                                          uint64_t *members) {
  int first = __builtin_ctzll(*members);
  int source = nest->pieces[first]->statement->loops[next_counter(nest, first)];
  struct polly_axis *axis = POLLY_NEW(nest->arena, struct polly_axis, 1);
  uint64_t inside = 0;
  POLLY_FOR_MEMBERS(p, *members) {
    int counter = next_counter(nest, p);
    if (counter == POLLY_NONE ||
        nest->pieces[p]->statement->loops[counter] != source)
      break;
    inside |= POLLY_MEMBER(p);
    nest->taken[p] |= POLLY_BIT(counter);
    polly_axis_bind(nest->arena, axis, nest->pieces[p], counter,
                    skewed_row(nest, p, counter));
  }
  *members &= ~inside;
  const struct polly_node *body = body_of(nest, inside);
  bool unrolls = nest->kernel->unrolls && !has_loops(body);
  struct polly_node *loop =
      polly_wrap(nest->arena, unrolls ? POLLY_JAM : POLLY_LOOP, axis, body);
  if (unrolls)
    polly_jam_to_transpose(nest->planner, loop, nest->kernel->copies);
  else if (nest->kernel->vector == POLLY_NONE && !nest->kernel->skew &&
           !has_loops(body))
    leave_to_llvm(nest, loop, inside);
  return loop;
}

static const struct polly_node *body_of(struct nest *nest, uint64_t members) {
  const struct polly_node *body = NULL;
  while (members) {
    int first = __builtin_ctzll(members);
    if (next_counter(nest, first) != POLLY_NONE) {
      body = polly_then(nest->arena, body, next_loop(nest, &members));
      continue;
    }
    body = polly_then(nest->arena, body, leaf_for(nest, first));
    members &= ~POLLY_MEMBER(first);
  }
  return body;
}

/* Can the target mask every access that moves along the axis? */
static bool can_mask(const struct polly_planner *planner,
                     const struct polly_axis *axis) {
  bool can = planner->target->maskable_bits;
  for (int b = 0; b < axis->bindings.count; b++) {
    const struct polly_binding *binding = &axis->bindings.at[b];
    for (int i = 0; i <= binding->piece->work->op_count; i++) {
      const struct polly_reference *reference =
          polly_work_reference(binding->piece->work, i);
      if (reference && !reference->temporary &&
          (reference->varies & POLLY_BIT(binding->counter)))
        can &= polly_can_mask(planner->target, reference->type.bits);
    }
  }
  return can;
}

struct polly_node *polly_vector_loop(const struct polly_planner *planner,
                                     const struct polly_axis *axis, int vectors,
                                     int lanes, const struct polly_node *body) {
  struct polly_node *loop =
      polly_wrap(planner->arena, POLLY_VECTOR, axis, body);
  loop->factor = vectors;
  loop->lanes = lanes;
  loop->edge_lanes = can_mask(planner, axis) ? lanes : 1;
  return loop;
}

void polly_jam_to_transpose(const struct polly_planner *planner,
                            struct polly_node *loop, int copies) {
  loop->factor = copies;
  loop->edge_lanes = can_mask(planner, loop->axis) ? copies : 1;
}

static const struct polly_node *looped(const struct nest *nest,
                                       polly_counters axes,
                                       const struct polly_node *body) {
  for (int c = POLLY_MAX_DEPTH - 1; c >= 0; c--)
    if (axes & POLLY_BIT(c))
      body = polly_wrap(nest->arena, POLLY_LOOP, nest->kernel->axes[c], body);
  return body;
}

static bool has_sizes(const int *sizes, int default_size) {
  for (int c = 0; c < POLLY_MAX_DEPTH; c++)
    default_size |= sizes[c];
  return default_size;
}

bool polly_has_requested_tiles(const struct polly_plan_settings *settings) {
  return settings->tile &&
         (has_sizes(settings->tile_sizes, settings->default_tile_size) ||
          has_sizes(settings->inner_tile_sizes,
                    settings->default_inner_tile_size));
}

static const struct polly_node *with_sizes(const struct nest *nest,
                                           const int *sizes, int default_size,
                                           const struct polly_node *body) {
  const struct polly_kernel *kernel = nest->kernel;
  for (int c = POLLY_MAX_DEPTH - 1; c >= kernel->group.level; c--) {
    int size = sizes[c - kernel->group.level];
    if (kernel->axes[c])
      body = polly_tile(nest->arena, kernel->axes[c],
                        polly_constant(nest->arena, size ? size : default_size),
                        body);
  }
  return body;
}

static const struct polly_node *
with_requested_tiles(const struct nest *nest, const struct polly_node *body) {
  enum { OUTER_SIZE = 32, INNER_SIZE = 16 }; /* Polly's defaults */
  const struct polly_plan_settings *settings = nest->planner->settings;
  int outer = settings->default_tile_size,
      inner = settings->default_inner_tile_size;
  if (has_sizes(settings->inner_tile_sizes, inner))
    body = with_sizes(nest, settings->inner_tile_sizes,
                      inner ? inner : INNER_SIZE, body);
  return with_sizes(nest, settings->tile_sizes, outer ? outer : OUTER_SIZE,
                    body);
}

/* The axis of the outermost sum. Members outside that loop run in its first
 * slice or its last. NULL if a scalar would have to survive between slices. */
static const struct polly_axis *slice_axis(const struct nest *nest,
                                           int counter) {
  const struct polly_kernel *kernel = nest->kernel;
  const struct polly_piece *main = polly_member(kernel->group, kernel->main);
  if (kernel->axes[counter])
    return kernel->axes[counter];
  struct polly_axis *axis = POLLY_NEW(nest->arena, struct polly_axis, 1);
  POLLY_FOR_MEMBERS(p, kernel->group.members) {
    const struct polly_piece *piece = polly_member(kernel->group, p);
    const struct polly_reference *write = piece->work->write;
    if (polly_shared_depth(piece->statement, main->statement) > counter) {
      if (write->temporary && !(write->varies & POLLY_BIT(counter)))
        return NULL;
      polly_axis_bind(nest->arena, axis, piece, counter, NULL);
      continue;
    }
    isl_aff *end =
        write->temporary || next_counter(nest, p) != POLLY_NONE
            ? NULL
            : polly_group_bound(kernel->group, counter, p > kernel->main);
    if (!end)
      return NULL;
    polly_axis_bind(nest->arena, axis, piece, POLLY_NONE,
                    isl_aff_add_dims(isl_aff_copy(end), isl_dim_in,
                                     piece->statement->depth));
  }
  return axis;
}

static struct polly_amount *extent_of(const struct nest *nest, int counter) {
  const struct polly_piece *main =
      polly_member(nest->kernel->group, nest->kernel->main);
  return polly_extent(nest->arena, main, counter);
}

/* A multiple of `unit`, about `most`, that cuts `extent` into equal parts. */
static struct polly_amount *even_size(struct polly_arena *arena,
                                      struct polly_amount *extent,
                                      struct polly_amount *most, long unit) {
  struct polly_amount *parts =
      polly_combine(arena, POLLY_AMOUNT_QUOTIENT, extent, most);
  return polly_round_up(
      arena, polly_combine(arena, POLLY_AMOUNT_QUOTIENT, extent, parts), unit);
}

/* A slice of the jammed rows fills half of L1, and the panel half of L2. Rows
 * in slivers are packed again for each panel, so then panels are wider. */
static const struct polly_node *
with_panels(const struct nest *nest, const struct polly_pack_request *streamed,
            const struct polly_axis *slices, bool has_row_slivers,
            const struct polly_node *body) {
  struct polly_arena *arena = nest->arena;
  const struct polly_kernel *kernel = nest->kernel;
  const struct polly_target *target = nest->planner->target;
  int sliced = slices ? __builtin_ctz(nest->summed) : POLLY_NONE;
  struct polly_amount *column = polly_constant(arena, streamed->bytes);
  for (int c = 0; c < POLLY_MAX_DEPTH; c++)
    if (c != sliced && (nest->summed & streamed->varies & POLLY_BIT(c)))
      column = polly_combine(arena, POLLY_AMOUNT_PRODUCT, column,
                             extent_of(nest, c));
  if (slices) {
    struct polly_amount *most = polly_combine(
        arena, POLLY_AMOUNT_QUOTIENT,
        polly_constant(arena, target->l1_bytes / (has_row_slivers ? 6 : 2) /
                                  kernel->copies),
        column);
    struct polly_amount *size =
        even_size(arena, extent_of(nest, sliced), most, 1);
    body = polly_tile(nest->arena, slices, size, body);
    column = polly_combine(arena, POLLY_AMOUNT_PRODUCT, column, size);
  }
  struct polly_amount *most =
      polly_combine(arena, POLLY_AMOUNT_QUOTIENT,
                    polly_constant(arena, target->l2_bytes * 2 / 5), column);
  return polly_tile(nest->arena, kernel->axes[kernel->vector],
                    even_size(arena, extent_of(nest, kernel->vector), most,
                              (long)kernel->vectors * kernel->lanes),
                    body);
}

static const struct polly_node *
register_loops(struct nest *nest, const struct polly_node *row_fill,
               bool has_slivers) {
  const struct polly_kernel *kernel = nest->kernel;
  const struct polly_node *tree = body_of(nest, kernel->group.members);
  if (kernel->vector != POLLY_NONE) {
    struct polly_node *loop =
        polly_vector_loop(nest->planner, kernel->axes[kernel->vector],
                          kernel->vectors, kernel->lanes, tree);
    if (kernel->packs)
      loop->start = POLLY_START_TILE;
    else if (loop->edge_lanes > 1 && !has_loops(tree))
      loop->start = POLLY_START_ADDRESS;
    tree = loop;
  }
  if (kernel->jam == POLLY_NONE)
    return tree;
  const struct polly_axis *axis = kernel->axes[kernel->jam];
  struct polly_node *loop = polly_wrap(nest->arena, POLLY_JAM, axis, tree);
  loop->factor = kernel->copies;
  loop->is_independent = !(kernel->dependent & POLLY_BIT(kernel->jam));
  if (!row_fill)
    return loop;
  /* Several slivers at a time, so that the fill reads whole cache lines. */
  enum { SLIVERS = 16 };
  loop->start = has_slivers ? POLLY_START_TILE : POLLY_START_FIRST;
  struct polly_amount *rows =
      polly_combine(nest->arena, POLLY_AMOUNT_MINIMUM,
                    polly_constant(nest->arena, (has_slivers ? SLIVERS : 1L) *
                                                    kernel->copies),
                    polly_round_up(nest->arena, extent_of(nest, kernel->jam),
                                   kernel->copies));
  return polly_tile(nest->arena, axis, rows,
                    polly_then(nest->arena, row_fill, loop));
}

static void begin(struct nest *nest) {
  const struct polly_kernel *kernel = nest->kernel;
  polly_counters outside =
      kernel->outer | POLLY_BIT(kernel->vector) | POLLY_BIT(kernel->jam);
  POLLY_FOR_MEMBERS(p, kernel->group.members) {
    nest->pieces[p] = polly_member(kernel->group, p);
    nest->taken[p] = POLLY_BIT(kernel->group.level) - 1;
    for (int c = 0; c < POLLY_MAX_DEPTH; c++)
      if (outside & POLLY_BIT(c))
        nest->taken[p] |= POLLY_BIT(
            polly_axis_find(kernel->axes[c], nest->pieces[p])->counter);
  }
  nest->summed = (POLLY_BIT(nest->pieces[kernel->main]->statement->depth) - 1) &
                 ~nest->taken[kernel->main];
}

const struct polly_node *polly_kernel_nest(const struct polly_kernel *kernel) {
  const struct polly_planner *planner = kernel->group.graph->planner;
  struct nest nest = {kernel, planner, planner->arena, {0}, {0}, 0};
  begin(&nest);
  if (polly_has_requested_tiles(planner->settings))
    return kernel->packs
               ? NULL
               : with_requested_tiles(
                     &nest, looped(&nest, kernel->outer,
                                   register_loops(&nest, NULL, false)));

  struct polly_pack_request streamed = {.kernel = kernel,
                                        .along = kernel->vector,
                                        .summed = nest.summed,
                                        .outer = kernel->outer,
                                        .reused = POLLY_BIT(kernel->jam),
                                        .pieces = nest.pieces};
  if (kernel->vector != POLLY_NONE && planner->settings->tile)
    polly_pack_survey(&streamed);
  if (!streamed.bytes)
    return kernel->packs ? NULL
                         : looped(&nest, kernel->outer,
                                  register_loops(&nest, NULL, false));

  const struct polly_axis *slices =
      slice_axis(&nest, __builtin_ctz(nest.summed));
  streamed.outer &= streamed.varies;
  struct polly_pack_request row = streamed;
  row.along = kernel->jam;
  row.outer = kernel->outer;
  row.reused = POLLY_BIT(kernel->vector);
  const struct polly_node *panel_fill = NULL, *row_fill = NULL;
  if (kernel->packs) {
    panel_fill = polly_pack(&streamed);
    if (!panel_fill)
      return NULL;
    row_fill = polly_pack(&row);
  }
  const struct polly_node *tree =
      looped(&nest, kernel->outer & ~streamed.outer,
             register_loops(&nest, row_fill, row.has_slivers));
  tree = with_panels(&nest, &streamed, slices, row.has_slivers,
                     polly_then(nest.arena, panel_fill, tree));
  return looped(&nest, streamed.outer, tree);
}
