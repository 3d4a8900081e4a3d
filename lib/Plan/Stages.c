/* A phase that is a pipeline. No dependence goes backward along a tile, so a
 * stage can follow the one before it at the distance of a tile. */
#include "Sharer.h"
#include <math.h>

enum { STAGE_ROWS = 16, STAGE_COLUMNS = 512 };

static bool is_cache_tile(const struct polly_node *node) {
  return node->kind == POLLY_TILE && !node->origin;
}

static int counter_of(const struct polly_axis *axis,
                      const struct polly_path *path) {
  return polly_axis_find(axis, path->leaf->piece)->counter;
}

/* Of nested tiles, the innermost marks progress and the others make stages. */
static struct polly_node *in_stages(const struct polly_sharer *sharer,
                                    const struct polly_path *path,
                                    const struct polly_node *tile) {
  const struct polly_node *body = tile->children.at[0];
  bool is_last = !is_cache_tile(body);
  struct polly_node *stage = polly_rewrap(
      sharer->arena, tile, is_last ? body : in_stages(sharer, path, body));
  stage->sharing = is_last ? POLLY_PROGRESS : POLLY_STAGES;
  stage->unit = polly_share_unit(sharer, path, counter_of(tile->axis, path));
  return stage;
}

static struct polly_choice from_tiles(const struct polly_sharer *sharer,
                                      struct polly_part part,
                                      const struct polly_node *tiles) {
  const struct polly_path *path = polly_part_busiest(part);
  const struct polly_node *tree = in_stages(sharer, path, tiles);
  if (!polly_phase_is_legal(sharer, part, tree))
    return polly_priced(sharer->planner, NULL);
  double overlap = POLLY_TEAM;
  for (const struct polly_node *tile = tree; tile->sharing;
       tile = tile->children.at[0]) {
    const struct polly_binding *binding =
        polly_axis_find(tile->axis, path->leaf->piece);
    double extent = binding->counter == POLLY_NONE
                        ? 1
                        : binding->piece->extents[binding->counter];
    if (tile == tree)
      overlap = fmin(overlap, extent / tile->unit);
    else if (tile->sharing == POLLY_PROGRESS && tiles != part.node)
      overlap =
          fmin(overlap, POLLY_PROGRESS_SHRINK * extent / tile->size->typical);
  }
  return polly_phase_priced(sharer, part, tree, overlap * POLLY_PIPELINE_YIELD);
}

static const struct polly_node *tiled(const struct polly_sharer *sharer,
                                      const struct polly_path *path,
                                      const struct polly_axis *axis, long size,
                                      const struct polly_node *body) {
  int unit = polly_share_unit(sharer, path, counter_of(axis, path));
  size = sharer->planner->settings->threads.force ? unit : size;
  return polly_tile(
      sharer->arena, axis,
      polly_constant(sharer->arena, (size + unit - 1) / unit * unit), body);
}

/* Stages of the part's own loop, which make progress along `columns`. */
static struct polly_choice along(const struct polly_sharer *sharer,
                                 struct polly_part part,
                                 const struct polly_axis *columns) {
  const struct polly_path *path = polly_part_busiest(part);
  const struct polly_axis *rows = path->loops[part.level]->axis;
  if (!columns || !polly_part_has_axis(part, columns, true) ||
      counter_of(columns, path) == counter_of(rows, path))
    return polly_priced(sharer->planner, NULL);
  return from_tiles(
      sharer, part,
      tiled(sharer, path, rows, STAGE_ROWS,
            tiled(sharer, path, columns, STAGE_COLUMNS, part.node)));
}

struct polly_choice polly_share_pipelined(const struct polly_sharer *sharer,
                                          struct polly_part part) {
  if (is_cache_tile(part.node) && is_cache_tile(part.node->children.at[0]))
    return from_tiles(sharer, part, part.node);
  const struct polly_path *path = polly_part_busiest(part);
  const struct polly_node *const *loops = &path->loops[part.level];
  if (path->depth < part.level + 2 || loops[0]->kind == POLLY_TILE ||
      !polly_part_has_axis(part, loops[0]->axis, true))
    return polly_priced(sharer->planner, NULL);
  struct polly_choice choice =
      along(sharer, part, loops[1]->kind == POLLY_TILE ? NULL : loops[1]->axis);
  /* An interval recurrence has its second axis in several loops. */
  struct polly_group group = polly_part_group(sharer, part);
  const struct polly_axis *axes[POLLY_MAX_DEPTH] = {0};
  if (!choice.tree && group.members)
    polly_group_axes(group, axes);
  for (int c = 0; c < POLLY_MAX_DEPTH && !choice.tree; c++)
    choice = along(sharer, part, axes[c]);
  return choice;
}
