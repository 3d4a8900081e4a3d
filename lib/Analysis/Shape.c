/* Any choice of strides is right, since the check tests what it implies. A good
 * one gives the subscripts that the user had in mind, and passes the check. */
#include "Shape.h"
#include <math.h>
#include <stdlib.h>

enum { MAX_HALO = 64 };

bool polly_add_dimension(struct shaper *s, polly_poly stride,
                         const polly_poly *subscripts) {
  struct group *group = s->group;
  bool used = false;
  for (int i = 0; i < group->references.count; i++) {
    if (!polly_fits_isl(subscripts[i]))
      return false;
    used |= subscripts[i]->count > 0;
  }
  if (!used)
    return true;
  if (!stride || group->rank == POLLY_MAX_RANK)
    return false;
  for (int i = 0; i < group->references.count; i++)
    group->references.at[i].subscripts[group->rank] = subscripts[i];
  group->strides[group->rank++] = stride;
  return true;
}

/* Moves the common factor of the subscripts into the stride. */
bool polly_add_scaled_dimension(struct shaper *s, polly_poly stride,
                                polly_poly *subscripts, int64_t factor) {
  for (int i = 0; i < s->group->references.count; i++)
    factor = polly_poly_content(subscripts[i], factor);
  for (int i = 0; factor && i < s->group->references.count; i++)
    subscripts[i] = polly_poly_divide_by(subscripts[i], factor);
  return polly_add_dimension(s, polly_poly_scale(stride, factor), subscripts);
}

polly_poly *polly_new_subscripts(const struct shaper *s) {
  return POLLY_NEW(s->m->arena, polly_poly, s->group->references.count);
}

struct strides {
  int count;
  polly_poly at[POLLY_MAX_RANK];
};

/* What is left of `step` beyond whole multiples of the known strides. */
static polly_poly unexplained(const struct strides *known, polly_poly step) {
  for (int i = 0; i < known->count; i++) {
    polly_poly rest = step;
    polly_poly quotient = polly_poly_divide(&rest, known->at[i]);
    if (quotient && polly_poly_degree(quotient) == 0)
      step = rest;
  }
  return step;
}

/* A difference, such as w - 2 * b, is taken to be positive as it stands. */
static bool is_negative(polly_poly step) {
  for (int i = 0; i < step->count && step->at[i].degree == step->at[0].degree;
       i++)
    if (step->at[i].coefficient > 0)
      return false;
  return true;
}

/* What an offset gains when a variable of the source goes up by one. */
static polly_poly step_of(const struct shaper *s, int reference, int variable) {
  struct loop *loop = polly_loop_at(
      s->m, s->group->references.at[reference].access->block, -variable);
  bool negated =
      polly_depth(s->m, loop) == -variable && polly_nest(s->m, loop)->negated;
  return polly_poly_scale(polly_poly_coefficient(s->rest[reference], variable),
                          negated ? -1 : 1);
}

/* Keeps the strides in order of degree, and otherwise of discovery. */
static void consider_step(struct strides *known, polly_poly step) {
  step = unexplained(known, step);
  if (polly_poly_degree(step) == 0 || known->count == POLLY_MAX_RANK)
    return;
  int64_t content = polly_poly_content(step, 0);
  step = polly_poly_divide_by(step, is_negative(step) ? -content : content);
  int i = known->count++;
  for (; i && polly_poly_degree(known->at[i - 1]) < polly_poly_degree(step);
       i--)
    known->at[i] = known->at[i - 1];
  known->at[i] = step;
}

static double total(polly_poly p) {
  double sum = 0;
  for (int i = 0; i < p->count; i++)
    sum += (double)p->at[i].coefficient;
  return is_negative(p) ? -sum : sum;
}

/* Beside n, or beside n + 1, the step n + 2 is that of a diagonal. */
static bool is_plainer(polly_poly a, polly_poly b) {
  return a->count != b->count ? a->count < b->count : total(a) < total(b);
}

static struct strides symbolic_strides(const struct shaper *s) {
  POLLY_LIST(polly_poly) steps = {0};
  for (int i = 0; i < s->group->references.count; i++)
    for (int j = s->rest[i]->count - 1; j >= 0; j--) {
      const struct polly_monomial *monomial = &s->rest[i]->at[j];
      if (monomial->degree < 2 || !polly_monomial_varies(monomial))
        continue;
      polly_poly step = step_of(s, i, monomial->variables[0]);
      int k = POLLY_PUSH(s->m->arena, steps, step);
      for (; k && is_plainer(step, steps.at[k - 1]); k--)
        steps.at[k] = steps.at[k - 1];
      steps.at[k] = step;
    }
  struct strides known = {0};
  for (int i = 0; i < steps.count; i++)
    consider_step(&known, steps.at[i]);
  return known;
}

static polly_poly made_positive(const struct shaper *s, polly_poly stride) {
  double value;
  for (int i = 0; polly_poly_is_sum(stride) && i < s->group->references.count;
       i++)
    if (polly_evaluate(s->m,
                       polly_sample(s->m, s->group->references.at[i].domain),
                       stride, stride, &value))
      return value < 0 ? polly_poly_scale(stride, -1) : stride;
  return stride;
}

/* Division finds all of a subscript but its constant, since a column may have
 * the very monomials of the stride. `subscripts` count bytes. */
static void settle_constants(struct shaper *s, polly_poly stride,
                             polly_poly *subscripts) {
  int64_t unit = 0;
  for (int i = 0; i < s->group->references.count; i++)
    unit = polly_poly_content(polly_poly_varying_part(subscripts[i]), unit);
  for (int i = 0; unit && i < s->group->references.count; i++) {
    isl_point *point = polly_sample(s->m, s->group->references.at[i].domain);
    int64_t found = polly_poly_constant_part(subscripts[i]),
            wanted = found % unit ? 0 : found;
    double rest, size;
    if (polly_evaluate(s->m, point, stride, stride, &size) && size > 0 &&
        polly_evaluate(s->m, point, s->rest[i], stride, &rest)) {
      double rows = floor((rest / size + (double)found) / (double)unit);
      wanted = fabs(rows) < MAX_HALO ? (int64_t)rows * unit : wanted;
    }
    subscripts[i] = polly_poly_shift(subscripts[i], wanted - found);
    s->rest[i] =
        polly_poly_add(s->rest[i], polly_poly_scale(stride, found - wanted));
  }
}

static bool add_symbolic_dimensions(struct shaper *s) {
  struct strides strides = symbolic_strides(s);
  for (int k = 0; k < strides.count; k++) {
    polly_poly stride = made_positive(s, strides.at[k]),
               *subscripts = polly_new_subscripts(s);
    for (int i = 0; i < s->group->references.count; i++)
      subscripts[i] = polly_poly_divide(&s->rest[i], stride);
    if (polly_poly_is_sum(stride) || llabs(stride->at[0].coefficient) > 1)
      settle_constants(s, stride, subscripts);
    if (!polly_add_scaled_dimension(s, stride, subscripts, 0))
      return false;
  }
  return true;
}

static bool add_row_dimensions(struct shaper *s) {
  struct group *group = s->group;
  if (group->rows.growth)
    return polly_find_packed_rows(s->m, group, s->rest);
  for (int k = 0; k < group->rows.levels; k++) {
    group->strides[group->rank++] =
        polly_poly_constant(s->m->arena, group->entry_bytes[k]);
    for (int i = 0; i < group->references.count; i++) {
      struct reference *r = &group->references.at[i];
      r->subscripts[k] =
          polly_entry_index(r->path.at[k], group->entry_bytes[k]);
    }
  }
  return true;
}

bool polly_find_shape(struct model *m, struct group *group) {
  struct shaper s = {m, group, NULL};
  s.rest = polly_new_subscripts(&s);
  for (int i = 0; i < group->references.count; i++)
    s.rest[i] = group->references.at[i].offset;
  group->rank = 0;
  if (!add_row_dimensions(&s) || !add_symbolic_dimensions(&s) ||
      !polly_add_constant_dimensions(&s))
    return polly_refuse(m, group->references.at[0].access->instruction,
                        "NonAffineAccess",
                        "the subscripts of %s fit no shape of array",
                        polly_array_name(m, group->base));
  return polly_settle_columns(m, group);
}
