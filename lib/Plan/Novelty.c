/* Statements repeat each other's loads and operations, and so do copies. The
 * emitter does each once, so each is priced once. */
#include "Block.h"
#include <math.h>
#include <stdlib.h>

long polly_copies_apart(const struct polly_reference *a, int jam,
                        const struct polly_reference *b) {
  if (!polly_same_array(a, b) || a->varies != b->varies || a->rank != b->rank)
    return -1;
  long apart = 0;
  for (int d = 0; d < a->rank; d++) {
    const struct polly_subscript *x = &a->subscripts[d], *y = &b->subscripts[d];
    for (int c = 0; c < POLLY_MAX_DEPTH; c++)
      if (x->coefficients[c] != y->coefficients[c])
        return -1;
    long gap = labs(x->constant - y->constant);
    long step = jam == POLLY_NONE ? 0 : labs(x->coefficients[jam]);
    if (gap && (!step || gap % step))
      return -1;
    apart = gap ? gap / step : apart;
  }
  return apart;
}

static double novel_part(struct block *block,
                         const struct polly_reference *read, int jam) {
  struct priced *priced = &block->priced;
  double part = 1;
  for (int i = 0; part && i < priced->read_count && i < REMEMBERED_READS; i++) {
    long apart = polly_copies_apart(priced->reads[i], jam, read);
    if (apart >= 0)
      part = fmin(part, (double)apart / block->copies);
  }
  if (part)
    priced->reads[priced->read_count++ % REMEMBERED_READS] = read;
  return part;
}

double polly_novelty(struct block *block, int leaf, int index, int jam) {
  const struct polly_work *work = block->leaves[leaf].path->leaf->piece->work;
  const struct polly_reference *read = polly_work_read(work, index);
  if (read)
    return novel_part(block, read, jam);
  int origin = work->ops[index].origin;
  if (origin == POLLY_NONE)
    return 1;
  unsigned short *first =
      &block->priced.first_leaves[origin % REMEMBERED_ORIGINS];
  if (!*first)
    *first = leaf + 1;
  return *first == leaf + 1;
}
