/* The time of a block in the core: the worst of its arithmetic, its loads, its
 * stores and its longest chain of latencies. */
#include "Block.h"
#include <math.h>

static const double POINTER_REGISTERS = 11, WINDOW = 100, BORDER_SHARE = 0.05;
static const double LOOP_START_CYCLES = 6, ACROSS_LANES_CYCLES = 4;
/* Each instruction also costs compile time and room in the code cache. */
static const double SIZE_PENALTY = 1.0 / 4000;

static double instructions(const struct usage *usage) {
  return usage->arithmetic + usage->shuffles + usage->loads + usage->stores;
}

static double cycles_of(const struct polly_target *target,
                        const struct usage *usage, double chain) {
  double bounds[] = {usage->multiplies / target->fma_ports,
                     (usage->arithmetic + usage->shuffles) /
                         (target->fma_ports + 1),
                     usage->shuffles / 1.5,
                     usage->divider,
                     usage->waits,
                     usage->loads / 1.8,
                     usage->stores,
                     chain};
  double worst = 0;
  for (size_t i = 0; i < sizeof bounds / sizeof *bounds; i++)
    worst = fmax(worst, bounds[i]);
  /* Ports are never filled perfectly. */
  return worst + usage->alone + instructions(usage) / 24;
}

/* Where a bound cuts through register tiles, they run masked and partly empty.
 * Returns the part by which that adds to the leaf's instructions. */
static double masking(const struct polly_trips *leaf) {
  const struct polly_path *path = leaf->path;
  double factor = 0;
  for (int l = 0; l < path->depth; l++) {
    const struct polly_node *loop = path->loops[l];
    int counter = path->bindings[l]->counter;
    if (loop->kind != POLLY_JAM && loop->kind != POLLY_VECTOR)
      continue;
    bool is_skewed = polly_path_is_wavefront(path);
    polly_counters others =
        is_skewed ? POLLY_BIT(path->bindings[path->depth - 1]->counter)
                  : path->leaf->piece->coupled[counter];
    double other = 0, width = polly_node_width(loop);
    for (int c = 0; c < POLLY_MAX_DEPTH; c++)
      if (others & POLLY_BIT(c))
        other = fmax(other, leaf->spans[0][c]);
    /* Lanes that slide over a short window are nearly all in use. */
    double waste = is_skewed                                     ? 6
                   : loop->kind == POLLY_VECTOR && other < width ? 0.2
                                                                 : 2;
    /* Every row of a wavefront begins and ends in such tiles. */
    double length = is_skewed ? other : fmax(other, leaf->spans[0][counter]);
    if (other > 1)
      factor += waste * fmin(1, width / length);
  }
  return factor;
}

/* Adds the loads and stores for what the registers cannot hold. Returns how
 * many values that is. */
static double add_spills(struct block *block) {
  /* Operands then pass through registers, unless one broadcast is all. */
  if (!block->target->has_memory_operands &&
      (block->each.arithmetic > block->each.multiplies || !block->once.stores))
    block->registers += 4 + (block->once.stores ? 0 : block->each.loads / 3);
  double spills = fmax(0, block->registers - block->target->registers);
  block->each.loads +=
      2 * spills + fmax(0, block->pointers - POINTER_REGISTERS);
  block->each.stores += 2 * spills;
  return spills;
}

/* The chains of short loops overlap from one start to the next, unless they go
 * on in the loop around or a masked store is between. */
static double exposed_chain(const struct block *block) {
  const struct polly_trips *leaves = block->leaves;
  const struct polly_path *path = leaves->path;
  int outermost = path->depth ? path->depth - 1 : 0;
  while (outermost > 0 && path->loops[outermost - 1]->kind == POLLY_LOOP &&
         (path->leaf->piece->recurrent &
          ~path->leaf->piece->work->write->varies &
          POLLY_BIT(path->bindings[outermost - 1]->counter)))
    outermost--;
  double length = leaves->starts[path->depth] / leaves->starts[outermost] *
                  instructions(&block->each);
  return block->chain * fmax(leaves->masked, length / (length + WINDOW));
}

/* For each iteration: the loop itself, and a share of what its start costs. */
static double overhead(const struct block *block, double trips) {
  const struct polly_path *path = block->leaves->path;
  bool is_tile = block->copies * block->lanes > 1;
  double start = cycles_of(block->target, &block->once, 0);
  if (is_tile && block->lanes == 1 &&
      polly_terms_side_by_side(path->leaf->piece)) {
    int counter = path->bindings[path->depth - 1]->counter;
    bool has_no_loop =
        trips == 1 && (path->leaf->piece->known & POLLY_BIT(counter));
    return ACROSS_LANES_CYCLES +
           (start + (has_no_loop ? 0 : LOOP_START_CYCLES)) / trips;
  }
  return (is_tile ? 1.3 : 0.3) +
         (start + (is_tile ? LOOP_START_CYCLES : 2)) / trips;
}

double polly_run_cycles(const struct polly_planner *planner,
                        const struct polly_trips *leaves, int count,
                        const struct polly_trips *all, int all_count) {
  const struct polly_path *path = leaves->path;
  struct block block = {.target = planner->target,
                        .leaves = leaves,
                        .count = count,
                        .all = all,
                        .all_count = all_count,
                        .copies = 1,
                        .vectors = 1,
                        .lanes = 1,
                        .registers = 1 + !planner->target->has_fma};
  for (int l = 0; l < path->depth; l++) {
    const struct polly_node *loop = path->loops[l];
    if (loop->kind == POLLY_JAM)
      block.copies = loop->factor;
    if (loop->lanes > 1) {
      block.vectors = loop->factor;
      block.lanes = loop->lanes;
    }
  }
  double runs = 0, stretch = 1, waste = 0, trips = path->depth ? 0 : 1;
  for (int i = 0; i < count; i++) {
    bool is_border = leaves[i].path->leaf->piece->is_border;
    if (is_border && (runs || i + 1 < count))
      continue;
    polly_add_leaf(&block, i);
    stretch = leaves[i].iterations / leaves[i].runs;
    if (path->depth)
      trips = fmax(trips, leaves[i].starts[path->depth] /
                              leaves[i].starts[path->depth - 1]);
    waste = fmax(waste, masking(&leaves[i]));
    runs = fmax(runs, leaves[i].runs * (is_border ? BORDER_SHARE : 1));
  }
  double spills = add_spills(&block);
  /* A narrow iteration waits as long as a wide one. */
  double chain = exposed_chain(&block) * fmax(1, stretch);
  double side_by_side =
      path->depth
          ? polly_side_by_side_gain(&block, planner->scop->fears_overlap)
          : 1;
  double cycles = cycles_of(block.target, &block.each, chain) / side_by_side +
                  spills + overhead(&block, trips);
  cycles += waste * instructions(&block.each) / 3;
  /* At the ends of a wavefront, the cells of its lanes move one by one. */
  if (block.lanes > 1 && polly_path_is_wavefront(path))
    cycles += waste * 1.2 * block.copies * block.vectors * block.lanes;
  cycles = fmax(cycles, block.outer_chain * stretch / ceil(trips));
  /* Borders and masks come with versions of their own. */
  double versions = waste ? 2 : 1;
  for (int i = 0; i < count; i++)
    versions += leaves[i].path->leaf->piece->is_border;
  return runs * cycles *
         (1 +
          versions * instructions(&block.each) / side_by_side * SIZE_PENALTY);
}
