/* What getelementptrs add to a pointer. */
#include "Instruction.h"

static bool add_index(LLVMTargetDataRef layout, LLVMTypeRef type,
                      LLVMValueRef index, struct displacement *result) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (!polly_has_fixed_size(type) || !polly_is_integer(index))
    return false;
  int64_t scale = (int64_t)LLVMABISizeOfType(layout, type), number;
  if (polly_is_number(index, &number))
    return !__builtin_mul_overflow(number, scale, &number) &&
           !__builtin_add_overflow(result->constant, number, &result->constant);
  if (result->count == POLLY_MAX_RANK)
    return false;
  result->indices[result->count] = index;
  result->scales[result->count] = scale;
  result->of_aggregates[result->count++] =
      kind == LLVMArrayTypeKind || kind == LLVMStructTypeKind;
  return true;
}

bool polly_displacement(LLVMTargetDataRef layout, LLVMValueRef gep,
                        struct displacement *result) {
  result->constant = result->count = 0;
  if (polly_opcode_of(gep) == LLVMBitCast)
    return true;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
  for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
    LLVMValueRef index = LLVMGetOperand(gep, i);
    int64_t field;
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      if (!polly_is_number(index, &field) ||
          __builtin_add_overflow(
              result->constant,
              LLVMOffsetOfElement(layout, type, (unsigned)field),
              &result->constant))
        return false;
      type = LLVMStructGetTypeAtIndex(type, (unsigned)field);
      continue;
    }
    if (i > 1 && LLVMGetTypeKind(type) != LLVMArrayTypeKind)
      return false;
    if (i > 1)
      type = LLVMGetElementType(type);
    if (!add_index(layout, type, index, result))
      return false;
  }
  return polly_is_pointer(gep);
}

struct root polly_root(LLVMTargetDataRef layout, LLVMValueRef pointer) {
  struct root root = {pointer, true, 0};
  for (;;) {
    LLVMOpcode opcode = polly_opcode_of(root.pointer);
    struct displacement step;
    if (opcode == LLVMGetElementPtr)
      root.is_constant &=
          polly_displacement(layout, root.pointer, &step) && !step.count &&
          !__builtin_add_overflow(root.offset, step.constant, &root.offset);
    else if (opcode != LLVMBitCast)
      return root;
    root.pointer = LLVMGetOperand(root.pointer, 0);
  }
}

/* That is dim[0].sm in flang's ISO_Fortran_binding.h. */
bool polly_is_first_stride(LLVMTargetDataRef layout, LLVMValueRef value) {
  enum { STRIDE_OFFSET = 40 };
  if (!LLVMIsALoadInst(value) || !polly_is_integer(value) ||
      polly_width(value) != 64)
    return false;
  struct root cell = polly_root(layout, LLVMGetOperand(value, 0));
  return cell.is_constant && cell.offset == STRIDE_OFFSET;
}

bool polly_is_near(struct root a, struct root b, int64_t bytes) {
  int64_t gap;
  return a.pointer == b.pointer && a.is_constant && b.is_constant &&
         !__builtin_sub_overflow(a.offset, b.offset, &gap) && -bytes < gap &&
         gap < bytes;
}
