/* Once an array has its strides: putting each subscript within its row, and
 * declining an array whose rows the check could never find to be apart. */
#include "Shape.h"

/* How many steps of dimension k make one of the dimension before, or NULL. */
static polly_poly extent_of(const struct group *group, int k) {
  polly_poly extent =
      polly_poly_divide_exactly(group->strides[k - 1], group->strides[k]);
  return polly_poly_degree(extent) ? extent : NULL;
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
  if (!is_bound || polly_poly_is_sum(extent))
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

/* In gates[b*4*h + 2*h + j], rows are 4*h long, and 2*h is a column. */
static polly_poly lengthen_rows(struct model *m, struct group *group, int k,
                                polly_poly extent) {
  struct reference *all = group->references.at;
  int64_t factor = 0;
  for (int i = 0; i < group->references.count; i++) {
    polly_poly row = all[i].subscripts[k - 1];
    factor = polly_poly_content(
        polly_poly_shift(row, -polly_poly_constant_part(row)), factor);
  }
  if (factor < 2 || !overflows_rows(m, group, k, extent))
    return extent;
  for (struct reference *r = all; r < all + group->references.count; r++) {
    int64_t constant = polly_poly_constant_part(r->subscripts[k - 1]),
            part = (constant % factor + factor) % factor;
    r->subscripts[k] =
        polly_poly_add(r->subscripts[k], polly_poly_scale(extent, part));
    r->subscripts[k - 1] = polly_poly_divide_by(
        polly_poly_shift(r->subscripts[k - 1], -part), factor);
  }
  group->strides[k - 1] = polly_poly_scale(group->strides[k - 1], factor);
  return polly_poly_scale(extent, factor);
}

bool polly_refuse_shapes(struct model *m, const struct group *group,
                         const struct reference *r) {
  return polly_refuse(m, r->access->instruction, "NonAffineAccess",
                      "%s is used with two different shapes",
                      polly_array_name(m, group->base));
}

bool polly_settle_columns(struct model *m, struct group *group) {
  for (int k = group->rank - 1; k > group->rows.levels; k--) {
    polly_poly extent = extent_of(group, k), start = start_of(m, group, k);
    if (extent && group->written)
      extent = lengthen_rows(m, group, k, extent);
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
