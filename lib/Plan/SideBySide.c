/* Statements that do the same to adjacent cells were once a short loop, and so
 * were such terms of an integer sum. LLVM's SLP vectorizer puts them side by
 * side in vectors again, which makes a scalar block faster than it looks. */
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

/* Given gather and scatter instructions, the loop vectorizer comes first and
 * takes even a loop over far cells, which does not make it faster. */
static bool is_scattered(const struct block *block, int leaf,
                         const struct polly_reference *reference) {
  enum { LEAST_ITERATIONS = 16 };
  const struct polly_path *path = block->leaves[leaf].path;
  int counter = path->bindings[path->depth - 1]->counter;
  return block->target->vector_bits == 512 && block->copies == 1 &&
         counter != POLLY_NONE &&
         path->leaf->piece->extents[counter] >= LEAST_ITERATIONS &&
         labs(reference->steps[counter]) >
             (long)POLLY_MAX_INTERLEAVE * reference->type.bytes;
}

static int count_of(const struct polly_work *work, enum polly_opcode opcode) {
  int count = 0;
  for (int i = 0; i < work->op_count; i++)
    count += work->live[i] && work->ops[i].opcode == opcode;
  return count;
}

static const struct polly_reference *
middle_term(const struct polly_work *work) {
  return work->reads.at[work->reads.count / 2];
}

int polly_terms_side_by_side(const struct polly_piece *piece) {
  enum { LEAST_TERMS = 8 };
  const struct polly_work *work = piece->work;
  if (work->write->type.kind != POLLY_TYPE_INTEGER ||
      work->ops[work->value].opcode != POLLY_OP_ADD ||
      !(piece->recurrent & ~work->write->varies &
        POLLY_BIT(piece->statement->depth - 1)) ||
      work->reads.count < LEAST_TERMS)
    return 0;
  const struct polly_reference *term = middle_term(work);
  int terms = 0;
  for (int i = 0; i < work->reads.count; i++)
    terms += labs(polly_distance(term, work->reads.at[i])) <
             (long)work->reads.count * term->type.bytes;
  terms = (int)fmin(terms, count_of(work, POLLY_OP_ADD));
  return terms < LEAST_TERMS || term->temporary ? 0 : terms;
}

/* One instruction widens, subtracts and sums bytes. */
static bool sums_bytes(const struct polly_work *work) {
  return work->write->type.kind == POLLY_TYPE_INTEGER &&
         work->ops[work->value].opcode == POLLY_OP_ADD && work->reads.count &&
         middle_term(work)->type.bytes == 1 && !count_of(work, POLLY_OP_MUL);
}

static double gain_of_sum(const struct block *block, int leaf) {
  const struct polly_work *work = work_of(block, leaf);
  int terms = polly_terms_side_by_side(block->leaves[leaf].path->leaf->piece);
  if (!terms || is_scattered(block, leaf, middle_term(work)))
    return 1;
  if (sums_bytes(work))
    return 4 * fmin(terms, block->target->preferred_bits / 8.0);
  return EFFICIENCY *
         fmin(terms,
              (double)block->target->preferred_bits / work->write->type.bits) /
         2;
}

/* Scalar code branches around the structures that a test leaves out, and those
 * may be nearly all. */
static bool may_be_skipped(const struct block *block, int leaf) {
  for (int l = 0; work_of(block, leaf)->guard != POLLY_NONE && l < block->count;
       l++)
    if (polly_write_one_structure(block->leaves[leaf].path->leaf->piece,
                                  block->leaves[l].path->leaf->piece))
      return true;
  return false;
}

static double gain_of_fields(const struct block *block, int leaf,
                             bool fears_overlap) {
  static const double SKIPPING_GAIN = 16;
  if (block->copies > 1)
    return 1;
  if (may_be_skipped(block, leaf))
    return SKIPPING_GAIN;
  return fears_overlap || is_scattered(block, leaf, work_of(block, leaf)->write)
             ? 1
             : EFFICIENCY * lanes_for(block, leaf);
}

/* The loop vectorizer's sums of bytes get that instruction too. */
static double gain_of_vectors(const struct block *block) {
  static const double BYTE_SUM_GAIN = 3;
  const struct polly_path *path = block->leaves[block->count - 1].path;
  const struct polly_work *work = path->leaf->piece->work;
  int counter = path->bindings[path->depth - 1]->counter;
  return polly_path_find(path, POLLY_VECTOR) == POLLY_NONE &&
                 counter != POLLY_NONE && sums_bytes(work) &&
                 work->write->type.bytes >= 4 &&
                 middle_term(work)->steps[counter] == 1 &&
                 !(work->write->varies & POLLY_BIT(counter))
             ? BYTE_SUM_GAIN
             : 1;
}

double polly_side_by_side_gain(const struct block *block, bool fears_overlap) {
  if (block->lanes > 1)
    return gain_of_vectors(block);
  double all = 0, left = 0;
  for (int l = 0; l < block->count; l++) {
    const struct polly_work *work = work_of(block, l);
    double gain = gain_of_sum(block, l);
    if (gain == 1 && work->write->temporary)
      continue;
    all += work->op_count;
    left +=
        work->op_count / fmax(gain, gain_of_fields(block, l, fears_overlap));
  }
  return all ? all / left : 1;
}
