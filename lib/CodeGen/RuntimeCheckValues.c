#include "RuntimeCheck.h"
#include "polly/Analyses.h"
#include <string.h>

enum { ANY_BITS = 63, SPAN_BITS = 62 };

struct checker polly_checker(const struct polly_region *region,
                             LLVMBuilderRef builder,
                             LLVMBasicBlockRef give_up) {
  struct polly_arena *arena = region->scop->arena;
  const struct polly_origin *origin = region->origin;
  LLVMContextRef llvm =
      LLVMGetTypeContext(LLVMTypeOf(LLVMBasicBlockAsValue(region->entry)));
  struct checker c = {
      .region = region,
      .origin = origin,
      .arena = arena,
      .builder = builder,
      .llvm = llvm,
      .layout = LLVMGetModuleDataLayout(
          LLVMGetGlobalParent(LLVMGetBasicBlockParent(region->entry))),
      .i64 = LLVMInt64TypeInContext(llvm),
      .give_up = give_up,
      .invariants = POLLY_NEW(arena, LLVMValueRef, origin->values.count + 1),
      .limited = POLLY_NEW(arena, bool, origin->values.count)};
  for (int i = 0; i < origin->premises.count; i++)
    if (origin->premises.at[i].kind == POLLY_PREMISE_RUNS)
      polly_table_put(arena, &c.pending, origin->premises.at[i].value, arena);
  return c;
}

static bool is_true(LLVMValueRef test) {
  return LLVMIsAConstantInt(test) && LLVMConstIntGetZExtValue(test);
}

LLVMValueRef polly_check_either(struct checker *c, LLVMValueRef a,
                                LLVMValueRef b) {
  if (LLVMIsAConstantInt(a) || a == b)
    return is_true(a) ? a : b;
  return LLVMBuildSelect(c->builder, a, LLVMConstAllOnes(LLVMTypeOf(a)), b, "");
}

/* A select, so that a test that has failed hides any poison in later ones. */
void polly_require(struct checker *c, LLVMValueRef test) {
  if (!c->give_up || is_true(test))
    return;
  c->topics.at[c->topic].is_tested = true;
  c->passed = c->passed ? LLVMBuildSelect(c->builder, c->passed, test,
                                          LLVMConstNull(LLVMTypeOf(test)), "")
                        : test;
}

void polly_require_less(struct checker *c, struct number a, struct number b,
                        bool or_equal) {
  polly_require(c, LLVMBuildICmp(c->builder, or_equal ? LLVMIntSLE : LLVMIntSLT,
                                 a.value, b.value, ""));
}

LLVMBasicBlockRef polly_check_block(struct checker *c, const char *name) {
  return LLVMInsertBasicBlockInContext(c->llvm, c->give_up, name);
}

void polly_check_branch(struct checker *c) {
  if (!c->passed)
    return;
  LLVMBasicBlockRef next = polly_check_block(c, "polly.check");
  LLVMBuildCondBr(c->builder, c->passed, next, c->give_up);
  LLVMPositionBuilderAtEnd(c->builder, next);
  c->passed = NULL;
}

static int operands_of(LLVMValueRef instruction) {
  return LLVMGetNumOperands(instruction) -
         (LLVMIsACallInst(instruction) != NULL);
}

LLVMValueRef polly_check_value(struct checker *c, LLVMValueRef invariant) {
  LLVMValueRef same = polly_table_get(&c->origin->hoisted, invariant);
  if (same != invariant)
    return same ? polly_check_value(c, same) : invariant;
  LLVMValueRef copy = polly_table_get(&c->copies, invariant);
  if (!copy) {
    copy = polly_ir_copy_bare(invariant);
    for (int i = 0; i < operands_of(invariant); i++)
      LLVMSetOperand(copy, i,
                     polly_check_value(c, LLVMGetOperand(invariant, i)));
    LLVMInsertIntoBuilder(c->builder, copy);
    polly_table_put(c->arena, &c->copies, invariant, copy);
  }
  return copy;
}

bool polly_value_is_ready(struct checker *c, LLVMValueRef invariant) {
  LLVMValueRef same = polly_table_get(&c->origin->hoisted, invariant);
  if (same != invariant)
    return !same || polly_value_is_ready(c, same);
  for (int i = 0;
       !polly_table_get(&c->copies, invariant) && i < operands_of(invariant);
       i++)
    if (!polly_value_is_ready(c, LLVMGetOperand(invariant, i)))
      return false;
  return !polly_table_get(&c->pending, invariant);
}

bool polly_origin_is_ready(struct checker *c, int origin) {
  struct polly_recipe recipe = c->origin->recipes.at[origin];
  if (recipe.kind == POLLY_RECIPE_LENGTH)
    return polly_table_get(&c->copies, &c->origin->values.at[origin]);
  return polly_value_is_ready(c, c->origin->values.at[origin]) &&
         (!recipe.number || polly_poly_is_ready(c, recipe.number)) &&
         (!recipe.divisor || polly_poly_is_ready(c, recipe.divisor));
}

bool polly_poly_is_ready(struct checker *c, polly_poly p) {
  for (int i = 0; i < p->count; i++)
    for (int j = 0; j < p->at[i].degree; j++)
      if (!polly_origin_is_ready(c, p->at[i].variables[j]))
        return false;
  return true;
}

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

struct number polly_check_constant(struct checker *c, int64_t value) {
  uint64_t magnitude = value < 0 ? -(uint64_t)value : (uint64_t)value;
  return (struct number){LLVMConstInt(c->i64, (uint64_t)value, true),
                         magnitude ? 64 - __builtin_clzll(magnitude) : 0};
}

static bool is_constant(struct number n, int64_t value) {
  return LLVMIsAConstantInt(n.value) &&
         LLVMConstIntGetSExtValue(n.value) == value;
}

static struct number tightened(struct checker *c, LLVMValueRef value,
                               int bits) {
  return LLVMIsAConstantInt(value)
             ? polly_check_constant(c, LLVMConstIntGetSExtValue(value))
             : (struct number){value, bits};
}

static struct number arithmetic(struct checker *c, LLVMOpcode opcode,
                                const char *intrinsic, struct number a,
                                struct number b, int bits) {
  if (bits <= ANY_BITS || !c->give_up)
    return tightened(
        c, LLVMBuildBinOp(c->builder, opcode, a.value, b.value, ""), bits);
  unsigned id = LLVMLookupIntrinsicID(intrinsic, strlen(intrinsic));
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
      LLVMGetGlobalParent(LLVMGetBasicBlockParent(c->give_up)), id, &c->i64, 1);
  LLVMValueRef pair =
      LLVMBuildCall2(c->builder, LLVMGlobalGetValueType(callee), callee,
                     (LLVMValueRef[]){a.value, b.value}, 2, "");
  polly_require(c, LLVMBuildNot(c->builder,
                                LLVMBuildExtractValue(c->builder, pair, 1, ""),
                                ""));
  return (struct number){LLVMBuildExtractValue(c->builder, pair, 0, ""),
                         ANY_BITS + 1};
}

static int larger(int a, int b) { return a > b ? a : b; }

struct number polly_check_add(struct checker *c, struct number a,
                              struct number b) {
  if (is_constant(a, 0) || is_constant(b, 0))
    return is_constant(a, 0) ? b : a;
  return arithmetic(c, LLVMAdd, "llvm.sadd.with.overflow", a, b,
                    larger(a.bits, b.bits) + 1);
}

struct number polly_check_subtract(struct checker *c, struct number a,
                                   struct number b) {
  if (is_constant(b, 0))
    return a;
  return arithmetic(c, LLVMSub, "llvm.ssub.with.overflow", a, b,
                    larger(a.bits, b.bits) + 1);
}

struct number polly_check_multiply(struct checker *c, struct number a,
                                   struct number b) {
  if (is_constant(a, 1) || is_constant(b, 0))
    return b;
  if (is_constant(b, 1) || is_constant(a, 0))
    return a;
  return arithmetic(c, LLVMMul, "llvm.smul.with.overflow", a, b,
                    a.bits + b.bits);
}

struct number polly_check_select(struct checker *c, LLVMValueRef test,
                                 struct number a, struct number b) {
  if (LLVMIsAConstantInt(test) || a.value == b.value)
    return is_true(test) ? a : b;
  return tightened(c, LLVMBuildSelect(c->builder, test, a.value, b.value, ""),
                   larger(a.bits, b.bits));
}

struct number polly_check_extreme(struct checker *c, struct number a,
                                  struct number b, bool greatest) {
  if (a.value == b.value)
    return a;
  return polly_check_select(c,
                            LLVMBuildICmp(c->builder,
                                          greatest ? LLVMIntSGT : LLVMIntSLT,
                                          a.value, b.value, ""),
                            a, b);
}

static LLVMValueRef quotient(struct checker *c, struct polly_recipe recipe) {
  LLVMValueRef dividend = polly_check_poly(c, recipe.number).value;
  struct number given = polly_check_poly(c, recipe.divisor),
                one = polly_check_constant(c, 1);
  LLVMValueRef divisor = polly_check_extreme(c, given, one, true).value;
  polly_require_less(c, one, given, true);
  LLVMValueRef rest = LLVMBuildSRem(c->builder, dividend, divisor, "");
  LLVMValueRef whole = LLVMBuildSDiv(c->builder, dividend, divisor, "");
  if (recipe.kind == POLLY_RECIPE_FLOOR)
    return LLVMBuildAdd(c->builder, whole,
                        LLVMBuildAShr(c->builder, rest,
                                      polly_check_constant(c, ANY_BITS).value,
                                      ""),
                        "");
  polly_require(c, LLVMBuildIsNull(c->builder, rest, ""));
  return whole;
}

static LLVMValueRef power_of_two(struct checker *c, polly_poly p) {
  LLVMValueRef exponent = polly_check_poly(c, p).value,
               most = polly_check_constant(c, ANY_BITS).value;
  polly_require(c, LLVMBuildICmp(c->builder, LLVMIntULT, exponent, most, ""));
  return LLVMBuildShl(c->builder, polly_check_constant(c, 1).value,
                      LLVMBuildAnd(c->builder, exponent, most, ""), "");
}

/* Frozen, since the original might never have branched on it. */
struct number polly_check_leaf(struct checker *c, int origin) {
  const LLVMValueRef *original = &c->origin->values.at[origin];
  bool is_pointer =
      LLVMGetTypeKind(LLVMTypeOf(*original)) == LLVMPointerTypeKind;
  unsigned bits = is_pointer ? 64 : LLVMGetIntTypeWidth(LLVMTypeOf(*original));
  LLVMValueRef wide = polly_table_get(&c->copies, original);
  if (wide)
    return (struct number){wide, (int)bits};
  if (c->origin->recipes.at[origin].kind == POLLY_RECIPE_POWER) {
    wide = power_of_two(c, c->origin->recipes.at[origin].number);
  } else if (c->origin->recipes.at[origin].divisor) {
    wide = quotient(c, c->origin->recipes.at[origin]);
  } else {
    wide = polly_check_origin(c, origin);
    wide = is_pointer ? LLVMBuildPtrToInt(c->builder, wide, c->i64, "") : wide;
    wide = LLVMBuildIntCast2(c->builder, LLVMBuildFreeze(c->builder, wide, ""),
                             c->i64, bits > 1, "");
  }
  polly_table_put(c->arena, &c->copies, original, wide);
  return (struct number){wide, (int)bits};
}

struct number polly_check_poly(struct checker *c, polly_poly p) {
  struct number sum = polly_check_constant(c, 0);
  for (int i = 0; i < p->count; i++) {
    struct number product = polly_check_constant(c, p->at[i].coefficient);
    for (int j = 0; j < p->at[i].degree; j++)
      product = polly_check_multiply(
          c, product, polly_check_leaf(c, p->at[i].variables[j]));
    sum = polly_check_add(c, sum, product);
  }
  return sum;
}

static LLVMValueRef displace(struct checker *c, LLVMValueRef base,
                             LLVMValueRef offset) {
  LLVMTypeRef byte = LLVMInt8TypeInContext(c->llvm);
  base = LLVMBuildBitCast(c->builder, base, LLVMPointerType(byte, 0), "");
  return LLVMBuildGEP2(c->builder, byte, base, &offset, 1, "");
}

LLVMValueRef polly_check_load(struct checker *c, LLVMTypeRef type,
                              LLVMValueRef base, LLVMValueRef offset) {
  LLVMValueRef address = LLVMBuildBitCast(c->builder, displace(c, base, offset),
                                          LLVMPointerType(type, 0), "");
  LLVMValueRef load = LLVMBuildLoad2(c->builder, type, address, "");
  LLVMSetAlignment(load, 1);
  return load;
}

LLVMValueRef polly_check_origin(struct checker *c, int origin) {
  struct polly_recipe recipe = c->origin->recipes.at[origin];
  LLVMValueRef value = c->origin->values.at[origin];
  if (c->invariants[origin])
    return c->invariants[origin];
  if (recipe.kind == POLLY_RECIPE_NUMBER)
    value = polly_check_poly(c, recipe.number).value;
  else
    value = polly_check_value(c, value);
  if (recipe.kind == POLLY_RECIPE_ADDRESS)
    value = displace(c, value, polly_check_poly(c, recipe.number).value);
  return c->invariants[origin] = value;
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
  isl_set *domain = isl_set_copy(span->domain);
  /* Remainders in several pieces are too much for integer programming. */
  if (!span->picks_rows && isl_set_n_basic_set(domain) > 1 &&
      isl_set_involves_locals(domain))
    domain = isl_set_coalesce(isl_set_remove_divs(domain));
  isl_set *values = isl_set_apply(
      domain, isl_map_from_pw_aff(isl_pw_aff_copy(span->function)));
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
      c, tightened(c, extreme_value(c, interval.span, greatest), SPAN_BITS),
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
