/* Time tiles: a few iterations of an outer loop pass over one part of the data
 * while it is in the cache. A tile is a parallelogram that is a few rows high
 * and as wide as the cache allows, and within a step it runs the plan that was
 * found for a whole step.
 *
 * Strips do the same for the stages of a pipeline, which have no loop around
 * them. */
#include "Planner.h"
#include <math.h>
#include <stdlib.h>

/* The rows that a tile leans over, in all its steps. */
static const double LEAN_2D = 64, LEAN_3D = 16, MAX_STEPS = 32;
/* Long rows from L3 are faster than short ones from L2, so a tile may be a few
 * times the size of L2. */
enum { TILE_IN_L2S = 3 };
enum { MIN_ROWS = 4, MIN_WIDTH = 8, LINE_CELLS = 64 };

struct time_tiles {
  struct polly_group group;
  struct polly_arena *arena;
  const struct polly_piece *main;
  const struct polly_node *step;
  int first; /* of the counters that are not time */
  const struct polly_axis *axes[POLLY_MAX_DEPTH];
  /* The main piece's other counters, from the largest stride down. */
  int space[POLLY_MAX_DEPTH], dimensions;
};

static void find_space(struct time_tiles *tiles) {
  const struct polly_reference *largest = tiles->main->work->write;
  polly_counters free = ~(POLLY_BIT(tiles->first) - 1);
  for (int i = 0; i < tiles->main->work->op_count; i++) {
    const struct polly_reference *read = polly_work_read(tiles->main->work, i);
    if (read && !read->temporary &&
        (largest->temporary || __builtin_popcount(read->varies & free) >
                                   __builtin_popcount(largest->varies & free)))
      largest = read;
  }
  if (tiles->group.level < tiles->first &&
      (largest->varies & POLLY_BIT(tiles->group.level)))
    return;
  for (int d = 0; d < largest->rank; d++)
    for (int c = 0; c < POLLY_MAX_DEPTH; c++)
      if (largest->subscripts[d].coefficients[c] && (free & POLLY_BIT(c))) {
        tiles->space[tiles->dimensions++] = c;
        free &= ~POLLY_BIT(c);
        break;
      }
}

/* Cells that differ only where no counter moves are planes of their own. */
static bool is_same_field(const struct polly_reference *a,
                          const struct polly_reference *b) {
  if (!polly_same_array(a, b))
    return false;
  for (int d = 0; d < a->rank && d < b->rank; d++) {
    bool moves = false;
    for (int c = 0; c < POLLY_MAX_DEPTH; c++)
      moves |=
          a->subscripts[d].coefficients[c] || b->subscripts[d].coefficients[c];
    if (!moves && a->subscripts[d].constant != b->subscripts[d].constant)
      return false;
  }
  return true;
}

static long bytes_per_point(const struct time_tiles *tiles) {
  POLLY_LIST(const struct polly_reference *) fields = {0};
  long bytes = 0;
  POLLY_FOR_MEMBERS(p, tiles->group.members) {
    const struct polly_work *work = polly_member(tiles->group, p)->work;
    for (int i = 0; i <= work->op_count; i++) {
      const struct polly_reference *reference = polly_work_reference(work, i);
      if (!reference || reference->temporary ||
          __builtin_popcount(reference->varies >> tiles->first) <
              tiles->dimensions)
        continue;
      int f = 0;
      while (f < fields.count && !is_same_field(fields.at[f], reference))
        f++;
      if (f == fields.count) {
        POLLY_PUSH(tiles->arena, fields, reference);
        bytes += reference->type.bytes;
      }
    }
  }
  return bytes ? bytes : 1;
}

/* By how much the tile moves along `counter` in each step. */
static double slope(const struct time_tiles *tiles, int counter) {
  isl_aff *row =
      polly_binding_row(polly_axis_find(tiles->axes[counter], tiles->main));
  long coefficient = 0;
  polly_val_to_long(
      isl_aff_get_coefficient_val(row, isl_dim_in, tiles->group.level),
      &coefficient);
  isl_aff_free(row);
  return (double)labs(coefficient);
}

/* What the step's register tiles need for a cache tile to fill them. */
static long unit_along(const struct time_tiles *tiles, int counter) {
  const struct polly_path *paths = polly_paths(tiles->arena, tiles->step);
  long unit = 1;
  for (int i = 0; paths && i < tiles->step->leaf_count; i++) {
    int own =
        polly_axis_find(tiles->axes[counter], paths[i].leaf->piece)->counter;
    for (int l = 0; l < paths[i].depth; l++) {
      long width = polly_node_width(paths[i].loops[l]), multiple = unit;
      while (paths[i].bindings[l]->counter == own && multiple % width)
        multiple += unit;
      unit = multiple <= 4L * LINE_CELLS ? multiple : unit;
    }
  }
  return unit;
}

/* As much of axis `space[d]` as the cache holds of `rows` rows. */
static struct polly_amount *width_for(const struct time_tiles *tiles, int d,
                                      double rows) {
  struct polly_arena *arena = tiles->arena;
  /* With one axis to cut, every step goes over the whole tile. */
  long l2_bytes = tiles->group.graph->planner->target->l2_bytes;
  long budget = rows > 1 ? l2_bytes * TILE_IN_L2S : l2_bytes / 3;
  struct polly_amount *bytes =
      polly_constant(arena, bytes_per_point(tiles) * (long)rows);
  for (int other = 0; other < tiles->dimensions; other++)
    if (other > d || (other < d && !tiles->axes[tiles->space[other]]))
      bytes = polly_combine(arena, POLLY_AMOUNT_PRODUCT, bytes,
                            polly_measure(arena, POLLY_AMOUNT_EXTENT,
                                          tiles->main, tiles->space[other]));
  struct polly_amount *width = polly_combine(
      arena, POLLY_AMOUNT_QUOTIENT, polly_constant(arena, budget), bytes);
  bool is_contiguous = d == tiles->dimensions - 1;
  width = polly_combine(
      arena, POLLY_AMOUNT_MAXIMUM, width,
      polly_constant(arena, is_contiguous                       ? LINE_CELLS
                            : tiles->first > tiles->group.level ? MIN_WIDTH
                                                                : 1));
  return polly_round_up(arena, width, unit_along(tiles, tiles->space[d]));
}

static const struct polly_node *build(const struct time_tiles *tiles) {
  struct polly_arena *arena = tiles->arena;
  int tiled[2], count = 0;
  for (int d = 0; d < tiles->dimensions && count < 2; d++)
    if (tiles->axes[tiles->space[d]])
      tiled[count++] = d;
  if (!count)
    return NULL;
  const struct polly_axis *time = polly_group_loop(tiles->group);
  const struct polly_node *tree =
      polly_wrap(arena, POLLY_LOOP, time, tiles->step);
  int outermost = tiles->space[tiled[0]];
  double lean = tiles->dimensions > 2 ? LEAN_3D : LEAN_2D;
  double rate = slope(tiles, outermost), rows = 1;
  double steps =
      rate ? fmax(2, fmin(MAX_STEPS, round(lean / rate))) : MAX_STEPS;
  if (count == 2) {
    long unit = unit_along(tiles, outermost);
    long height =
        tiles->dimensions > 2 ? unit : (MIN_ROWS + unit - 1) / unit * unit;
    tree = polly_tile(arena, tiles->axes[outermost],
                      polly_constant(arena, height), tree);
    rows = rate * (steps + 1) + (double)height;
  }
  int widest = tiled[count - 1];
  tree = polly_tile(arena, tiles->axes[tiles->space[widest]],
                    width_for(tiles, widest, rows), tree);
  return polly_tile(arena, time, polly_constant(arena, (long)steps), tree);
}

/* False if there is nothing for tiles to keep in the cache. */
static bool begin(struct time_tiles *tiles, struct polly_group group,
                  const struct polly_node *step, int first) {
  const struct polly_planner *planner = group.graph->planner;
  *tiles =
      (struct time_tiles){.group = group,
                          .arena = planner->arena,
                          .main = polly_member(group, polly_group_main(group)),
                          .step = step,
                          .first = first};
  find_space(tiles);
  double bytes = (double)bytes_per_point(tiles);
  for (int d = 0; d < tiles->dimensions; d++)
    bytes *= tiles->main->extents[tiles->space[d]];
  return tiles->dimensions && planner->settings->tile &&
         !group.graph->is_split && !group.graph->is_expanded &&
         bytes > (double)planner->target->l2_bytes;
}

static struct polly_choice strips_along(struct time_tiles *tiles,
                                        const struct polly_axis *axis) {
  tiles->axes[tiles->space[0]] = axis;
  struct polly_node *tile =
      polly_tile(tiles->arena, axis, width_for(tiles, 0, 1), tiles->step);
  tile->is_strip = true;
  return polly_priced(tiles->group.graph->planner, tile);
}

struct polly_choice polly_search_strips(struct polly_group group,
                                        struct polly_choice stages) {
  static const double LEAST_GAIN = 1.1;
  struct polly_choice none = polly_priced(group.graph->planner, NULL);
  struct time_tiles tiles;
  int counters[POLLY_MAX_PIECES];
  if (!begin(&tiles, group, stages.tree, group.level))
    return none;
  /* Shifts are work for isl, and do not change the price. */
  uint64_t matched = polly_group_match(group, tiles.space[0], NULL, counters);
  struct polly_axis *unshifted = POLLY_NEW(tiles.arena, struct polly_axis, 1);
  POLLY_FOR_MEMBERS(p, group.members) {
    polly_axis_bind(tiles.arena, unshifted, polly_member(group, p),
                    matched & POLLY_MEMBER(p) ? counters[p] : POLLY_NONE, NULL);
  }
  if (strips_along(&tiles, unshifted).cost * LEAST_GAIN > stages.cost)
    return none;
  const struct polly_axis *axis =
      polly_sloped_axis(group, tiles.step, tiles.space[0], false);
  struct polly_choice strips = axis ? strips_along(&tiles, axis) : none;
  return strips.tree && polly_group_allows(group, strips.tree) ? strips : none;
}

static const struct polly_node *without_strips(struct polly_arena *arena,
                                               const struct polly_node *tree) {
  if (tree->kind != POLLY_SEQUENCE)
    return tree->is_strip ? tree->children.at[0] : tree;
  const struct polly_node *all = NULL;
  for (int i = 0; i < tree->children.count; i++)
    all = polly_then(arena, all, without_strips(arena, tree->children.at[i]));
  return all;
}

struct polly_choice polly_search_time_tiles(struct polly_group group,
                                            const struct polly_node *step) {
  const struct polly_planner *planner = group.graph->planner;
  struct time_tiles tiles;
  if (!begin(&tiles, group, without_strips(planner->arena, step),
             group.level + 1) ||
      !polly_group_signs(group, polly_group_loop(group), POLLY_NONE))
    return polly_priced(planner, NULL);
  /* With no skew to find, a register tile can take in the outer loop. */
  polly_group_axes(group, tiles.axes);
  bool is_permutable = true;
  for (int d = 0; d < tiles.dimensions; d++)
    is_permutable &= tiles.axes[tiles.space[d]] != NULL;
  if (is_permutable)
    return polly_priced(planner, NULL);
  for (int d = 0; d < tiles.dimensions; d++)
    tiles.axes[tiles.space[d]] =
        polly_sloped_axis(group, tiles.step, tiles.space[d], true);
  const struct polly_node *tree = build(&tiles);
  return polly_priced(planner,
                      tree && polly_group_allows(group, tree) ? tree : NULL);
}
