/* Once -O3 has unrolled a loop, its counter is a constant. A product of
 * constants is then rounded apart from its sum, and calls of libm are replaced.
 * Nobody can tell beforehand which iterations that happens to, so the only way
 * to the same bits is to leave such loops alone. */
#include "Outcome.h"
#include "Variable.h"
#include "polly/Analyses.h"
#include "polly/Isl.h"
#include <float.h>
#include <isl/ilp.h>
#include <math.h>
#include <string.h>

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
enum { IN_PROGRESS = -1, INVARIANT_DEPTH = 8 };

static const struct polly_statement *statement_at(const struct folding *f,
                                                  int s) {
  return &f->m->statements.at[s].statement;
}

static enum knowledge weaker(enum knowledge a, enum knowledge b) {
  return a > b ? a : b;
}

static void limit_size(struct model *m, isl_set **sizes, polly_poly size,
                       int64_t largest) {
  if (largest < 2 || largest > SMALL_SIZE || !polly_poly_is_fixed(size) ||
      !polly_fits_isl(size) ||
      m->origin->parameters.count + size->count > MAX_PARAMETERS)
    return;
  polly_poly room = polly_poly_shift(polly_poly_scale(size, -1), largest);
  *sizes =
      isl_set_intersect(*sizes, isl_set_params(polly_non_negative(m, room)));
}

static void limit_by_test(struct model *m, isl_set **sizes,
                          const struct test *test) {
  int64_t bound;
  if (!LLVMIsAICmpInst(test->condition) ||
      !polly_is_number(LLVMGetOperand(test->condition, 1), &bound) || bound < 0)
    return;
  struct relation relation = polly_relation_of(test);
  LLVMValueRef value = LLVMGetOperand(test->condition, 0);
  int64_t offset = 0; /* as in one test of both ends of a range */
  if (polly_opcode_of(value) == LLVMAdd &&
      polly_is_number(LLVMGetOperand(value, 1), &offset))
    value = LLVMGetOperand(value, 0);
  /* What has no term by now is in no bound. */
  polly_poly size = polly_poly_shift(polly_fact(m, value)->term.number, offset);
  if (relation.at_most && size)
    limit_size(m, sizes, size, bound - relation.strictly);
}

static int64_t largest_value(struct model *m, LLVMValueRef value) {
  int64_t divisor;
  LLVMOpcode opcode = polly_opcode_of(value);
  return (opcode == LLVMSRem || opcode == LLVMURem) &&
                 polly_is_number(LLVMGetOperand(value, 1), &divisor) &&
                 divisor > 0
             ? divisor - 1
             : polly_value_range(m, value).high;
}

/* By their types, the way they are computed, or tests ahead of the region. */
static isl_set *small_sizes(struct model *m) {
  isl_set *sizes = isl_set_params(isl_set_copy(m->universe));
  for (int i = 0; i < m->origin->parameters.count; i++) {
    polly_poly p =
        m->origin->recipes.at[m->origin->parameters.at[i].origin].number;
    LLVMValueRef size = m->origin->values.at[p->at[0].variables[0]];
    if (polly_poly_degree(p) == 1 && size)
      limit_size(m, &sizes, p, largest_value(m, size));
  }
  for (int i = 0; i < m->start->begin; i++) {
    const struct block *block = m->graph->blocks[i];
    if (block->in.count == 1 &&
        polly_ir_dominates(m->graph->host, block->ref, m->start->header->ref))
      for (const struct test *test = polly_after_edge(m, NULL, block->in.at[0]);
           test; test = test->next)
        limit_by_test(m, &sizes, test);
  }
  return POLLY_KEEP(m->arena, sizes);
}

struct values {
  double low, high;
};

static struct values values_of(struct folding *f,
                               const struct polly_statement *s,
                               __isl_take isl_aff *index) {
  if (!f->sizes)
    f->sizes = small_sizes(f->m);
  isl_pw_aff *all = isl_pw_aff_intersect_domain(
      isl_pw_aff_from_aff(isl_aff_floor(index)),
      isl_set_intersect_params(isl_set_copy(s->domain),
                               isl_set_copy(f->sizes)));
  long low, high;
  bool is_bounded =
      polly_val_to_long(isl_pw_aff_min_val(isl_pw_aff_copy(all)), &low);
  is_bounded &= polly_val_to_long(isl_pw_aff_max_val(all), &high);
  return is_bounded ? (struct values){(double)low, (double)high}
                    : (struct values){-INFINITY, INFINITY};
}

static isl_aff *counter_of(const struct polly_statement *s, int level) {
  return isl_aff_var_on_domain(
      isl_local_space_from_space(isl_set_get_space(s->domain)), isl_dim_set,
      level);
}

/* For a loop at `level`, or one around the region at level -1. An outer loop
 * that was worth unrolling is gone by now, unless those in it are yet to go. */
static double most_copies(struct folding *f, int loop, int level) {
  double most = f->in_vectors ? VECTORIZED_VALUES : UNROLLED_VALUES;
  for (int i = 0; i < f->m->statements.count; i++) {
    const struct polly_statement *s = statement_at(f, i);
    if (s->depth <= level + 1 || (level >= 0 && s->loops[level] != loop))
      continue;
    struct values inner = values_of(f, s, counter_of(s, s->depth - 1));
    if (inner.high - inner.low >= VECTORIZED_VALUES)
      return 0;
    most = UNROLLED_VALUES;
  }
  return most;
}

static enum knowledge of_index(struct folding *f,
                               const struct polly_statement *s,
                               __isl_take isl_aff *index) {
  int level = 0;
  while (level < s->depth &&
         isl_aff_involves_dims(index, isl_dim_in, level, 1) == isl_bool_false)
    level++;
  if (level == s->depth) {
    bool is_constant = isl_aff_is_cst(index) != isl_bool_false;
    isl_aff_free(index);
    return is_constant ? CONSTANT : UNKNOWN;
  }
  struct values values = values_of(f, s, index);
  double spread = values.high - values.low;
  return spread < VECTORIZED_VALUES &&
                 spread < most_copies(f, s->loops[level], level)
             ? UNROLLED
             : UNKNOWN;
}

/* Does the loop that `phi` heads count a few steps, between constants? */
static bool heads_short_loop(LLVMValueRef phi) {
  for (LLVMValueRef counter =
           LLVMGetFirstInstruction(LLVMGetInstructionParent(phi));
       LLVMIsAPHINode(counter); counter = LLVMGetNextInstruction(counter))
    for (unsigned i = 0; i <= LLVMCountIncoming(counter); i++) {
      LLVMValueRef value = i ? LLVMGetIncomingValue(counter, i - 1) : counter;
      for (LLVMUseRef use = LLVMIsAInstruction(value) ? LLVMGetFirstUse(value)
                                                      : NULL;
           use; use = LLVMGetNextUse(use)) {
        int64_t bound;
        if (LLVMIsAICmpInst(LLVMGetUser(use)) &&
            polly_is_number(LLVMGetOperand(LLVMGetUser(use), 1), &bound) &&
            bound >= -UNROLLED_VALUES && bound <= UNROLLED_VALUES)
          return true;
      }
    }
  return false;
}

static bool is_constant_table(LLVMValueRef base) {
  while (LLVMIsAConstantExpr(base))
    base = LLVMGetOperand(base, 0);
  return LLVMIsAGlobalVariable(base) && LLVMIsGlobalConstant(base) &&
         LLVMGetInitializer(base);
}

static enum knowledge of_invariant(struct folding *f, LLVMValueRef value,
                                   int depth) {
  if (LLVMIsAConstant(value))
    return LLVMIsAFunction(value) || !polly_is_pointer(value) ||
                   is_constant_table(value)
               ? CONSTANT
               : UNKNOWN;
  if (!LLVMIsAInstruction(value) || LLVMIsAAllocaInst(value) || !depth)
    return UNKNOWN;
  if (LLVMIsAPHINode(value))
    return (LLVMIsAConstant(LLVMGetIncomingValue(value, 0)) ||
            LLVMIsAConstant(
                LLVMGetIncomingValue(value, LLVMCountIncoming(value) - 1))) &&
                   heads_short_loop(value) && most_copies(f, POLLY_NONE, -1)
               ? UNROLLED
               : UNKNOWN;
  enum knowledge all = CONSTANT;
  for (int i = 0; all != UNKNOWN && i < LLVMGetNumOperands(value); i++)
    all = weaker(all, of_invariant(f, LLVMGetOperand(value, i), depth - 1));
  return all;
}

/* Of something that changes from one iteration to the next. */
static enum knowledge of_progress(struct folding *f,
                                  const struct polly_statement *s) {
  return s->depth ? of_index(f, s, counter_of(s, s->depth - 1)) : UNKNOWN;
}

static enum knowledge of_op(struct folding *f, int s, int index);

static enum knowledge of_variable(struct folding *f, int array) {
  enum knowledge all = UNROLLED;
  for (int s = 0; all != UNKNOWN && s < f->m->statements.count; s++)
    if (statement_at(f, s)->write.array == array)
      all = weaker(all, of_op(f, s, statement_at(f, s)->value));
  return all;
}

/* Filters start from zero and images are padded with it; its products are
 * exact. */
static bool is_rough_constant(const struct folding *f,
                              const struct polly_op *op) {
  LLVMValueRef value = op->opcode == POLLY_OP_INVARIANT
                           ? f->m->origin->values.at[op->origin]
                           : NULL;
  return LLVMIsAConstant(value) && !LLVMIsNull(value) && !LLVMIsUndef(value);
}

/* The statement that gives a variable a constant for some iterations of `s`:
 * ahead of its loop, or in one arm of a test of counters. */
static const struct polly_statement *start_of(const struct folding *f,
                                              const struct polly_statement *s,
                                              const struct polly_op *op) {
  if (!f->in_part || op->opcode != POLLY_OP_LOAD)
    return NULL;
  int array = s->reads.at[op->access].array;
  if (f->m->scop->arrays.at[array].kind != POLLY_ARRAY_TEMPORARY)
    return NULL;
  const struct polly_statement *start = NULL;
  for (int i = 0; i < f->m->statements.count; i++) {
    const struct polly_statement *w = statement_at(f, i);
    if (w->write.array == array && w->depth > s->depth)
      return NULL;
    if (w->write.array == array && is_rough_constant(f, &w->ops.at[w->value]))
      start = w;
  }
  return start;
}

static bool is_written(const struct folding *f, int array) {
  for (int s = 0; s < f->m->statements.count; s++)
    if (statement_at(f, s)->write.array == array)
      return true;
  return false;
}

static enum knowledge of_read(struct folding *f,
                              const struct polly_statement *s,
                              const struct polly_op *op) {
  const struct polly_access *read = &s->reads.at[op->access];
  const struct polly_array *array = &f->m->scop->arrays.at[read->array];
  if (array->kind == POLLY_ARRAY_TEMPORARY)
    return start_of(f, s, op) ? UNROLLED : of_variable(f, read->array);
  LLVMValueRef base = f->m->origin->values.at[array->base];
  /* Unrolling turns the cells of a local array into variables. */
  bool is_local = LLVMIsAAllocaInst(base) && is_written(f, read->array);
  if (is_local ? of_variable(f, read->array) == UNKNOWN
               : !is_constant_table(base))
    return UNKNOWN;
  if (!read->subscripts)
    return op->index ? of_index(f, s, isl_aff_copy(op->index)) : CONSTANT;
  enum knowledge all = CONSTANT;
  for (int d = 0; d < array->rank; d++)
    all =
        weaker(all, of_index(f, s, isl_multi_aff_get_at(read->subscripts, d)));
  return all;
}

static enum knowledge but_for_operands(struct folding *f,
                                       const struct polly_statement *s,
                                       const struct polly_op *op) {
  switch (op->opcode) {
  case POLLY_OP_INVARIANT:
    return of_invariant(f, f->m->origin->values.at[op->origin],
                        INVARIANT_DEPTH);
  case POLLY_OP_INDEX:
    return of_index(f, s, isl_aff_copy(op->index));
  case POLLY_OP_TEST:
    return UNROLLED;
  case POLLY_OP_LOAD:
  case POLLY_OP_LOOKUP:
    return of_read(f, s, op);
  default:
    return CONSTANT;
  }
}

/* The low bits of an innermost counter repeat in each vector or unrolled step,
 * however long the loop is. */
static bool is_low_bits(const struct folding *f,
                        const struct polly_statement *s,
                        const struct polly_op *op) {
  int64_t mask;
  LLVMValueRef value =
      op->origin == POLLY_NONE ? NULL : f->m->origin->values.at[op->origin];
  if (op->operand_count == 2 && value && polly_opcode_of(value) == LLVMAnd &&
      polly_is_number(LLVMGetOperand(value, 1), &mask) && mask > 0 &&
      mask < UNROLLED_VALUES)
    op = &s->ops.at[op->operands[0]];
  else if (op->type.bits != 1)
    return false;
  return op->opcode == POLLY_OP_INDEX && s->depth &&
         isl_aff_involves_dims(op->index, isl_dim_in, 0, s->depth - 1) ==
             isl_bool_false;
}

static bool may_pick_constant(struct folding *f, int s,
                              const struct polly_op *op) {
  const struct polly_op *ops = statement_at(f, s)->ops.at;
  return f->in_part && op->opcode == POLLY_OP_SELECT &&
         op->type.kind == POLLY_TYPE_FLOAT &&
         (is_rough_constant(f, &ops[op->operands[1]]) ||
          is_rough_constant(f, &ops[op->operands[2]])) &&
         of_op(f, s, op->operands[0]) == UNROLLED;
}

static enum knowledge of_op(struct folding *f, int s, int index) {
  const struct polly_statement *statement = statement_at(f, s);
  const struct polly_op *op = &statement->ops.at[index];
  if (!f->answers[s])
    f->answers[s] = POLLY_NEW(f->m->arena, signed char, statement->ops.count);
  signed char *answer = &f->answers[s][index];
  if (*answer)
    return *answer == IN_PROGRESS ? of_progress(f, statement)
                                  : (enum knowledge)(*answer - 1);
  *answer = IN_PROGRESS;
  enum knowledge all = CONSTANT;
  for (int i = 0; all != UNKNOWN && i < op->operand_count; i++)
    all = weaker(all, of_op(f, s, op->operands[i]));
  if (all != UNKNOWN)
    all = weaker(all, but_for_operands(f, statement, op));
  if (all == UNKNOWN &&
      (is_low_bits(f, statement, op) || may_pick_constant(f, s, op)))
    all = UNROLLED;
  *answer = (signed char)(all + 1);
  return all;
}

/* How many bits of a mantissa the operation's value needs at most. */
static int significant_bits(struct folding *f, const struct polly_statement *s,
                            int index) {
  enum { ALL_BITS = 64 };
  const struct polly_op *op = &s->ops.at[index];
  const struct polly_statement *start = start_of(f, s, op);
  if (start)
    return significant_bits(f, start, start->value);
  LLVMValueRef value =
      op->origin == POLLY_NONE ? NULL : f->m->origin->values.at[op->origin];
  const struct polly_op *from =
      op->opcode == POLLY_OP_CONVERT ? &s->ops.at[op->operands[0]] : NULL;
  if (from && from->opcode == POLLY_OP_INDEX) {
    struct values values = values_of(f, s, isl_aff_copy(from->index));
    double most = values.low < 0 && !LLVMIsASIToFPInst(value)
                      ? INFINITY
                      : fmax(-values.low, values.high);
    return (int)fmin(ALL_BITS, log2(fmax(1, most)) + 1);
  }
  if (op->opcode != POLLY_OP_INVARIANT || !LLVMIsAConstantFP(value))
    return ALL_BITS;
  LLVMBool is_inexact;
  int exponent, bits = 0;
  double rest = frexp(LLVMConstRealGetDouble(value, &is_inexact), &exponent);
  for (; bits < ALL_BITS && rest != trunc(rest); bits++)
    rest *= 2;
  return bits == 1 ? -ALL_BITS : bits; /* a power of two rounds nothing */
}

/* Where the target has no fused instruction, it is the other way round: LLVM
 * fuses only if it can work out the whole sum. */
static bool product_may_fold(struct folding *f, int s,
                             const struct polly_op *op) {
  enum knowledge all = CONSTANT;
  for (int i = 0; all != UNKNOWN && i < (f->m->settings->fuses ? 2 : 3); i++)
    all = weaker(all, of_op(f, s, op->operands[i]));
  if (all != UNROLLED)
    return false;
  const struct polly_statement *statement = statement_at(f, s);
  int bits = significant_bits(f, statement, op->operands[0]) +
             significant_bits(f, statement, op->operands[1]);
  return op->type.kind != POLLY_TYPE_FLOAT ||
         bits > (op->type.bits == 32 ? FLT_MANT_DIG : DBL_MANT_DIG);
}

static bool is_call_of(LLVMValueRef call, const char *name) {
  return polly_is_intrinsic(call, name) ||
         !strcmp(polly_callee_name(call), name);
}

/* LLVM works out calls in double precision, with the same library, but takes
 * pow for exp2, exp10 and powi. Of pow it needs only the exponent. */
static bool call_may_fold(struct folding *f, int s, int index,
                          LLVMValueRef call) {
  const struct polly_op *op = &statement_at(f, s)->ops.at[index];
  if (is_call_of(call, "pow") || is_call_of(call, "powf"))
    return of_op(f, s, op->operands[1]) == UNROLLED;
  return op->type.kind == POLLY_TYPE_FLOAT &&
         (op->type.bits == 32 || is_call_of(call, "exp2") ||
          is_call_of(call, "exp10") || is_call_of(call, "powi")) &&
         of_op(f, s, index) == UNROLLED;
}

bool polly_rounds_predictably(struct model *m) {
  int count = m->statements.count;
  struct folding products = {
      m, true, .answers = POLLY_NEW(m->arena, signed char *, count)};
  struct folding parts = {m, true, true,
                          .answers = POLLY_NEW(m->arena, signed char *, count)};
  struct folding calls = {m,
                          .answers = POLLY_NEW(m->arena, signed char *, count)};
  for (int s = 0; s < count; s++)
    for (int i = 0; i < statement_at(&calls, s)->ops.count; i++) {
      const struct polly_op *op = &statement_at(&calls, s)->ops.at[i];
      if ((op->opcode != POLLY_OP_FMA && op->opcode != POLLY_OP_SCALAR) ||
          op->origin == POLLY_NONE)
        continue;
      LLVMValueRef call = m->origin->values.at[op->origin];
      if (!LLVMIsACallInst(call) || polly_ir_flags(call).reassociates)
        continue;
      if (polly_is_intrinsic(call, "fmuladd") &&
          (product_may_fold(&products, s, op) ||
           product_may_fold(&parts, s, op)))
        return polly_refuse(m, call, "Rounding",
                            "-O3 may round this product apart from its sum "
                            "where unrolling makes it a constant") ||
               polly_hint(
                   m, "give the product a statement of its own, or call fma");
      if (op->opcode == POLLY_OP_SCALAR &&
          !polly_is_intrinsic(call, "fmuladd") &&
          call_may_fold(&calls, s, i, call))
        return polly_refuse(m, call, "Rounding",
                            "-O3 may round this call differently where "
                            "unrolling makes an argument a constant") ||
               polly_hint(m, "put its results into a table ahead of the loops");
    }
  return true;
}
