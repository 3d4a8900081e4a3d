/* Enumerates register tiles: a loop for the lanes, a loop to jam, and their
 * factors. The cost model ranks them; the first that is legal wins. */
#include "Block.h"
#include <math.h>
#include <stdlib.h>

/* Against a scalar loop, a kernel must gain more than the model's error.
 * Against one that LLVM may or may not vectorize, it is the safer choice. */
static const double SCALAR_MARGIN = 0.9, VECTOR_MARGIN = 1.15,
                    FORCED_MARGIN = 2, DIVIDER_MARGIN = 0.98;
enum { MAX_INSTRUCTIONS = 900, MAX_ROWS = 16, MAX_SKEW = 4 };
enum { MASK_INSTRUCTIONS = 4 };

struct candidate {
  struct polly_choice choice;
  int order;
};

struct candidates {
  POLLY_LIST(struct candidate) list;
  double limit;
};

static const struct polly_piece *main_of(const struct polly_kernel *kernel) {
  return polly_member(kernel->group, kernel->main);
}

static int op_count(struct polly_group group) {
  int count = 0;
  POLLY_FOR_MEMBERS(p, group.members) {
    const struct polly_work *work = polly_member(group, p)->work;
    for (int i = 0; i < work->op_count; i++)
      count += work->live[i] && work->ops[i].opcode != POLLY_OP_INVARIANT;
  }
  return count;
}

/* Before AVX-512, masked tiles are long and slow to compile. */
static bool has_long_masks(const struct polly_kernel *kernel) {
  return kernel->lanes > 1 &&
         kernel->group.graph->planner->target->vector_bits < 512;
}

/* For one vector of each statement whose bounds slant across the tile. */
static int mask_instructions(const struct polly_kernel *kernel) {
  int count = 0;
  POLLY_FOR_MEMBERS(p, kernel->group.members) {
    const struct polly_piece *piece = polly_member(kernel->group, p);
    bool slants = false;
    for (int c = kernel->group.level; c < piece->statement->depth; c++)
      slants |= piece->coupled[c] != 0;
    count += slants ? MASK_INSTRUCTIONS : 0;
  }
  return has_long_masks(kernel) ? count : 0;
}

/* Once the divider is busy, a larger tile gains too little for its code. */
static double growth_margin(const struct polly_kernel *kernel) {
  const struct polly_work *work = main_of(kernel)->work;
  for (int i = 0; has_long_masks(kernel) && i < work->op_count; i++)
    if (work->live[i] && work->ops[i].opcode == POLLY_OP_DIVIDE)
      return DIVIDER_MARGIN;
  return 1;
}

/* A tile goes on for as long as its last instance, so it may hold no more than
 * what fits into the latencies of one. */
static bool outlasts_exits(const struct polly_kernel *kernel) {
  return polly_ends_early(kernel->group.graph->planner->scop,
                          main_of(kernel)->statement, kernel->group.level) &&
         kernel->copies * kernel->vectors > 2;
}

static struct polly_choice price(const struct polly_kernel *kernel) {
  int ops = op_count(kernel->group);
  int size = ops + mask_instructions(kernel), most = MAX_INSTRUCTIONS;
  /* All those terms become a few vector instructions. */
  if (kernel->lanes == 1 && polly_terms_side_by_side(main_of(kernel)))
    most *= 3;
  if ((size * kernel->copies * kernel->vectors > most &&
       kernel->copies * kernel->vectors > 1) ||
      outlasts_exits(kernel) || !polly_spend(kernel->group.graph->planner, ops))
    return (struct polly_choice){NULL, INFINITY};
  return polly_priced(kernel->group.graph->planner, polly_kernel_nest(kernel));
}

static int requested_factor(const struct polly_kernel *kernel, int counter) {
  const struct polly_plan_settings *settings =
      kernel->group.graph->planner->settings;
  int size = settings->register_tile_sizes[counter];
  return size ? size : settings->default_register_tile_size;
}

/* A tile may take less than a line from each row at a time. More rows than L1
 * has ways would then fetch it again, if they are a power of two apart. */
static bool has_too_many_rows(const struct polly_kernel *kernel) {
  const struct polly_piece *main = main_of(kernel);
  const struct polly_work *work = main->work;
  /* Those of a window stay in the cache. */
  if (kernel->copies <= POLLY_L1_WAYS || kernel->unrolls ||
      (main->known & POLLY_BIT(kernel->jam)))
    return false;
  for (int i = 0; kernel->lanes == 1 && i < work->reads.count; i++)
    if (work->reads.at[i]->steps[kernel->jam] == POLLY_FAR)
      return true;
  return work->write->steps[kernel->jam] == POLLY_FAR &&
         work->write->varies + 1 == POLLY_BIT(main->statement->depth) &&
         kernel->vectors * kernel->lanes * work->write->type.bytes <
             kernel->group.graph->planner->target->line_bytes;
}

/* Tries more and more copies, for as long as that helps. */
static struct polly_choice best_copies(struct polly_kernel kernel) {
  static const int choices[] = {2, 4, 6, 8, 12, 16};
  if (kernel.jam == POLLY_NONE && !kernel.unrolls)
    return price(&kernel);
  kernel.copies = kernel.unrolls ? 0 : requested_factor(&kernel, kernel.jam);
  if (kernel.copies)
    return price(&kernel);
  struct polly_choice best = {NULL, INFINITY};
  for (size_t i = 0; i < sizeof choices / sizeof *choices; i++) {
    kernel.copies = choices[i];
    if (kernel.unrolls && (kernel.copies & (kernel.copies - 1)))
      continue;
    if (has_too_many_rows(&kernel))
      break;
    struct polly_choice choice = price(&kernel);
    if (!choice.tree || (choice.cost > 2 * best.cost && kernel.copies > 8))
      break;
    best = choice.cost < best.cost * growth_margin(&kernel) ? choice : best;
  }
  return best;
}

/* Are the lanes of some innermost access far apart? If `by_rows`, it must also
 * be contiguous along the innermost loop. */
static bool has_far_lanes(const struct polly_kernel *kernel, bool by_rows) {
  int innermost = main_of(kernel)->statement->depth - 1;
  POLLY_FOR_MEMBERS(p, kernel->group.members) {
    const struct polly_piece *piece = polly_member(kernel->group, p);
    int lane = polly_axis_find(kernel->axes[kernel->vector], piece)->counter;
    int last = piece->statement->depth - 1;
    for (int i = 0; last >= innermost && i <= piece->work->op_count; i++) {
      const struct polly_reference *r = polly_work_reference(piece->work, i);
      if (r && labs(r->steps[lane]) > 4L * r->type.bytes &&
          (!by_rows || (lane != last && labs(r->steps[last]) == r->type.bytes)))
        return true;
    }
  }
  return false;
}

static void consider(struct candidates *candidates,
                     struct polly_kernel kernel) {
  struct polly_choice best = {NULL, INFINITY};
  if (kernel.lanes > MAX_ROWS && !kernel.packs &&
      (kernel.skew || has_far_lanes(&kernel, false)))
    kernel.lanes = MAX_ROWS;
  /* With nothing jammed, the vectors alone must hide the latency of a sum. */
  const struct polly_piece *main = main_of(&kernel);
  bool is_bare_sum =
      kernel.jam == POLLY_NONE && !kernel.unrolls &&
      !(main->work->write->varies & POLLY_BIT(main->statement->depth - 1));
  int most = is_bare_sum ? 8 : 4;
  /* Each lane is then a stream of its own, and prefetchers follow only so many.
   */
  if (kernel.unrolls && !kernel.skew)
    most = 2;
  if (kernel.lanes == 1)
    most = 1;
  else
    most = (int)fmin(
        most, fmax(1, ceil(main->extents[kernel.vector] / kernel.lanes)));
  for (int vectors = 1; vectors <= most; vectors += vectors < 4 ? 1 : 4) {
    kernel.vectors = vectors;
    struct polly_choice choice = best_copies(kernel);
    if (choice.cost <
        best.cost * (vectors > 4 ? SCALAR_MARGIN : growth_margin(&kernel)))
      best = choice;
    /* More vectors gain a few times at the very most. */
    if (best.cost > 5 * candidates->limit)
      break;
  }
  if (best.cost >= candidates->limit)
    return;
  struct candidate candidate = {best, candidates->list.count};
  POLLY_PUSH(kernel.group.graph->planner->arena, candidates->list, candidate);
}

/* Axes that move the output go outside; sums run inside the tile. */
static polly_counters outer_axes(const struct polly_kernel *kernel) {
  const struct polly_piece *main = main_of(kernel);
  bool keeps_order = !kernel->group.graph->planner->settings->reschedule;
  polly_counters outer = 0;
  for (int c = kernel->group.level; c < main->statement->depth; c++)
    if (kernel->axes[c] && c != kernel->vector && c != kernel->jam &&
        !keeps_order && (main->work->write->varies & POLLY_BIT(c)) &&
        !(kernel->unrolls && c > kernel->vector))
      outer |= POLLY_BIT(c);
  return outer;
}

/* A recurrence along both of the two innermost loops: skewing the inner one
 * makes the copies independent within one of its iterations. */
static int wavefront_skew(const struct polly_kernel *kernel) {
  struct polly_group group = kernel->group;
  const struct polly_piece *main = main_of(kernel);
  int row = group.level, column = row + 1, skew = 0;
  POLLY_FOR_MEMBERS(p, group.members) {
    const struct polly_statement *statement = polly_member(group, p)->statement;
    if (statement->depth != column + 1 ||
        polly_shared_depth(statement, main->statement) != column + 1)
      return 0;
  }
  if (!(kernel->dependent & POLLY_BIT(row)) ||
      (~main->work->write->varies & (POLLY_BIT(row) | POLLY_BIT(column))) ||
      polly_llvm_can_vectorize(
          (struct polly_group){group.graph, group.members, column}))
    return 0;
  for (int i = 0; i < group.graph->edges.count; i++) {
    isl_map *pairs = polly_edge_pairs(group, group.graph->edges.at[i]);
    if (!pairs)
      continue;
    isl_set *distances = isl_set_lower_bound_si(
        isl_map_deltas(isl_map_copy(pairs)), isl_dim_set, row, 1);
    while (skew <= MAX_SKEW &&
           polly_may_hold(isl_map_from_range(isl_set_upper_bound_si(
               isl_set_copy(distances), isl_dim_set, column, -skew))))
      skew++;
    isl_set_free(distances);
  }
  return skew <= MAX_SKEW ? skew : 0;
}

static void consider_forms(struct candidates *candidates,
                           struct polly_kernel kernel) {
  const struct polly_planner *planner = kernel.group.graph->planner;
  kernel.outer = outer_axes(&kernel);
  consider(candidates, kernel);
  if (kernel.vector == POLLY_NONE)
    return;
  kernel.packs = planner->settings->tile && planner->target->may_allocate;
  if (kernel.packs)
    consider(candidates, kernel);
  if (kernel.jam != POLLY_NONE || !has_far_lanes(&kernel, true))
    return;
  kernel.packs = false;
  kernel.unrolls = true;
  kernel.outer = outer_axes(&kernel);
  consider(candidates, kernel);
}

static void consider_wavefronts(struct candidates *candidates,
                                struct polly_kernel kernel) {
  kernel.skew = wavefront_skew(&kernel);
  if (!kernel.skew)
    return;
  int row = kernel.jam = kernel.group.level;
  consider(candidates, kernel);
  kernel.jam = POLLY_NONE;
  kernel.vector = row;
  kernel.unrolls = true;
  kernel.lanes = polly_group_lanes(
      kernel.group, kernel.group.graph->planner->target->vector_bits, row);
  if (kernel.lanes > 1)
    consider(candidates, kernel);
}

/* Would any of the innermost work run in vectors? */
static bool has_lanes(const struct polly_kernel *kernel) {
  POLLY_FOR_MEMBERS(p, kernel->group.members) {
    const struct polly_piece *piece = polly_member(kernel->group, p);
    int lane = polly_axis_find(kernel->axes[kernel->vector], piece)->counter;
    if (piece->statement->depth == main_of(kernel)->statement->depth &&
        polly_work_has_vector_form(piece->work) &&
        !polly_piece_carries(kernel->group, p, lane))
      return true;
  }
  return false;
}

/* A short loop that bounds a sum of unknown length. Each of its copies would
 * need a guard in every iteration of the sum. */
static bool is_phase(const struct polly_piece *piece, int counter) {
  return (piece->known & POLLY_BIT(counter)) &&
         (piece->coupled[counter] & ~piece->known &
          ~piece->work->write->varies);
}

/* Long rows that share nothing and wait for nothing gain nothing from each
 * other's company, and may evict each other. */
static bool is_idle_jam(const struct polly_kernel *kernel) {
  enum { LONG_ROW = 100 };
  const struct polly_piece *main = main_of(kernel);
  bool is_idle =
      !kernel->group.level && kernel->vector == main->statement->depth - 1 &&
      main->extents[kernel->vector] >= LONG_ROW && !kernel->dependent;
  POLLY_FOR_MEMBERS(p, is_idle ? kernel->group.members : 0) {
    const struct polly_piece *piece = polly_member(kernel->group, p);
    const struct polly_work *work = piece->work;
    int copy = polly_axis_find(kernel->axes[kernel->jam], piece)->counter;
    int lane = polly_axis_find(kernel->axes[kernel->vector], piece)->counter;
    for (int i = 0; i < work->op_count; i++)
      is_idle &= !work->live[i] || !(work->varies[i] & POLLY_BIT(lane)) ||
                 (work->varies[i] & POLLY_BIT(copy));
    for (int i = 0; i <= work->op_count; i++) {
      const struct polly_reference *r = polly_work_reference(work, i);
      is_idle &= !r || r->steps[lane] != POLLY_FAR;
      for (int j = 0; r && j < work->reads.count; j++)
        is_idle &= polly_copies_apart(r, copy, work->reads.at[j]) <= 0 &&
                   polly_copies_apart(work->reads.at[j], copy, r) <= 0;
    }
  }
  return is_idle;
}

static void enumerate(struct candidates *candidates,
                      struct polly_kernel kernel) {
  const struct polly_planner *planner = kernel.group.graph->planner;
  int depth = main_of(&kernel)->statement->depth;
  if (planner->settings->reschedule)
    consider_wavefronts(candidates, kernel);
  for (kernel.vector = POLLY_NONE; kernel.vector < depth; kernel.vector++) {
    if (kernel.vector != POLLY_NONE) {
      kernel.lanes = polly_kernel_lanes(kernel.group, kernel.vector);
      if (!kernel.axes[kernel.vector] || kernel.lanes == 1 ||
          !has_lanes(&kernel))
        continue;
    }
    for (kernel.jam = POLLY_NONE; kernel.jam < depth; kernel.jam++)
      if (kernel.jam == POLLY_NONE ||
          (kernel.axes[kernel.jam] && kernel.jam != kernel.vector &&
           depth > kernel.group.level + 1 &&
           !is_phase(main_of(&kernel), kernel.jam) && !is_idle_jam(&kernel)))
        consider_forms(candidates, kernel);
  }
}

static int by_cost(const void *left, const void *right) {
  const struct candidate *a = left, *b = right;
  if (a->choice.cost != b->choice.cost)
    return a->choice.cost < b->choice.cost ? -1 : 1;
  return a->order - b->order;
}

static double margin_over(const struct polly_node *tree) {
  if (tree->kind == POLLY_JAM || tree->kind == POLLY_VECTOR)
    return 1;
  double margin = tree->lanes > 1 ? VECTOR_MARGIN : SCALAR_MARGIN;
  for (int i = 0; i < tree->children.count; i++)
    margin = fmax(margin, margin_over(tree->children.at[i]));
  return margin;
}

static void find_flows(struct polly_kernel *kernel) {
  struct polly_group group = kernel->group;
  for (int c = 0; c < POLLY_MAX_DEPTH; c++) {
    if (!kernel->axes[c] ||
        !polly_group_signs(group, kernel->axes[c], POLLY_NONE))
      continue;
    kernel->dependent |= POLLY_BIT(c);
    POLLY_FOR_MEMBERS(p, group.members) {
      const struct polly_piece *piece = polly_member(group, p);
      const struct polly_reference *write = piece->work->write;
      int counter = polly_axis_find(kernel->axes[c], piece)->counter;
      if (!write->temporary && (write->varies & POLLY_BIT(counter)) &&
          polly_group_signs(group, kernel->axes[c], write->array))
        kernel->exposed[c] |= POLLY_MEMBER(p);
    }
  }
}

struct polly_choice polly_search_kernel(struct polly_group group,
                                        struct polly_choice rival) {
  const struct polly_plan_settings *settings = group.graph->planner->settings;
  const struct polly_axis *axes[POLLY_MAX_DEPTH];
  polly_group_axes(group, axes);
  struct polly_kernel kernel = {.group = group,
                                .axes = axes,
                                .main = polly_group_main(group),
                                .vector = POLLY_NONE,
                                .jam = POLLY_NONE,
                                .lanes = 1,
                                .vectors = 1,
                                .copies = 1};
  find_flows(&kernel);
  struct candidates candidates = {.limit = rival.cost};
  double margin = rival.tree ? margin_over(rival.tree) : 1;
  candidates.limit *= settings->force && margin != 1 ? FORCED_MARGIN : margin;
  if (polly_has_requested_tiles(settings) &&
      main_of(&kernel)->statement->depth > group.level + 1 && axes[group.level])
    candidates.limit = INFINITY;
  if (settings->vectorize)
    enumerate(&candidates, kernel);
  else
    consider_forms(&candidates, kernel);
  if (candidates.list.count)
    qsort(candidates.list.at, candidates.list.count, sizeof(struct candidate),
          by_cost);
  for (int i = 0; i < candidates.list.count; i++)
    if (polly_group_allows(group, candidates.list.at[i].choice.tree))
      return candidates.list.at[i].choice;
  return rival;
}
