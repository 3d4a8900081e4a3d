/* Interval arithmetic for the check to do, on integers and floats. */
#include "Estimate.h"
#include <math.h>

struct estimate polly_estimate(struct bounder *b, struct polly_bound bound) {
  struct polly_bound *copy = POLLY_NEW(b->m->arena, struct polly_bound, 1);
  *copy = bound;
  return (struct estimate){copy, true, true, false};
}

struct estimate polly_between(struct bounder *b, double low, double high) {
  struct estimate e = polly_estimate(
      b, (struct polly_bound){POLLY_BOUND_CONSTANT, .low = low, .high = high});
  e.has_low = low > -INFINITY;
  e.has_high = high < INFINITY;
  return e;
}

struct estimate polly_anything(struct bounder *b) {
  struct estimate e = polly_between(b, -INFINITY, INFINITY);
  e.may_be_nan = true;
  return e;
}

struct estimate polly_join(struct bounder *b, enum polly_bound_kind kind,
                           struct estimate x, struct estimate y) {
  struct estimate e = polly_estimate(
      b, (struct polly_bound){kind, .left = x.bound, .right = y.bound});
  bool picks = kind == POLLY_BOUND_MINIMUM || kind == POLLY_BOUND_MAXIMUM ||
               kind == POLLY_BOUND_EITHER;
  e.has_low = kind == POLLY_BOUND_MAXIMUM ? x.has_low || y.has_low
                                          : x.has_low && y.has_low;
  e.has_high = kind == POLLY_BOUND_MINIMUM ? x.has_high || y.has_high
                                           : x.has_high && y.has_high;
  e.may_be_nan = x.may_be_nan || y.may_be_nan;
  return picks || polly_is_bounded(e) ? e : polly_anything(b);
}

struct estimate polly_with(struct bounder *b, enum polly_bound_kind kind,
                           struct estimate x, double number) {
  return polly_join(b, kind, x, polly_between(b, number, number));
}

static struct estimate apply(struct bounder *b, struct polly_bound function,
                             struct estimate x) {
  function.left = x.bound;
  struct estimate e = polly_estimate(b, function);
  e.may_be_nan = x.may_be_nan;
  return polly_is_bounded(x) ? e : polly_anything(b);
}

/* The check fails if the integer, of that width, might wrap or be below `low`.
 */
struct estimate polly_fitting(struct bounder *b, struct estimate x,
                              unsigned bits, double low) {
  double limit =
      ldexp(1, bits < POLLY_BOUND_BITS ? (int)bits - 1 : POLLY_BOUND_BITS);
  struct estimate e =
      apply(b,
            (struct polly_bound){POLLY_BOUND_WITHIN, .low = fmax(low, -limit),
                                 .high = limit - 1},
            x);
  e.may_be_nan = false;
  return e;
}

static struct estimate rounded(struct bounder *b, struct estimate x) {
  return apply(b, (struct polly_bound){.kind = POLLY_BOUND_INEXACT}, x);
}

static struct estimate floor_of(struct bounder *b, struct estimate x) {
  return apply(b, (struct polly_bound){.kind = POLLY_BOUND_FLOOR}, x);
}

static struct estimate truncated(struct bounder *b, struct estimate x) {
  return apply(b, (struct polly_bound){.kind = POLLY_BOUND_TRUNCATE}, x);
}

static struct estimate negated(struct bounder *b, struct estimate x) {
  return polly_with(b, POLLY_BOUND_PRODUCT, x, -1);
}

static struct estimate of_integer(struct bounder *b, LLVMValueRef value,
                                  struct estimate x, struct estimate y) {
  unsigned bits = polly_width(value);
  int64_t shift = 0;
  bool by_number = polly_operand_count(value) == 2 &&
                   polly_is_number(LLVMGetOperand(value, 1), &shift) &&
                   shift >= 0 && shift < bits;
  double factor = by_number ? ldexp(1, (int)shift) : 0;
  struct estimate natural = polly_fitting(b, x, bits, 0),
                  size = polly_fitting(b, y, bits, 1);
  struct estimate last = polly_with(b, POLLY_BOUND_SUM, size, -1);
  if (polly_is_intrinsic(value, "smin") || polly_is_intrinsic(value, "smax"))
    return polly_join(b,
                      polly_is_intrinsic(value, "smin") ? POLLY_BOUND_MINIMUM
                                                        : POLLY_BOUND_MAXIMUM,
                      x, y);
  switch (polly_ir_flags(value).disjoint ? LLVMAdd
                                         : LLVMGetInstructionOpcode(value)) {
  case LLVMAdd:
    return polly_join(b, POLLY_BOUND_SUM, x, y);
  case LLVMSub:
    return polly_join(b, POLLY_BOUND_SUM, x, negated(b, y));
  case LLVMMul:
    return polly_join(b, POLLY_BOUND_PRODUCT, x, y);
  case LLVMShl:
    return by_number ? polly_with(b, POLLY_BOUND_PRODUCT, x, factor)
                     : polly_anything(b);
  case LLVMLShr:
    x = natural; /* fall through */
  case LLVMAShr:
    return by_number
               ? floor_of(b, polly_with(b, POLLY_BOUND_QUOTIENT, x, factor))
               : polly_anything(b);
  case LLVMUDiv:
    x = natural; /* fall through */
  case LLVMSDiv:
    return truncated(b, polly_join(b, POLLY_BOUND_QUOTIENT, x, size));
  case LLVMURem:
    return polly_with(b, POLLY_BOUND_EITHER, last, 0);
  case LLVMSRem:
    return polly_join(b, POLLY_BOUND_EITHER, last,
                      polly_join(b, POLLY_BOUND_MAXIMUM,
                                 polly_with(b, POLLY_BOUND_MINIMUM, x, 0),
                                 negated(b, last)));
  case LLVMAnd:
    if (polly_is_number(LLVMGetOperand(value, 1), &shift) &&
        shift >= INT32_MAX && !(shift & (shift + 1)))
      return polly_fitting(b, x,
                           64 - (unsigned)__builtin_clzll((uint64_t)shift), 0);
    return polly_with(b, POLLY_BOUND_EITHER,
                      polly_invariant(b->m, LLVMGetOperand(value, 0))
                          ? natural
                          : polly_fitting(b, y, bits, 0),
                      0);
  case LLVMZExt:
    return natural;
  case LLVMSExt:
  case LLVMTrunc:
    return x;
  case LLVMFPToSI:
  case LLVMFPToUI:
    return truncated(b, x);
  default:
    return polly_is_intrinsic(value, "umin")
               ? polly_with(b, POLLY_BOUND_EITHER, polly_fitting(b, y, bits, 0),
                            0)
               : polly_anything(b);
  }
}

static struct estimate of_call(struct bounder *b, LLVMValueRef call,
                               struct estimate x, struct estimate y,
                               struct estimate z) {
  bool is_minimum = polly_is_intrinsic(call, "minnum");
  if (polly_is_intrinsic(call, "fmuladd") || polly_is_intrinsic(call, "fma"))
    return rounded(
        b, polly_join(b, POLLY_BOUND_SUM,
                      rounded(b, polly_join(b, POLLY_BOUND_PRODUCT, x, y)), z));
  if (is_minimum || polly_is_intrinsic(call, "maxnum")) {
    struct estimate e = polly_join(
        b, is_minimum ? POLLY_BOUND_MINIMUM : POLLY_BOUND_MAXIMUM, x, y);
    e = x.may_be_nan ? polly_join(b, POLLY_BOUND_EITHER, e, y) : e;
    return y.may_be_nan ? polly_join(b, POLLY_BOUND_EITHER, e, x) : e;
  }
  if (polly_is_intrinsic(call, "floor"))
    return floor_of(b, x);
  if (polly_is_intrinsic(call, "trunc"))
    return truncated(b, x);
  if (polly_is_intrinsic(call, "round") || polly_is_intrinsic(call, "rint") ||
      polly_is_intrinsic(call, "nearbyint"))
    return floor_of(b, polly_with(b, POLLY_BOUND_SUM, rounded(b, x), 0.5));
  if (polly_is_intrinsic(call, "fabs"))
    return polly_with(b, POLLY_BOUND_MAXIMUM,
                      polly_join(b, POLLY_BOUND_EITHER, x, negated(b, x)), 0);
  struct estimate wave = polly_between(b, -1, 1);
  wave.may_be_nan = true;
  return polly_is_wave(b->m->graph->host, call) ? wave : polly_anything(b);
}

static struct estimate of_float(struct bounder *b, LLVMValueRef value,
                                struct estimate x, struct estimate y,
                                struct estimate z) {
  if (polly_ir_flags(value).reassociates)
    return polly_anything(b);
  switch (LLVMGetInstructionOpcode(value)) {
  case LLVMFSub:
    y = negated(b, y); /* fall through */
  case LLVMFAdd:
    return rounded(b, polly_join(b, POLLY_BOUND_SUM, x, y));
  case LLVMFMul:
    return rounded(b, polly_join(b, POLLY_BOUND_PRODUCT, x, y));
  case LLVMFDiv:
    return rounded(b, polly_join(b, POLLY_BOUND_QUOTIENT, x, y));
  case LLVMFNeg:
    return negated(b, x);
  case LLVMUIToFP:
    return rounded(b, polly_fitting(b, x, POLLY_BOUND_BITS, 0));
  case LLVMSIToFP:
  case LLVMFPTrunc:
    return rounded(b, x);
  case LLVMFPExt:
    return x;
  default:
    return LLVMIsACallInst(value) ? of_call(b, value, x, y, z)
                                  : polly_anything(b);
  }
}

struct estimate polly_estimate_result(struct bounder *b, LLVMValueRef value,
                                      const struct estimate *operands) {
  if (!polly_is_integer(value))
    return of_float(b, value, operands[0], operands[1], operands[2]);
  struct estimate e = of_integer(b, value, operands[0], operands[1]);
  bool only_picks = polly_extremum(value) || LLVMIsASExtInst(value);
  return only_picks ? e
                    : polly_fitting(b, e, polly_width(value),
                                    LLVMIsAFPToUIInst(value) ? 0 : -INFINITY);
}
