/* Shares a plan among threads. The tree is cut into phases with a barrier after
 * each. A phase is a subtree inside new tiles, which say who runs what; all
 * threads go through the loops around the phases. */
#include "Sharer.h"
#include <math.h>

/* What a team must gain in all, and in one phase. */
static const double LEAST_GAIN = 1.5, PHASE_GAIN = 1.2;

static struct polly_choice alone(const struct polly_sharer *sharer,
                                 struct polly_part part) {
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
  return polly_phase_priced(sharer, part, tile, 1);
}

/* Are its packs read nowhere else? Each thread can then have its own. */
static bool keeps_its_packs(const struct polly_sharer *sharer,
                            struct polly_part part) {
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

static struct polly_choice share(const struct polly_sharer *sharer,
                                 struct polly_part part);

/* Neighbours that run alone make one phase. */
static struct polly_choice one_by_one(const struct polly_sharer *sharer,
                                      struct polly_part part) {
  struct polly_choice all = {NULL, 0};
  struct polly_part child = part, run = {NULL, part.paths, part.level};
  for (int i = 0; i <= part.node->children.count; i++) {
    struct polly_choice own = {NULL, 0};
    if (i < part.node->children.count) {
      child.node = part.node->children.at[i];
      bool feeds_others = !keeps_its_packs(sharer, child);
      /* A pack cannot outlive the tiles that it was made for. */
      if (feeds_others && sharer->is_cut)
        return (struct polly_choice){NULL, INFINITY};
      own = feeds_others ? alone(sharer, child) : share(sharer, child);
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
    run = (struct polly_part){NULL, child.paths, part.level};
  }
  return all;
}

static struct polly_choice in_phases(const struct polly_sharer *sharer,
                                     struct polly_part part) {
  const struct polly_node *node = part.node;
  if (node->kind == POLLY_SEQUENCE)
    return one_by_one(sharer, part);
  if (node->kind != POLLY_LOOP && !node->origin)
    return (struct polly_choice){NULL, INFINITY};
  struct polly_choice body =
      share(sharer, (struct polly_part){node->children.at[0], part.paths,
                                        part.level + 1});
  if (body.tree->sharing == POLLY_ALONE)
    return (struct polly_choice){NULL, INFINITY};
  struct polly_node *loop = polly_rewrap(sharer->arena, node, body.tree);
  loop->sharing = POLLY_TOGETHER;
  return (struct polly_choice){loop, body.cost};
}

/* Shares `sequence`, which may be NULL, in the place of the part. */
static struct polly_choice instead(struct polly_sharer sharer,
                                   struct polly_part part,
                                   const struct polly_node *sequence) {
  if (!sequence || sequence->kind != POLLY_SEQUENCE)
    return (struct polly_choice){NULL, INFINITY};
  sharer.paths =
      polly_paths(sharer.arena, polly_part_replace(&sharer, part, sequence));
  sharer.leaf_count = sequence->leaf_count;
  return one_by_one(&sharer,
                    (struct polly_part){sequence, sharer.paths, part.level});
}

static struct polly_choice cut(const struct polly_sharer *sharer,
                               struct polly_part part) {
  struct polly_sharer sides = *sharer;
  sides.is_cut = true;
  return instead(sides, part,
                 part.node->axis ? polly_part_cut(sharer, part) : NULL);
}

static struct polly_choice unfused(const struct polly_sharer *sharer,
                                   struct polly_part part) {
  return instead(*sharer, part,
                 part.node->axis && !sharer->is_cut
                     ? polly_part_unfused(sharer, part)
                     : NULL);
}

static struct polly_choice share(const struct polly_sharer *sharer,
                                 struct polly_part part) {
  struct polly_choice (*const ways[])(const struct polly_sharer *,
                                      struct polly_part) = {
      polly_share_dealt, cut, in_phases, polly_share_pipelined, unfused};
  struct polly_choice best = alone(sharer, part);
  double barriers = polly_barrier_cycles(sharer, part);
  /* Nothing beats this by enough to pay for the search. */
  double ideal =
      (best.cost - barriers) / (POLLY_TEAM * POLLY_PIPELINE_YIELD) + barriers;
  double limit = best.cost / (barriers ? PHASE_GAIN : 1);
  for (size_t i = 0; i < POLLY_LENGTH(ways) && ideal < limit; i++) {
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
  struct polly_sharer sharer = {all,
                                planner,
                                planner->arena,
                                polly_paths(planner->arena, tree),
                                tree->leaf_count,
                                false};
  struct polly_part whole = {tree, sharer.paths, 0};
  struct polly_choice choice = share(&sharer, whole);
  bool gains = planner->settings->threads.force ||
               choice.cost * LEAST_GAIN < polly_part_cycles(&sharer, whole);
  return gains && choice.tree->sharing != POLLY_ALONE ? choice.tree : NULL;
}
