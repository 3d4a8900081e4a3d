/* Evaluates formulas, conditions, ranges and amounts in 64 bits. */
#include "Emitter.h"
#include <stdlib.h>

static LLVMValueRef add(const struct polly_emitter *e, LLVMValueRef a,
                        LLVMValueRef b) {
  if (LLVMIsNull(a) && polly_lane_count(a) == 1)
    return b;
  int width = polly_lane_count(polly_lane_count(a) > 1 ? a : b);
  return LLVMBuildAdd(e->builder, polly_spread(e, a, width),
                      polly_spread(e, b, width), "");
}

static LLVMValueRef constant_like(const struct polly_emitter *e,
                                  LLVMValueRef like, long value) {
  return polly_ramp(e->i64, value, 0, polly_lane_count(like));
}

static LLVMValueRef floor_divide(const struct polly_emitter *e,
                                 LLVMValueRef value, long divisor) {
  if (divisor == 1)
    return value;
  if ((divisor & (divisor - 1)) == 0)
    return LLVMBuildAShr(e->builder, value,
                         constant_like(e, value, __builtin_ctzl(divisor)), "");
  /* Below zero, floor(x / d) is ~(~x / d). */
  LLVMValueRef sign =
      LLVMBuildAShr(e->builder, value, constant_like(e, value, 63), "");
  LLVMValueRef quotient =
      LLVMBuildUDiv(e->builder, LLVMBuildXor(e->builder, value, sign, ""),
                    constant_like(e, value, divisor), "");
  return LLVMBuildXor(e->builder, quotient, sign, "");
}

static LLVMValueRef evaluate(const struct polly_emitter *e,
                             const struct polly_formula *formula,
                             struct polly_spot spot);

/* One that the site lacks counts as an error of isl's, which voids the code. */
static LLVMValueRef parameter(const struct polly_emitter *e, int index) {
  const struct polly_scop *scop = e->site->scop;
  if (index < scop->parameters.count)
    return e->site->invariants[scop->parameters.at[index].origin];
  isl_ctx_set_error(isl_set_get_ctx(scop->context), isl_error_internal);
  return polly_i64(e, 0);
}

static LLVMValueRef factor_of(const struct polly_emitter *e,
                              const struct polly_summand *summand,
                              struct polly_spot spot) {
  if (summand->quotient)
    return evaluate(e, summand->quotient, spot);
  if (summand->variable == POLLY_COPY)
    return polly_ramp(e->i64, spot.copy, spot.row_step,
                      spot.row_step ? spot.width : 1);
  if (summand->variable == POLLY_LANE)
    return polly_ramp(e->i64, spot.lane, 1, spot.row_step ? 1 : spot.width);
  if (summand->variable >= 0)
    return e->variables[summand->variable];
  return parameter(e, -1 - summand->variable);
}

static LLVMValueRef evaluate(const struct polly_emitter *e,
                             const struct polly_formula *formula,
                             struct polly_spot spot) {
  LLVMValueRef sum = polly_i64(e, 0);
  for (int i = formula->summands.count - 1; i >= 0; i--) {
    const struct polly_summand *summand = &formula->summands.at[i];
    LLVMValueRef term = factor_of(e, summand, spot);
    if (summand->coefficient != 1)
      term = LLVMBuildMul(e->builder, term,
                          constant_like(e, term, summand->coefficient), "");
    sum = add(e, sum, term);
  }
  if (formula->constant)
    sum = add(e, sum, polly_i64(e, formula->constant));
  return floor_divide(e, sum, formula->divisor);
}

static LLVMValueRef resized(const struct polly_emitter *e, LLVMValueRef value,
                            LLVMTypeRef type) {
  return LLVMBuildIntCast2(e->builder, value,
                           polly_widened(type, polly_lane_count(value)), true,
                           "");
}

/* A formula over the instances of a spot, as one scalar for the whole register
 * tile plus constants. */
struct ramp {
  long first, step; /* the step is 0 if the formula has no such form */
  long reach;       /* no constant in the tile is larger */
};

static struct ramp ramp_of(const struct polly_emitter *e,
                           const struct polly_formula *formula,
                           struct polly_spot spot) {
  if (spot.width == 1 || !polly_formula_is_linear(formula, POLLY_LANE) ||
      !polly_formula_is_linear(formula, POLLY_COPY))
    return (struct ramp){0};
  struct polly_shape shape = e->block->shape;
  long per_copy = polly_formula_coefficient(formula, POLLY_COPY);
  long per_lane = polly_formula_coefficient(formula, POLLY_LANE);
  return (struct ramp){per_copy * spot.copy + per_lane * spot.lane,
                       spot.row_step ? per_copy * spot.row_step : per_lane,
                       labs(per_copy) * shape.copies +
                           labs(per_lane) * shape.vectors * shape.lanes};
}

LLVMValueRef polly_emit_formula(struct polly_emitter *e,
                                const struct polly_formula *formula,
                                struct polly_spot spot, LLVMTypeRef type) {
  struct ramp ramp = ramp_of(e, formula, spot);
  if (!ramp.step)
    return resized(e, evaluate(e, formula, spot), type);
  return add(e, resized(e, evaluate(e, formula, POLLY_ORIGIN), type),
             polly_ramp(type, ramp.first, ramp.step, spot.width));
}

static LLVMValueRef smaller(const struct polly_emitter *e, LLVMValueRef a,
                            LLVMValueRef b) {
  return a ? polly_intrinsic(e, "llvm.smin", a, b) : b;
}

static LLVMValueRef larger(const struct polly_emitter *e, LLVMValueRef a,
                           LLVMValueRef b) {
  return a ? polly_intrinsic(e, "llvm.smax", a, b) : b;
}

static LLVMValueRef is_not_negative(struct polly_emitter *e,
                                    const struct polly_formula *formula,
                                    struct polly_spot spot) {
  struct ramp ramp = ramp_of(e, formula, spot);
  if (!ramp.step) {
    LLVMValueRef value = evaluate(e, formula, spot);
    return LLVMBuildICmp(e->builder, LLVMIntSGE, value,
                         constant_like(e, value, 0), "");
  }
  /* Out of reach all instances agree, so the comparison can be a narrow one. */
  LLVMTypeRef type = spot.width > 16 && ramp.reach <= INT16_MAX
                         ? LLVMInt16TypeInContext(e->context)
                     : ramp.reach <= INT32_MAX ? e->i32
                                               : e->i64;
  struct polly_key key = {{POLLY_WORD(formula), spot.width}};
  LLVMValueRef origin = polly_recall(e, key);
  if (!origin) {
    origin = smaller(e, evaluate(e, formula, POLLY_ORIGIN),
                     polly_i64(e, ramp.reach));
    origin = resized(e, larger(e, origin, polly_i64(e, -ramp.reach)), type);
    origin = polly_remember(e, key, polly_spread(e, origin, spot.width));
  }
  return LLVMBuildICmp(e->builder, LLVMIntSGE, origin,
                       polly_ramp(type, -ramp.first, -ramp.step, spot.width),
                       "");
}

static LLVMValueRef join(const struct polly_emitter *e, LLVMOpcode opcode,
                         LLVMValueRef a, LLVMValueRef b) {
  if (!a)
    return b;
  int width = polly_lane_count(polly_lane_count(a) > 1 ? a : b);
  return LLVMBuildBinOp(e->builder, opcode, polly_spread(e, a, width),
                        polly_spread(e, b, width), "");
}

static LLVMValueRef truth(const struct polly_emitter *e, bool value) {
  return LLVMConstInt(LLVMInt1TypeInContext(e->context), value, false);
}

static LLVMValueRef clause_holds(struct polly_emitter *e,
                                 const struct polly_clause *clause,
                                 struct polly_spot spot) {
  LLVMValueRef all = NULL;
  for (int i = 0; i < clause->formulas.count; i++)
    all = join(e, LLVMAnd, all,
               is_not_negative(e, &clause->formulas.at[i], spot));
  return all ? all : truth(e, true);
}

LLVMValueRef polly_emit_mask(struct polly_emitter *e,
                             const struct polly_condition *condition,
                             struct polly_spot spot) {
  if (!condition)
    return NULL;
  bool by_copy = polly_condition_involves(condition, POLLY_COPY);
  bool by_lane = polly_condition_involves(condition, POLLY_LANE);
  spot.copy = by_copy ? spot.copy : 0;
  spot.lane = by_lane ? spot.lane : 0;
  if (!(spot.row_step ? by_copy : by_lane))
    spot = (struct polly_spot){spot.copy, spot.lane, 1, 0};
  struct polly_key key = {{POLLY_WORD(polly_emit_mask), POLLY_WORD(condition),
                           spot.copy, spot.lane, spot.width, spot.row_step}};
  LLVMValueRef any = polly_recall(e, key);
  if (any)
    return any;
  for (int i = 0; i < condition->clauses.count; i++)
    any =
        join(e, LLVMOr, any, clause_holds(e, &condition->clauses.at[i], spot));
  return polly_remember(e, key, any ? any : truth(e, false));
}

void polly_emit_range(struct polly_emitter *e, const struct polly_range *range,
                      LLVMValueRef *first, LLVMValueRef *last) {
  LLVMValueRef beyond = polly_i64(e, POLLY_AMOUNT_LIMIT);
  LLVMValueRef before = polly_i64(e, -POLLY_AMOUNT_LIMIT);
  *first = *last = NULL;
  for (int i = 0; i < range->intervals.count; i++) {
    const struct polly_interval *interval = &range->intervals.at[i];
    LLVMValueRef lower = NULL, upper = NULL, active = NULL;
    for (int j = 0; j < interval->lower.count; j++)
      lower =
          larger(e, lower, evaluate(e, &interval->lower.at[j], POLLY_ORIGIN));
    for (int j = 0; j < interval->upper.count; j++)
      upper =
          smaller(e, upper, evaluate(e, &interval->upper.at[j], POLLY_ORIGIN));
    if (interval->active.formulas.count)
      active = clause_holds(e, &interval->active, POLLY_ORIGIN);
    if (range->intervals.count > 1) {
      active = join(e, LLVMAnd, active,
                    LLVMBuildICmp(e->builder, LLVMIntSLE, lower, upper, ""));
      lower = polly_select(e, active, lower, beyond);
    }
    *first = smaller(e, *first, lower);
    *last = larger(e, *last, polly_select(e, active, upper, before));
  }
  if (!*first) {
    *first = beyond;
    *last = before;
  }
}

static LLVMValueRef saturated_product(const struct polly_emitter *e,
                                      LLVMValueRef a, LLVMValueRef b) {
  LLVMValueRef limit = polly_i64(e, POLLY_AMOUNT_LIMIT);
  LLVMValueRef both = polly_intrinsic(e, "llvm.smul.with.overflow", a, b);
  return polly_select(
      e, LLVMBuildExtractValue(e->builder, both, 1, ""), limit,
      smaller(e, LLVMBuildExtractValue(e->builder, both, 0, ""), limit));
}

static LLVMValueRef amount_here(struct polly_emitter *e,
                                const struct polly_amount *amount) {
  if (amount->kind == POLLY_AMOUNT_CONSTANT)
    return polly_i64(e, (long)amount->typical);
  LLVMValueRef one = polly_i64(e, 1), left, right;
  if (amount->range) {
    polly_emit_range(e, amount->range, &left, &right);
    if (amount->kind == POLLY_AMOUNT_LOWEST)
      return left;
    return larger(e, add(e, LLVMBuildSub(e->builder, right, left, ""), one),
                  one);
  }
  left = amount_here(e, amount->left);
  right = amount_here(e, amount->right);
  switch (amount->kind) {
  case POLLY_AMOUNT_PRODUCT:
    /* The profit test has to be quick, and either answer is safe. */
    return e->plan ? saturated_product(e, left, right)
                   : LLVMBuildMul(e->builder, left, right, "");
  case POLLY_AMOUNT_QUOTIENT:
    return add(e,
               LLVMBuildUDiv(e->builder,
                             LLVMBuildSub(e->builder, left, one, ""), right,
                             ""),
               one);
  case POLLY_AMOUNT_MINIMUM:
    return smaller(e, left, right);
  default:
    return larger(e, left, right);
  }
}

LLVMValueRef polly_emit_amount(struct polly_emitter *e,
                               const struct polly_amount *amount) {
  if (!e->setup || amount->kind == POLLY_AMOUNT_CONSTANT)
    return amount_here(e, amount);
  for (int i = 0; i < e->amounts.count; i++)
    if (e->amounts.at[i].amount == amount)
      return e->amounts.at[i].value;
  LLVMBasicBlockRef current = LLVMGetInsertBlock(e->builder);
  LLVMPositionBuilderBefore(e->builder, e->setup);
  struct polly_computed computed = {amount, amount_here(e, amount)};
  LLVMPositionBuilderAtEnd(e->builder, current);
  POLLY_PUSH(e->arena, e->amounts, computed);
  return computed.value;
}

bool polly_formulas_have_failed(const struct polly_site *site) {
  isl_ctx *ctx = isl_set_get_ctx(site->scop->context);
  bool failed = isl_ctx_last_error(ctx) != isl_error_none;
  isl_ctx_reset_error(ctx);
  return failed;
}

LLVMValueRef polly_emit_condition(const struct polly_site *site,
                                  __isl_keep isl_set *condition) {
  if (!condition)
    return NULL;
  struct polly_emitter e = polly_emitter_at(site);
  isl_set *aligned = isl_set_align_params(
      isl_set_copy(condition), isl_set_get_space(site->scop->context));
  const struct polly_condition *test = polly_condition_from(e.arena, aligned);
  isl_set_free(aligned);
  LLVMValueRef holds =
      test ? polly_emit_mask(&e, test, POLLY_ORIGIN) : truth(&e, true);
  return polly_formulas_have_failed(site) ? NULL : holds;
}

struct piecewise {
  struct polly_emitter emitter;
  LLVMValueRef value;
};

static isl_stat add_piece(isl_set *where, isl_aff *aff, void *user) {
  struct piecewise *result = user;
  struct polly_emitter *e = &result->emitter;
  struct polly_formula formula = polly_formula_from(e->arena, aff);
  LLVMValueRef mask =
      result->value ? polly_emit_mask(e, polly_condition_from(e->arena, where),
                                      POLLY_ORIGIN)
                    : NULL;
  result->value =
      polly_select(e, mask, evaluate(e, &formula, POLLY_ORIGIN), result->value);
  isl_set_free(where);
  isl_aff_free(aff);
  return isl_stat_ok;
}

LLVMValueRef polly_emit_value(const struct polly_site *site,
                              __isl_keep isl_pw_aff *value) {
  if (!value)
    return NULL;
  struct piecewise result = {polly_emitter_at(site), NULL};
  isl_pw_aff *aligned = isl_pw_aff_align_params(
      isl_pw_aff_copy(value), isl_set_get_space(site->scop->context));
  isl_pw_aff_foreach_piece(aligned, add_piece, &result);
  isl_pw_aff_free(aligned);
  if (polly_formulas_have_failed(site))
    return NULL;
  return result.value ? result.value : polly_i64(&result.emitter, 0);
}
