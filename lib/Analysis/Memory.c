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

static polly_poly exact_quotient(polly_poly p, polly_poly divisor) {
  polly_poly quotient = polly_poly_divide(&p, divisor);
  return quotient && !p->count ? quotient : NULL;
}

/* Adds a loop of `count` steps of `stride` bytes to both accesses. */
static bool add_loop(struct model *m, struct fact *fact, polly_poly count,
                     polly_poly stride) {
  struct access *write = fact->write;
  int64_t constant;
  if (polly_poly_is_constant(count, &constant) && constant == 1)
    return true;
  int depth = polly_depth(m, write->block->loop) + write->extra_depth + 1;
  if (depth > m->dimensions || !polly_fits_isl(count))
    return false;
  polly_poly counter = polly_counter(m, depth);
  polly_poly left = polly_poly_shift(polly_poly_subtract(count, counter), -1);
  isl_set *domain = isl_set_intersect(polly_non_negative(m, counter),
                                      polly_non_negative(m, left));
  domain = POLLY_KEEP(m->arena, isl_set_coalesce(isl_set_intersect(
                                    domain, isl_set_copy(write->domain))));
  for (struct access *a = write; a; a = a == write ? fact->read : NULL) {
    a->extra_depth++;
    a->domain = domain;
    a->address.number =
        polly_poly_add(a->address.number, polly_poly_multiply(counter, stride));
  }
  return domain;
}

/* The outermost dimension of which `length` covers whole steps. */
static int outermost_covered(const struct group *like, polly_poly length,
                             polly_poly element) {
  int outermost = like->rank;
  polly_poly inner = element;
  for (int k = like->rank - 1; k >= (like->row_stride != 0); k--) {
    if (!exact_quotient(like->strides[k], inner) ||
        !exact_quotient(length, like->strides[k]))
      break;
    outermost = k;
    inner = like->strides[k];
  }
  return outermost;
}

/* A negative count must not turn into a run of rows of negative length. */
static bool add_loops(struct model *m, LLVMValueRef call,
                      const struct group *like, polly_poly length) {
  struct fact *fact = polly_fact(m, call);
  isl_set *domain = fact->write->domain;
  polly_poly element =
      polly_poly_constant(m->arena, size_of(m, fact->write->type));
  for (int k = like ? outermost_covered(like, length, element) : 0;
       like && k < like->rank; k++) {
    struct need *positive = polly_need_range(m, like->strides[k], 0, INT64_MAX);
    if (!polly_meet(m, positive, domain, call) ||
        !add_loop(m, fact, exact_quotient(length, like->strides[k]),
                  like->strides[k]))
      return false;
    length = like->strides[k];
  }
  return add_loop(m, fact, exact_quotient(length, element), element);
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

/* A size in bytes that is given as such is taken to be that of whole elements,
 * and of whole rows if the copy begins where the array does. */
static polly_poly in_whole_steps(struct model *m, const struct access *write,
                                 const struct group *like, polly_poly length) {
  if (!like || !polly_poly_is_fixed(length) || polly_poly_degree(length) == 0)
    return length;
  LLVMValueRef size = m->origin->values.at[length->at[0].variables[0]];
  bool whole = like->rank && !like->row_stride && length->count == 1 &&
               polly_poly_degree(length) == 1 &&
               !write->address.number->count &&
               !polly_bounds_loop(m->graph, size, false);
  polly_poly step =
      whole && polly_poly_degree(like->strides[0])
          ? like->strides[0]
          : polly_poly_constant(m->arena, like->references.at[0].bytes);
  return exact_quotient(length, step)
             ? length
             : polly_poly_multiply(polly_exact_quotient(m, length, step), step);
}

bool polly_lower_memory_call(struct model *m, LLVMValueRef call,
                             const struct group *target,
                             const struct group *source) {
  struct fact *fact = polly_fact(m, call);
  struct access *write = fact->write;
  LLVMValueRef size = LLVMGetOperand(call, 2);
  struct term length =
      polly_as_signed(m, polly_term(m, size, write->block), polly_width(size));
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
