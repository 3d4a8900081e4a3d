/* Turning memset and memcpy back into the loops that they often were. */
#include "Shape.h"

static int64_t size_of(struct model *m, LLVMTypeRef type) {
  return (int64_t)LLVMABISizeOfType(m->layout, type);
}

/* Does copying it as a value copy every bit? x87 loads quieten NaNs. */
static bool is_whole(struct model *m, LLVMTypeRef type) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  bool is_number = kind == LLVMIntegerTypeKind ||
                   ((kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind) &&
                    LLVMPointerSize(m->layout) == 8);
  return is_number && size_of(m, type) <= 8 &&
         (int64_t)LLVMSizeOfTypeInBits(m->layout, type) == 8 * size_of(m, type);
}

static LLVMTypeRef element_type(struct model *m, const struct group *like,
                                polly_poly length, int alignment) {
  int64_t bytes = 8;
  if (like) {
    LLVMTypeRef type = like->references.at[0].access->type;
    if (is_whole(m, type) && polly_poly_divide_by(length, size_of(m, type)))
      return type;
    bytes = size_of(m, type) == 4 ? 4 : 8;
  }
  while (!polly_poly_divide_by(length, bytes) || (!like && alignment % bytes))
    bytes /= 2;
  return LLVMIntTypeInContext(m->llvm, 8 * (unsigned)bytes);
}

LLVMValueRef polly_fill_value(struct model *m, LLVMValueRef call,
                              LLVMTypeRef type) {
  int64_t byte;
  if (!polly_is_number(LLVMGetOperand(call, 1), &byte))
    return NULL;
  unsigned bits = 8 * (unsigned)size_of(m, type);
  uint64_t pattern =
      (uint8_t)byte * UINT64_C(0x0101010101010101) >> (64 - bits);
  return LLVMConstBitCast(
      LLVMConstInt(LLVMIntTypeInContext(m->llvm, bits), pattern, false), type);
}

static bool add_loops(struct model *m, LLVMValueRef call,
                      const struct group *like, polly_poly length) {
  const struct fact *fact = polly_fact(m, call);
  struct access *write = fact->write;
  int depth = polly_depth(m, write->block->loop);
  int64_t element = size_of(m, write->type);
  struct sweep sweep = {depth, write->domain, NULL};
  if (!polly_plan_sweep(m, &sweep, like, length, element, call))
    return false;
  for (struct access *a = write; a; a = a == write ? fact->read : NULL) {
    a->extra_depth = sweep.depth - depth;
    a->domain = sweep.domain;
    a->address.number = polly_poly_add(a->address.number,
                                       polly_poly_scale(sweep.index, element));
  }
  return true;
}

/* A memmove within one array may be done forwards if it moves data down. */
static bool copies_forwards(LLVMValueRef call, const struct fact *fact) {
  if (!fact->read || !LLVMIsAMemMoveInst(call))
    return true;
  struct term to = fact->write->address, from = fact->read->address;
  int64_t distance;
  if (!polly_same_object(to, from))
    return to.base && from.base && to.base != from.base;
  return polly_poly_is_constant(polly_poly_subtract(from.number, to.number),
                                &distance) &&
         distance >= 0;
}

/* A size in bytes is taken to be that of whole elements, and of whole rows if
 * the copy begins where the array does. */
static polly_poly in_whole_steps(struct model *m, const struct access *write,
                                 const struct group *like, polly_poly length) {
  if (!write->address.number->count)
    length = polly_in_whole_rows(m, like, length);
  if (!like || !polly_poly_is_fixed(length) || polly_poly_degree(length) == 0 ||
      polly_poly_divide_by(length, like->references.at[0].bytes))
    return length;
  polly_poly element =
      polly_poly_constant(m->arena, like->references.at[0].bytes);
  return polly_poly_multiply(polly_exact_quotient(m, length, element), element);
}

bool polly_lower_memory_call(struct model *m, LLVMValueRef call,
                             const struct group *target,
                             const struct group *source) {
  struct fact *fact = polly_fact(m, call);
  struct access *write = fact->write;
  LLVMValueRef size = LLVMGetOperand(call, 2);
  struct term length = polly_term(m, size, write->block);
  /* Only with 64 bits is no length large enough to look negative. */
  length = polly_width(size) < 64
               ? polly_as_unsigned(m, length, polly_width(size))
               : polly_as_signed(m, length, 64);
  if (!length.number)
    return polly_refuse(m, call, "NonAffineAccess",
                        "the length of a memset or memcpy %s",
                        polly_explain(m, length.culprit));
  const struct group *like = target ? target : source;
  if (!(length.number = in_whole_steps(m, write, like, length.number)))
    return false;
  bool fills_bytes =
      !fact->read && !LLVMIsAConstantInt(LLVMGetOperand(call, 1));
  write->type = fills_bytes
                    ? LLVMInt8TypeInContext(m->llvm)
                    : element_type(m, like, length.number, write->alignment);
  for (struct access *a = write; a; a = a == write ? fact->read : NULL) {
    a->type = write->type;
    if (a->alignment > size_of(m, a->type))
      a->alignment = (int)size_of(m, a->type);
  }
  if (!polly_meet(m, length.needs, write->domain, call))
    return false;
  if (!copies_forwards(call, fact) || !add_loops(m, call, like, length.number))
    return polly_refuse(m, call, "NonAffineAccess",
                        "a memset, memcpy or memmove cannot be made a loop");
  return true;
}
