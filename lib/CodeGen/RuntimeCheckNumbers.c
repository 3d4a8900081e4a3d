/* Integers in the check, which fails rather than let one overflow. */
#include "RuntimeCheck.h"
#include <string.h>

enum { ANY_BITS = 63 };

struct number polly_check_constant(struct checker *c, int64_t value) {
  uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
  return (struct number){LLVMConstInt(c->i64, (uint64_t)value, true),
                         magnitude ? 64 - __builtin_clzll(magnitude) : 0};
}

static bool is_constant(struct number n, int64_t value) {
  return LLVMIsAConstantInt(n.value) &&
         LLVMConstIntGetSExtValue(n.value) == value;
}

struct number polly_check_number(struct checker *c, LLVMValueRef value,
                                 int bits) {
  return LLVMIsAConstantInt(value)
             ? polly_check_constant(c, LLVMConstIntGetSExtValue(value))
             : (struct number){value, bits};
}

static struct number arithmetic(struct checker *c, LLVMOpcode opcode,
                                const char *intrinsic, struct number a,
                                struct number b, int bits) {
  if (bits <= ANY_BITS || !c->give_up)
    return polly_check_number(
        c, LLVMBuildBinOp(c->builder, opcode, a.value, b.value, ""), bits);
  unsigned id = LLVMLookupIntrinsicID(intrinsic, strlen(intrinsic));
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
      LLVMGetGlobalParent(LLVMGetBasicBlockParent(c->give_up)), id, &c->i64, 1);
  LLVMValueRef pair =
      LLVMBuildCall2(c->builder, LLVMGlobalGetValueType(callee), callee,
                     (LLVMValueRef[]){a.value, b.value}, 2, "");
  polly_require(c, LLVMBuildNot(c->builder,
                                LLVMBuildExtractValue(c->builder, pair, 1, ""),
                                ""));
  return (struct number){LLVMBuildExtractValue(c->builder, pair, 0, ""),
                         ANY_BITS + 1};
}

static int larger(int a, int b) { return a > b ? a : b; }

struct number polly_check_add(struct checker *c, struct number a,
                              struct number b) {
  if (is_constant(a, 0) || is_constant(b, 0))
    return is_constant(a, 0) ? b : a;
  return arithmetic(c, LLVMAdd, "llvm.sadd.with.overflow", a, b,
                    larger(a.bits, b.bits) + 1);
}

struct number polly_check_subtract(struct checker *c, struct number a,
                                   struct number b) {
  if (is_constant(b, 0))
    return a;
  return arithmetic(c, LLVMSub, "llvm.ssub.with.overflow", a, b,
                    larger(a.bits, b.bits) + 1);
}

struct number polly_check_multiply(struct checker *c, struct number a,
                                   struct number b) {
  if (is_constant(a, 1) || is_constant(b, 0))
    return b;
  if (is_constant(b, 1) || is_constant(a, 0))
    return a;
  return arithmetic(c, LLVMMul, "llvm.smul.with.overflow", a, b,
                    a.bits + b.bits);
}

struct number polly_check_select(struct checker *c, LLVMValueRef test,
                                 struct number a, struct number b) {
  if (LLVMIsAConstantInt(test) || a.value == b.value)
    return LLVMIsNull(test) ? b : a;
  return polly_check_number(
      c, LLVMBuildSelect(c->builder, test, a.value, b.value, ""),
      larger(a.bits, b.bits));
}

struct number polly_check_extreme(struct checker *c, struct number a,
                                  struct number b, bool greatest) {
  if (a.value == b.value)
    return a;
  return polly_check_select(c,
                            LLVMBuildICmp(c->builder,
                                          greatest ? LLVMIntSGT : LLVMIntSLT,
                                          a.value, b.value, ""),
                            a, b);
}

static LLVMValueRef quotient(struct checker *c, struct polly_recipe recipe) {
  LLVMValueRef dividend = polly_check_poly(c, recipe.number).value;
  struct number given = polly_check_poly(c, recipe.divisor),
                one = polly_check_constant(c, 1);
  LLVMValueRef divisor = polly_check_extreme(c, given, one, true).value;
  polly_require_less(c, one, given, true);
  LLVMValueRef rest = LLVMBuildSRem(c->builder, dividend, divisor, "");
  LLVMValueRef whole = LLVMBuildSDiv(c->builder, dividend, divisor, "");
  if (recipe.kind == POLLY_RECIPE_FLOOR)
    return LLVMBuildAdd(c->builder, whole,
                        LLVMBuildAShr(c->builder, rest,
                                      polly_check_constant(c, ANY_BITS).value,
                                      ""),
                        "");
  polly_require(c, LLVMBuildIsNull(c->builder, rest, ""));
  return whole;
}

static LLVMValueRef power_of_two(struct checker *c, polly_poly p) {
  LLVMValueRef exponent = polly_check_poly(c, p).value,
               most = polly_check_constant(c, ANY_BITS).value;
  polly_require(c, LLVMBuildICmp(c->builder, LLVMIntULT, exponent, most, ""));
  return LLVMBuildShl(c->builder, polly_check_constant(c, 1).value,
                      LLVMBuildAnd(c->builder, exponent, most, ""), "");
}

/* Frozen, since the original might never have branched on it. */
struct number polly_check_leaf(struct checker *c, int origin) {
  const LLVMValueRef *original = &c->origin->values.at[origin];
  bool is_pointer =
      LLVMGetTypeKind(LLVMTypeOf(*original)) == LLVMPointerTypeKind;
  unsigned bits = is_pointer ? 64 : LLVMGetIntTypeWidth(LLVMTypeOf(*original));
  LLVMValueRef wide = polly_table_get(&c->copies, original);
  if (wide)
    return (struct number){wide, (int)bits};
  if (c->origin->recipes.at[origin].kind == POLLY_RECIPE_POWER) {
    wide = power_of_two(c, c->origin->recipes.at[origin].number);
  } else if (c->origin->recipes.at[origin].divisor) {
    wide = quotient(c, c->origin->recipes.at[origin]);
  } else {
    wide = polly_check_origin(c, origin);
    wide = is_pointer ? LLVMBuildPtrToInt(c->builder, wide, c->i64, "") : wide;
    wide = LLVMBuildIntCast2(c->builder, LLVMBuildFreeze(c->builder, wide, ""),
                             c->i64, bits > 1, "");
  }
  polly_table_put(c->arena, &c->copies, original, wide);
  return (struct number){wide, (int)bits};
}

struct number polly_check_poly(struct checker *c, polly_poly p) {
  struct number sum = polly_check_constant(c, 0);
  for (int i = 0; i < p->count; i++) {
    struct number product = polly_check_constant(c, p->at[i].coefficient);
    for (int j = 0; j < p->at[i].degree; j++)
      product = polly_check_multiply(
          c, product, polly_check_leaf(c, p->at[i].variables[j]));
    sum = polly_check_add(c, sum, product);
  }
  return sum;
}
