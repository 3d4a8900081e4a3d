/* The terms of integer instructions. Sums, products and truncations respect
 * congruence; whatever else reads a value must know it not to have wrapped. */
#include "Model.h"
#include <stdlib.h>

enum { MAX_PERIOD = 4, WIDE_MASK_BITS = 16 };

/* An instruction, with the terms of its first two operands. */
struct operation {
  struct model *m;
  LLVMValueRef instruction;
  const struct block *block;
  unsigned bits;
  struct polly_flags flags;
  struct term left, right;
  bool by_constant;
  int64_t constant;
  bool invariant; /* it is better off as a leaf than as an atom */
};

static struct term result(const struct operation *op, polly_poly number,
                          bool is_signed, bool is_unsigned) {
  return (struct term){
      .number = number,
      .is_signed = is_signed,
      .is_unsigned = is_unsigned,
      .needs = polly_need_both(op->m, op->left.needs, op->right.needs)};
}

static struct term ring_result(const struct operation *op, polly_poly number) {
  bool is_signed =
      op->flags.no_signed_wrap && op->left.is_signed && op->right.is_signed;
  bool is_unsigned = op->flags.no_unsigned_wrap && op->left.is_unsigned &&
                     op->right.is_unsigned;
  return polly_with_low_needs(op->m, result(op, number, is_signed, is_unsigned),
                              polly_need_both(op->m, polly_low_needs(op->left),
                                              polly_low_needs(op->right)));
}

static void read_as(struct operation *op, bool is_signed) {
  struct term (*as)(struct model *, struct term, unsigned) =
      is_signed ? polly_as_signed : polly_as_unsigned;
  op->left = as(op->m, op->left, op->bits);
  op->right = as(op->m, op->right, op->bits);
  op->by_constant = polly_poly_is_constant(op->right.number, &op->constant);
}

/* A time loop that picks its planes by a remainder is unrolled later. */
static void note_period(const struct operation *op, int64_t modulus) {
  int depth = polly_poly_depth(op->m, op->left.number);
  struct loop *loop = op->block->loop;
  while (polly_depth(op->m, loop) > depth)
    loop = loop->parent;
  if (depth && modulus <= MAX_PERIOD && loop->height > 1 &&
      polly_poly_varying_part(op->left.number)->count == 1)
    polly_nest(op->m, loop)->period = (int)modulus;
}

static polly_poly floor_quotient(struct model *m, polly_poly p,
                                 int64_t divisor) {
  polly_poly exact = polly_poly_divide_by(p, divisor);
  if (exact || divisor >> POLLY_COEFFICIENT_BITS)
    return exact;
  return polly_atom(
      m, isl_pw_aff_floor(isl_pw_aff_scale_down_val(
             polly_affine(m, p), isl_val_int_from_si(m->ctx, divisor))));
}

static polly_poly floor_remainder(const struct operation *op, int64_t modulus) {
  if (polly_poly_divide_by(op->left.number, modulus))
    return polly_poly_constant(op->m->arena, 0);
  if (op->invariant || modulus >> POLLY_COEFFICIENT_BITS)
    return NULL;
  note_period(op, modulus);
  return polly_atom(
      op->m, isl_pw_aff_mod_val(polly_affine(op->m, op->left.number),
                                isl_val_int_from_si(op->m->ctx, modulus)));
}

/* C's division rounds towards zero. */
static polly_poly by_sign(const struct operation *op, polly_poly if_positive,
                          polly_poly if_negative) {
  if (op->left.is_unsigned)
    return if_positive;
  isl_set *positive =
      POLLY_KEEP(op->m->arena, polly_non_negative(op->m, op->left.number));
  return polly_choose(op->m, positive, if_positive, if_negative);
}

/* A stride or a row's length in bytes that is divided by an element's size, as
 * in Fortran or vector::size, is taken to be a multiple of that size. */
static polly_poly divide_stride(struct model *m, polly_poly p,
                                int64_t divisor) {
  if (divisor == 2 && !polly_poly_is_linear(p))
    return polly_halve(m, polly_without_squares(m, p));
  polly_poly exact = polly_poly_divide_by(p, divisor),
             stride = polly_first_cofactor(p);
  if (polly_poly_is_fixed(p) && polly_poly_degree(p) == 1 && p->count == 1 &&
      m->origin->recipes.at[p->at[0].variables[0]].kind == POLLY_RECIPE_LENGTH)
    stride = polly_poly_variable(m->arena, p->at[0].variables[0]);
  if (exact || polly_poly_degree(stride) != 1)
    return exact;
  int leaf = stride->at[0].variables[0];
  polly_poly multiple = polly_poly_scale(
      polly_exact_quotient(m, stride, polly_poly_constant(m->arena, divisor)),
      divisor);
  return polly_poly_divide_by(polly_poly_substitute(p, leaf, multiple),
                              divisor);
}

static struct term quotient(struct operation *op, bool is_signed) {
  read_as(op, is_signed);
  if (!op->by_constant || op->constant == 0)
    return polly_no_term(op->instruction);
  polly_poly p = op->left.number;
  polly_poly number =
      op->constant > 0 ? divide_stride(op->m, p, op->constant) : NULL;
  if (!number && !op->invariant) {
    int64_t d = llabs(op->constant);
    number = by_sign(op, floor_quotient(op->m, p, d),
                     floor_quotient(op->m, polly_poly_shift(p, d - 1), d));
    number = polly_poly_scale(number, op->constant < 0 ? -1 : 1);
  }
  return result(op, number, is_signed, !is_signed);
}

static struct term at_least(struct model *m, struct term t, polly_poly p,
                            int64_t low) {
  t.needs = polly_need_both(m, t.needs, polly_need_range(m, p, low, INT64_MAX));
  return t;
}

/* At a periodic border, as in (i + d + n) % n, the rest of the sum is taken to
 * lie at most one period outside. */
static struct term wrapped_once(const struct operation *op, polly_poly n) {
  struct model *m = op->m;
  polly_poly p = op->left.number, rest = p;
  if (op->invariant || !polly_poly_is_fixed(n) || !polly_fits_isl(p) ||
      !polly_fits_isl(n))
    return polly_no_term(op->instruction);
  polly_poly periods = polly_poly_divide(&rest, n);
  p = periods && polly_poly_degree(periods) == 0 ? rest : p;
  polly_poly past = polly_poly_subtract(p, n), before = polly_poly_add(p, n);
  polly_poly inside = polly_choose(
      m, POLLY_KEEP(m->arena, polly_non_negative(m, past)), past, p);
  struct term t =
      result(op,
             polly_choose(m, POLLY_KEEP(m->arena, polly_non_negative(m, p)),
                          inside, before),
             false, true);
  return at_least(m, at_least(m, t, before, 0), polly_poly_subtract(n, past),
                  1);
}

/* i & (n - 1), where n is taken to be a power of two: to divide a large one. */
static struct term periodic_mask(struct operation *op) {
  struct model *m = op->m;
  if (polly_poly_is_fixed(op->left.number)) {
    struct term left = op->left;
    op->left = op->right;
    op->right = left;
  }
  op->right = polly_as_unsigned(m, op->right, op->bits);
  polly_poly n = polly_poly_shift(op->right.number, 1);
  struct term t = wrapped_once(op, n);
  if (!t.number)
    return t;
  polly_poly large =
      polly_poly_constant(m->arena, INT64_C(1) << POLLY_PARAMETER_BITS);
  return at_least(m, t, polly_exact_quotient(m, large, n), 1);
}

static struct term remainder_of(struct operation *op, bool is_signed) {
  read_as(op, is_signed);
  if (!op->by_constant) {
    struct term t = wrapped_once(op, op->right.number);
    t.is_signed = is_signed;
    return op->left.is_unsigned ? t : at_least(op->m, t, op->left.number, 0);
  }
  if (op->constant == 0 || op->invariant)
    return polly_no_term(op->instruction);
  int64_t d = llabs(op->constant);
  polly_poly positive = floor_remainder(op, d);
  struct operation negated = *op;
  negated.left.number = polly_poly_scale(op->left.number, -1);
  polly_poly negative =
      op->left.is_unsigned ? NULL : floor_remainder(&negated, d);
  return result(op, by_sign(op, positive, polly_poly_scale(negative, -1)),
                is_signed, op->left.is_unsigned);
}

static struct term shift_left(struct operation *op) {
  if (!op->by_constant && polly_poly_is_fixed(op->right.number) &&
      (!op->invariant || !polly_poly_degree(op->left.number))) {
    op->right = polly_as_signed(op->m, op->right, op->bits);
    op->right.is_unsigned = true;
    return ring_result(
        op, polly_poly_multiply(op->left.number,
                                polly_power_of_two(op->m, op->right.number)));
  }
  if (!op->by_constant || op->constant < 0 || op->constant >= op->bits ||
      op->constant > 62)
    return polly_no_term(op->instruction);
  polly_poly kept =
      polly_poly_wrap(op->left.number, op->bits - (unsigned)op->constant);
  if (!polly_poly_equal(kept, op->left.number))
    op->flags = (struct polly_flags){0};
  return ring_result(op, polly_poly_scale(kept, INT64_C(1) << op->constant));
}

/* A shift that only undoes a multiplication extends the bits that are left. */
static struct term shift_right(struct operation *op, bool is_signed) {
  if (!op->by_constant || op->constant < 0 || op->constant >= op->bits ||
      op->constant > 62)
    return polly_no_term(op->instruction);
  int64_t divisor = INT64_C(1) << op->constant;
  struct term t = op->left;
  t.number = divide_stride(op->m, t.number, divisor);
  unsigned bits = op->bits - (unsigned)op->constant;
  if (t.number) {
    t.is_signed &= is_signed;
    t.is_unsigned &= !is_signed;
    t = is_signed ? polly_as_signed(op->m, t, bits)
                  : polly_as_unsigned(op->m, t, bits);
  } else if (!op->invariant) {
    read_as(op, is_signed);
    t = op->left;
    t.number = floor_quotient(op->m, t.number, divisor);
  }
  t.is_signed = is_signed || op->constant > 0;
  t.is_unsigned = !is_signed;
  return t;
}

/* The low `bits` bits. Many of them are taken to be the whole number. */
static struct term low_bits(struct operation *op, unsigned bits) {
  if (bits == op->bits)
    return op->left;
  if (bits < WIDE_MASK_BITS)
    return result(op, floor_remainder(op, INT64_C(1) << bits), true, true);
  struct term t = op->left;
  t.is_signed = t.is_unsigned = false;
  t = polly_as_unsigned(op->m, t, bits);
  t.is_signed = true;
  return t;
}

static struct term mask(struct operation *op) {
  uint64_t ones = (uint64_t)op->constant & (UINT64_MAX >> (64 - op->bits));
  if (!op->by_constant)
    return periodic_mask(op);
  if (!ones)
    return polly_no_term(op->instruction);
  unsigned low = (unsigned)__builtin_ctzll(ones);
  unsigned high = 64 - (unsigned)__builtin_clzll(ones);
  if ((unsigned)__builtin_popcountll(ones) != high - low || low > 62)
    return polly_no_term(op->instruction);
  struct term t = low_bits(op, high);
  t.number =
      polly_poly_subtract(t.number, floor_remainder(op, INT64_C(1) << low));
  return t;
}

/* Are the bits of a constant known to be clear in the other operand? */
static bool fills_gap(const struct operation *op) {
  int64_t content = polly_poly_content(op->left.number, 0);
  return op->by_constant && op->constant >= 0 &&
         op->constant < (content & -content);
}

static struct term disjunction(struct operation *op) {
  if (!op->flags.disjoint && !fills_gap(op))
    return polly_no_term(op->instruction);
  op->flags.no_signed_wrap = op->flags.no_unsigned_wrap = true;
  return ring_result(op, polly_poly_add(op->left.number, op->right.number));
}

static struct term flip(struct operation *op) {
  polly_poly p = op->left.number;
  if (op->by_constant && op->constant == -1)
    return result(op, polly_poly_shift(polly_poly_scale(p, -1), -1),
                  op->left.is_signed, false);
  if (!op->by_constant || op->constant != 1)
    return polly_no_term(op->instruction);
  polly_poly odd = polly_poly_scale(floor_remainder(op, 2), 2);
  return result(op, polly_poly_subtract(polly_poly_shift(p, 1), odd),
                op->left.is_signed, op->left.is_unsigned);
}

static struct term extremum(struct operation *op, bool is_signed,
                            bool is_maximum) {
  struct model *m = op->m;
  read_as(op, is_signed);
  polly_poly a = op->left.number, b = op->right.number;
  struct term t = result(op, a, is_signed, !is_signed);
  polly_poly excess = polly_poly_subtract(a, b);
  bool is_trip_count = is_maximum && op->by_constant &&
                       polly_poly_is_fixed(a) &&
                       polly_is_idle_maximum(m, op->instruction, op->constant);
  if (!op->invariant && !is_trip_count) {
    isl_set *larger = POLLY_KEEP(m->arena, polly_non_negative(m, excess));
    t.number = polly_choose(m, larger, is_maximum ? a : b, is_maximum ? b : a);
    return t;
  }

  if (!is_trip_count)
    return polly_no_term(op->instruction);
  t.needs =
      polly_need_both(m, t.needs, polly_need_range(m, excess, 0, INT64_MAX));
  return t;
}

static struct term magnitude(struct operation *op) {
  op->left = polly_as_signed(op->m, op->left, op->bits);
  polly_poly p = op->left.number;
  if (op->invariant)
    return polly_no_term(op->instruction);
  return result(op, by_sign(op, p, polly_poly_scale(p, -1)), false, true);
}

static struct term saturated_difference(struct operation *op) {
  read_as(op, false);
  op->left.number = polly_poly_subtract(op->left.number, op->right.number);
  op->left.is_unsigned = false;
  if (op->invariant)
    return polly_no_term(op->instruction);
  polly_poly zero = polly_poly_constant(op->m->arena, 0);
  return result(op, by_sign(op, op->left.number, zero), false, true);
}

static struct term intrinsic(struct operation *op) {
  LLVMValueRef call = op->instruction;
  if (polly_is_intrinsic(call, "smax") || polly_is_intrinsic(call, "smin"))
    return extremum(op, true, polly_is_intrinsic(call, "smax"));
  if (polly_is_intrinsic(call, "umax") || polly_is_intrinsic(call, "umin"))
    return extremum(op, false, polly_is_intrinsic(call, "umax"));
  if (polly_is_intrinsic(call, "abs"))
    return magnitude(op);
  return polly_is_intrinsic(call, "usub.sat") ? saturated_difference(op)
                                              : polly_no_term(call);
}

static struct term binary(struct operation *op, LLVMOpcode opcode) {
  polly_poly a = op->left.number, b = op->right.number;
  switch (opcode) {
  case LLVMAdd:
    return ring_result(op, polly_poly_add(a, b));
  case LLVMSub:
    return ring_result(op, polly_poly_subtract(a, b));
  case LLVMMul:
    return ring_result(op, polly_poly_multiply(a, b));
  case LLVMShl:
    return shift_left(op);
  case LLVMAShr:
  case LLVMLShr:
    return shift_right(op, opcode == LLVMAShr);
  case LLVMSDiv:
  case LLVMUDiv:
    return quotient(op, opcode == LLVMSDiv);
  case LLVMSRem:
  case LLVMURem:
    return remainder_of(op, opcode == LLVMSRem);
  case LLVMAnd:
    return mask(op);
  case LLVMOr:
    return disjunction(op);
  case LLVMXor:
    return flip(op);
  default:
    return intrinsic(op);
  }
}

/* Of an i1 that is the low bit of an integer: that bit. */
static struct term low_bit(struct operation *op, LLVMValueRef source) {
  op->left = polly_term(op->m, source, op->block);
  return op->left.number ? result(op, floor_remainder(op, 2), false, true)
                         : op->left;
}

static struct term truth_as_number(const struct operation *op, int64_t truth) {
  struct model *m = op->m;
  LLVMValueRef test = LLVMGetOperand(op->instruction, 0);
  bool outcome;
  if (polly_likely_outcome(m, test, &outcome))
    return polly_given(
        m, test, -outcome,
        polly_term(m,
                   LLVMConstInt(LLVMTypeOf(op->instruction),
                                (uint64_t)(outcome * truth), true),
                   NULL));
  struct condition c = op->invariant ? (struct condition){0}
                                     : polly_condition(m, test, op->block);
  if (!c.exact)
    return polly_no_term(op->instruction);
  return (struct term){
      .number = polly_choose(m, c.holds, polly_poly_constant(m->arena, truth),
                             polly_poly_constant(m->arena, 0)),
      .is_signed = true,
      .is_unsigned = truth > 0,
      .needs = c.needs};
}

static struct term extension(struct operation *op, struct term t, unsigned from,
                             bool is_signed) {
  struct need *low = t.needs;
  if (is_signed || (op->flags.non_negative && !t.is_unsigned)) {
    t = polly_as_signed(op->m, t, from);
    t.is_unsigned |= !is_signed;
  } else {
    t = polly_as_unsigned(op->m, t, from);
    t.is_signed = true;
  }
  return from == 32 ? polly_with_low_needs(op->m, t, low) : t;
}

static struct term cast(struct operation *op, LLVMOpcode opcode) {
  LLVMValueRef source = LLVMGetOperand(op->instruction, 0);
  if (!polly_is_integer(source))
    return polly_no_term(op->instruction);
  unsigned from = polly_width(source);
  if (op->bits == 1 && opcode == LLVMTrunc)
    return low_bit(op, source);
  if (from == 1 && opcode != LLVMFreeze)
    return truth_as_number(op, opcode == LLVMZExt ? 1 : -1);
  /* Narrow unsigned values often have their top bit set. */
  if (opcode == LLVMZExt && from < 32 && op->invariant &&
      !op->flags.non_negative)
    return polly_no_term(op->instruction);
  struct term t = polly_term(op->m, source, op->block);
  if (opcode == LLVMSExt || opcode == LLVMZExt)
    return extension(op, t, from, opcode == LLVMSExt);
  /* A frozen leaf is still itself; any other value may have been poison. */
  if (opcode == LLVMFreeze && polly_fact(op->m, source)->leaf)
    return t;
  if (op->bits <= 32)
    t.needs = polly_low_needs(t);
  t.number = polly_poly_wrap(t.number, op->bits);
  t.is_signed = t.is_unsigned = false;
  return t;
}

static struct term pointer_difference(struct operation *op, LLVMValueRef end,
                                      LLVMValueRef begin) {
  op->left = polly_term(op->m, end, op->block);
  op->right = polly_term(op->m, begin, op->block);
  if (op->left.base && polly_same_object(op->left, op->right))
    return result(op, polly_poly_subtract(op->left.number, op->right.number),
                  false, false);
  return op->invariant ? polly_no_term(op->instruction)
                       : polly_row_length(op->m, end, begin, op->instruction);
}

struct term polly_integer_term(struct model *m, LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  struct operation op = {.m = m,
                         .instruction = instruction,
                         .block = polly_block_of(m->graph, instruction),
                         .bits = polly_width(instruction),
                         .flags = polly_ir_flags(instruction),
                         .invariant = !polly_is_inside(m, instruction) ||
                                      polly_invariant(m, instruction) != NULL};
  if (opcode == LLVMTrunc || opcode == LLVMSExt || opcode == LLVMZExt ||
      opcode == LLVMFreeze)
    return cast(&op, opcode);
  bool is_binary = LLVMIsABinaryOperator(instruction) ||
                   (LLVMIsAIntrinsicInst(instruction) &&
                    polly_operand_count(instruction) == 2);
  if (!is_binary || op.bits == 1)
    return polly_no_term(instruction);
  LLVMValueRef left = LLVMGetOperand(instruction, 0),
               right = LLVMGetOperand(instruction, 1);
  if (polly_is_pointer_difference(instruction) &&
      op.bits == 8 * LLVMPointerSize(m->layout))
    return pointer_difference(&op, LLVMGetOperand(left, 0),
                              LLVMGetOperand(right, 0));
  op.left = polly_term(m, left, op.block);
  if (!op.left.number)
    return op.left;
  op.right = polly_term(m, right, op.block);
  if (!op.right.number)
    return op.right;
  op.by_constant = polly_poly_is_constant(op.right.number, &op.constant);
  return binary(&op, opcode);
}
