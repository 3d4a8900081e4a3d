/* Refuses the operations that LLVM rounds in another way once their operands
 * are constants. */
#include "Folding.h"
#include "polly/Analyses.h"
#include <float.h>
#include <math.h>
#include <string.h>

enum { ALL_BITS = 64 };

/* How many bits of a mantissa a value needs at most. */
static int bits_of_value(LLVMValueRef value) {
  if (!LLVMIsAConstantFP(value))
    return ALL_BITS;
  LLVMBool is_inexact;
  int exponent, bits = 0;
  double rest = frexp(LLVMConstRealGetDouble(value, &is_inexact), &exponent);
  for (; bits < ALL_BITS && rest != trunc(rest); bits++)
    rest *= 2;
  return bits == 1 ? -ALL_BITS : bits; /* a power of two rounds nothing */
}

static int significant_bits(struct folding *f, const struct polly_statement *s,
                            int index) {
  const struct polly_op *op = &s->ops.at[index];
  const struct polly_statement *start = polly_constant_start(f, s, op);
  if (start)
    return significant_bits(f, start, start->value);
  LLVMValueRef value =
      op->origin == POLLY_NONE ? NULL : f->m->origin->values.at[op->origin];
  const struct polly_op *from =
      op->opcode == POLLY_OP_CONVERT ? &s->ops.at[op->operands[0]] : NULL;
  if (from && from->opcode == POLLY_OP_INDEX) {
    struct values values = polly_index_values(f, s, isl_aff_copy(from->index));
    double most = values.low < 0 && !LLVMIsASIToFPInst(value)
                      ? INFINITY
                      : fmax(-values.low, values.high);
    return (int)fmin(ALL_BITS, log2(fmax(1, most)) + 1);
  }
  return op->opcode == POLLY_OP_INVARIANT ? bits_of_value(value) : ALL_BITS;
}

static bool is_call_of(LLVMValueRef call, const char *name) {
  return polly_is_intrinsic(call, name) ||
         !strcmp(polly_callee_name(call), name);
}

/* A bit for each operand that must be a constant for `call` to round in another
 * way; 0 if it never does. */
static unsigned deciding_operands(const struct model *m, LLVMValueRef call) {
  if (!LLVMIsACallInst(call) || polly_ir_flags(call).reassociates)
    return 0;
  /* Where the target has no fused instruction, it is the other way round: LLVM
   * fuses only if it can work out the whole sum. */
  if (polly_is_intrinsic(call, "fmuladd"))
    return m->settings->fuses ? 3 : 7;
  /* LLVM works out calls in double precision, with the same library, but takes
   * pow for exp2, exp10 and powi. Of pow it needs only the exponent. */
  struct call_kind kind = polly_classify_call(m->graph->host, call);
  if (kind.kind != CALL_FUNCTION || kind.opcode != POLLY_OP_SCALAR ||
      polly_operand_count(call) > POLLY_MAX_OPERANDS)
    return 0;
  if (is_call_of(call, "pow") || is_call_of(call, "powf"))
    return 2;
  LLVMTypeKind type = LLVMGetTypeKind(LLVMTypeOf(call));
  return type == LLVMFloatTypeKind ||
                 (type == LLVMDoubleTypeKind &&
                  (is_call_of(call, "exp2") || is_call_of(call, "exp10") ||
                   is_call_of(call, "powi")))
             ? (1U << polly_operand_count(call)) - 1
             : 0;
}

/* The survey also knows the counters of the loops around the region, which are
 * parameters to the model. */
static enum knowledge of_operand(struct folding *f, int s,
                                 const struct polly_op *op, int operand) {
  LLVMValueRef value =
      LLVMGetOperand(f->m->origin->values.at[op->origin], operand);
  return polly_lateness(f->around, value) >= LATE &&
                 !polly_is_zero_if_constant(f->around, value)
             ? UNROLLED
             : polly_op_knowledge(f, s, op->operands[operand]);
}

static bool may_fold(struct folding *f, int s, const struct polly_op *op,
                     unsigned operands) {
  enum knowledge all = CONSTANT;
  for (int i = 0; all != UNKNOWN && i < op->operand_count; i++)
    if (operands >> i & 1)
      all = weaker(all, of_operand(f, s, op, i));
  return all == UNROLLED;
}

/* No function rounds in two ways at zero. */
static bool call_may_fold(struct folding *f, int s, const struct polly_op *op,
                          unsigned operands) {
  if (!may_fold(f, s, op, operands))
    return false;
  for (int i = 0; i < op->operand_count; i++)
    if (operands >> i & 1 && !polly_vanishes(f, s, op->operands[i], MAX_LEVELS))
      return true;
  return false;
}

static bool product_may_fold(struct folding *f, int s,
                             const struct polly_op *op, unsigned operands) {
  if (!may_fold(f, s, op, operands) ||
      polly_vanishes(f, s, op->operands[0], MAX_LEVELS) ||
      polly_vanishes(f, s, op->operands[1], MAX_LEVELS))
    return false;
  const struct polly_statement *statement = statement_at(f, s);
  int bits = significant_bits(f, statement, op->operands[0]) +
             significant_bits(f, statement, op->operands[1]);
  return op->type.kind != POLLY_TYPE_FLOAT ||
         bits > (op->type.bits == 32 ? FLT_MANT_DIG : DBL_MANT_DIG);
}

static bool refuse(struct model *m, LLVMValueRef call) {
  if (polly_is_intrinsic(call, "fmuladd"))
    return polly_refuse(m, call, "Rounding",
                        "-O3 may round this product apart from its sum "
                        "where unrolling makes it a constant") ||
           polly_hint(m,
                      "give the product a statement of its own, or call fma");
  return polly_refuse(m, call, "Rounding",
                      "-O3 may round this call differently where "
                      "unrolling makes an argument a constant") ||
         polly_hint(m, "put its results into a table ahead of the loops");
}

static bool region_rounds_alike(struct model *m,
                                const struct surroundings *around) {
  int count = m->statements.count;
  struct folding products = {
      m, around, true, .answers = POLLY_NEW(m->arena, signed char *, count)};
  struct folding parts = {m, around, true, true,
                          .answers = POLLY_NEW(m->arena, signed char *, count)};
  struct folding calls = {m, around,
                          .answers = POLLY_NEW(m->arena, signed char *, count)};
  for (int s = 0; s < count; s++)
    for (int i = 0; i < statement_at(&calls, s)->ops.count; i++) {
      const struct polly_op *op = &statement_at(&calls, s)->ops.at[i];
      if ((op->opcode != POLLY_OP_FMA && op->opcode != POLLY_OP_SCALAR) ||
          op->origin == POLLY_NONE)
        continue;
      LLVMValueRef call = m->origin->values.at[op->origin];
      if (LLVMIsACallInst(call) &&
          polly_ir_has_vector_routine(m->graph->host, call))
        return polly_refuse(m, call, "Rounding",
                            "-O3 may take this call from a vector library, "
                            "which rounds in another way");
      unsigned operands = deciding_operands(m, call);
      if (polly_is_intrinsic(call, "fmuladd")
              ? product_may_fold(&products, s, op, operands) ||
                    product_may_fold(&parts, s, op, operands)
              : call_may_fold(&calls, s, op, operands))
        return refuse(m, call);
    }
  return true;
}

static bool loses_constants(const struct model *m,
                            const struct surroundings *around,
                            LLVMValueRef call) {
  unsigned operands = deciding_operands(m, call);
  enum lateness all = ALWAYS;
  unsigned zeros = 0;
  for (int i = 0; operands >> i; i++)
    if (operands >> i & 1) {
      LLVMValueRef operand = LLVMGetOperand(call, i);
      all = both(all, polly_lateness(around, operand));
      zeros |= (unsigned)polly_is_zero_if_constant(around, operand) << i;
    }
  /* New code changes what LLVM makes of a whole loop around it. */
  const struct block *block = polly_block_of(m->graph, call);
  bool shares_loop = polly_common_loop(block->loop, m->start->header)->depth;
  if (all < (shares_loop ? LATE : HIDDEN))
    return false;
  return polly_is_intrinsic(call, "fmuladd")
             ? !(zeros & 3) && bits_of_value(LLVMGetOperand(call, 0)) +
                                       bits_of_value(LLVMGetOperand(call, 1)) >
                                   0
             : zeros != operands;
}

bool polly_rounds_predictably(struct model *m) {
  const struct surroundings *around = polly_survey_constants(m);
  if (!region_rounds_alike(m, around))
    return false;
  for (int i = 0; i < m->graph->count; i++)
    if (!polly_is_rewritten(m, m->graph->blocks[i]))
      POLLY_EACH_INSTRUCTION(call, m->graph->blocks[i]->ref) {
        if (loses_constants(m, around, call))
          return refuse(m, call);
      }
  return true;
}
