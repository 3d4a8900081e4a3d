/* What the files that price a block share. */
#ifndef POLLY_BLOCK_H
#define POLLY_BLOCK_H
#include "Planner.h"

struct usage {
  double multiplies, arithmetic, shuffles, divider, loads, stores;
  double waits; /* of stores for their lines */
  double alone; /* cycles that overlap nothing else */
};

enum { REMEMBERED_READS = 256, REMEMBERED_ORIGINS = 4096 };

/* What has been priced so far. */
struct priced {
  int read_count;
  const struct polly_reference *reads[REMEMBERED_READS];
  unsigned short first_leaves[REMEMBERED_ORIGINS]; /* by origin, plus one */
};

struct block {
  const struct polly_target *target;
  const struct polly_trips *leaves, *all;
  int count, all_count;
  int copies, vectors, lanes;
  struct usage each, once; /* for each iteration, and for each loop start */
  double registers, pointers;
  double chain, outer_chain; /* through an iteration, and through a start */
  struct priced priced;
};

/* The counters of one leaf that the block's loops go through. */
struct roles {
  const struct polly_piece *piece;
  int jam, vector, innermost;
  bool is_serial;
};

static inline int lanes_of(const struct block *block, const struct roles *roles,
                           polly_counters varies) {
  return varies & POLLY_BIT(roles->vector) && !roles->is_serial ? block->lanes
                                                                : 1;
}

/* Usage.c */
void polly_add_leaf(struct block *block, int leaf);

/* Transfers.c: adds `count` loads or stores to `*transfers`, with the shuffles
 * that they need. */
void polly_add_transfer(const struct block *block, const struct roles *roles,
                        const struct polly_reference *reference, double count,
                        struct usage *usage, double *transfers);

void polly_add_look_up(const struct block *block, const struct roles *roles,
                       int index, double count, struct usage *usage);

/* Novelty.c: by how many copies is `b` ahead of `a`? -1 if they never meet. */
long polly_copies_apart(const struct polly_reference *a, int jam,
                        const struct polly_reference *b);
/* The part of an operation's copies that earlier ones have not done already. */
double polly_novelty(struct block *block, int leaf, int index, int jam);

/* SideBySide.c: how many times faster LLVM makes a block. */
double polly_side_by_side_gain(const struct block *block, bool fears_overlap);

#endif
