/* Interval arithmetic on the offsets of look-ups. Doubles hold the integers
 * exactly, and their rounding, like the original's, never reverses an order. */
#include "RuntimeCheck.h"
#include <math.h>

/* More than the error of one operation on floats, fused with another or not. */
static const double SLACK = 0x1p-21;

struct ends {
  LLVMValueRef low, high;
};

static LLVMValueRef real(struct checker *c, double value) {
  return LLVMConstReal(LLVMDoubleTypeInContext(c->llvm), value);
}

static LLVMValueRef at_most(struct checker *c, LLVMValueRef a, LLVMValueRef b) {
  return LLVMBuildFCmp(c->builder, LLVMRealOLE, a, b, "");
}

static LLVMValueRef least(struct checker *c, LLVMValueRef a, LLVMValueRef b) {
  return LLVMBuildSelect(c->builder, at_most(c, a, b), a, b, "");
}

static LLVMValueRef most(struct checker *c, LLVMValueRef a, LLVMValueRef b) {
  return LLVMBuildSelect(c->builder, at_most(c, a, b), b, a, "");
}

static struct ends hull(struct checker *c, struct ends a, struct ends b) {
  return (struct ends){least(c, a.low, b.low), most(c, a.high, b.high)};
}

static struct ends within(struct checker *c, struct ends x, double low,
                          double high) {
  polly_require(c, at_most(c, real(c, low), x.low));
  polly_require(c, at_most(c, x.high, real(c, high)));
  return x;
}

/* So that nothing is NaN, and no operation on floats overflows unseen. */
static struct ends moderate(struct checker *c, struct ends x) {
  return within(c, x, -ldexp(1, POLLY_BOUND_BITS), ldexp(1, POLLY_BOUND_BITS));
}

static LLVMValueRef as_real(struct checker *c, LLVMValueRef value) {
  LLVMTypeRef type = LLVMDoubleTypeInContext(c->llvm);
  value =
      LLVMIsAConstant(value) ? value : LLVMBuildFreeze(c->builder, value, "");
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMIntegerTypeKind
             ? LLVMBuildSIToFP(c->builder, value, type, "")
             : LLVMBuildFPCast(c->builder, value, type, "");
}

static LLVMValueRef as_integer(struct checker *c, LLVMValueRef value) {
  return LLVMBuildFPToSI(c->builder, value, c->i64, "");
}

static struct ends corners(struct checker *c, LLVMOpcode opcode, struct ends x,
                           struct ends y) {
  struct ends all = {NULL, NULL};
  for (int i = 0; i < (y.low == y.high ? 2 : 4); i++) {
    LLVMValueRef own = LLVMBuildBinOp(
        c->builder, opcode, i % 2 ? x.high : x.low, i / 2 ? y.high : y.low, "");
    all = i ? hull(c, all, (struct ends){own, own}) : (struct ends){own, own};
  }
  return all;
}

static LLVMValueRef whole(struct checker *c, LLVMValueRef x, bool downwards) {
  LLVMValueRef cut = as_real(c, as_integer(c, x));
  return downwards
             ? LLVMBuildSelect(c->builder, at_most(c, cut, x), cut,
                               LLVMBuildFSub(c->builder, cut, real(c, 1), ""),
                               "")
             : cut;
}

/* A table that is not read counts as one that holds 0. */
static struct ends scan(struct checker *c, const struct polly_bound *bound) {
  LLVMValueRef base = polly_check_origin(c, bound->origin);
  LLVMValueRef occurs = polly_check_condition(c, bound->when);
  struct range bytes = polly_check_sum(c, bound->sum, true, true);
  polly_check_branch(c);
  LLVMValueRef none =
      LLVMBuildSelect(c->builder, occurs, real(c, INFINITY), real(c, 0), "");
  LLVMValueRef low = polly_check_variable(c, none),
               high =
                   polly_check_variable(c, LLVMBuildFNeg(c->builder, none, ""));
  struct scan loop =
      polly_scan_range(c, bytes.low.value,
                       LLVMBuildSelect(c->builder, occurs,
                                       polly_check_plus(c, bytes.high.value, 1),
                                       bytes.low.value, ""));
  LLVMValueRef value =
      as_real(c, polly_check_load(c, bound->type, base, loop.index));
  polly_require(c, at_most(c, value, value));
  polly_check_branch(c);
  LLVMBuildStore(c->builder, least(c, polly_check_get(c, low), value), low);
  LLVMBuildStore(c->builder, most(c, polly_check_get(c, high), value), high);
  polly_scan_end(c, &loop, polly_check_plus(c, loop.index, bound->step));
  return (struct ends){polly_check_get(c, low), polly_check_get(c, high)};
}

static struct ends leaf(struct checker *c, const struct polly_bound *bound) {
  if (bound->kind == POLLY_BOUND_CONSTANT)
    return (struct ends){real(c, bound->low), real(c, bound->high)};
  if (bound->kind == POLLY_BOUND_SCAN)
    return moderate(c, scan(c, bound));
  if (bound->kind == POLLY_BOUND_VALUE) {
    LLVMValueRef value = as_real(c, polly_check_origin(c, bound->origin));
    return moderate(c, (struct ends){value, value});
  }
  struct range sum = polly_check_sum(c, bound->sum, true, true);
  return (struct ends){as_real(c, sum.low.value), as_real(c, sum.high.value)};
}

static struct ends evaluate(struct checker *c, const struct polly_bound *bound);

static struct ends compute(struct checker *c, const struct polly_bound *bound) {
  if (!bound->left)
    return leaf(c, bound);
  struct ends x = evaluate(c, bound->left),
              y = bound->right ? evaluate(c, bound->right) : x;
  bool downwards = bound->kind == POLLY_BOUND_FLOOR;
  switch (bound->kind) {
  case POLLY_BOUND_SUM:
    return (struct ends){LLVMBuildFAdd(c->builder, x.low, y.low, ""),
                         LLVMBuildFAdd(c->builder, x.high, y.high, "")};
  case POLLY_BOUND_PRODUCT:
    return corners(c, LLVMFMul, x, y);
  case POLLY_BOUND_QUOTIENT:
    return corners(c, LLVMFDiv, x,
                   within(c, y, ldexp(1, -POLLY_BOUND_BITS), INFINITY));
  case POLLY_BOUND_MINIMUM:
    return (struct ends){least(c, x.low, y.low), least(c, x.high, y.high)};
  case POLLY_BOUND_MAXIMUM:
    return (struct ends){most(c, x.low, y.low), most(c, x.high, y.high)};
  case POLLY_BOUND_EITHER:
    return hull(c, x, y);
  case POLLY_BOUND_WITHIN:
    return within(c, x, bound->low, bound->high);
  case POLLY_BOUND_INEXACT:
    return corners(c, LLVMFMul, moderate(c, x),
                   (struct ends){real(c, 1 - SLACK), real(c, 1 + SLACK)});
  default:
    x = moderate(c, x);
    return (struct ends){whole(c, x.low, downwards),
                         whole(c, x.high, downwards)};
  }
}

static struct ends evaluate(struct checker *c,
                            const struct polly_bound *bound) {
  struct ends *known = polly_table_get(&c->copies, bound);
  if (!known) {
    known = POLLY_NEW(c->arena, struct ends, 1);
    *known = compute(c, bound);
    polly_table_put(c->arena, &c->copies, bound, known);
  }
  return *known;
}

struct range polly_check_bound(struct checker *c,
                               const struct polly_bound *bound) {
  struct ends x = evaluate(c, bound);
  polly_check_branch(c);
  return (struct range){{as_integer(c, x.low), POLLY_BOUND_BITS + 1},
                        {as_integer(c, x.high), POLLY_BOUND_BITS + 1}};
}
