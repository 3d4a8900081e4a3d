/* The dimensions of an array that have constant strides. Types and the steps of
 * counters propose them, and the range of what is left of each offset decides.
 */
#include "Shape.h"
#include <stdlib.h>

/* A stride this many times the next is taken for that of a row. */
enum { ROW_RATIO = 16, MAX_CANDIDATES = 32 };

struct candidates {
  int count;
  struct candidate {
    int64_t bytes;
    bool declared; /* the size of an array or structure type */
  } at[MAX_CANDIDATES];
};

/* Keeps them largest first. */
static void propose(struct candidates *all, int64_t bytes, bool declared) {
  int i = 0;
  while (i < all->count && all->at[i].bytes > bytes)
    i++;
  if (i < all->count && all->at[i].bytes == bytes) {
    all->at[i].declared |= declared;
  } else if (bytes > 0 && all->count < MAX_CANDIDATES) {
    for (int j = all->count++; j > i; j--)
      all->at[j] = all->at[j - 1];
    all->at[i] = (struct candidate){bytes, declared};
  }
}

static void propose_declared(const struct shaper *s, struct candidates *all,
                             LLVMValueRef pointer) {
  struct displacement d;
  for (; polly_opcode_of(pointer) == LLVMGetElementPtr ||
         polly_opcode_of(pointer) == LLVMBitCast;
       pointer = LLVMGetOperand(pointer, 0))
    if (polly_displacement(s->m->layout, pointer, &d))
      for (int i = 0; i < d.count; i++)
        if (d.of_aggregates[i])
          propose(all, d.scales[i], true);
}

/* Of two steps that are nearly equal, one is that of a diagonal. */
static bool is_outdone(const struct candidates *all, struct candidate c) {
  for (int i = 0; i < all->count && !c.declared; i++) {
    struct candidate other = all->at[i];
    if (other.bytes != c.bytes && llabs(other.bytes - c.bytes) <= c.bytes / 8 &&
        (other.declared || (other.bytes & -other.bytes) > (c.bytes & -c.bytes)))
      return true;
  }
  return false;
}

static int64_t floor_divide(int64_t a, int64_t b) {
  return a / b - (a % b < 0);
}

static polly_poly nearest_multiples(polly_poly p, int64_t stride) {
  polly_poly quotient = polly_poly_constant(p->arena, 0);
  for (int i = 0; i < p->count && p->at[i].degree; i++) {
    struct polly_monomial monomial = p->at[i];
    int64_t magnitude = llabs(monomial.coefficient);
    int64_t times = magnitude / stride + (magnitude % stride > stride / 2);
    monomial.coefficient = monomial.coefficient < 0 ? -times : times;
    quotient =
        polly_poly_add(quotient, polly_poly_monomial(p->arena, monomial));
  }
  return quotient;
}

/* The rows in a constant: those that leave the rest within one row. A little
 * overhang at a known end is taken for a halo. */
static int64_t rows_in(struct bounds inner, int64_t constant, int64_t stride) {
  if (inner.has_low && inner.has_high)
    return floor_divide(inner.low / 2 + inner.high / 2, stride);
  if (inner.has_low || inner.has_high)
    return floor_divide(inner.has_low ? inner.low + stride / 4
                                      : inner.high - stride / 4,
                        stride);
  return floor_divide(constant + stride / 2, stride);
}

/* Splits off a dimension of constant stride if the rest of each offset surely
 * stays within it, or may do so and the stride is `plausible`. */
static bool try_constant_stride(struct shaper *s, int64_t stride,
                                bool plausible) {
  polly_poly *outer = polly_new_subscripts(s), *inner = polly_new_subscripts(s);
  int64_t low = INT64_MAX, high = INT64_MIN;
  bool certain = true;
  for (int i = 0; i < s->group->references.count; i++) {
    const struct reference *r = &s->group->references.at[i];
    outer[i] = nearest_multiples(s->rest[i], stride);
    inner[i] =
        polly_poly_subtract(s->rest[i], polly_poly_scale(outer[i], stride));
    struct bounds b = polly_bounds(s->m, r->domain, inner[i]);
    int64_t rows = rows_in(b, polly_poly_constant_part(inner[i]), stride);
    outer[i] = polly_poly_shift(outer[i], rows);
    inner[i] = polly_poly_shift(inner[i], -rows * stride);
    if (!inner[i])
      return false;
    if (b.has_low && b.low - rows * stride < low)
      low = b.low - rows * stride;
    if (b.has_high && b.high - rows * stride + r->bytes > high)
      high = b.high - rows * stride + r->bytes;
    certain &= b.has_low && b.has_high;
  }
  if ((high > low && high - low > stride) || (!certain && !plausible))
    return true;
  s->rest = inner;
  return polly_add_dimension(s, polly_poly_constant(s->m->arena, stride),
                             outer);
}

static bool is_moderate(polly_poly p) {
  for (int i = 0; p && i < p->count; i++)
    if (llabs(p->at[i].coefficient) >> POLLY_PARAMETER_BITS)
      return false;
  return polly_poly_is_affine(p);
}

bool polly_add_constant_dimensions(struct shaper *s) {
  struct candidates all = {0};
  int64_t unit = 0;
  for (int i = 0; i < s->group->references.count; i++) {
    const struct reference *r = &s->group->references.at[i];
    if (!is_moderate(s->rest[i]))
      return false;
    unit = polly_poly_content(polly_poly_constant(s->m->arena, r->bytes),
                              polly_poly_content(s->rest[i], unit));
    propose_declared(s, &all, r->access->pointer);
    for (int j = 0; j < s->rest[i]->count; j++)
      if (polly_monomial_varies(&s->rest[i]->at[j]))
        propose(&all, llabs(s->rest[i]->at[j].coefficient), false);
  }
  for (int i = 0; i < all.count && all.at[i].bytes > unit; i++) {
    int next = i + 1;
    while (next < all.count && is_outdone(&all, all.at[next]))
      next++;
    int64_t below = next < all.count ? all.at[next].bytes : unit;
    if (!is_outdone(&all, all.at[i]) &&
        !try_constant_stride(s, all.at[i].bytes,
                             all.at[i].declared ||
                                 all.at[i].bytes >= ROW_RATIO * below))
      return false;
  }
  return polly_add_scaled_dimension(s, polly_poly_constant(s->m->arena, 1),
                                    s->rest, unit);
}
