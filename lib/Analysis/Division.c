/* The terms of quotients, remainders, masks and shifts to the right. */
#include "Arithmetic.h"
#include <stdlib.h>

enum { MAX_PERIOD = 4, WIDE_MASK_BITS = 16 };

/* A time loop that picks its planes by a remainder is unrolled later. */
static void note_period(const struct operation *op, int64_t modulus) {
  int depth = polly_poly_depth(op->m, op->left.number);
  struct loop *loop = polly_loop_at(op->m, op->block, depth);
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

polly_poly polly_floor_remainder(const struct operation *op, int64_t modulus) {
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
polly_poly polly_by_sign(const struct operation *op, polly_poly if_positive,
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

struct term polly_quotient_term(struct operation *op, bool is_signed) {
  polly_read_as(op, is_signed);
  if (!op->by_constant || op->constant == 0)
    return polly_no_term(op->instruction);
  polly_poly p = op->left.number;
  polly_poly number =
      op->constant > 0 ? divide_stride(op->m, p, op->constant) : NULL;
  if (!number && !op->invariant) {
    int64_t d = llabs(op->constant);
    number =
        polly_by_sign(op, floor_quotient(op->m, p, d),
                      floor_quotient(op->m, polly_poly_shift(p, d - 1), d));
    number = polly_poly_scale(number, op->constant < 0 ? -1 : 1);
  }
  return polly_term_from(op, number, is_signed, !is_signed);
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
  struct term t = polly_term_from(
      op,
      polly_choose(m, POLLY_KEEP(m->arena, polly_non_negative(m, p)), inside,
                   before),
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

struct term polly_remainder_term(struct operation *op, bool is_signed) {
  polly_read_as(op, is_signed);
  if (!op->by_constant) {
    struct term t = wrapped_once(op, op->right.number);
    t.is_signed = is_signed;
    return op->left.is_unsigned ? t : at_least(op->m, t, op->left.number, 0);
  }
  if (op->constant == 0 || op->invariant)
    return polly_no_term(op->instruction);
  int64_t d = llabs(op->constant);
  polly_poly positive = polly_floor_remainder(op, d);
  struct operation negated = *op;
  negated.left.number = polly_poly_scale(op->left.number, -1);
  polly_poly negative =
      op->left.is_unsigned ? NULL : polly_floor_remainder(&negated, d);
  return polly_term_from(
      op, polly_by_sign(op, positive, polly_poly_scale(negative, -1)),
      is_signed, op->left.is_unsigned);
}

/* The right operand may be a constant only if the check finds it so. */
static void keep_right_needs(struct operation *op) {
  op->left.needs = polly_need_both(op->m, op->left.needs, op->right.needs);
}

/* A shift that only undoes a multiplication extends the bits that are left. */
struct term polly_shift_right_term(struct operation *op, bool is_signed) {
  if (!op->by_constant || op->constant < 0 || op->constant >= op->bits ||
      op->constant > 62)
    return polly_no_term(op->instruction);
  int64_t divisor = INT64_C(1) << op->constant;
  keep_right_needs(op);
  struct term t = op->left;
  t.number = divide_stride(op->m, t.number, divisor);
  unsigned bits = op->bits - (unsigned)op->constant;
  if (t.number) {
    t.is_signed &= is_signed;
    t.is_unsigned &= !is_signed;
    t = is_signed ? polly_as_signed(op->m, t, bits)
                  : polly_as_unsigned(op->m, t, bits);
  } else if (!op->invariant) {
    polly_read_as(op, is_signed);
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
    return polly_term_from(op, polly_floor_remainder(op, INT64_C(1) << bits),
                           true, true);
  struct term t = op->left;
  t.is_signed = t.is_unsigned = false;
  t = polly_as_unsigned(op->m, t, bits);
  t.is_signed = true;
  return t;
}

struct term polly_mask_term(struct operation *op) {
  uint64_t ones = (uint64_t)op->constant & (UINT64_MAX >> (64 - op->bits));
  if (!op->by_constant)
    return periodic_mask(op);
  if (!ones)
    return polly_no_term(op->instruction);
  unsigned low = (unsigned)__builtin_ctzll(ones);
  unsigned high = 64 - (unsigned)__builtin_clzll(ones);
  if ((unsigned)__builtin_popcountll(ones) != high - low || low > 62)
    return polly_no_term(op->instruction);
  keep_right_needs(op);
  struct term t = low_bits(op, high);
  t.number = polly_poly_subtract(t.number,
                                 polly_floor_remainder(op, INT64_C(1) << low));
  return t;
}
