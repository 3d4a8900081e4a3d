/* Under -ffp-contract=fast, which is flang's default, the back end fuses a
 * product into a sum that is its only use and lies in the same block. Moving
 * code about would change which ones those are, so the model settles it. */
#include "Variable.h"

static bool only_contracts(LLVMValueRef value, LLVMOpcode opcode) {
  if (!LLVMIsAInstruction(value) || LLVMGetInstructionOpcode(value) != opcode)
    return false;
  struct polly_flags flags = polly_ir_flags(value);
  return flags.contracts && !flags.reassociates;
}

/* The copy of a callee's body splits its call's block only for the while. */
static LLVMBasicBlockRef true_block(const struct model *m, LLVMValueRef at) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(at);
  LLVMValueRef call = polly_table_get(&m->settings->opening.calls, block);
  return call ? true_block(m, call) : block;
}

static bool feeds_only(const struct model *m, LLVMValueRef value,
                       LLVMValueRef user) {
  return LLVMIsAInstruction(value) && !LLVMGetNextUse(LLVMGetFirstUse(value)) &&
         true_block(m, value) == true_block(m, user);
}

/* The product that `user` takes as `value`, perhaps negated, or NULL. */
static LLVMValueRef product_in(const struct model *m, LLVMValueRef value,
                               LLVMValueRef user, bool *is_negated) {
  if (!feeds_only(m, value, user))
    return NULL;
  if (LLVMGetInstructionOpcode(value) != LLVMFNeg)
    return only_contracts(value, LLVMFMul) ? value : NULL;
  *is_negated = !*is_negated;
  return product_in(m, LLVMGetOperand(value, 0), value, is_negated);
}

static int signed_operand(struct builder *b, LLVMValueRef user, int position,
                          bool is_negated) {
  int op = polly_obtain(b, LLVMGetOperand(user, position));
  return is_negated ? polly_op_add(b, POLLY_OP_NOT, LLVMTypeOf(user),
                                   POLLY_NONE, 1, &op)
                    : op;
}

int polly_contraction(struct builder *b, LLVMValueRef instruction) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  if (polly_type_of(b->m, type).kind != POLLY_TYPE_FLOAT)
    return POLLY_NONE;
  if (only_contracts(instruction, LLVMFMul)) {
    int factors[] = {signed_operand(b, instruction, 0, false), 0};
    factors[1] = signed_operand(b, instruction, 1, false);
    return polly_op_add(b, POLLY_OP_MUL, type, POLLY_NONE, 2, factors);
  }
  bool subtracts = only_contracts(instruction, LLVMFSub);
  if (!subtracts && !only_contracts(instruction, LLVMFAdd))
    return POLLY_NONE;
  /* Of two products, it takes the first. */
  for (int side = 0; side < 2; side++) {
    bool is_negated = subtracts && side;
    LLVMValueRef product = product_in(b->m, LLVMGetOperand(instruction, side),
                                      instruction, &is_negated);
    if (!product)
      continue;
    int operands[] = {signed_operand(b, product, 0, is_negated), 0, 0};
    operands[1] = signed_operand(b, product, 1, false);
    operands[2] = signed_operand(b, instruction, !side, subtracts && !side);
    return polly_op_add(b, POLLY_OP_FMA, type, POLLY_NONE, 3, operands);
  }
  return POLLY_NONE;
}
