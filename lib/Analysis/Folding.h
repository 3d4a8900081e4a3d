/* Once -O3 has unrolled a loop, its counter is a constant. A product of
 * constants is then rounded apart from its sum, and calls of libm are replaced.
 * Nobody can tell beforehand which iterations that happens to, so the only way
 * to the same bits is to leave such loops alone. */
#ifndef POLLY_ANALYSIS_FOLDING_H
#define POLLY_ANALYSIS_FOLDING_H
#include "Variable.h"

/* How many values LLVM may make copies for. The last few iterations of a vector
 * loop are unrolled however many there are in all. */
enum { UNROLLED_VALUES = 128, VECTORIZED_VALUES = 1 << 24 };
/* It also unrolls a loop that can take at most 8 steps, of up to 64 lanes. */
enum { SMALL_SIZE = 512 };

enum knowledge { CONSTANT, UNROLLED, UNKNOWN }; /* from best to worst */

struct folding {
  struct model *m;
  bool in_vectors;
  bool in_part;   /* Does a constant count that only some iterations see? */
  isl_set *sizes; /* what LLVM knows of the parameters; found when needed */
  /* By statement, then operation: its knowledge, plus one; or IN_PROGRESS. */
  signed char **answers;
};
enum { IN_PROGRESS = -1, MAX_LEVELS = 8 };

static inline const struct polly_statement *
statement_at(const struct folding *f, int s) {
  return &f->m->statements.at[s].statement;
}

static inline enum knowledge weaker(enum knowledge a, enum knowledge b) {
  return a > b ? a : b;
}

struct values {
  double low, high;
};

/* Copies.c */
struct values polly_index_values(struct folding *f,
                                 const struct polly_statement *s,
                                 __isl_take isl_aff *index);
isl_aff *polly_counter_index(const struct polly_statement *s, int level);
/* For a loop at `level`, or one around the region at level -1. An outer loop
 * that was worth unrolling is gone by now, unless those in it are yet to go. */
double polly_most_copies(struct folding *f, int loop, int level);
enum knowledge polly_index_knowledge(struct folding *f,
                                     const struct polly_statement *s,
                                     __isl_take isl_aff *index);
/* Does the loop that `phi` heads count a few steps, between constants? */
bool polly_heads_short_loop(LLVMValueRef phi);

/* Folding.c */
enum knowledge polly_op_knowledge(struct folding *f, int s, int index);
/* The statement that gives a variable a constant for some iterations of `s`:
 * ahead of its loop, or in one arm of a test of counters. */
const struct polly_statement *
polly_constant_start(const struct folding *f, const struct polly_statement *s,
                     const struct polly_op *op);
bool polly_op_is_zero(const struct folding *f, const struct polly_op *op);

#endif
