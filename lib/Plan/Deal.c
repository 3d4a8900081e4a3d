/* A phase of independent tiles, which are dealt out to the threads. */
#include "Sharer.h"
#include <math.h>
#include <stdlib.h>

/* Enough parts for a large machine to need no further axis. */
static const double MANY_PARTS = 256;
/* With less work than this, a loop only waits for its data. */
static const double STREAM_CYCLES_PER_BYTE = 0.5;
enum { MAX_AXES = 3, STRIP_BYTES = 512, LEAST_ROWS = 128 };

/* A thread that streams a narrow strip of an array down its rows prefetches its
 * neighbours' strips too, and so takes their lines away. */
static int least_strip(const struct polly_sharer *sharer,
                       struct polly_part part, const struct polly_path *path,
                       int counter) {
  const struct polly_piece *piece = path->leaf->piece;
  polly_counters inside = POLLY_BIT(piece->statement->depth) - 1;
  double instances = 1;
  for (int c = 0; c < piece->statement->depth; c++)
    instances *= piece->extents[c];
  for (int l = 0; l < part.level; l++)
    inside &= ~POLLY_BIT(path->bindings[l]->counter);
  for (int i = 0; inside != POLLY_BIT(counter) && i <= piece->work->op_count;
       i++) {
    const struct polly_reference *r = polly_work_reference(piece->work, i);
    if (r && !r->temporary && !(inside & ~r->varies) &&
        labs(r->steps[counter]) == r->type.bytes &&
        polly_part_cycles(sharer, part) <
            STREAM_CYCLES_PER_BYTE * instances * r->type.bytes)
      return (STRIP_BYTES + r->type.bytes - 1) / r->type.bytes;
  }
  return 1;
}

/* The tile that deals out the values of the loop at `level` of `path`. */
static struct polly_node *dealer(const struct polly_sharer *sharer,
                                 struct polly_part part,
                                 const struct polly_path *path, int level) {
  const struct polly_piece *piece = path->leaf->piece;
  int counter = path->bindings[level]->counter;
  int unit = polly_share_unit(sharer, path, counter);
  if (!sharer->planner->settings->threads.force)
    unit *= (least_strip(sharer, part, path, counter) + unit - 1) / unit;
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

/* Threads that take rows of the result touch neither each other's lines nor
 * pages, and the next nest often wants the same rows. But each then fetches and
 * packs what all rows share, so it needs many. */
static void put_rows_first(const struct polly_sharer *sharer,
                           const struct polly_piece *piece,
                           struct polly_node **tiles, int count) {
  for (int i = 1; i < count; i++) {
    struct polly_node *columns = tiles[i - 1], *rows = tiles[i];
    long step = piece->work->write
                    ->steps[polly_axis_find(columns->axis, piece)->counter];
    if (labs(step) != piece->work->write->type.bytes)
      continue;
    if (!rows->is_uneven)
      rows->least_share = sharer->planner->settings->threads.force
                              ? 2 * rows->unit
                              : LEAST_ROWS;
    tiles[i - 1] = rows;
    tiles[i] = columns;
    return;
  }
}

/* Takes the outermost axes that no dependence crosses. */
struct polly_choice polly_share_dealt(const struct polly_sharer *sharer,
                                      struct polly_part part) {
  const struct polly_path *path = polly_part_busiest(part);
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
        !polly_part_has_axis(part, path->loops[l]->axis, false))
      continue;
    tried |= POLLY_BIT(counter);
    struct polly_node *tile = dealer(sharer, part, path, l);
    double own = tile->size->typical / tile->unit;
    if (own < 2 || !polly_phase_is_legal(sharer, part, tile))
      continue;
    tiles[count++] = tile;
    parts *= own;
    known_parts *= piece->known & POLLY_BIT(counter) ? own : 1;
  }
  if (!count)
    return polly_priced(sharer->planner, NULL);
  put_rows_first(sharer, piece, tiles, count);
  const struct polly_node *tree = part.node;
  while (count--)
    tree = polly_rewrap(sharer->arena, tiles[count], tree);
  return polly_phase_priced(sharer, part, tree, fmin(POLLY_TEAM, parts));
}
