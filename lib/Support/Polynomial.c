#include "polly/Polynomial.h"
#include <stdlib.h>
#include <string.h>

/* A polynomial under construction. */
struct sum {
  bool failed;
  int count;
  struct polly_monomial at[POLLY_MAX_MONOMIALS];
};

static void begin(struct sum *sum) {
  sum->failed = false;
  sum->count = 0;
}

/* Graded lexicographic order, which multiplication preserves. */
static int compare(const struct polly_monomial *a,
                   const struct polly_monomial *b) {
  if (a->degree != b->degree)
    return b->degree - a->degree;
  for (int i = 0; i < a->degree && i < POLLY_MAX_DEGREE; i++)
    if (a->variables[i] != b->variables[i])
      return a->variables[i] < b->variables[i] ? -1 : 1;
  return 0;
}

static void accumulate(struct sum *sum, struct polly_monomial m) {
  if (m.coefficient == 0)
    return;
  int i = 0;
  while (i < sum->count && compare(&sum->at[i], &m) < 0)
    i++;
  struct polly_monomial *slot = sum->at + i;
  if (i < sum->count && compare(slot, &m) == 0) {
    sum->failed |= __builtin_add_overflow(slot->coefficient, m.coefficient,
                                          &slot->coefficient);
    if (slot->coefficient == 0)
      memmove(slot, slot + 1, (size_t)(--sum->count - i) * sizeof m);
  } else if (sum->count == POLLY_MAX_MONOMIALS) {
    sum->failed = true;
  } else {
    memmove(slot + 1, slot, (size_t)(sum->count++ - i) * sizeof m);
    *slot = m;
  }
}

static void accumulate_product(struct sum *sum, const struct polly_monomial *a,
                               const struct polly_monomial *b) {
  struct polly_monomial m = {.degree = a->degree + b->degree};
  if (m.degree > POLLY_MAX_DEGREE ||
      __builtin_mul_overflow(a->coefficient, b->coefficient, &m.coefficient)) {
    sum->failed = true;
    return;
  }
  for (int i = 0, j = 0; i + j < m.degree;) {
    int *next = &m.variables[i + j];
    bool from_a =
        j == b->degree || (i < a->degree && a->variables[i] < b->variables[j]);
    *next = from_a ? a->variables[i++] : b->variables[j++];
  }
  accumulate(sum, m);
}

/* INT64_MIN is left out so that every coefficient can be negated. */
static polly_poly finish(struct polly_arena *arena, const struct sum *sum) {
  for (int i = 0; i < sum->count; i++)
    if (sum->at[i].coefficient == INT64_MIN)
      return NULL;
  if (sum->failed)
    return NULL;
  size_t bytes = (size_t)sum->count * sizeof *sum->at;
  struct polly_polynomial *p = polly_arena_alloc(arena, sizeof *p + bytes);
  p->arena = arena;
  p->count = sum->count;
  memcpy(p->at, sum->at, bytes);
  return p;
}

polly_poly polly_poly_monomial(struct polly_arena *arena,
                               struct polly_monomial monomial) {
  struct sum sum;
  begin(&sum);
  accumulate(&sum, monomial);
  return finish(arena, &sum);
}

polly_poly polly_poly_constant(struct polly_arena *arena, int64_t value) {
  return polly_poly_monomial(arena, (struct polly_monomial){value, 0, {0}});
}

polly_poly polly_poly_variable(struct polly_arena *arena, int variable) {
  return polly_poly_monomial(arena, (struct polly_monomial){1, 1, {variable}});
}

polly_poly polly_poly_add(polly_poly a, polly_poly b) {
  if (!a || !b)
    return NULL;
  struct sum sum;
  begin(&sum);
  for (int i = 0; i < a->count; i++)
    accumulate(&sum, a->at[i]);
  for (int i = 0; i < b->count; i++)
    accumulate(&sum, b->at[i]);
  return finish(a->arena, &sum);
}

polly_poly polly_poly_multiply(polly_poly a, polly_poly b) {
  if (!a || !b)
    return NULL;
  struct sum sum;
  begin(&sum);
  for (int i = 0; i < a->count; i++)
    for (int j = 0; j < b->count; j++)
      accumulate_product(&sum, &a->at[i], &b->at[j]);
  return finish(a->arena, &sum);
}

polly_poly polly_poly_subtract(polly_poly a, polly_poly b) {
  return polly_poly_add(a, polly_poly_scale(b, -1));
}

polly_poly polly_poly_scale(polly_poly p, int64_t factor) {
  return p ? polly_poly_multiply(p, polly_poly_constant(p->arena, factor))
           : NULL;
}

polly_poly polly_poly_shift(polly_poly p, int64_t amount) {
  return p ? polly_poly_add(p, polly_poly_constant(p->arena, amount)) : NULL;
}

polly_poly polly_poly_substitute(polly_poly p, int variable, polly_poly value) {
  if (!p)
    return NULL;
  polly_poly total = polly_poly_constant(p->arena, 0);
  for (int i = 0; i < p->count; i++) {
    polly_poly product = polly_poly_constant(p->arena, p->at[i].coefficient);
    for (int j = 0; j < p->at[i].degree; j++) {
      int v = p->at[i].variables[j];
      product = polly_poly_multiply(
          product, v == variable ? value : polly_poly_variable(p->arena, v));
    }
    total = polly_poly_add(total, product);
  }
  return total;
}

polly_poly polly_poly_wrap(polly_poly p, unsigned bits) {
  if (!p || bits >= 64)
    return p;
  struct sum sum;
  begin(&sum);
  for (int i = 0; i < p->count; i++) {
    struct polly_monomial m = p->at[i];
    m.coefficient =
        (int64_t)((uint64_t)m.coefficient << (64 - bits)) >> (64 - bits);
    accumulate(&sum, m);
  }
  return finish(p->arena, &sum);
}

polly_poly polly_poly_divide_by(polly_poly p, int64_t divisor) {
  if (!p || divisor == 0)
    return NULL;
  struct sum sum;
  begin(&sum);
  for (int i = 0; i < p->count; i++) {
    struct polly_monomial m = p->at[i];
    sum.failed |= m.coefficient % divisor != 0;
    m.coefficient /= divisor;
    accumulate(&sum, m);
  }
  return finish(p->arena, &sum);
}

static bool divide_monomial(const struct polly_monomial *m,
                            const struct polly_monomial *divisor,
                            struct polly_monomial *quotient) {
  *quotient = (struct polly_monomial){.coefficient = m->coefficient /
                                                     divisor->coefficient};
  int matched = 0;
  for (int i = 0; i < m->degree; i++)
    if (matched < divisor->degree &&
        m->variables[i] == divisor->variables[matched])
      matched++;
    else
      quotient->variables[quotient->degree++] = m->variables[i];
  return matched == divisor->degree &&
         m->coefficient % divisor->coefficient == 0;
}

polly_poly polly_poly_divide(polly_poly *p, polly_poly divisor) {
  if (!*p || !divisor || divisor->count == 0)
    return NULL;
  struct polly_arena *arena = divisor->arena;
  polly_poly quotient = polly_poly_constant(arena, 0);
  /* Each step cancels monomial i and changes only later ones. */
  for (int i = 0; *p && quotient && i < (*p)->count;) {
    struct polly_monomial m;
    if (!divide_monomial(&(*p)->at[i], &divisor->at[0], &m) ||
        (polly_monomial_varies(&m) && m.degree > 1)) {
      i++;
      continue;
    }
    polly_poly step = polly_poly_monomial(arena, m);
    quotient = polly_poly_add(quotient, step);
    *p = polly_poly_subtract(*p, polly_poly_multiply(step, divisor));
  }
  return *p ? quotient : NULL;
}

static polly_poly part(polly_poly p, bool varying) {
  if (!p)
    return NULL;
  struct sum sum;
  begin(&sum);
  for (int i = 0; i < p->count; i++)
    if (polly_monomial_varies(&p->at[i]) == varying)
      accumulate(&sum, p->at[i]);
  return finish(p->arena, &sum);
}

polly_poly polly_poly_varying_part(polly_poly p) { return part(p, true); }
polly_poly polly_poly_fixed_part(polly_poly p) { return part(p, false); }

polly_poly polly_poly_coefficient(polly_poly p, int variable) {
  if (!p)
    return NULL;
  const struct polly_monomial divisor = {1, 1, {variable}};
  struct sum sum;
  begin(&sum);
  for (int i = 0; i < p->count; i++) {
    struct polly_monomial m;
    if (divide_monomial(&p->at[i], &divisor, &m))
      accumulate(&sum, m);
  }
  return finish(p->arena, &sum);
}

int64_t polly_poly_content(polly_poly p, int64_t other) {
  for (int i = 0; p && i < p->count; i++)
    for (int64_t next = llabs(p->at[i].coefficient); next;) {
      int64_t remainder = other % next;
      other = next;
      next = remainder;
    }
  return other;
}

int64_t polly_poly_constant_part(polly_poly p) {
  bool has_one = p && p->count && p->at[p->count - 1].degree == 0;
  return has_one ? p->at[p->count - 1].coefficient : 0;
}

int polly_poly_degree(polly_poly p) {
  return p && p->count ? p->at[0].degree : 0;
}

bool polly_poly_equal(polly_poly a, polly_poly b) {
  if (!a || !b || a->count != b->count)
    return false;
  for (int i = 0; i < a->count; i++)
    if (a->at[i].coefficient != b->at[i].coefficient ||
        compare(&a->at[i], &b->at[i]))
      return false;
  return true;
}

bool polly_poly_is_constant(polly_poly p, int64_t *value) {
  *value = polly_poly_constant_part(p);
  return p && polly_poly_degree(p) == 0;
}

bool polly_poly_is_fixed(polly_poly p) {
  for (int i = 0; p && i < p->count; i++)
    if (polly_monomial_varies(&p->at[i]))
      return false;
  return p;
}

bool polly_poly_is_linear(polly_poly p) {
  for (int i = 0; p && i < p->count; i++)
    if (p->at[i].degree > 1 && p->at[i].variables[1] < 0)
      return false;
  return p;
}

bool polly_poly_is_affine(polly_poly p) {
  for (int i = 0; p && i < p->count; i++)
    if (p->at[i].degree > 1 && polly_monomial_varies(&p->at[i]))
      return false;
  return p;
}

polly_poly polly_poly_divide_exactly(polly_poly p, polly_poly divisor) {
  polly_poly quotient = polly_poly_divide(&p, divisor);
  return quotient && !p->count ? quotient : NULL;
}
