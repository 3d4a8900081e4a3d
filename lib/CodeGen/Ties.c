/* fmax(-0, +0) may be either zero. On x86-64 it is the first operand, unless
 * the back end sees within one block that the second is no NaN. New code has
 * other blocks, so it spells out what the source's instruction becomes. */
#include "../Analysis/Instruction.h"
#include "../Driver/Attributes.h"
#include "Emitter.h"
#include "polly/Analyses.h"

enum { MAX_LEVELS = 5 };

static bool is_min_or_max(LLVMValueRef value) {
  return polly_is_intrinsic(value, "minnum") ||
         polly_is_intrinsic(value, "maxnum");
}

static bool keeps_nan(LLVMValueRef value) {
  static const char *const names[] = {"fabs",      "copysign", "floor",
                                      "ceil",      "trunc",    "rint",
                                      "nearbyint", "round",    "roundeven"};
  for (size_t i = 0; i < POLLY_LENGTH(names); i++)
    if (polly_is_intrinsic(value, names[i]))
      return true;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  return opcode == LLVMFNeg || opcode == LLVMFPExt || opcode == LLVMFPTrunc;
}

/* Do the instructions of `block` show it? NULL stands for all blocks. */
static bool is_no_nan(LLVMValueRef value, LLVMBasicBlockRef block, int levels) {
  if (!LLVMIsAInstruction(value))
    return LLVMIsAConstant(value);
  if (!levels-- || (block && LLVMGetInstructionParent(value) != block))
    return false;
  if (is_min_or_max(value))
    return is_no_nan(LLVMGetOperand(value, 0), block, levels) ||
           is_no_nan(LLVMGetOperand(value, 1), block, levels);
  if (keeps_nan(value))
    return is_no_nan(LLVMGetOperand(value, 0), block, levels);
  return LLVMIsASIToFPInst(value) || LLVMIsAUIToFPInst(value);
}

static bool may_change(const struct polly_emitter *e, LLVMValueRef source,
                       const LLVMValueRef *operands) {
  if (!is_min_or_max(source) || !polly_is_for_x86_64(e->function) ||
      polly_ir_flags(source).ignores_nan_and_sign)
    return false;
  /* AVX10.2 has an instruction for it, which orders the zeros. */
  const char *features = polly_attribute_text(e->function, "target-features");
  LLVMValueRef second = LLVMGetOperand(source, 1);
  return !(features && strstr(features, "+avx10.2")) &&
         !LLVMIsAConstant(second) &&
         (is_no_nan(second, NULL, MAX_LEVELS) ||
          is_no_nan(operands[1], NULL, MAX_LEVELS));
}

/* What x86's own instructions give: `other` if the two are equal or unordered.
 */
static LLVMValueRef pick(const struct polly_emitter *e, LLVMValueRef source,
                         LLVMValueRef one, LLVMValueRef other) {
  LLVMRealPredicate beats =
      polly_is_intrinsic(source, "maxnum") ? LLVMRealOGT : LLVMRealOLT;
  return polly_select(e, LLVMBuildFCmp(e->builder, beats, one, other, ""), one,
                      other);
}

LLVMValueRef polly_emit_tie_keeping(const struct polly_emitter *e,
                                    LLVMValueRef source,
                                    const LLVMValueRef *operands) {
  if (!may_change(e, source, operands))
    return NULL;
  LLVMValueRef first = operands[0], second = operands[1];
  if (is_no_nan(LLVMGetOperand(source, 1), LLVMGetInstructionParent(source),
                MAX_LEVELS))
    return pick(e, source, first, second);
  LLVMValueRef is_nan =
      LLVMBuildFCmp(e->builder, LLVMRealUNO, first, first, "");
  return polly_select(e, is_nan, second, pick(e, source, second, first));
}
