/* Polynomials at one iteration that may really run. That settles what algebra
 * cannot: whether w - k is positive, or how many rows of w + 2p are in w + 3p.
 */
#include "Shape.h"
#include <isl/point.h>

/* For a part of a stride that bounds no loop, such as the width of a border. */
enum { SMALL_SIZE = 3 };

static void release_point(void *point) { isl_point_free(point); }

isl_point *polly_sample(struct model *m, isl_set *domain) {
  isl_set *valid =
      isl_set_intersect_params(isl_set_copy(domain), isl_set_copy(m->context));
  valid = isl_set_drop_unused_params(valid);
  /* Sizes are not negative, and of 0 many sums say nothing. */
  for (int i = 0; i < isl_set_dim(valid, isl_dim_param); i++)
    valid = isl_set_lower_bound_si(valid, isl_dim_param, i, SMALL_SIZE);
  return polly_arena_defer(m->arena, release_point,
                           isl_set_sample_point(valid));
}

/* Its place among the point's parameters, or -1. */
static int position_of(struct model *m, isl_point *point, int variable) {
  isl_space *space = isl_point_get_space(point);
  int position = -1;
  for (int i = 0; space && i < m->origin->parameters.count; i++) {
    struct polly_parameter parameter = m->origin->parameters.at[i];
    if (polly_poly_equal(m->origin->recipes.at[parameter.origin].number,
                         polly_poly_variable(m->arena, variable)))
      position =
          isl_space_find_dim_by_name(space, isl_dim_param, parameter.name);
  }
  isl_space_free(space);
  return position;
}

bool polly_evaluate(struct model *m, isl_point *point, polly_poly p,
                    polly_poly stride, double *value) {
  bool is_anchored = false;
  *value = 0;
  if (!p || isl_point_is_void(point) != isl_bool_false)
    return false;
  for (int i = 0; i < p->count; i++) {
    double product = (double)p->at[i].coefficient;
    for (int j = 0; j < p->at[i].degree; j++) {
      int variable = p->at[i].variables[j];
      int position =
          variable < 0 ? -variable - 1 : position_of(m, point, variable);
      long factor =
          polly_poly_coefficient(stride, variable)->count ? SMALL_SIZE : 0;
      if (variable < -m->dimensions ||
          (position >= 0 &&
           !polly_val_to_long(
               isl_point_get_coordinate_val(
                   point, variable < 0 ? isl_dim_set : isl_dim_param, position),
               &factor)))
        return false;
      is_anchored |= position >= 0;
      product *= (double)factor;
    }
    *value += product;
  }
  return is_anchored || polly_poly_degree(p) == 0;
}
