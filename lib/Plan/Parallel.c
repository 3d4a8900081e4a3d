/* Shares a plan among threads. The tree is cut into phases with a barrier after
 * each. A phase is a subtree inside new tiles, which say who runs what; all
 * threads go through the loops around the phases. */
#include "Planner.h"
#include <math.h>
#include <stdlib.h>

/* The team that plans are priced for, and what it must gain in all and in
 * one phase. */
static const double TEAM = 8, LEAST_GAIN = 1.5, PHASE_GAIN = 1.2,
                    PIPELINE_YIELD = 0.6;
/* Enough parts for a large machine to need no further axis. */
static const double MANY_PARTS = 256;
enum { MAX_AXES = 3, STAGE_ROWS = 64, STAGE_COLUMNS = 512 };

struct sharer {
  struct polly_group all;
  const struct polly_planner *planner;
  struct polly_arena *arena;
  const struct polly_path *paths; /* of the tree as it was given */
  int leaf_count;
};

/* A subtree, whose leaves are `paths`, inside `level` loops. */
struct part {
  const struct polly_node *node;
  const struct polly_path *paths;
  int level;
};

static const struct polly_node *in_place(const struct sharer *sharer,
                                         struct part part,
                                         const struct polly_node *tree) {
  for (int l = part.level - 1; l >= 0; l--)
    tree = polly_rewrap(sharer->arena, part.paths->loops[l], tree);
  return tree;
}

static bool is_legal(const struct sharer *sharer, struct part part,
                     const struct polly_node *tree) {
  return polly_group_allows(sharer->all, in_place(sharer, part, tree));
}

static double serial_cycles(const struct sharer *sharer, struct part part) {
  return polly_priced(sharer->planner, in_place(sharer, part, part.node)).cost;
}

static double starts_of(const struct polly_path *path, int level) {
  double starts = 1;
  for (int l = 0; l < level; l++) {
    const struct polly_binding *binding = path->bindings[l];
    const struct polly_amount *size = path->loops[l]->size;
    if (binding->counter != POLLY_NONE)
      starts *= fmax(1, binding->piece->extents[binding->counter] /
                            (size ? size->typical : 1));
  }
  return starts;
}

static double barrier_cycles(const struct sharer *sharer, struct part part) {
  return sharer->planner->settings->threads.force
             ? 0
             : POLLY_BARRIER_CYCLES * starts_of(part.paths, part.level);
}

static struct polly_choice alone(const struct sharer *sharer,
                                 struct part part) {
  struct polly_axis *axis = POLLY_NEW(sharer->arena, struct polly_axis, 1);
  for (int i = 0; i < part.node->leaf_count; i++) {
    const struct polly_piece *piece = part.paths[i].leaf->piece;
    polly_axis_bind(sharer->arena, axis, piece, POLLY_NONE,
                    isl_aff_zero_on_domain_space(
                        isl_set_get_space(piece->statement->domain)));
  }
  struct polly_node *tile = polly_tile(
      sharer->arena, axis, polly_constant(sharer->arena, 1), part.node);
  tile->sharing = POLLY_ALONE;
  return (struct polly_choice){tile, serial_cycles(sharer, part) +
                                         barrier_cycles(sharer, part)};
}

static bool reaches_all(struct part part, const struct polly_axis *axis,
                        bool may_lean) {
  for (int i = 0; i < part.node->leaf_count; i++) {
    const struct polly_binding *binding =
        polly_axis_find(axis, part.paths[i].leaf->piece);
    if (!binding || binding->counter == POLLY_NONE ||
        (binding->row && !may_lean))
      return false;
  }
  return true;
}

/* Whole register tiles, and whole cache lines of the result. */
static int unit_of(const struct sharer *sharer, const struct polly_path *path,
                   int counter) {
  if (counter == POLLY_NONE)
    return 1;
  int width = 1;
  for (int l = 0; l < path->depth; l++)
    if (path->bindings[l]->counter == counter &&
        polly_node_width(path->loops[l]) > width)
      width = polly_node_width(path->loops[l]);
  long step = labs(path->leaf->piece->work->write->steps[counter]);
  int unit = width;
  while (step && step < sharer->planner->target->line_bytes / unit &&
         !sharer->planner->settings->threads.force)
    unit += width;
  return unit;
}

/* The tile that deals out the values of the loop at `level` of `path`. */
static struct polly_node *dealer(const struct sharer *sharer, struct part part,
                                 const struct polly_path *path, int level) {
  const struct polly_piece *piece = path->leaf->piece;
  int counter = path->bindings[level]->counter;
  int unit = unit_of(sharer, path, counter);
  struct polly_node *tile = polly_tile(
      sharer->arena, path->loops[level]->axis,
      polly_round_up(sharer->arena, polly_extent(sharer->arena, piece, counter),
                     unit),
      part.node);
  polly_counters fixed = 0;
  for (int l = 0; l < part.level; l++)
    if (path->loops[l]->kind == POLLY_LOOP)
      fixed |= POLLY_BIT(path->bindings[l]->counter);
  tile->sharing = POLLY_DEALT;
  tile->is_independent = true;
  tile->unit = unit;
  tile->is_uneven = piece->coupled[counter] & ~fixed & ~POLLY_BIT(counter);
  return tile;
}

/* Takes the outermost axes that no dependence crosses. */
static struct polly_choice dealt(const struct sharer *sharer,
                                 struct part part) {
  const struct polly_path *path =
      polly_busiest_path(part.paths, part.node->leaf_count);
  const struct polly_piece *piece = path->leaf->piece;
  struct polly_node *tiles[MAX_AXES];
  polly_counters tried = 0;
  int count = 0;
  double parts = 1, known_parts = 1;
  for (int l = part.level; l < path->depth - (count > 0) && count < MAX_AXES &&
                           known_parts < MANY_PARTS;
       l++) {
    int counter = path->bindings[l]->counter;
    if (path->loops[l]->origin || (tried & POLLY_BIT(counter)) ||
        !reaches_all(part, path->loops[l]->axis, false))
      continue;
    tried |= POLLY_BIT(counter);
    struct polly_node *tile = dealer(sharer, part, path, l);
    double own = tile->size->typical / tile->unit;
    if (own < 2 || !is_legal(sharer, part, tile))
      continue;
    tiles[count++] = tile;
    parts *= own;
    known_parts *= piece->known & POLLY_BIT(counter) ? own : 1;
  }
  if (!count)
    return (struct polly_choice){NULL, INFINITY};
  const struct polly_node *tree = part.node;
  while (count--)
    tree = polly_rewrap(sharer->arena, tiles[count], tree);
  return (struct polly_choice){tree,
                               serial_cycles(sharer, part) / fmin(TEAM, parts) +
                                   barrier_cycles(sharer, part)};
}

static bool is_cache_tile(const struct polly_node *node) {
  return node->kind == POLLY_TILE && !node->origin;
}

/* Of nested tiles, the innermost marks progress and the others make stages. */
static struct polly_node *in_stages(const struct sharer *sharer,
                                    const struct polly_path *path,
                                    const struct polly_node *tile) {
  const struct polly_node *body = tile->children.at[0];
  bool is_last = !is_cache_tile(body);
  struct polly_node *stage = polly_rewrap(
      sharer->arena, tile, is_last ? body : in_stages(sharer, path, body));
  stage->sharing = is_last ? POLLY_PROGRESS : POLLY_STAGES;
  stage->unit = unit_of(
      sharer, path, polly_axis_find(tile->axis, path->leaf->piece)->counter);
  return stage;
}

/* Tiles on the two outermost loops of a part that has none. */
static const struct polly_node *with_tiles(const struct sharer *sharer,
                                           struct part part) {
  const struct polly_path *path =
      polly_busiest_path(part.paths, part.node->leaf_count);
  const struct polly_node *tree = part.node;
  if (path->depth < part.level + 2)
    return NULL;
  for (int l = part.level + 1; l >= part.level; l--) {
    if (path->loops[l]->kind == POLLY_TILE ||
        !reaches_all(part, path->loops[l]->axis, true))
      return NULL;
    int unit = unit_of(sharer, path, path->bindings[l]->counter);
    long size = l == part.level ? STAGE_ROWS : STAGE_COLUMNS;
    size = sharer->planner->settings->threads.force ? unit : size;
    tree = polly_tile(
        sharer->arena, path->loops[l]->axis,
        polly_constant(sharer->arena, (size + unit - 1) / unit * unit), tree);
  }
  return tree;
}

/* No dependence goes backward along a tile, so a stage can follow the one
 * before it at the distance of a tile. */
static struct polly_choice pipelined(const struct sharer *sharer,
                                     struct part part) {
  const struct polly_node *tiles =
      is_cache_tile(part.node) && is_cache_tile(part.node->children.at[0])
          ? part.node
          : with_tiles(sharer, part);
  if (!tiles || !is_legal(sharer, part, tiles))
    return (struct polly_choice){NULL, INFINITY};
  const struct polly_path *path =
      polly_busiest_path(part.paths, part.node->leaf_count);
  const struct polly_piece *piece = path->leaf->piece;
  const struct polly_node *tree = in_stages(sharer, path, tiles);
  double overlap = TEAM;
  for (const struct polly_node *tile = tree; tile->sharing;
       tile = tile->children.at[0]) {
    int counter = polly_axis_find(tile->axis, piece)->counter;
    double extent = counter == POLLY_NONE ? 1 : piece->extents[counter];
    if (tile == tree)
      overlap = fmin(overlap, extent / tile->unit);
    else if (tile->sharing == POLLY_PROGRESS && tiles != part.node)
      overlap = fmin(overlap, 2 * extent / tile->size->typical);
  }
  return (struct polly_choice){tree, serial_cycles(sharer, part) /
                                             (overlap * PIPELINE_YIELD) +
                                         barrier_cycles(sharer, part)};
}

/* The dependences do not cover what the planner's own copies do, and calls
 * that set errno in turn must do so on one thread. */
static bool may_be_shared(struct part part) {
  for (int i = 0; i < part.node->leaf_count; i++) {
    const struct polly_piece *piece = part.paths[i].leaf->piece;
    const struct polly_temporary *written = piece->work->write->temporary;
    if (piece->statement->pinned ||
        (piece->index == POLLY_NONE && !(written && written->is_local)))
      return false;
  }
  return true;
}

/* A pack stays in the phase that reads it, on the thread that reads it. */
static bool keeps_its_packs(const struct sharer *sharer, struct part part) {
  for (int i = 0; i < part.node->leaf_count; i++) {
    const struct polly_temporary *written =
        part.paths[i].leaf->piece->work->write->temporary;
    for (int j = 0; written && written->is_local && j < sharer->leaf_count;
         j++) {
      const struct polly_path *other = &sharer->paths[j];
      if ((other < part.paths || other >= part.paths + part.node->leaf_count) &&
          polly_work_uses(other->leaf->piece->work, written))
        return false;
    }
  }
  return true;
}

static struct polly_choice share(const struct sharer *sharer, struct part part);

/* Neighbours that run alone make one phase. */
static struct polly_choice one_by_one(const struct sharer *sharer,
                                      struct part part) {
  struct polly_choice all = {NULL, 0};
  struct part child = part, run = {NULL, part.paths, part.level};
  for (int i = 0; i <= part.node->children.count; i++) {
    struct polly_choice own = {NULL, 0};
    if (i < part.node->children.count) {
      child.node = part.node->children.at[i];
      if (!keeps_its_packs(sharer, child))
        return (struct polly_choice){NULL, INFINITY};
      own = share(sharer, child);
      child.paths += child.node->leaf_count;
      if (own.tree->sharing == POLLY_ALONE) {
        run.node = polly_then(sharer->arena, run.node, child.node);
        continue;
      }
    }
    struct polly_choice before =
        run.node ? alone(sharer, run) : (struct polly_choice){NULL, 0};
    all.tree = polly_then(sharer->arena, all.tree,
                          polly_then(sharer->arena, before.tree, own.tree));
    all.cost += before.cost + own.cost;
    run = (struct part){NULL, child.paths, part.level};
  }
  return all;
}

static struct polly_choice in_phases(const struct sharer *sharer,
                                     struct part part) {
  const struct polly_node *node = part.node;
  if (node->kind == POLLY_SEQUENCE)
    return one_by_one(sharer, part);
  if (node->kind != POLLY_LOOP && !node->origin)
    return (struct polly_choice){NULL, INFINITY};
  struct polly_choice body = share(
      sharer, (struct part){node->children.at[0], part.paths, part.level + 1});
  if (body.tree->sharing == POLLY_ALONE)
    return (struct polly_choice){NULL, INFINITY};
  struct polly_node *loop = polly_rewrap(sharer->arena, node, body.tree);
  loop->sharing = POLLY_TOGETHER;
  return (struct polly_choice){loop, body.cost};
}

static struct polly_choice share(const struct sharer *sharer,
                                 struct part part) {
  struct polly_choice (*const ways[])(const struct sharer *, struct part) = {
      dealt, in_phases, pipelined};
  struct polly_choice best = alone(sharer, part);
  double barriers = barrier_cycles(sharer, part);
  /* Nothing beats this by enough to pay for the search. */
  double ideal = (best.cost - barriers) / (TEAM * PIPELINE_YIELD) + barriers;
  double limit = best.cost / (barriers ? PHASE_GAIN : 1);
  for (size_t i = 0; i < sizeof ways / sizeof *ways && ideal < limit; i++) {
    if (ways[i] != in_phases && !may_be_shared(part))
      continue;
    struct polly_choice choice = ways[i](sharer, part);
    if (choice.tree && choice.cost < limit) {
      best = choice;
      limit = choice.cost;
    }
  }
  return best;
}

const struct polly_node *polly_share(struct polly_group all,
                                     const struct polly_node *tree) {
  const struct polly_planner *planner = all.graph->planner;
  struct sharer sharer = {all, planner, planner->arena,
                          polly_paths(planner->arena, tree), tree->leaf_count};
  struct part whole = {tree, sharer.paths, 0};
  struct polly_choice choice = share(&sharer, whole);
  bool gains = planner->settings->threads.force ||
               choice.cost * LEAST_GAIN < serial_cycles(&sharer, whole);
  return gains && choice.tree->sharing != POLLY_ALONE ? choice.tree : NULL;
}

static struct polly_estimate estimate(const struct polly_plan *plan,
                                      const struct polly_piece *piece,
                                      polly_counters counters, double typical) {
  struct polly_arena *arena = plan->scop->arena;
  while (piece->parent)
    piece = piece->parent;
  struct polly_amount *product = polly_constant(arena, 1);
  for (int c = 0; c < piece->statement->depth; c++)
    if (counters & POLLY_BIT(c))
      product = polly_combine(arena, POLLY_AMOUNT_PRODUCT, product,
                              polly_extent(arena, piece, c));
  polly_amount_resolve(plan->scop, product);
  return (struct polly_estimate){product, typical / product->typical};
}

void polly_plan_measure_phases(const struct polly_planner *planner,
                               struct polly_plan *plan,
                               const struct polly_node *tree) {
  struct sharer sharer = {.planner = planner, .arena = planner->arena};
  const struct polly_path *paths = polly_paths(planner->arena, tree);
  for (int first = 0; first < tree->leaf_count;) {
    int level = polly_path_phase(&paths[first]);
    struct part part = {paths[first].loops[level], &paths[first], level};
    const struct polly_path *path =
        polly_busiest_path(part.paths, part.node->leaf_count);
    polly_counters around = 0;
    for (int l = 0; l < level; l++)
      around |= POLLY_BIT(path->bindings[l]->counter);
    POLLY_PUSH(
        planner->arena, plan->barriers,
        estimate(plan, path->leaf->piece, around, starts_of(path, level)));
    if (part.node->sharing != POLLY_ALONE)
      POLLY_PUSH(
          planner->arena, plan->shared_cycles,
          estimate(plan, path->leaf->piece, ~0U, serial_cycles(&sharer, part)));
    first += part.node->leaf_count;
  }
}
