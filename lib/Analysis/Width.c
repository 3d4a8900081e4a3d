/* How few bits hold an integer of the data. Plain interval arithmetic: a result
 * that might wrap around has the whole range of its type. */
#include "Variable.h"

/* Small enough that the product of two ends cannot overflow. */
enum { MAX_BITS = 32, MAX_DEPTH = 200 };

static struct bounds between(int64_t low, int64_t high) {
  return (struct bounds){true, true, low, high};
}

static struct bounds of_bits(int bits) {
  return between(-(INT64_C(1) << (bits - 1)), (INT64_C(1) << (bits - 1)) - 1);
}

static int bits_of(struct bounds range) {
  int bits = 1;
  while (range.low < of_bits(bits).low || range.high > of_bits(bits).high)
    if (++bits > MAX_BITS)
      break;
  return bits;
}

static int64_t least(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t most(int64_t a, int64_t b) { return a > b ? a : b; }

static struct bounds hull(struct bounds a, struct bounds b) {
  return between(least(a.low, b.low), most(a.high, b.high));
}

static struct bounds product(struct bounds a, struct bounds b) {
  return hull(hull(between(a.low * b.low, a.low * b.low),
                   between(a.low * b.high, a.low * b.high)),
              hull(between(a.high * b.low, a.high * b.low),
                   between(a.high * b.high, a.high * b.high)));
}

static struct bounds bitwise(LLVMOpcode opcode, struct bounds a,
                             struct bounds b) {
  struct bounds all = of_bits(bits_of(hull(a, b)));
  if (opcode == LLVMAnd && (a.low >= 0 || b.low >= 0))
    return between(0, least(a.low >= 0 ? a.high : all.high,
                            b.low >= 0 ? b.high : all.high));
  return a.low >= 0 && b.low >= 0 ? between(0, all.high) : all;
}

static struct bounds shift(LLVMOpcode opcode, struct bounds a,
                           struct bounds by) {
  if (by.low != by.high || by.low < 0 || by.low >= MAX_BITS ||
      (opcode == LLVMLShr && a.low < 0))
    return of_bits(MAX_BITS + 1);
  int64_t factor = INT64_C(1) << by.low;
  return opcode == LLVMShl ? product(a, between(factor, factor))
                           : between(a.low >> by.low, a.high >> by.low);
}

static struct bounds intrinsic(LLVMValueRef call, struct bounds a,
                               struct bounds b) {
  bool as_signed = a.low >= 0 && b.low >= 0;
  if (polly_is_intrinsic(call, "abs"))
    return between(0, most(-a.low, a.high));
  if (polly_is_intrinsic(call, "smin") ||
      (as_signed && polly_is_intrinsic(call, "umin")))
    return between(least(a.low, b.low), least(a.high, b.high));
  if (polly_is_intrinsic(call, "smax") ||
      (as_signed && polly_is_intrinsic(call, "umax")))
    return between(most(a.low, b.low), most(a.high, b.high));
  return polly_extremum(call) ? hull(a, b) : of_bits(MAX_BITS + 1);
}

static struct bounds range_of(struct model *m, LLVMValueRef value, int depth);

static struct bounds selected(struct model *m, LLVMValueRef phi, int depth) {
  const struct place *place = polly_place(m, polly_block_of(m->graph, phi));
  if (!place || place->nest)
    return of_bits(MAX_BITS + 1);
  struct bounds all = between(INT32_MAX, INT32_MIN);
  for (int i = 0; i < place->in.count; i++)
    all = hull(all, range_of(m, polly_incoming(phi, place->in.at[i]->from->ref),
                             depth));
  return all;
}

static struct bounds find_range(struct model *m, LLVMValueRef value,
                                int depth) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  if (opcode == LLVMPHI)
    return selected(m, value, depth);
  int first = opcode == LLVMSelect, count = polly_operand_count(value);
  if (opcode == LLVMLoad || count == 0)
    return of_bits(MAX_BITS + 1);
  struct bounds a = range_of(m, LLVMGetOperand(value, first), depth);
  struct bounds b =
      count > 1 ? range_of(m, LLVMGetOperand(value, first + 1), depth) : a;
  if (bits_of(hull(a, b)) > MAX_BITS)
    return of_bits(MAX_BITS + 1);
  switch (opcode) {
  case LLVMZExt:
    return a.low >= 0
               ? a
               : between(0, of_bits((int)least(
                                        polly_width(LLVMGetOperand(value, 0)),
                                        MAX_BITS) +
                                    1)
                                .high);
  case LLVMSExt:
  case LLVMTrunc:
    return a;
  case LLVMSelect:
    return hull(a, b);
  case LLVMAdd:
    return between(a.low + b.low, a.high + b.high);
  case LLVMSub:
    return between(a.low - b.high, a.high - b.low);
  case LLVMMul:
    return product(a, b);
  case LLVMAnd:
  case LLVMOr:
  case LLVMXor:
    return bitwise(opcode, a, b);
  case LLVMShl:
  case LLVMLShr:
  case LLVMAShr:
    return shift(opcode, a, b);
  default:
    return intrinsic(value, a, b);
  }
}

/* More than MAX_BITS stands for unknown. */
static struct bounds range_of(struct model *m, LLVMValueRef value, int depth) {
  if (!polly_is_integer(value))
    return of_bits(MAX_BITS + 1);
  struct bounds *range = &polly_fact(m, value)->range;
  int bits = (int)least(polly_width(value), MAX_BITS + 1);
  int64_t number;
  if (range->has_low)
    return *range;
  struct bounds found = of_bits(bits);
  if (polly_is_number(value, &number))
    found = between(number, number);
  else if (LLVMIsAInstruction(value) && depth < MAX_DEPTH)
    found = find_range(m, value, depth + 1);
  return *range = bits_of(found) < bits ||
                          (bits <= MAX_BITS && bits_of(found) == bits)
                      ? found
                      : of_bits(bits);
}

struct bounds polly_value_range(struct model *m, LLVMValueRef value) {
  return range_of(m, value, 0);
}

int polly_value_bits(struct model *m, LLVMValueRef value) {
  int bits = bits_of(range_of(m, value, 0));
  return bits <= MAX_BITS ? bits : 0;
}
