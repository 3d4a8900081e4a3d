/* Statements that do the same to adjacent cells were once a short loop. LLVM's
 * SLP vectorizer puts them side by side in vectors again, which makes a scalar
 * block faster than it looks. */
#include "Block.h"
#include "polly/Bundle.h"
#include <math.h>
#include <stdlib.h>

/* What is left of that gain after broadcasts and shuffles. */
static const double EFFICIENCY = 0.75;

static const struct polly_work *work_of(const struct block *block, int leaf) {
  return block->leaves[leaf].path->leaf->piece->work;
}

static bool is_next_or_same(const struct polly_reference *a,
                            const struct polly_reference *b) {
  if (!a || !b || a->temporary || b->temporary)
    return true;
  long bytes = polly_distance(a, b);
  return bytes == 0 || bytes == a->type.bytes;
}

/* Does `b` do to the next cell what `a` does? */
static bool follows(const struct polly_work *a, const struct polly_work *b) {
  bool same = a->op_count == b->op_count && b->guard == POLLY_NONE &&
              polly_distance(a->write, b->write) == a->write->type.bytes;
  for (int i = 0; same && i < a->op_count; i++)
    same = a->ops[i].opcode == b->ops[i].opcode &&
           is_next_or_same(polly_work_read(a, i), polly_work_read(b, i));
  return same;
}

/* How many statements follow that one in turn, or precede it. */
static int neighbours(const struct block *block, int leaf, bool forwards,
                      int most) {
  for (int l = 0; most > 0 && l < block->count; l++)
    if (follows(work_of(block, forwards ? leaf : l),
                work_of(block, forwards ? l : leaf)))
      return 1 + neighbours(block, l, forwards, most - 1);
  return 0;
}

static int lanes_for(const struct block *block, int leaf) {
  int most =
      block->target->preferred_bits / work_of(block, leaf)->write->type.bits;
  int count = 1 + neighbours(block, leaf, true, most - 1);
  count += neighbours(block, leaf, false, most - count);
  return 1 << (int)log2(count);
}

/* Given a scatter instruction, the loop vectorizer comes first and takes even
 * a loop over large structures, which does not make it faster. */
static bool is_scattered(const struct block *block, int leaf) {
  const struct polly_path *path = block->leaves[leaf].path;
  const struct polly_reference *write = work_of(block, leaf)->write;
  int counter = path->bindings[path->depth - 1]->counter;
  return block->target->vector_bits == 512 && counter != POLLY_NONE &&
         !(path->leaf->piece->known & POLLY_BIT(counter)) &&
         labs(write->steps[counter]) >
             (long)POLLY_MAX_INTERLEAVE * write->type.bytes;
}

double polly_side_by_side_gain(const struct block *block) {
  double all = 0, left = 0;
  for (int l = 0; l < block->count; l++) {
    const struct polly_work *work = work_of(block, l);
    if (work->write->temporary)
      continue;
    all += work->op_count;
    left += work->op_count / (is_scattered(block, l)
                                  ? 1
                                  : fmax(1, EFFICIENCY * lanes_for(block, l)));
  }
  return all ? all / left : 1;
}
