/* Which late constants are zeros. Sums and filters start from zero, and images
 * are padded with it; a product with it rounds nothing. */
#include "Folding.h"

static bool has_zero(const struct surroundings *around, LLVMValueRef value,
                     int operand) {
  return polly_is_zero_if_constant(around, LLVMGetOperand(value, operand));
}

static bool has_zeros_from(const struct surroundings *around,
                           LLVMValueRef value, int first) {
  for (int i = first; i < polly_operand_count(value); i++)
    if (!has_zero(around, value, i))
      return false;
  return true;
}

bool polly_yields_zero(const struct surroundings *around, LLVMValueRef value) {
  if (polly_is_intrinsic(value, "fmuladd"))
    return (has_zero(around, value, 0) || has_zero(around, value, 1)) &&
           has_zero(around, value, 2);
  switch (polly_opcode_of(value)) {
  case LLVMLoad:
    return polly_cells_read(around, value).are_zero;
  case LLVMMul:
  case LLVMFMul:
    return has_zero(around, value, 0) || has_zero(around, value, 1);
  case LLVMFDiv:
    return has_zero(around, value, 0);
  case LLVMSelect:
    return has_zeros_from(around, value, 1);
  case LLVMICmp:
  case LLVMFCmp:
    return false;
  case LLVMCall:
    return (polly_is_intrinsic(value, "fabs") ||
            polly_is_intrinsic(value, "maxnum") ||
            polly_is_intrinsic(value, "sqrt")) &&
           has_zeros_from(around, value, 0);
  default:
    return has_zeros_from(around, value, 0);
  }
}

bool polly_vanishes(struct folding *f, int statement, int index, int depth) {
  const struct polly_statement *s = statement_at(f, statement);
  const struct polly_op *op = &s->ops.at[index];
  const struct polly_statement *start = polly_constant_start(f, s, op);
  if (start)
    return polly_op_is_zero(f, &start->ops.at[start->value]);
  if (polly_takes_zero(f, s, op))
    return true;
  unsigned zeros = 0, all = (1U << op->operand_count) - 1;
  for (int i = 0; depth && i < op->operand_count; i++)
    zeros |= (unsigned)polly_vanishes(f, statement, op->operands[i], depth - 1)
             << i;
  if (op->operand_count == 2 && op->origin != POLLY_NONE &&
      polly_opcode_of(f->m->origin->values.at[op->origin]) == LLVMFDiv)
    return zeros & 1;
  switch (op->opcode) {
  case POLLY_OP_LOAD: {
    /* A variable may be a copy of one that starts from zero. */
    int array = s->reads.at[op->access].array;
    bool is_zero =
        depth && f->m->scop->arrays.at[array].kind == POLLY_ARRAY_TEMPORARY;
    for (int w = 0; is_zero && w < f->m->statements.count; w++)
      is_zero = statement_at(f, w)->write.array != array ||
                polly_vanishes(f, w, statement_at(f, w)->value, depth - 1);
    return is_zero;
  }
  case POLLY_OP_MUL:
    return zeros;
  case POLLY_OP_FMA:
    return (zeros & 3) && (zeros & 4);
  case POLLY_OP_SELECT: /* the other arm is data, or else zero too */
    for (int i = 1; i < 3; i++)
      if (!(zeros >> i & 1) &&
          polly_op_knowledge(f, statement, op->operands[i]) != UNKNOWN)
        return false;
    return true;
  case POLLY_OP_ADD:
  case POLLY_OP_SIMPLE:
  case POLLY_OP_CONVERT:
    return zeros == all;
  default:
    return false;
  }
}
