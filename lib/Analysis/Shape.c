/* Any choice of strides is right, since the check tests what it implies. A good
 * one gives the subscripts that the user had in mind, and passes the check. */
#include "Shape.h"
#include <math.h>
#include <stdlib.h>

/* A constant stride this many times the next is taken for that of a row. */
enum { ROW_RATIO = 16, MAX_CANDIDATES = 32, MAX_HALO = 64 };

struct shaper {
  struct model *m;
  struct group *group;
  polly_poly *rest; /* of each reference's offset */
};

static bool add_dimension(struct shaper *s, polly_poly stride,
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
static bool add_scaled_dimension(struct shaper *s, polly_poly stride,
                                 polly_poly *subscripts, int64_t factor) {
  for (int i = 0; i < s->group->references.count; i++)
    factor = polly_poly_content(subscripts[i], factor);
  for (int i = 0; factor && i < s->group->references.count; i++)
    subscripts[i] = polly_poly_divide_by(subscripts[i], factor);
  return add_dimension(s, polly_poly_scale(stride, factor), subscripts);
}

static polly_poly *new_subscripts(const struct shaper *s) {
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
  struct loop *loop = s->group->references.at[reference].access->block->loop;
  while (polly_depth(s->m, loop) > -variable)
    loop = loop->parent;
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

static bool is_sum(polly_poly p) { return p->count > 1 && p->at[1].degree; }

static polly_poly made_positive(const struct shaper *s, polly_poly stride) {
  double value;
  for (int i = 0; is_sum(stride) && i < s->group->references.count; i++)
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
               *subscripts = new_subscripts(s);
    for (int i = 0; i < s->group->references.count; i++)
      subscripts[i] = polly_poly_divide(&s->rest[i], stride);
    if (is_sum(stride) || llabs(stride->at[0].coefficient) > 1)
      settle_constants(s, stride, subscripts);
    if (!add_scaled_dimension(s, stride, subscripts, 0))
      return false;
  }
  return true;
}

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
  polly_poly *outer = new_subscripts(s), *inner = new_subscripts(s);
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
  return add_dimension(s, polly_poly_constant(s->m->arena, stride), outer);
}

static bool is_moderate(polly_poly p) {
  for (int i = 0; p && i < p->count; i++)
    if (llabs(p->at[i].coefficient) >> POLLY_PARAMETER_BITS)
      return false;
  return polly_poly_is_affine(p);
}

static bool add_constant_dimensions(struct shaper *s) {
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
  return add_scaled_dimension(s, polly_poly_constant(s->m->arena, 1), s->rest,
                              unit);
}

/* How many steps of dimension k make one of the dimension before, or NULL. */
static polly_poly extent_of(const struct group *group, int k) {
  polly_poly rest = group->strides[k - 1];
  polly_poly extent = polly_poly_divide(&rest, group->strides[k]);
  return extent && !rest->count && polly_poly_degree(extent) ? extent : NULL;
}

/* The part of subscript k that only says where the array begins: what all
 * references share, and no loop is bounded by. */
static polly_poly start_of(struct model *m, const struct group *group, int k) {
  const struct reference *all = group->references.at;
  polly_poly start = polly_poly_constant(m->arena, 0),
             fixed = polly_poly_fixed_part(all->subscripts[k]);
  for (int i = 0; i < fixed->count && fixed->at[i].degree; i++) {
    polly_poly part = polly_poly_monomial(m->arena, fixed->at[i]);
    bool shared = true;
    for (int j = 0; j < group->references.count; j++)
      shared &= !polly_involves(m, all[j].domain, part) &&
                polly_poly_subtract(all[j].subscripts[k], part)->count <
                    all[j].subscripts[k]->count;
    start = shared ? polly_poly_add(start, part) : start;
  }
  return start;
}

/* Division makes a[i + 1][-1] of a[i][n - 1]. */
static void borrow(struct model *m, struct reference *r, int k,
                   polly_poly extent, polly_poly start) {
  struct bounds b =
      polly_bounds(m, r->domain, polly_poly_subtract(r->subscripts[k], start));
  polly_poly inner = polly_poly_add(r->subscripts[k], extent);
  if (b.has_high && b.high < 0 && polly_fits_isl(inner)) {
    r->subscripts[k] = inner;
    r->subscripts[k - 1] = polly_poly_shift(r->subscripts[k - 1], -1);
  }
}

/* Does `r` run over several rows with the subscript of a column? So it seems
 * if its loop is bounded by a multiple of the row's length. */
static bool sweeps_rows(struct model *m, const struct reference *r, int k,
                        polly_poly extent) {
  if (!polly_poly_is_fixed(r->subscripts[k - 1]) ||
      polly_poly_is_fixed(r->subscripts[k]))
    return false;
  for (int i = 0; i < m->origin->parameters.count; i++) {
    polly_poly bound =
        m->origin->recipes.at[m->origin->parameters.at[i].origin].number;
    polly_poly rest = bound;
    if (polly_poly_degree(polly_poly_divide(&rest, extent)) > 0 &&
        polly_involves(m, r->domain, bound))
      return true;
  }
  return false;
}

/* The values of subscript k, each plus `shift`; NULL if isl cannot say. */
static isl_set *columns_of(struct model *m, const struct group *group, int k,
                           polly_poly shift) {
  isl_set *all = NULL;
  for (int i = 0; i < group->references.count; i++) {
    const struct reference *r = &group->references.at[i];
    polly_poly column = polly_poly_add(r->subscripts[k], shift);
    if (!polly_fits_isl(column))
      return isl_set_free(all);
    isl_set *own = isl_map_range(polly_map_to(m, r->domain, &column, 1));
    all = i ? isl_set_coalesce(isl_set_union(all, own)) : own;
  }
  return all;
}

/* Would the check fail for all sizes? So it does where one nest takes a buffer
 * for rows, and another for something else. Apart, both may pass. */
static bool overflows_rows(struct model *m, const struct group *group, int k,
                           polly_poly extent) {
  bool is_bound = false;
  for (int i = 0; i < group->references.count; i++)
    is_bound |= polly_involves(m, group->references.at[i].domain, extent);
  if (!is_bound || is_sum(extent))
    return false;
  isl_set *wide = isl_map_params(isl_set_lex_ge_set(
      columns_of(m, group, k, polly_poly_constant(m->arena, 0)),
      columns_of(m, group, k, extent)));
  isl_set *all_run = isl_set_copy(m->context);
  for (int i = 0; i < group->references.count; i++)
    all_run = isl_set_intersect(
        all_run, isl_set_params(isl_set_copy(group->references.at[i].domain)));
  bool overflows = isl_set_is_empty(all_run) == isl_bool_false &&
                   isl_set_is_subset(all_run, wide) == isl_bool_true;
  isl_set_free(all_run);
  isl_set_free(wide);
  return overflows;
}

bool polly_refuse_shapes(struct model *m, const struct group *group,
                         const struct reference *r) {
  return polly_refuse(m, r->access->instruction, "NonAffineAccess",
                      "%s is used with two different shapes",
                      polly_array_name(m, group->base));
}

static bool settle_columns(struct model *m, struct group *group) {
  for (int k = group->rank - 1; k > group->rows.levels; k--) {
    polly_poly extent = extent_of(group, k), start = start_of(m, group, k);
    for (int i = 0; extent && i < group->references.count; i++) {
      struct reference *r = &group->references.at[i];
      borrow(m, r, k, extent, start);
      if (group->written && sweeps_rows(m, r, k, extent))
        return polly_refuse_shapes(m, group, r);
    }
    if (extent && group->written && m->nests.count > 1 &&
        overflows_rows(m, group, k, extent))
      return polly_refuse_shapes(m, group, group->references.at);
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
  s.rest = new_subscripts(&s);
  for (int i = 0; i < group->references.count; i++)
    s.rest[i] = group->references.at[i].offset;
  group->rank = 0;
  if (!add_row_dimensions(&s) || !add_symbolic_dimensions(&s) ||
      !add_constant_dimensions(&s))
    return polly_refuse(m, group->references.at[0].access->instruction,
                        "NonAffineAccess",
                        "the subscripts of %s fit no shape of array",
                        polly_array_name(m, group->base));
  return settle_columns(m, group);
}
