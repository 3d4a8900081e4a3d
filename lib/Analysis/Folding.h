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
enum { FEW_STEPS = 8, SMALL_SIZE = 64 * FEW_STEPS };

enum knowledge { CONSTANT, UNROLLED, UNKNOWN }; /* from best to worst */

/* When any value of the function may be a constant. A HIDDEN one is LATE for
 * -O3, but is no constant once the region has new code. */
enum lateness { NEVER, ALWAYS, LATE, HIDDEN };

static inline enum lateness later(enum lateness a, enum lateness b) {
  return a > b ? a : b;
}

static inline enum lateness both(enum lateness a, enum lateness b) {
  return a == NEVER || b == NEVER ? NEVER : later(a, b);
}

struct folding {
  struct model *m;
  const struct surroundings *around;
  bool in_vectors;
  bool in_part;   /* Does a constant count that only some iterations see? */
  isl_set *sizes; /* what LLVM knows of the parameters; found when needed */
  /* By statement, then operation: its knowledge, plus one; or IN_PROGRESS; or
   * GUESSED, if it has meanwhile turned out to depend on itself. */
  signed char **answers;
  POLLY_LIST(signed char *) constants; /* the answers other than UNKNOWN */
};
enum { IN_PROGRESS = -1, GUESSED = -2, MAX_LEVELS = 8 };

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
enum knowledge polly_index_knowledge(struct folding *f,
                                     const struct polly_statement *s,
                                     __isl_take isl_aff *index);

/* Limits.c */
static inline LLVMValueRef without_casts(LLVMValueRef value) {
  while (LLVMIsACastInst(value))
    value = LLVMGetOperand(value, 0);
  return value;
}

int64_t polly_largest_value(struct model *m, LLVMValueRef value);
struct polly_table polly_gather_limits(struct model *m);
/* Roughly, how far `value` can range, by its making and the tests ahead of
 * `loop`. */
double polly_tested_range(struct model *m, const struct polly_table *limits,
                          const struct loop *loop, LLVMValueRef value);

/* Steps.c */
/* Of all loops of the function, once. The rest of this file relies on it. */
void polly_count_steps(struct model *m);
bool polly_may_be_unrolled(struct model *m, const struct loop *loop);
/* If `value` is such as `i & 3`, and the loop of `i` may lose its inner loops
 * and then be unrolled in part: that loop. */
const struct loop *polly_loop_of_low_bits(const struct model *m,
                                          LLVMValueRef value);
/* May `to` come to follow `from` with no loop left around or between them? */
bool polly_may_straighten(const struct model *m, const struct block *from,
                          const struct block *to);

/* Surroundings.c */
static inline bool polly_is_rewritten(const struct model *m,
                                      const struct block *block) {
  return block != m->exit && polly_place(m, block);
}
const struct surroundings *polly_survey_constants(struct model *m);
enum lateness polly_lateness(const struct surroundings *around,
                             LLVMValueRef value);
/* Also true of what is never a constant. */
bool polly_is_zero_if_constant(const struct surroundings *around,
                               LLVMValueRef value);
struct cells {
  enum lateness lateness;
  bool are_zero; /* where they are constants */
};
/* Those that `load` may read, wherever it is that it reads. */
struct cells polly_cells_read(const struct surroundings *around,
                              LLVMValueRef load);
bool polly_is_constant_table(LLVMValueRef base);

/* Zeros.c: is an instruction, or an operation, zero where it is constant? */
bool polly_yields_zero(const struct surroundings *around, LLVMValueRef value);
bool polly_vanishes(struct folding *f, int statement, int index, int depth);

/* Folding.c */
enum knowledge polly_op_knowledge(struct folding *f, int s, int index);
/* The statement that gives a variable a constant for some iterations of `s`:
 * ahead of its loop, or in one arm of a test of counters. */
const struct polly_statement *
polly_constant_start(const struct folding *f, const struct polly_statement *s,
                     const struct polly_op *op);
bool polly_op_is_zero(const struct folding *f, const struct polly_op *op);
/* Is `op` an invariant or a cell of memory whose only constant is zero? */
bool polly_takes_zero(struct folding *f, const struct polly_statement *s,
                      const struct polly_op *op);

#endif
