/* What the files that share a plan among threads have in common. */
#ifndef POLLY_SHARER_H
#define POLLY_SHARER_H
#include "Planner.h"

/* The team that plans are priced for, and what a pipeline makes of one. */
static const double POLLY_TEAM = 8, POLLY_PIPELINE_YIELD = 0.6;

struct polly_sharer {
  struct polly_group all;
  const struct polly_planner *planner;
  struct polly_arena *arena;
  const struct polly_path *paths; /* of the tree as it was given */
  int leaf_count;
  bool is_cut; /* that tree comes from a cut at a crossing */
};

/* A subtree, whose leaves are `paths`, inside `level` loops. */
struct polly_part {
  const struct polly_node *node;
  const struct polly_path *paths;
  int level;
};

/* Phase.c: what every way of sharing a part needs to know. */
/* `tree` inside the loops around the part. */
const struct polly_node *polly_part_replace(const struct polly_sharer *sharer,
                                            struct polly_part part,
                                            const struct polly_node *tree);
/* May `phase`, which is the part inside shared tiles, take its place? */
bool polly_phase_is_legal(const struct polly_sharer *sharer,
                          struct polly_part part,
                          const struct polly_node *phase);
/* On one thread, for all the times that it runs. */
double polly_part_cycles(const struct polly_sharer *sharer,
                         struct polly_part part);
double polly_part_starts(struct polly_part part);
/* `phase`, and its price if `overlap` threads are at work in it. */
struct polly_choice polly_phase_priced(const struct polly_sharer *sharer,
                                       struct polly_part part,
                                       const struct polly_node *phase,
                                       double overlap);
double polly_barrier_cycles(const struct polly_sharer *sharer,
                            struct polly_part part);
const struct polly_path *polly_part_busiest(struct polly_part part);
/* Does the axis give every leaf a counter, which if `may_lean` may be skewed?
 */
bool polly_part_has_axis(struct polly_part part, const struct polly_axis *axis,
                         bool may_lean);
/* Values of the counter that make whole register tiles and cache lines. */
int polly_share_unit(const struct polly_sharer *sharer,
                     const struct polly_path *path, int counter);

/* Deal.c and Stages.c: the part as one phase. */
struct polly_choice polly_share_dealt(const struct polly_sharer *sharer,
                                      struct polly_part part);
struct polly_choice polly_share_pipelined(const struct polly_sharer *sharer,
                                          struct polly_part part);

/* Regroup.c: the statements of a part. There are no members if it has only some
 * of their instances, or lies in other loops than the source's. */
struct polly_group polly_part_group(const struct polly_sharer *sharer,
                                    struct polly_part part);
/* Sequences that do the same as the part but may be easier to share, or NULL.
 */
const struct polly_node *polly_part_unfused(const struct polly_sharer *sharer,
                                            struct polly_part part);
const struct polly_node *polly_part_cut(const struct polly_sharer *sharer,
                                        struct polly_part part);

#endif
