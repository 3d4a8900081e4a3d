/* One allocation or structure often holds several arrays. Taking them for one
 * would invent dependences; taking one for several only fails the check. */
#include "Shape.h"
#include <stdlib.h>

/* Arrays begin at least this many of their rows apart. */
enum { FAR_ROWS = 16, FAR_BYTES = 32768, NEAR_BYTES = 256 };

/* The steps of an offset whose every counter has a constant one. */
struct steps {
  int64_t largest, smallest;
};

static struct steps steps_of(polly_poly offset) {
  struct steps steps = {0, INT64_MAX};
  for (int i = 0; i < offset->count; i++) {
    int64_t step = offset->at[i].coefficient;
    if (!polly_monomial_varies(&offset->at[i]))
      continue;
    steps.largest = llabs(step) > llabs(steps.largest) ? step : steps.largest;
    steps.smallest =
        llabs(step) < steps.smallest ? llabs(step) : steps.smallest;
  }
  return steps;
}

bool polly_crosses_rows(polly_poly offset) {
  struct steps steps = steps_of(offset);
  return polly_first_cofactor(offset) || steps.largest > steps.smallest;
}

static bool has_step(polly_poly offset, int64_t step) {
  for (int i = 0; i < offset->count; i++)
    if (polly_monomial_varies(&offset->at[i]) &&
        llabs(offset->at[i].coefficient) == step)
      return true;
  return false;
}

/* A large constant may also pick the last plane of one array. */
static bool are_far_by_rows(polly_poly a, polly_poly b, int64_t gap) {
  int64_t first = steps_of(a).largest, second = steps_of(b).largest;
  bool one_is_a_plane =
      first != second && (has_step(a, second) || has_step(b, first));
  return !one_is_a_plane && gap / FAR_ROWS >= (first > second ? first : second);
}

static polly_poly without_rows(polly_poly gap, polly_poly offset) {
  for (polly_poly stride; (stride = polly_first_cofactor(offset));) {
    polly_poly_divide(&offset, stride);
    polly_poly_divide(&gap, stride);
  }
  return gap;
}

/* A column, or a distance between columns, is computed from the loops' bounds
 * or is one of them. An array's offset is a product, or is simply given. */
static bool is_unrelated(struct model *m,
                         const struct polly_monomial *monomial) {
  if (monomial->degree != 1)
    return monomial->degree > 1;
  LLVMValueRef value = m->origin->values.at[monomial->variables[0]];
  return (LLVMIsAArgument(value) || LLVMIsALoadInst(value)) &&
         !polly_bounds_loop(m->graph, value, true);
}

/* Does it run along a row as well as across rows? */
static bool covers_area(polly_poly offset) {
  return polly_crosses_rows(offset) &&
         polly_poly_varying_part(offset)->count > 1;
}

/* Is the longest row of `a` no row of `b`? */
static bool has_own_rows(polly_poly a, polly_poly b) {
  polly_poly stride = polly_first_cofactor(a);
  for (polly_poly other; stride && (other = polly_first_cofactor(b));
       polly_poly_divide(&b, other))
    if (polly_poly_equal(stride, other))
      return false;
  return stride;
}

static polly_poly gap_between(polly_poly a, polly_poly b) {
  polly_poly gap = polly_poly_fixed_part(polly_poly_subtract(a, b));
  return without_rows(without_rows(gap, a), b);
}

/* Is `part` a number of bytes or of the rows of `offset`? */
static bool is_few_rows(polly_poly part, polly_poly offset) {
  for (polly_poly row; (row = polly_first_cofactor(offset));
       polly_poly_divide(&offset, row))
    if (polly_poly_equal(part, polly_poly_scale(row, part->at[0].coefficient)))
      return true;
  return !polly_poly_degree(part) &&
         llabs(part->at[0].coefficient) < NEAR_BYTES;
}

bool polly_differ_in_shape(polly_poly a, polly_poly b) {
  polly_poly gap = has_own_rows(a, b) && has_own_rows(b, a)
                       ? polly_poly_fixed_part(polly_poly_subtract(a, b))
                       : NULL;
  for (int i = 0; gap && i < gap->count; i++) {
    polly_poly part = polly_poly_monomial(gap->arena, gap->at[i]);
    if (!is_few_rows(part, a) && !is_few_rows(part, b))
      return false;
  }
  return gap;
}

static polly_poly shortest_row(polly_poly offset) {
  polly_poly last = NULL;
  for (polly_poly row; (row = polly_first_cofactor(offset));
       polly_poly_divide(&offset, row))
    last = row;
  return last;
}

bool polly_are_in_one_column(polly_poly a, polly_poly b) {
  polly_poly first = shortest_row(a), second = shortest_row(b);
  int64_t bytes;
  return a && b && polly_poly_degree(first) != 1 &&
         polly_poly_degree(second) != 1 &&
         polly_poly_is_constant(gap_between(a, b), &bytes);
}

bool polly_lie_apart(struct model *m, polly_poly a, polly_poly b) {
  if (has_own_rows(a, b) && has_own_rows(b, a))
    return true;
  polly_poly gap = gap_between(a, b);
  if (!gap)
    return false;
  int64_t bytes = llabs(polly_poly_constant_part(gap));
  if (!polly_first_cofactor(a) && !polly_first_cofactor(b))
    return covers_area(a) && covers_area(b) && are_far_by_rows(a, b, bytes);
  for (int i = 0; i < gap->count; i++)
    if (covers_area(a) && covers_area(b) && is_unrelated(m, &gap->at[i]))
      return true;
  return polly_first_cofactor(a) && polly_first_cofactor(b) &&
         bytes >= FAR_BYTES;
}

/* Is it neither in a stride nor in a loop's bounds? */
static bool only_displaces(struct model *m, const struct group *group,
                           int variable) {
  polly_poly own = polly_poly_variable(m->arena, variable);
  for (int i = 0; i < group->references.count; i++) {
    const struct reference *r = &group->references.at[i];
    if (polly_poly_coefficient(polly_poly_varying_part(r->offset), variable)
            ->count ||
        polly_involves(m, r->domain, own))
      return false;
  }
  return true;
}

/* Each lower bound of a Fortran array would otherwise be a parameter. */
polly_poly polly_take_start(struct model *m, struct group *group) {
  struct reference *all = group->references.at;
  polly_poly start = polly_poly_constant(m->arena, 0),
             fixed = polly_poly_fixed_part(all->offset);
  for (int i = 0; !group->rows.levels && i < fixed->count; i++) {
    polly_poly part = polly_poly_monomial(m->arena, fixed->at[i]);
    bool moves = false;
    for (int j = 0; j < fixed->at[i].degree; j++)
      moves |= only_displaces(m, group, fixed->at[i].variables[j]);
    for (int j = 0; moves && j < group->references.count; j++) {
      polly_poly rest = polly_poly_subtract(all[j].offset, part);
      moves = rest && rest->count < all[j].offset->count;
    }
    start = moves ? polly_poly_add(start, part) : start;
  }
  if (start->count < 2)
    return NULL;
  for (int i = 0; i < group->references.count; i++)
    all[i].offset = polly_poly_subtract(all[i].offset, start);
  return start;
}
