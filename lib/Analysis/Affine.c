#include "Model.h"
#include <isl/id.h>
#include <isl/ilp.h>
#include <isl/local_space.h>
#include <stdlib.h>

void polly_affine_begin(struct model *m) {
  m->space =
      POLLY_KEEP(m->arena, isl_space_set_alloc(m->ctx, 0, m->dimensions));
  m->universe =
      POLLY_KEEP(m->arena, isl_set_universe(isl_space_copy(m->space)));
  m->context = POLLY_KEEP(m->arena, isl_set_params(isl_set_copy(m->universe)));
}

/* The counter of depth d is variable -d, and atoms lie below the counters. */
polly_poly polly_counter(struct model *m, int depth) {
  return polly_poly_variable(m->arena, -depth);
}

static const struct atom *atom_of(const struct model *m, int variable) {
  return variable < -POLLY_MAX_DEPTH
             ? &m->atoms.at[-variable - POLLY_MAX_DEPTH - 1]
             : NULL;
}

static isl_stat count_in_function(__isl_take isl_set *set,
                                  __isl_take isl_aff *aff, void *user) {
  int *most = user, count = isl_aff_dim(aff, isl_dim_div);
  *most = count > *most ? count : *most;
  count = polly_most_locals(set);
  *most = count > *most ? count : *most;
  isl_set_free(set);
  isl_aff_free(aff);
  return isl_stat_ok;
}

bool polly_is_tractable(isl_set *set, int pieces) {
  return polly_most_locals(set) <= MAX_DIVISIONS &&
         isl_set_n_basic_set(set) <= pieces;
}

/* A product of invariants is a parameter of its own. */
static int parameter_of(struct model *m, struct polly_monomial monomial) {
  monomial.coefficient = 1;
  int origin = polly_number(m, polly_poly_monomial(m->arena, monomial));
  int count = m->origin->parameters.count;
  for (int i = 0; i < count; i++)
    if (m->origin->parameters.at[i].origin == origin)
      return i;
  if (count == MAX_PARAMETERS) {
    polly_refuse(m, polly_terminator(m->start->header), "TooComplex",
                 "the nest has more than %d parameters", MAX_PARAMETERS);
    return POLLY_NONE;
  }
  LLVMValueRef leaf = m->origin->values.at[monomial.variables[0]];
  const char *name =
      polly_unique_name(m, "", monomial.degree == 1 ? leaf : NULL, count);
  POLLY_PUSH(m->arena, m->origin->parameters,
             (struct polly_parameter){name, origin});
  m->space = POLLY_KEEP(
      m->arena, isl_space_add_param_id(isl_space_copy(m->space),
                                       isl_id_alloc(m->ctx, name, NULL)));
  m->universe =
      POLLY_KEEP(m->arena, isl_set_universe(isl_space_copy(m->space)));
  return count;
}

bool polly_fits_isl(polly_poly p) {
  for (int i = 0; p && i < p->count; i++) {
    int bits = p->at[i].degree ? POLLY_COEFFICIENT_BITS : POLLY_PARAMETER_BITS;
    if (llabs(p->at[i].coefficient) >> bits)
      return false;
  }
  return polly_poly_is_affine(p);
}

static __isl_give isl_aff *without_atoms(struct model *m, polly_poly p) {
  int positions[POLLY_MAX_MONOMIALS];
  for (int i = 0; i < p->count; i++)
    if (p->at[i].degree && !polly_monomial_varies(&p->at[i]) &&
        (positions[i] = parameter_of(m, p->at[i])) == POLLY_NONE)
      return NULL;
  isl_aff *aff = isl_aff_zero_on_domain_space(isl_space_copy(m->space));
  for (int i = 0; i < p->count; i++) {
    const struct polly_monomial *at = &p->at[i];
    if (at->degree == 0)
      aff = isl_aff_set_constant_val(
          aff, isl_val_int_from_si(m->ctx, at->coefficient));
    else if (!polly_monomial_varies(at))
      aff = isl_aff_set_coefficient_si(aff, isl_dim_param, positions[i],
                                       (int)at->coefficient);
    else if (!atom_of(m, at->variables[0]))
      aff = isl_aff_set_coefficient_si(aff, isl_dim_in, -at->variables[0] - 1,
                                       (int)at->coefficient);
  }
  return aff;
}

__isl_give isl_pw_aff *polly_affine(struct model *m, polly_poly p) {
  if (!polly_fits_isl(p))
    return NULL;
  isl_pw_aff *sum = isl_pw_aff_from_aff(without_atoms(m, p));
  for (int i = 0, divisions = 0; i < p->count; i++) {
    const struct atom *atom =
        p->at[i].degree ? atom_of(m, p->at[i].variables[0]) : NULL;
    if (!atom)
      continue;
    divisions += atom->divisions;
    if (divisions >= MAX_DIVISIONS || isl_pw_aff_n_piece(sum) > MAX_DISJUNCTS)
      return isl_pw_aff_free(sum);
    sum = isl_pw_aff_add(
        sum, isl_pw_aff_scale_val(
                 isl_pw_aff_copy(atom->function),
                 isl_val_int_from_si(m->ctx, p->at[i].coefficient)));
  }
  return sum;
}

__isl_give isl_set *polly_non_negative(struct model *m, polly_poly p) {
  return isl_pw_aff_nonneg_set(polly_affine(m, p));
}

__isl_give isl_set *polly_counting_to(struct model *m, int depth,
                                      polly_poly count) {
  polly_poly counter = polly_counter(m, depth);
  polly_poly left = polly_poly_shift(polly_poly_subtract(count, counter), -1);
  return isl_set_intersect(polly_non_negative(m, counter),
                           polly_non_negative(m, left));
}

static isl_stat keep_first(__isl_take isl_set *set, __isl_take isl_aff *aff,
                           void *user) {
  isl_aff **first = user;
  isl_set_free(set);
  if (*first)
    isl_aff_free(aff);
  else
    *first = aff;
  return isl_stat_ok;
}

__isl_give isl_aff *polly_first_piece(__isl_take isl_pw_aff *function) {
  isl_aff *first = NULL;
  isl_pw_aff_foreach_piece(function, keep_first, (void *)&first);
  isl_pw_aff_free(function);
  return first;
}

static polly_poly add_multiple(polly_poly sum, polly_poly variable,
                               __isl_take isl_val *coefficient) {
  long factor;
  return polly_val_to_long(coefficient, &factor)
             ? polly_poly_add(sum, polly_poly_scale(variable, factor))
             : NULL;
}

/* NULL unless `function` is one affine piece. */
static polly_poly as_polynomial(struct model *m, isl_pw_aff *function) {
  if (isl_pw_aff_isa_aff(function) != isl_bool_true)
    return NULL;
  isl_aff *aff = isl_pw_aff_as_aff(isl_pw_aff_copy(function));
  polly_poly sum = NULL;
  if (isl_aff_dim(aff, isl_dim_div) == 0)
    sum = add_multiple(polly_poly_constant(m->arena, 0),
                       polly_poly_constant(m->arena, 1),
                       isl_aff_get_constant_val(aff));
  for (int i = 0; i < m->dimensions; i++)
    sum = add_multiple(sum, polly_counter(m, i + 1),
                       isl_aff_get_coefficient_val(aff, isl_dim_in, i));
  for (int i = 0; i < isl_aff_dim(aff, isl_dim_param); i++) {
    int origin = m->origin->parameters.at[i].origin;
    sum = add_multiple(sum, m->origin->recipes.at[origin].number,
                       isl_aff_get_coefficient_val(aff, isl_dim_param, i));
  }
  isl_aff_free(aff);
  return sum;
}

int polly_add_atom(struct model *m, struct atom atom) {
  int index = POLLY_PUSH(m->arena, m->atoms, atom);
  return -POLLY_MAX_DEPTH - 1 - index;
}

polly_poly polly_atom(struct model *m, __isl_take isl_pw_aff *function) {
  function = POLLY_KEEP(
      m->arena, isl_pw_aff_align_params(function, isl_space_copy(m->space)));
  if (!function || isl_pw_aff_n_piece(function) > MAX_DISJUNCTS)
    return NULL;
  polly_poly plain = as_polynomial(m, function);
  if (plain)
    return plain;
  int i = 0;
  while (i < m->atoms.count &&
         isl_pw_aff_plain_is_equal(m->atoms.at[i].function, function) !=
             isl_bool_true)
    i++;
  struct atom atom = {function, 0};
  isl_pw_aff_foreach_piece(function, count_in_function, &atom.divisions);
  if (atom.divisions >= MAX_DIVISIONS)
    return NULL;
  return polly_poly_variable(m->arena, i == m->atoms.count
                                           ? polly_add_atom(m, atom)
                                           : -POLLY_MAX_DEPTH - 1 - i);
}

bool polly_involves(struct model *m, isl_set *set, polly_poly p) {
  p = polly_poly_divide_by(polly_poly_monomial(m->arena, p->at[0]),
                           p->at[0].coefficient);
  for (int i = 0; i < m->origin->parameters.count; i++) {
    struct polly_parameter parameter = m->origin->parameters.at[i];
    int position = isl_set_find_dim_by_name(set, isl_dim_param, parameter.name);
    if (position >= 0 &&
        polly_poly_equal(m->origin->recipes.at[parameter.origin].number, p))
      return isl_set_involves_dims(set, isl_dim_param, position, 1) ==
             isl_bool_true;
  }
  return false;
}

static int depth_of(struct model *m, polly_poly p, bool of_counters) {
  int depth = 0;
  for (int i = 0; p && i < p->count; i++)
    for (int j = 0; j < p->at[i].degree; j++) {
      int variable = p->at[i].variables[j];
      const struct atom *atom = atom_of(m, variable);
      if (!atom && of_counters && -variable > depth)
        depth = -variable;
      for (int d = depth; atom && d < m->dimensions; d++)
        if (isl_pw_aff_involves_dims(atom->function, isl_dim_in, d, 1) !=
            isl_bool_false)
          depth = d + 1;
    }
  return depth;
}

int polly_atom_depth(struct model *m, polly_poly p) {
  return depth_of(m, p, false);
}

int polly_poly_depth(struct model *m, polly_poly p) {
  return depth_of(m, p, true);
}

polly_poly polly_first_cofactor(polly_poly p) {
  for (int i = 0; polly_poly_is_linear(p) && i < p->count; i++)
    if (p->at[i].degree > 1 && polly_monomial_varies(&p->at[i])) {
      struct polly_monomial monomial = p->at[i];
      monomial.coefficient = 1;
      return polly_poly_coefficient(polly_poly_monomial(p->arena, monomial),
                                    monomial.variables[0]);
    }
  return NULL;
}

static polly_poly primitive(polly_poly p) {
  int64_t content = polly_poly_content(p, 0);
  return polly_poly_divide_by(p, p->at[0].coefficient < 0 ? -content : content);
}

polly_poly polly_take_product(polly_poly *p, polly_poly *factor) {
  polly_poly rest = *p, part = polly_poly_constant(rest->arena, 0);
  *factor = polly_poly_shift(part, 1);
  if (!polly_poly_is_linear(rest))
    return NULL;
  if (polly_poly_is_affine(rest)) {
    *p = part;
    return rest;
  }
  *factor = NULL;
  for (int i = 0; i < rest->count; i++) {
    if (!polly_monomial_varies(&rest->at[i]))
      continue;
    int variable = rest->at[i].variables[0];
    polly_poly step = polly_poly_coefficient(*p, variable);
    if (!polly_poly_degree(step) ||
        (*factor && !polly_poly_equal(primitive(step), *factor)))
      continue;
    *factor = primitive(step);
    polly_poly own = polly_poly_variable(rest->arena, variable);
    part = polly_poly_add(
        part, polly_poly_scale(own, step->at[0].coefficient /
                                        (*factor)->at[0].coefficient));
    *p = polly_poly_subtract(*p, polly_poly_multiply(own, step));
  }
  return part;
}

/* Common factors stay outside the atom, where they can become strides. */
static polly_poly choose_affine(struct model *m, isl_set *when, polly_poly a,
                                polly_poly b) {
  if (polly_poly_equal(a, b))
    return a;
  int64_t factor = polly_poly_content(a, polly_poly_content(b, 0));
  isl_pw_aff *chosen = isl_pw_aff_intersect_domain(
      polly_affine(m, polly_poly_divide_by(a, factor)), isl_set_copy(when));
  isl_pw_aff *other = isl_pw_aff_subtract_domain(
      polly_affine(m, polly_poly_divide_by(b, factor)), isl_set_copy(when));
  return polly_poly_scale(polly_atom(m, isl_pw_aff_union_add(chosen, other)),
                          factor);
}

polly_poly polly_choose(struct model *m, isl_set *when, polly_poly a,
                        polly_poly b) {
  polly_poly sum = polly_poly_constant(m->arena, 0);
  polly_poly gap = polly_poly_subtract(a, b);
  /* LLVM makes a select of the product of a parity and a plane's size. */
  if (polly_poly_is_fixed(gap) && polly_poly_degree(gap) > 0 &&
      isl_set_involves_locals(when) == isl_bool_true)
    return polly_poly_add(
        b, polly_poly_multiply(
               gap, choose_affine(m, when, polly_poly_shift(sum, 1), sum)));
  while (sum) {
    polly_poly first = polly_first_cofactor(a);
    polly_poly second = polly_first_cofactor(b);
    polly_poly factor =
        polly_poly_degree(first) > polly_poly_degree(second) ? first : second;
    if (!factor)
      break;
    polly_poly of_a = polly_poly_divide(&a, factor);
    polly_poly of_b = polly_poly_divide(&b, factor);
    sum = polly_poly_add(
        sum, polly_poly_multiply(factor, choose_affine(m, when, of_a, of_b)));
  }
  return polly_poly_add(sum, choose_affine(m, when, a, b));
}

static struct polly_span *span_of(struct model *m, isl_set *domain,
                                  polly_poly key) {
  for (int i = 0; i < m->spans.count; i++)
    if (m->spans.at[i]->domain == domain &&
        polly_poly_equal(m->spans.at[i]->key, key))
      return m->spans.at[i];
  struct polly_span *span = POLLY_NEW(m->arena, struct polly_span, 1);
  *span = (struct polly_span){.domain = domain,
                              .key = key,
                              .function =
                                  POLLY_KEEP(m->arena, polly_affine(m, key))};
  if (!span->function)
    return NULL;
  POLLY_PUSH(m->arena, m->spans, span);
  return span;
}

struct polly_stretch polly_interval(struct model *m, isl_set *domain,
                                    polly_poly p) {
  if (polly_poly_is_fixed(p))
    return (struct polly_stretch){NULL, p};
  struct polly_span *span = span_of(m, domain, polly_poly_varying_part(p));
  return (struct polly_stretch){span, span ? polly_poly_fixed_part(p) : NULL};
}

static void measure(struct polly_span *span) {
  isl_pw_aff *values = isl_pw_aff_intersect_domain(
      isl_pw_aff_copy(span->function), isl_set_copy(span->domain));
  /* Where i = 2k, isl has turned k into i/2, and it bounds no fraction. */
  values = isl_pw_aff_floor(values);
  span->measured = true;
  span->has_low = polly_val_to_long(isl_pw_aff_min_val(isl_pw_aff_copy(values)),
                                    &span->low);
  span->has_high = polly_val_to_long(isl_pw_aff_max_val(values), &span->high);
}

struct bounds polly_bounds(struct model *m, isl_set *domain, polly_poly p) {
  struct bounds bounds = {0};
  int64_t offset;
  if (polly_poly_is_constant(p, &offset))
    return (struct bounds){true, true, offset, offset};
  p = polly_poly_shift(p, -offset);
  int64_t factor = polly_poly_content(p, 0);
  struct polly_span *span = span_of(m, domain, polly_poly_divide_by(p, factor));
  if (span && !span->measured)
    measure(span);
  bounds.has_low = span && span->has_low &&
                   !__builtin_mul_overflow(span->low, factor, &bounds.low) &&
                   !__builtin_add_overflow(bounds.low, offset, &bounds.low);
  bounds.has_high = span && span->has_high &&
                    !__builtin_mul_overflow(span->high, factor, &bounds.high) &&
                    !__builtin_add_overflow(bounds.high, offset, &bounds.high);
  return bounds;
}
