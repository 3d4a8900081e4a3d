/* Estimates a tree's time: cycles in the core, plus cycles lost to misses. */
#include "Planner.h"
#include <math.h>

/* The time of a narrow iteration, as a part of a wide one's. It shares fewer
 * loads, unless the other register loop still gives it many results. */
static double narrow_share(const struct polly_path *path,
                           const struct polly_node *loop) {
  if (loop->kind == POLLY_JAM) {
    /* With fewer than four vectors, one copy of a sum waits for itself. */
    int vector = polly_path_find(path, POLLY_VECTOR);
    bool is_sum = vector != POLLY_NONE &&
                  path->loops[path->depth - 1]->kind == POLLY_LOOP;
    double copies = is_sum ? fmax(2, 6.0 / path->loops[vector]->factor) : 2;
    return fmin(1.5, copies * loop->edge_lanes / loop->factor);
  }
  int jam = polly_path_find(path, POLLY_JAM);
  bool is_busy = jam != POLLY_NONE && path->loops[jam]->factor >= 6;
  return fmin(1.5, (is_busy ? 1.5 : 2.0) / loop->factor);
}

/* A register loop has wide iterations, and narrow ones at the edge. */
static void add_register_trips(struct polly_trips *trips,
                               const struct polly_node *loop, double extent,
                               bool is_known) {
  bool is_plain = loop->kind == POLLY_LOOP;
  double width = is_plain ? loop->lanes : polly_node_width(loop);
  /* Many sizes are multiples of a power of two. */
  double expected = width / (exp2(round(log2(width))) == width ? 3 : 2);
  double rest = is_known || extent < width ? fmod(extent, width) : expected;
  double wide = (extent - rest) / width, narrow = rest / loop->edge_lanes;
  if (loop->edge_lanes > 1)
    narrow = is_known || extent < width ? ceil(narrow) : narrow + 0.5;
  double share = narrow_share(trips->path, loop);
  trips->iterations *= wide + narrow;
  if (!is_plain && loop->edge_lanes > 1)
    trips->masked = fmax(trips->masked, narrow / (wide + narrow));
  trips->runs *= wide + narrow * (is_plain ? 1 : share);
}

/* A loop inside the borders of a window has the window's parameter too, but
 * does not get shorter with it. */
static bool shrinks_with(const struct polly_piece *piece, int counter,
                         const struct polly_piece *other, int other_counter) {
  uint64_t own = piece->parameters[counter],
           theirs = other->parameters[other_counter];
  return own == theirs ||
         (theirs && !(theirs & ~own) &&
          piece->extents[counter] <= other->extents[other_counter]);
}

double polly_scaled_extent(const struct polly_piece *piece, int counter,
                           struct polly_scale scale) {
  double limit = scale.other_limit;
  bool grows = false;
  for (int c = 0; c < POLLY_MAX_DEPTH; c++)
    if ((scale.counters & POLLY_BIT(c)) &&
        shrinks_with(piece, counter, scale.piece, c)) {
      limit = scale.limit;
      grows = scale.grows;
    }
  if (!limit || (piece->known & POLLY_BIT(counter)))
    return piece->extents[counter];
  return (grows ? fmax : fmin)(limit, piece->extents[counter]);
}

static void count_trips(struct polly_trips *trips, struct polly_scale scale) {
  const struct polly_path *path = trips->path;
  const struct polly_piece *piece = path->leaf->piece;
  double *spans = trips->spans[0];
  polly_counters known = piece->known;
  for (int c = 0; c < POLLY_MAX_DEPTH; c++)
    spans[c] = 1;
  for (int l = 0; l < path->depth; l++) {
    int c = path->bindings[l]->counter;
    if (c != POLLY_NONE)
      spans[c] = polly_scaled_extent(piece, c, scale);
  }
  trips->is_crowded = scale.is_crowded;
  trips->is_scaled = scale.limit || scale.other_limit;
  trips->starts[0] = trips->iterations = trips->runs = 1;
  for (int l = 0; l < path->depth; l++) {
    const struct polly_node *loop = path->loops[l];
    int c = path->bindings[l]->counter;
    double extent = c == POLLY_NONE ? 1 : spans[c];
    if (loop->origin && c != POLLY_NONE)
      extent = polly_scaled_extent(path->bindings[l]->piece, c, scale);
    double inside =
        fmin(extent, loop->kind == POLLY_TILE ? loop->size->typical
                                              : polly_node_width(loop));
    trips->starts[l + 1] = trips->starts[l] * extent / inside;
    if (loop->kind == POLLY_TILE ||
        (loop->kind == POLLY_LOOP && loop->lanes == 1)) {
      trips->iterations *= extent / inside;
      trips->runs *= extent / inside;
    } else {
      add_register_trips(trips, loop, extent, known & POLLY_BIT(c));
    }
    if (loop->kind == POLLY_TILE && inside < extent)
      known |= POLLY_BIT(c);
    for (int other = 0; other < POLLY_MAX_DEPTH; other++)
      trips->spans[l + 1][other] =
          other == c ? fmin(inside, spans[c]) : spans[other];
    spans = trips->spans[l + 1];
  }
}

/* Finding the bounds of the loops that begin at this leaf. The innermost one is
 * priced with its block. */
static double bounds_cycles(const struct polly_trips *leaf, int index) {
  static const double LOOP_CYCLES = 3, TILE_CYCLES = 15;
  double cycles = 0;
  for (int l = 0; l + 1 < leaf->path->depth; l++)
    if (leaf->path->first_leaves[l] == index)
      cycles += leaf->starts[l] * (leaf->path->loops[l]->kind == POLLY_LOOP
                                       ? LOOP_CYCLES
                                       : TILE_CYCLES);
  return cycles;
}

double polly_tree_cost(const struct polly_planner *planner,
                       const struct polly_node *tree,
                       struct polly_scale scale) {
  struct polly_arena *arena = polly_arena_create();
  int count = tree->leaf_count;
  const struct polly_path *paths = polly_paths(arena, tree);
  double cycles = INFINITY;
  if (paths) {
    struct polly_trips *leaves = POLLY_NEW(arena, struct polly_trips, count);
    for (int i = 0; i < count; i++) {
      leaves[i].path = &paths[i];
      count_trips(&leaves[i], scale);
    }
    cycles = polly_traffic_cycles(planner, leaves, count, scale.streams);
    for (int i = 0; i < count; i++)
      cycles += bounds_cycles(&leaves[i], i);
    for (int first = 0, end = 0; first < count; first = end) {
      while (end < count && paths[end].run == paths[first].run)
        end++;
      cycles +=
          polly_run_cycles(planner, leaves + first, end - first, leaves, count);
    }
  }
  polly_arena_destroy(arena);
  return cycles;
}

struct polly_choice polly_priced(const struct polly_planner *planner,
                                 const struct polly_node *tree) {
  return (struct polly_choice){
      tree, tree ? polly_tree_cost(planner, tree, (struct polly_scale){0})
                 : INFINITY};
}
