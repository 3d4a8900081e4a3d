/* What the files that price a block share. */
#ifndef POLLY_BLOCK_H
#define POLLY_BLOCK_H
#include "Planner.h"

struct usage {
  double multiplies, arithmetic, shuffles, divider, loads, stores;
  double alone; /* cycles that overlap nothing else */
};

struct block {
  const struct polly_target *target;
  const struct polly_trips *leaves, *all;
  int count, all_count;
  int copies, vectors, lanes;
  struct usage each, once; /* for each iteration, and for each loop start */
  double registers, pointers;
  double chain, outer_chain; /* through an iteration, and through a start */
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

/* Transfers.c: adds `count` loads or stores to `*transfers`, with the shuffles
 * that they need. */
void polly_add_transfer(const struct block *block, const struct roles *roles,
                        const struct polly_reference *reference, double count,
                        struct usage *usage, double *transfers);

#endif
