/* Polynomials with integer coefficients. They are immutable and live in an
 * arena. A result that would overflow or grow too long is NULL, and NULL in
 * gives NULL out. */
#ifndef POLLY_POLYNOMIAL_H
#define POLLY_POLYNOMIAL_H
#include "polly/Arena.h"
#include <stdbool.h>
#include <stdint.h>

enum { POLLY_MAX_DEGREE = 8, POLLY_MAX_MONOMIALS = 48 };

/* Variables from 0 up are fixed during a region, and negative ones vary. */
struct polly_monomial {
  int64_t coefficient;
  int degree;
  int variables[POLLY_MAX_DEGREE]; /* ascending, so varying ones come first */
};

typedef const struct polly_polynomial {
  struct polly_arena *arena;
  int count;
  struct polly_monomial at[]; /* highest degree first */
} *polly_poly;

polly_poly polly_poly_constant(struct polly_arena *arena, int64_t value);
polly_poly polly_poly_variable(struct polly_arena *arena, int variable);
polly_poly polly_poly_monomial(struct polly_arena *arena,
                               struct polly_monomial monomial);

polly_poly polly_poly_add(polly_poly a, polly_poly b);
polly_poly polly_poly_subtract(polly_poly a, polly_poly b);
polly_poly polly_poly_multiply(polly_poly a, polly_poly b);
polly_poly polly_poly_scale(polly_poly p, int64_t factor);
polly_poly polly_poly_shift(polly_poly p, int64_t amount);
polly_poly polly_poly_substitute(polly_poly p, int variable, polly_poly value);

/* The congruent polynomial whose coefficients are signed `bits`-bit numbers. */
polly_poly polly_poly_wrap(polly_poly p, unsigned bits);

/* p / divisor, or NULL if that leaves a remainder. */
polly_poly polly_poly_divide_by(polly_poly p, int64_t divisor);

/* The quotient, leaving the remainder in `*p`. No monomial of the quotient
 * multiplies a varying variable by another variable. */
polly_poly polly_poly_divide(polly_poly *p, polly_poly divisor);

/* The same, or NULL if there is a remainder. */
polly_poly polly_poly_divide_exactly(polly_poly p, polly_poly divisor);

/* The monomials with, and those without, a varying variable. */
polly_poly polly_poly_varying_part(polly_poly p);
polly_poly polly_poly_fixed_part(polly_poly p);

/* What multiplies `variable`, with one power of it taken out. */
polly_poly polly_poly_coefficient(polly_poly p, int variable);

/* The coefficients' greatest common divisor with `other`. */
int64_t polly_poly_content(polly_poly p, int64_t other);
int64_t polly_poly_constant_part(polly_poly p);
int polly_poly_degree(polly_poly p);

/* All are false of NULL. */
bool polly_poly_equal(polly_poly a, polly_poly b);
bool polly_poly_is_constant(polly_poly p, int64_t *value);
bool polly_poly_is_fixed(polly_poly p);
/* Does no monomial have two varying variables? */
bool polly_poly_is_linear(polly_poly p);
/* Is every varying variable multiplied by a number alone? */
bool polly_poly_is_affine(polly_poly p);

/* Has it several monomials besides a constant? */
static inline bool polly_poly_is_sum(polly_poly p) {
  return p->count > 1 && p->at[1].degree;
}

static inline bool polly_monomial_varies(const struct polly_monomial *m) {
  return m->degree > 0 && m->variables[0] < 0;
}

#endif
