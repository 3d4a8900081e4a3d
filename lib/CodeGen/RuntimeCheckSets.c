/* Sets and functions of the parameters, as the check computes them. */
#include "RuntimeCheck.h"
#include <string.h>

enum { SPAN_BITS = 62 };

static int origin_of_parameter(const struct checker *c, isl_set *set,
                               int position) {
  const char *name = isl_set_get_dim_name(set, isl_dim_param, position);
  int i = 0;
  while (strcmp(c->origin->parameters.at[i].name, name) != 0)
    i++;
  return c->origin->parameters.at[i].origin;
}

bool polly_set_is_ready(struct checker *c, isl_set *set) {
  for (int i = 0; i < isl_set_dim(set, isl_dim_param); i++)
    if (isl_set_involves_dims(set, isl_dim_param, i, 1) &&
        !polly_origin_is_ready(c, origin_of_parameter(c, set, i)))
      return false;
  return true;
}

bool polly_function_is_ready(struct checker *c, isl_pw_aff *function) {
  isl_map *graph = isl_map_from_pw_aff(isl_pw_aff_copy(function));
  return polly_set_is_ready(c, POLLY_KEEP(c->arena, isl_map_wrap(graph)));
}

static void compute_parameter(struct checker *c, int origin) {
  LLVMValueRef value = polly_check_origin(c, origin);
  const struct polly_monomial *monomial =
      c->origin->recipes.at[origin].number->at;
  int64_t limit = c->origin->parameter_limit;
  if (c->limited[origin] || !c->give_up ||
      (monomial->degree == 1 &&
       polly_check_leaf(c, monomial->variables[0]).bits <
           polly_check_constant(c, limit).bits))
    return;
  c->limited[origin] = true;
  value = LLVMBuildAdd(c->builder, value,
                       polly_check_constant(c, limit - 1).value, "");
  polly_require(c, LLVMBuildICmp(c->builder, LLVMIntULT, value,
                                 polly_check_constant(c, 2 * limit - 1).value,
                                 ""));
}

/* A site whose parameters are those of `context`, all of which it computes. */
static struct polly_site site_of(struct checker *c,
                                 __isl_take isl_set *context) {
  struct polly_scop *scop = POLLY_NEW(c->arena, struct polly_scop, 1);
  *scop = (struct polly_scop){.arena = c->arena,
                              .context = POLLY_KEEP(c->arena, context)};
  for (int i = 0; i < isl_set_dim(context, isl_dim_param); i++) {
    struct polly_parameter parameter = {
        isl_set_get_dim_name(context, isl_dim_param, i),
        origin_of_parameter(c, context, i)};
    compute_parameter(c, parameter.origin);
    POLLY_PUSH(c->arena, scop->parameters, parameter);
  }
  return (struct polly_site){.builder = c->builder,
                             .scop = scop,
                             .originals = c->origin->values.at,
                             .invariants = c->invariants};
}

static LLVMValueRef or_failure(struct checker *c, LLVMValueRef value,
                               LLVMTypeRef type) {
  c->failed |= !value;
  return value ? value : LLVMConstNull(type);
}

LLVMValueRef polly_check_condition(struct checker *c, isl_set *set) {
  LLVMTypeRef truth = LLVMInt1TypeInContext(c->llvm);
  if (!set)
    return LLVMConstAllOnes(truth);
  LLVMValueRef test = polly_table_get(&c->conditions, set);
  if (!test) {
    isl_set *bare = POLLY_KEEP(
        c->arena,
        isl_set_drop_unused_params(isl_set_params(isl_set_copy(set))));
    struct polly_site site =
        site_of(c, isl_set_universe(isl_set_get_space(bare)));
    test = or_failure(
        c, site.scop->context ? polly_emit_condition(&site, bare) : NULL,
        truth);
    polly_table_put(c->arena, &c->conditions, set, test);
  }
  return test;
}

/* The argument becomes one more parameter, with the origin after the last. */
struct function polly_check_function(struct checker *c,
                                     __isl_take isl_pw_aff *value) {
  static const char name[] = "polly.argument";
  value = isl_pw_aff_drop_unused_params(value);
  isl_space *space = isl_space_params(isl_pw_aff_get_domain_space(value));
  struct function function = {site_of(c, isl_set_universe(space)), NULL};
  isl_id *id =
      isl_id_alloc(isl_set_get_ctx(c->region->scop->context), name, NULL);
  isl_multi_id *argument = isl_multi_id_from_id_list(
      isl_pw_aff_get_domain_space(value), isl_id_list_from_id(id));
  function.value =
      POLLY_KEEP(c->arena, isl_pw_aff_bind_domain(value, argument));
  struct polly_scop *scop = POLLY_NEW(c->arena, struct polly_scop, 1);
  *scop = *function.site.scop;
  scop->context = POLLY_KEEP(
      c->arena, isl_set_universe(isl_pw_aff_get_domain_space(function.value)));
  POLLY_PUSH(c->arena, scop->parameters,
             (struct polly_parameter){name, c->origin->values.count});
  function.site.scop = scop;
  return function;
}

LLVMValueRef polly_check_apply(struct checker *c,
                               const struct function *function,
                               LLVMValueRef argument) {
  c->invariants[c->origin->values.count] = argument;
  return or_failure(c,
                    function->site.scop->context
                        ? polly_emit_value(&function->site, function->value)
                        : NULL,
                    c->i64);
}

static isl_pw_aff *extreme_function(struct checker *c,
                                    const struct polly_span *span,
                                    bool greatest) {
  isl_map *graph = isl_map_intersect_domain(
      isl_map_from_pw_aff(isl_pw_aff_copy(span->function)),
      isl_set_copy(span->domain));
  isl_set *pairs = isl_map_wrap(isl_map_copy(graph));
  bool has_remainders = polly_most_locals(pairs);
  isl_set_free(pairs);
  isl_set *values = isl_map_range(graph);
  /* Remainders in several pieces are too much for integer programming. So are
   * two in one piece, if their divisors are large. */
  if (!span->picks_rows && has_remainders &&
      (isl_set_n_basic_set(values) > 1 || polly_most_locals(values) >= 2))
    values = isl_set_coalesce(isl_set_remove_divs(values));
  isl_pw_aff *function =
      greatest ? isl_set_dim_max(values, 0) : isl_set_dim_min(values, 0);
  function = isl_pw_aff_coalesce(function);
  if (isl_pw_aff_n_piece(function) == 1)
    function = isl_pw_aff_gist_params(
        function, isl_pw_aff_domain(isl_pw_aff_copy(function)));
  return POLLY_KEEP(c->arena, isl_pw_aff_drop_unused_params(function));
}

static LLVMValueRef
extreme_value(struct checker *c, const struct polly_span *span, bool greatest) {
  for (int i = 0; i < c->extremes.count; i++)
    if (c->extremes.at[i].span == span &&
        c->extremes.at[i].greatest == greatest)
      return c->extremes.at[i].value;
  struct extreme extreme = {span, greatest, extreme_function(c, span, greatest),
                            NULL};
  for (int i = 0; i < c->extremes.count && !extreme.value; i++)
    if (isl_pw_aff_plain_is_equal(c->extremes.at[i].function,
                                  extreme.function) == isl_bool_true)
      extreme.value = c->extremes.at[i].value;
  if (isl_pw_aff_n_piece(extreme.function) == 0)
    extreme.value = LLVMConstNull(c->i64);
  if (!extreme.value) {
    struct polly_site site = site_of(
        c, isl_set_universe(isl_pw_aff_get_domain_space(extreme.function)));
    extreme.value = or_failure(
        c,
        site.scop->context ? polly_emit_value(&site, extreme.function) : NULL,
        c->i64);
  }
  POLLY_PUSH(c->arena, c->extremes, extreme);
  return extreme.value;
}

struct number polly_check_end(struct checker *c, struct polly_stretch interval,
                              bool greatest) {
  struct number offset = polly_check_poly(c, interval.offset);
  if (!interval.span)
    return offset;
  return polly_check_add(
      c,
      polly_check_number(c, extreme_value(c, interval.span, greatest),
                         SPAN_BITS),
      offset);
}

struct polly_site polly_check_site(struct checker *c, bool parameters_only) {
  const struct polly_scop *scop = c->region->scop;
  struct polly_site site = site_of(c, isl_set_copy(scop->context));
  site.scop = scop;
  for (int i = 0; !parameters_only && i < scop->arrays.count; i++) {
    const struct polly_array *array = &scop->arrays.at[i];
    if (array->kind == POLLY_ARRAY_TEMPORARY)
      continue;
    polly_check_origin(c, array->base);
    for (int k = 0; k < array->rank; k++)
      if (array->strides[k].origin != POLLY_NONE)
        polly_check_origin(c, array->strides[k].origin);
  }
  for (int i = 0; !parameters_only && i < scop->statements.count; i++)
    for (int j = 0; j < scop->statements.at[i].ops.count; j++)
      if (scop->statements.at[i].ops.at[j].opcode == POLLY_OP_INVARIANT)
        polly_check_origin(c, scop->statements.at[i].ops.at[j].origin);
  return site;
}
