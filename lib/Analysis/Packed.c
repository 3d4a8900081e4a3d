/* Triangles that are stored row after row. Their offsets have the sum
 * 0 + 1 + ... + (c - 1) of a counter c, which is written as c times a variable
 * that stands for (c - 1) / 2. Being a product of two varying factors, it is
 * turned down wherever it is not expected. */
#include "Shape.h"

/* As an atom it only tells which counter it goes with. */
static int half_of(struct model *m, int depth) {
  if (!m->halves[depth - 1])
    m->halves[depth - 1] = polly_add_atom(
        m,
        (struct atom){
            POLLY_KEEP(m->arena, polly_affine(m, polly_counter(m, depth))), 0});
  return m->halves[depth - 1];
}

polly_poly polly_triangle(struct model *m, int depth) {
  return polly_poly_multiply(polly_counter(m, depth),
                             polly_poly_variable(m->arena, half_of(m, depth)));
}

int polly_take_triangle(struct model *m, polly_poly *p, int64_t *factor) {
  for (int d = 1; *p && d <= m->dimensions; d++) {
    if (!m->halves[d - 1] ||
        !polly_poly_is_constant(
            polly_poly_coefficient(polly_poly_coefficient(*p, -d),
                                   m->halves[d - 1]),
            factor) ||
        !*factor)
      continue;
    *p = polly_poly_subtract(*p,
                             polly_poly_scale(polly_triangle(m, d), *factor));
    return d;
  }
  return 0;
}

bool polly_is_packed(struct model *m, polly_poly p) {
  int64_t factor;
  return polly_take_triangle(m, &p, &factor) && polly_poly_is_linear(p);
}

polly_poly polly_without_squares(struct model *m, polly_poly p) {
  for (int d = 1; !polly_poly_is_linear(p) && d <= m->dimensions; d++) {
    int64_t factor;
    polly_poly counter = polly_counter(m, d);
    if (!polly_poly_is_constant(
            polly_poly_coefficient(polly_poly_coefficient(p, -d), -d),
            &factor) ||
        !factor)
      continue;
    polly_poly zero = polly_poly_subtract(
        polly_poly_add(polly_poly_scale(polly_triangle(m, d), 2), counter),
        polly_poly_multiply(counter, counter));
    p = polly_poly_add(p, polly_poly_scale(zero, factor));
  }
  return p;
}

polly_poly polly_halve(struct model *m, polly_poly p) {
  polly_poly fixed = polly_poly_fixed_part(p);
  polly_poly half = polly_poly_divide_by(fixed, 2);
  if (!half && polly_poly_degree(fixed) > 1)
    half = polly_exact_quotient(m, fixed, polly_poly_constant(m->arena, 2));
  return polly_poly_add(polly_poly_divide_by(polly_poly_varying_part(p), 2),
                        half);
}

/* What the rows of the triangle at `base` grow by, or 0 if it is none. */
static int64_t growth_at(struct model *m, LLVMValueRef base) {
  for (int i = 0; i < m->accesses.count; i++) {
    struct term address = m->accesses.at[i]->address;
    int64_t growth;
    if (address.base == base && !address.path.levels &&
        polly_take_triangle(m, &address.number, &growth))
      return growth;
  }
  return 0;
}

/* An offset with no triangle in it is one of the first row. */
void polly_describe_triangle(struct model *m, struct location *at,
                             struct group *key) {
  if (at->path.levels)
    return;
  int depth = polly_take_triangle(m, &at->offset, &key->rows.growth);
  if (!depth && !(key->rows.growth = growth_at(m, at->base)))
    return;
  key->rows.levels = at->path.levels = 1;
  at->path.at[0] =
      depth ? polly_counter(m, depth) : polly_poly_constant(m->arena, 0);
}

/* A diagonal has no column of its own, and so does not show the rows' step. */
bool polly_find_packed_rows(struct model *m, struct group *group,
                            polly_poly *columns) {
  polly_poly step = NULL;
  bool is_settled = false;
  for (int i = 0; i < group->references.count; i++) {
    polly_poly row = group->references.at[i].path.at[0];
    if (polly_poly_is_fixed(row))
      continue;
    polly_poly own =
        polly_poly_coefficient(columns[i], -polly_poly_depth(m, row));
    bool has_column = !polly_poly_is_fixed(
        polly_poly_subtract(columns[i], polly_poly_multiply(own, row)));
    if (has_column && is_settled && !polly_poly_equal(own, step))
      return false;
    step = has_column || !step ? own : step;
    is_settled |= has_column;
  }
  group->strides[group->rank++] = step;
  for (int i = 0; i < group->references.count; i++) {
    struct reference *r = &group->references.at[i];
    r->subscripts[0] = r->path.at[0];
    columns[i] = polly_poly_subtract(columns[i],
                                     polly_poly_multiply(step, r->path.at[0]));
    if (!polly_poly_is_affine(columns[i]))
      return false;
  }
  return true;
}
