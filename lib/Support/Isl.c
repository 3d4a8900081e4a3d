#include "polly/Isl.h"
#include <isl/options.h>
#include <limits.h>

static void release_context(void *ctx) { isl_ctx_free(ctx); }

isl_ctx *polly_isl_context(struct polly_arena *arena) {
  isl_ctx *ctx = isl_ctx_alloc();
  isl_options_set_on_error(ctx, ISL_ON_ERROR_CONTINUE);
  return polly_arena_defer(arena, release_context, ctx);
}

void polly_release_aff(void *object) { isl_aff_free(object); }
void polly_release_id(void *object) { isl_id_free(object); }
void polly_release_map(void *object) { isl_map_free(object); }
void polly_release_multi_aff(void *object) { isl_multi_aff_free(object); }
void polly_release_pw_aff(void *object) { isl_pw_aff_free(object); }
void polly_release_schedule(void *object) { isl_schedule_free(object); }
void polly_release_set(void *object) { isl_set_free(object); }
void polly_release_space(void *object) { isl_space_free(object); }
void polly_release_union_map(void *object) { isl_union_map_free(object); }

bool polly_val_to_long(__isl_take isl_val *value, long *result) {
  bool fits = isl_val_is_int(value) == isl_bool_true &&
              isl_val_cmp_si(value, LONG_MIN) > 0 &&
              isl_val_cmp_si(value, LONG_MAX) < 0;
  if (fits)
    *result = isl_val_get_num_si(value);
  isl_val_free(value);
  return fits;
}

static isl_stat count_in_set(__isl_take isl_basic_set *piece, void *user) {
  int *most = user, count = isl_basic_set_dim(piece, isl_dim_div);
  *most = count > *most ? count : *most;
  isl_basic_set_free(piece);
  return isl_stat_ok;
}

int polly_most_locals(__isl_keep isl_set *set) {
  int most = 0;
  return isl_set_foreach_basic_set(set, count_in_set, &most) == isl_stat_ok
             ? most
             : INT_MAX;
}

__isl_give isl_set *polly_set_fill(__isl_take isl_set *set, unsigned along) {
  isl_map *up =
      isl_map_universe(isl_space_map_from_set(isl_set_get_space(set)));
  for (int k = 0; k < isl_set_dim(set, isl_dim_set); k++)
    up = along >> k & 1 ? isl_map_order_le(up, isl_dim_in, k, isl_dim_out, k)
                        : isl_map_equate(up, isl_dim_in, k, isl_dim_out, k);
  isl_set *above = isl_set_apply(isl_set_copy(set), isl_map_copy(up));
  isl_set *below = isl_set_apply(set, isl_map_reverse(up));
  return isl_set_coalesce(
      isl_set_intersect(isl_set_coalesce(above), isl_set_coalesce(below)));
}

__isl_give isl_set *polly_gist(__isl_take isl_set *set,
                               __isl_take isl_set *context) {
  if (isl_set_is_params(context) == isl_bool_true)
    context = isl_set_intersect_params(isl_set_universe(isl_set_get_space(set)),
                                       context);
  if (isl_set_plain_is_universe(context) != isl_bool_false)
    return isl_set_gist(set, context);
  set = isl_set_compute_divs(set);
  isl_basic_set_list *pieces = isl_set_get_basic_set_list(set);
  isl_set *inside = isl_set_empty(isl_set_get_space(set));
  bool is_whole = true;
  for (int i = 0; i < isl_basic_set_list_size(pieces); i++) {
    isl_set *piece =
        isl_set_from_basic_set(isl_basic_set_list_get_at(pieces, i));
    isl_bool is_outside = isl_set_is_disjoint(piece, context);
    is_whole &= is_outside == isl_bool_false;
    if (is_outside == isl_bool_false)
      inside = isl_set_union(inside, isl_set_copy(piece));
    else if (is_outside == isl_bool_error)
      inside = isl_set_free(inside);
    isl_set_free(piece);
  }
  if (!pieces)
    set = isl_set_free(set);
  isl_basic_set_list_free(pieces);
  isl_set_free(is_whole ? inside : set);
  return isl_set_gist(is_whole ? set : inside, context);
}

__isl_give isl_map *polly_gist_domain(__isl_take isl_map *map,
                                      __isl_take isl_set *context) {
  isl_map *all = isl_map_intersect_domain(
      isl_map_universe(isl_map_get_space(map)), context);
  return isl_set_unwrap(polly_gist(isl_map_wrap(map), isl_map_wrap(all)));
}
