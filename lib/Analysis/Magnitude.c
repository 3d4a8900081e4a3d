/* A running maximum of floating-point numbers depends on their order only
 * through the sign of zero and through NaN. Magnitudes have no sign, and the
 * forms accepted here pass over a NaN. */
#include "../Driver/Attributes.h"
#include "Variable.h"

enum { MAX_LEVELS = 4 };

static bool is_square(LLVMValueRef product) {
  return LLVMGetOperand(product, 0) == LLVMGetOperand(product, 1);
}

static bool is_magnitude(LLVMValueRef value, int levels) {
  if (!levels-- || !LLVMIsAInstruction(value))
    return false;
  switch (LLVMGetInstructionOpcode(value)) {
  case LLVMFMul:
    return is_square(value);
  case LLVMFAdd:
    return is_magnitude(LLVMGetOperand(value, 0), levels) &&
           is_magnitude(LLVMGetOperand(value, 1), levels);
  case LLVMFPExt:
  case LLVMFPTrunc:
    return is_magnitude(LLVMGetOperand(value, 0), levels);
  case LLVMCall:
    return polly_is_intrinsic(value, "fabs") ||
           (polly_is_intrinsic(value, "fmuladd") && is_square(value) &&
            is_magnitude(LLVMGetOperand(value, 2), levels));
  default:
    return false;
  }
}

static bool is_quiet(LLVMValueRef value) {
  if (polly_is_intrinsic(value, "fabs"))
    return is_quiet(LLVMGetOperand(value, 0));
  return LLVMIsABinaryOperator(value) || LLVMIsAFPExtInst(value) ||
         LLVMIsAFPTruncInst(value) || polly_is_intrinsic(value, "fmuladd");
}

/* Elsewhere maxnum may turn a signalling NaN into a quiet one, and so forget
 * the terms before it. */
static bool passes_over_any_nan(LLVMValueRef maximum) {
  return LLVMIsASelectInst(maximum) ||
         polly_is_for_x86_64(
             LLVMGetBasicBlockParent(LLVMGetInstructionParent(maximum)));
}

/* x > old ? x : old */
static bool selects_if_larger(LLVMValueRef select) {
  LLVMValueRef test = LLVMGetOperand(select, 0);
  if (!LLVMIsAFCmpInst(test))
    return false;
  LLVMRealPredicate predicate = LLVMGetFCmpPredicate(test);
  int larger = predicate == LLVMRealOLT;
  return (predicate == LLVMRealOGT || predicate == LLVMRealOLT) &&
         LLVMGetOperand(test, larger) == LLVMGetOperand(select, 1) &&
         LLVMGetOperand(test, !larger) == LLVMGetOperand(select, 2);
}

unsigned polly_maximized_magnitudes(LLVMValueRef value) {
  unsigned candidates = 0, found = 0;
  if (LLVMIsASelectInst(value) && selects_if_larger(value))
    candidates = 1U << 1;
  else if (LLVMIsACallInst(value) && polly_is_intrinsic(value, "maxnum"))
    candidates = 1U << 0 | 1U << 1;
  for (int i = 0; i < 2; i++)
    if ((candidates >> i & 1) &&
        is_magnitude(LLVMGetOperand(value, i), MAX_LEVELS) &&
        (passes_over_any_nan(value) || is_quiet(LLVMGetOperand(value, i))))
      found |= 1U << i;
  return found;
}
