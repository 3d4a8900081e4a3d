/* Between the scop's coordinates and those that users see. */
#include "polly/View.h"
#include <isl/local_space.h>

static isl_multi_aff *name_instances(const struct polly_scop *scop,
                                     isl_multi_aff *function,
                                     enum isl_dim_type side, int statement) {
  return isl_multi_aff_set_tuple_name(function, side,
                                      scop->statements.at[statement].name);
}

/* Adds (`sign` 1) or subtracts (-1) the first value of each counter. */
static isl_multi_aff *shift(const struct polly_scop *scop, int statement,
                            int sign) {
  const struct polly_statement *own = &scop->statements.at[statement];
  isl_multi_aff *shifted =
      isl_space_identity_multi_aff_on_domain(isl_set_get_space(own->domain));
  for (int level = 0; level < own->depth; level++) {
    isl_aff *first = isl_aff_copy(scop->loops.at[own->loops[level]].first);
    /* One piece of a start may be a fraction outside its own cases, and isl
     * drops the instances that a shift takes off the integers. */
    first = isl_aff_floor(first);
    first = isl_aff_add_dims(first, isl_dim_in,
                             own->depth - isl_aff_dim(first, isl_dim_in));
    /* `first` speaks of the scop's counters, which we may be producing. */
    first = sign > 0
                ? isl_aff_pullback_multi_aff(first, isl_multi_aff_copy(shifted))
                : isl_aff_neg(first);
    isl_aff *counter = isl_aff_add(isl_multi_aff_get_at(shifted, level), first);
    shifted = isl_multi_aff_set_at(shifted, level, counter);
  }
  return name_instances(scop, shifted, sign > 0 ? isl_dim_in : isl_dim_out,
                        statement);
}

__isl_give isl_multi_aff *polly_shown_to_model(const struct polly_scop *scop,
                                               int statement) {
  return shift(scop, statement, 1);
}

__isl_give isl_multi_aff *polly_model_to_shown(const struct polly_scop *scop,
                                               int statement) {
  return shift(scop, statement, -1);
}

__isl_give isl_set *polly_shown_domain(const struct polly_scop *scop,
                                       int statement) {
  return isl_set_preimage_multi_aff(
      isl_set_copy(scop->statements.at[statement].domain),
      polly_shown_to_model(scop, statement));
}

static isl_space *cell_space(const struct polly_scop *scop, int rank) {
  return isl_space_add_unnamed_tuple_ui(isl_set_get_space(scop->context), rank);
}

__isl_give isl_map *polly_element_of_cell(const struct polly_scop *scop,
                                          int rank, const int64_t *strides,
                                          int bytes) {
  isl_aff *element = isl_aff_zero_on_domain_space(cell_space(scop, rank));
  for (int i = 0; i < rank; i++)
    element = isl_aff_set_coefficient_val(
        element, isl_dim_in, i,
        isl_val_int_from_si(isl_set_get_ctx(scop->context),
                            strides[i] / bytes));
  return isl_map_from_aff(element);
}

__isl_give isl_map *polly_shown_cells(const struct polly_view *view,
                                      const struct polly_view_array *array) {
  const struct polly_array *own = &view->scop->arrays.at[array->array];
  int64_t strides[POLLY_MAX_RANK];
  for (int i = 0; i < own->rank; i++)
    strides[i] = own->strides[i].factor;
  isl_map *shown =
      array->flat
          ? polly_element_of_cell(view->scop, own->rank, strides, array->bytes)
          : isl_map_identity(
                isl_space_map_from_set(cell_space(view->scop, own->rank)));
  return isl_map_set_tuple_name(shown, isl_dim_out, array->name);
}

__isl_give isl_map *polly_shown_access(const struct polly_view *view,
                                       int statement,
                                       const struct polly_view_access *access) {
  const struct polly_view_array *array = &view->arrays.at[access->array];
  isl_multi_aff *instances = polly_shown_to_model(view->scop, statement);
  if (access->access && access->access->subscripts) {
    isl_multi_aff *cell = isl_multi_aff_pullback_multi_aff(
        isl_multi_aff_copy(access->access->subscripts), instances);
    return isl_map_apply_range(isl_map_from_multi_aff(cell),
                               polly_shown_cells(view, array));
  }
  isl_map *any = isl_map_from_domain(
      isl_set_universe(isl_multi_aff_get_domain_space(instances)));
  isl_multi_aff_free(instances);
  return isl_map_set_tuple_name(isl_map_add_dims(any, isl_dim_out, array->rank),
                                isl_dim_out, array->name);
}

__isl_give isl_map *
polly_shown_dependence(const struct polly_scop *scop,
                       const struct polly_dependence *dependence) {
  isl_map *pairs = isl_map_preimage_domain_multi_aff(
      isl_map_copy(dependence->pairs),
      polly_shown_to_model(scop, dependence->source));
  return isl_map_preimage_range_multi_aff(
      pairs, polly_shown_to_model(scop, dependence->sink));
}

/* Puts a loop over counter `level` around statements [begin, end). */
static isl_schedule *add_loop(const struct polly_scop *scop, isl_schedule *body,
                              int begin, int end, int level) {
  isl_union_pw_aff *counter =
      isl_union_pw_aff_empty_space(isl_set_get_space(scop->context));
  for (int i = begin; i < end; i++) {
    isl_set *domain = polly_shown_domain(scop, i);
    isl_local_space *space =
        isl_local_space_from_space(isl_set_get_space(domain));
    isl_set_free(domain);
    counter = isl_union_pw_aff_add_pw_aff(
        counter, isl_pw_aff_var_on_domain(space, isl_dim_set, level));
  }
  return isl_schedule_insert_partial_schedule(
      body, isl_multi_union_pw_aff_from_union_pw_aff(counter));
}

/* The order of statements [begin, end), which share `level` loops. */
static isl_schedule *source_order(const struct polly_scop *scop, int begin,
                                  int end, int level) {
  const struct polly_statement *all = scop->statements.at;
  isl_schedule *whole = NULL;
  int next = begin;
  while (next < end) {
    int first = next++;
    while (next < end && polly_shared_depth(&all[first], &all[next]) > level)
      next++;
    isl_schedule *part =
        all[first].depth == level
            ? isl_schedule_from_domain(
                  isl_union_set_from_set(polly_shown_domain(scop, first)))
            : add_loop(scop, source_order(scop, first, next, level + 1), first,
                       next, level);
    whole = first == begin ? part : isl_schedule_sequence(whole, part);
  }
  return whole;
}

__isl_give isl_schedule *
polly_shown_source_order(const struct polly_scop *scop) {
  if (!scop->statements.count)
    return isl_schedule_empty(isl_set_get_space(scop->context));
  return source_order(scop, 0, scop->statements.count, 0);
}

static isl_schedule *shift_order(const struct polly_scop *scop,
                                 isl_schedule *order, int sign) {
  isl_union_pw_multi_aff *all =
      isl_union_pw_multi_aff_empty(isl_set_get_space(scop->context));
  for (int i = 0; i < scop->statements.count; i++) {
    isl_multi_aff *one = name_instances(scop, shift(scop, i, sign),
                                        sign > 0 ? isl_dim_out : isl_dim_in, i);
    all = isl_union_pw_multi_aff_add_pw_multi_aff(
        all, isl_pw_multi_aff_from_multi_aff(one));
  }
  return isl_schedule_pullback_union_pw_multi_aff(order, all);
}

__isl_give isl_schedule *polly_order_to_shown(const struct polly_scop *scop,
                                              __isl_take isl_schedule *order) {
  return shift_order(scop, order, 1);
}

__isl_give isl_schedule *polly_order_to_model(const struct polly_scop *scop,
                                              __isl_take isl_schedule *order) {
  return shift_order(scop, order, -1);
}

static isl_stat note_length(isl_map *time, void *length) {
  *(isl_size *)length = isl_map_dim(time, isl_dim_out);
  isl_map_free(time);
  return isl_stat_ok;
}

__isl_give isl_map *polly_shown_time(const struct polly_scop *scop,
                                     __isl_keep isl_schedule *order,
                                     int statement) {
  isl_union_map *all = isl_schedule_get_map(order);
  /* isl pads all times to one length; an empty statement has none. */
  isl_size length = 0;
  isl_union_map_foreach_map(all, note_length, &length);
  isl_set *domain = polly_shown_domain(scop, statement);
  isl_map *time = isl_union_map_extract_map(
      all, isl_space_add_unnamed_tuple_ui(isl_set_get_space(domain), length));
  isl_union_map_free(all);
  return isl_map_coalesce(polly_gist_domain(time, domain));
}
