/* Decides whether a plan is worth having, and from which sizes on. */
#include "Planner.h"
#include <math.h>

/* What the plan must gain at any size that it accepts: the model's error. */
static const double LEAST_GAIN = 1.25;
/* That error is larger where loops are short. */
static const double SHORT_GAIN = 1.5;
/* Beyond the first of these extents it is the caches that make a difference. */
static const double IN_CACHE = 64, MEDIUM = 200, LARGEST = 1 << 18;
/* The call, and the run-time check of each array against the others. */
static const double CALL_CYCLES = 80, PAIR_CYCLES = 4;

struct comparison {
  const struct polly_planner *planner;
  const struct polly_node *tree, *source;
  const struct polly_node
      *scalar; /* the source, where its loops are too short for vectors */
  const struct polly_path *rows; /* one whose lanes each write a row, or NULL */
  bool is_crowded;
  bool streams; /* tiles that lean follow the source's rows, and gain only past
                   L2 */
};

static double gain(const struct comparison *c, struct polly_scale scale) {
  const struct polly_scop *scop = c->planner->scop;
  double arrays = 0;
  for (int i = 0; i < scop->arrays.count; i++)
    arrays += scop->arrays.at[i].kind != POLLY_ARRAY_TEMPORARY;
  scale.streams = c->streams;
  double source = polly_tree_cost(c->planner, c->source, scale);
  if (c->scalar != c->source && (scale.limit || scale.other_limit))
    source = fmin(source,
                  LEAST_GAIN * polly_tree_cost(c->planner, c->scalar, scale));
  scale.is_crowded = c->is_crowded;
  /* That is priced at its worst, and needs no margin. */
  double cycles = polly_tree_cost(c->planner, c->tree, scale) /
                  (c->is_crowded ? LEAST_GAIN : 1);
  return source / (cycles + CALL_CYCLES + PAIR_CYCLES * arrays * arrays);
}

static const struct polly_scale TYPICAL = {0};

static double instances(const struct polly_piece *piece,
                        polly_counters counters, struct polly_scale scale) {
  double count = 1;
  for (int c = 0; c < piece->statement->depth; c++)
    if (counters & POLLY_BIT(c))
      count *= polly_scaled_extent(piece, c, scale);
  return count;
}

const struct polly_path *polly_busiest_path(const struct polly_path *paths,
                                            int count) {
  const struct polly_path *best = paths;
  double most = 0;
  for (int i = 0; i < count; i++) {
    const struct polly_piece *piece = paths[i].leaf->piece;
    double own = instances(piece, ~0U, TYPICAL);
    if (piece->index != POLLY_NONE && !piece->is_border && own > most) {
      best = &paths[i];
      most = own;
    }
  }
  return best;
}

static polly_counters largest_array(const struct polly_piece *piece) {
  polly_counters best = 0;
  for (int i = 0; i <= piece->work->op_count; i++) {
    const struct polly_reference *r = polly_work_reference(piece->work, i);
    if (r && !r->temporary &&
        instances(piece, r->varies, TYPICAL) > instances(piece, best, TYPICAL))
      best = r->varies;
  }
  return best;
}

/* How far all extents can shrink before the gain is gone. */
static struct polly_scale smallest(const struct comparison *comparison) {
  struct polly_scale scale = {.other_limit = LARGEST}, next = scale;
  do {
    scale = next;
    next.other_limit = round(scale.other_limit / M_SQRT2);
  } while (scale.other_limit > 1 &&
           gain(comparison, next) >=
               (next.other_limit < IN_CACHE / 2 ? SHORT_GAIN : LEAST_GAIN));
  return scale;
}

/* The same for some of them, with the others typical or at `other_limit`. */
static double enough(const struct comparison *comparison,
                     const struct polly_piece *piece, polly_counters counters,
                     double other_limit) {
  if (!(counters & ~piece->known))
    return 1;
  struct polly_scale scale = {piece, counters,
                              .limit = other_limit ? IN_CACHE : 4 * IN_CACHE};
  while (scale.limit > 1) {
    struct polly_scale next = {piece, counters,
                               .limit = round(scale.limit / M_SQRT2)};
    struct polly_scale other = {piece, counters, next.limit,
                                .other_limit = other_limit};
    double least = next.limit < IN_CACHE / 8 ? SHORT_GAIN : LEAST_GAIN;
    /* Where the caches bring the gain, it is enough that the rest loses
     * nothing. */
    if (!other_limit && !comparison->rows)
      least = 1;
    if (gain(comparison, next) < least ||
        (other_limit && gain(comparison, other) < least))
      break;
    scale = next;
  }
  /* One row or column past a whole tile then costs several tiles' time. */
  if (comparison->rows && scale.limit >= IN_CACHE / 4)
    scale.limit = round(scale.limit * M_SQRT2);
  return instances(piece, counters, scale);
}

/* A loop that was taken to be short may be long, and then suit LLVM's vectors.
 * The plan may lose then, or else gain only in whole tiles. */
static void weigh_long_window(const struct comparison *comparison,
                              struct polly_plan *plan,
                              const struct polly_path *path, int counter) {
  enum { LONG_LOOP = 1024 };
  const struct polly_piece *piece = polly_whole_of(path->leaf->piece);
  if ((piece->known & POLLY_BIT(counter)) ||
      piece->extents[counter] >= IN_CACHE)
    return;
  struct polly_scale scale = {piece, POLLY_BIT(counter), LONG_LOOP,
                              IN_CACHE / 2, .grows = true};
  int vector = polly_path_find(path, POLLY_VECTOR);
  if (vector != POLLY_NONE && gain(comparison, scale) < LEAST_GAIN)
    polly_require_least(plan, piece, POLLY_BIT(path->bindings[vector]->counter),
                        polly_node_width(path->loops[vector]));
  scale.other_limit = 0;
  if (gain(comparison, scale) >= LEAST_GAIN)
    return;
  scale.limit = piece->extents[counter];
  do
    scale.limit = ceil(scale.limit * M_SQRT2);
  while (scale.limit < LONG_LOOP && gain(comparison, scale) >= LEAST_GAIN);
  polly_require_below(plan, piece, counter, (long)scale.limit);
}

static void add_thresholds(const struct comparison *comparison,
                           struct polly_plan *plan) {
  const struct polly_path *path =
      polly_busiest_path(plan->paths, plan->tree->leaf_count);
  const struct polly_piece *whole = polly_whole_of(path->leaf->piece);
  struct polly_scale scale = smallest(comparison);
  polly_counters counters =
      scale.other_limit > IN_CACHE ? largest_array(whole) : ~0U;
  /* Between this size and the next, which fails, there is still a margin. */
  struct polly_scale margin = {.other_limit = scale.other_limit};
  if (margin.other_limit < IN_CACHE / 2)
    margin.other_limit *= 0.8;
  polly_require_least(plan, whole, counters,
                      instances(whole, counters, margin));

  /* However much work there is, one short loop or a small output can leave
   * lanes empty or a pack unused. */
  bool gains_in_cache = scale.other_limit <= IN_CACHE;
  for (int c = 0; c < whole->statement->depth; c++)
    polly_require_least(
        plan, whole, POLLY_BIT(c),
        enough(comparison, whole, POLLY_BIT(c), gains_in_cache ? MEDIUM : 0));
  /* So can two at once. */
  int depth = whole->statement->depth;
  polly_counters output = whole->work->write->varies;
  for (polly_counters some = 0; gains_in_cache && some + 1 < POLLY_BIT(depth);
       some++)
    if (__builtin_popcount(some) > 1 && (depth == 3 || some == output))
      polly_require_least(plan, whole, some,
                          enough(comparison, whole, some, MEDIUM));
  for (int c = 0; c < depth; c++)
    weigh_long_window(comparison, plan, path, c);
  polly_require_full_tiles(plan, path, gains_in_cache);
}

/* The distance between the rows that the lanes write, if they each write one.
 */
static const struct polly_stride *row_stride(const struct polly_scop *scop,
                                             const struct polly_path *path) {
  const struct polly_reference *write = path->leaf->piece->work->write;
  int level = polly_path_find(path, POLLY_VECTOR);
  if (level == POLLY_NONE || polly_reference_storage(write) ||
      scop->arrays.at[write->array].kind != POLLY_ARRAY_MEMORY)
    return NULL;
  for (int d = 0; d + 1 < write->rank; d++)
    if (write->subscripts[d].coefficients[path->bindings[level]->counter])
      return &scop->arrays.at[write->array].strides[d];
  return NULL;
}

/* Only those in the deepest loops matter. */
static const struct polly_path *row_writer(const struct polly_plan *plan) {
  int count = plan->tree->leaf_count;
  int depth =
      polly_busiest_path(plan->paths, count)->leaf->piece->statement->depth;
  for (const struct polly_path *path = plan->paths; path < plan->paths + count;
       path++)
    if (path->leaf->piece->statement->depth >= depth &&
        row_stride(plan->scop, path))
      return path;
  return NULL;
}

static void weigh_crowding(struct comparison comparison,
                           struct polly_plan *plan) {
  const struct polly_path *path = comparison.rows;
  comparison.is_crowded = true;
  const struct polly_piece *whole = polly_whole_of(path->leaf->piece);
  polly_counters rows =
      POLLY_BIT(path->bindings[polly_path_find(path, POLLY_VECTOR)]->counter);
  double least = gain(&comparison, TYPICAL) < LEAST_GAIN
                     ? (double)POLLY_AMOUNT_LIMIT
                     : enough(&comparison, whole, rows, 0);
  if (least >= 2)
    plan->crowding = (struct polly_crowding){
        row_stride(plan->scop, path), polly_at_least(plan, whole, rows, least)};
}

bool polly_plan_weigh(const struct polly_planner *planner,
                      struct polly_plan *plan, const struct polly_node *tree,
                      const struct polly_node *source) {
  struct comparison comparison = {planner, tree, source,
                                  polly_without_vectors(planner->arena, source),
                                  .rows = row_writer(plan)};
  if (gain(&comparison, TYPICAL) < LEAST_GAIN)
    return false;
  comparison.streams =
      polly_path_leans(polly_busiest_path(plan->paths, plan->tree->leaf_count));
  add_thresholds(&comparison, plan);
  if (comparison.rows)
    weigh_crowding(comparison, plan);
  return true;
}
