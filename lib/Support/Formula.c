#include "polly/Formula.h"
#include "polly/Scop.h"
#include <isl/constraint.h>
#include <stdlib.h>

static void fail(isl_ctx *ctx) {
  if (ctx && isl_ctx_last_error(ctx) == isl_error_none)
    isl_ctx_set_error(ctx, isl_error_unsupported);
}

static long scaled(isl_val *value, long divisor, int bits) {
  if (!value)
    return 0;
  isl_ctx *ctx = isl_val_get_ctx(value);
  long result = 0;
  if (divisor != 1)
    value = isl_val_mul_ui(value, (unsigned long)divisor);
  if (!polly_val_to_long(value, &result) || labs(result) > 1L << bits) {
    fail(ctx);
    return 0;
  }
  return result;
}

static void add_summands(struct polly_arena *arena, isl_aff *aff,
                         enum isl_dim_type type,
                         struct polly_formula *formula) {
  for (int i = 0, count = isl_aff_dim(aff, type); i < count; i++) {
    struct polly_summand summand = {
        scaled(isl_aff_get_coefficient_val(aff, type, i), formula->divisor,
               POLLY_COEFFICIENT_BITS),
        type == isl_dim_param ? -1 - i : i, NULL};
    if (!summand.coefficient)
      continue;
    if (type == isl_dim_div) {
      isl_aff *inner = isl_aff_get_div(aff, i);
      struct polly_formula *quotient =
          POLLY_NEW(arena, struct polly_formula, 1);
      *quotient = polly_formula_from(arena, inner);
      isl_aff_free(inner);
      summand.quotient = quotient;
    }
    POLLY_PUSH(arena, formula->summands, summand);
  }
}

struct polly_formula polly_formula_from(struct polly_arena *arena,
                                        __isl_keep isl_aff *aff) {
  struct polly_formula formula = {0};
  formula.divisor =
      scaled(isl_aff_get_denominator_val(aff), 1, POLLY_PARAMETER_BITS);
  if (formula.divisor <= 0)
    return (struct polly_formula){.divisor = 1};
  formula.constant = scaled(isl_aff_get_constant_val(aff), formula.divisor,
                            POLLY_PARAMETER_BITS + POLLY_COEFFICIENT_BITS);
  add_summands(arena, aff, isl_dim_in, &formula);
  add_summands(arena, aff, isl_dim_param, &formula);
  add_summands(arena, aff, isl_dim_div, &formula);
  return formula;
}

static struct polly_formula negated(struct polly_arena *arena,
                                    const struct polly_formula *formula) {
  struct polly_formula result = {.constant = -formula->constant, .divisor = 1};
  for (int i = 0; i < formula->summands.count; i++) {
    struct polly_summand summand = formula->summands.at[i];
    summand.coefficient = -summand.coefficient;
    POLLY_PUSH(arena, result.summands, summand);
  }
  return result;
}

static struct polly_clause clause_from(struct polly_arena *arena,
                                       __isl_take isl_basic_set *set) {
  struct polly_clause clause = {0};
  isl_constraint_list *list = isl_basic_set_get_constraint_list(set);
  for (int i = 0; i < isl_constraint_list_size(list); i++) {
    isl_constraint *constraint = isl_constraint_list_get_at(list, i);
    isl_aff *aff = isl_constraint_get_aff(constraint);
    struct polly_formula formula = polly_formula_from(arena, aff);
    POLLY_PUSH(arena, clause.formulas, formula);
    if (isl_constraint_is_equality(constraint) == isl_bool_true)
      POLLY_PUSH(arena, clause.formulas, negated(arena, &formula));
    isl_aff_free(aff);
    isl_constraint_free(constraint);
  }
  isl_constraint_list_free(list);
  isl_basic_set_free(set);
  return clause;
}

const struct polly_condition *polly_condition_from(struct polly_arena *arena,
                                                   __isl_keep isl_set *set) {
  if (isl_set_plain_is_universe(set) == isl_bool_true)
    return NULL;
  struct polly_condition *condition =
      POLLY_NEW(arena, struct polly_condition, 1);
  isl_set *explicit = isl_set_compute_divs(isl_set_copy(set));
  isl_basic_set_list *list = isl_set_get_basic_set_list(explicit);
  for (int i = 0; i < isl_basic_set_list_size(list); i++)
    POLLY_PUSH(arena, condition->clauses,
               clause_from(arena, isl_basic_set_list_get_at(list, i)));
  isl_basic_set_list_free(list);
  isl_set_free(explicit);
  return condition;
}

static struct polly_interval interval_from(struct polly_arena *arena,
                                           const struct polly_clause *clause,
                                           int variable) {
  struct polly_interval interval = {0};
  for (int i = 0; i < clause->formulas.count; i++) {
    const struct polly_formula *formula = &clause->formulas.at[i];
    long coefficient = polly_formula_coefficient(formula, variable);
    struct polly_formula rest = polly_formula_without(arena, formula, variable);
    if (coefficient == 0) {
      POLLY_PUSH(arena, interval.active.formulas, rest);
    } else if (coefficient < 0) {
      rest.divisor = -coefficient;
      POLLY_PUSH(arena, interval.upper, rest);
    } else {
      rest = negated(arena, &rest);
      rest.constant += coefficient - 1;
      rest.divisor = coefficient;
      POLLY_PUSH(arena, interval.lower, rest);
    }
  }
  return interval;
}

const struct polly_range *polly_range_from(struct polly_arena *arena,
                                           __isl_keep isl_set *set,
                                           int variable) {
  struct polly_range *range = POLLY_NEW(arena, struct polly_range, 1);
  isl_basic_set_list *list = isl_set_get_basic_set_list(set);
  for (int i = 0; i < isl_basic_set_list_size(list); i++) {
    struct polly_clause clause =
        clause_from(arena, isl_basic_set_list_get_at(list, i));
    struct polly_interval interval = interval_from(arena, &clause, variable);
    if (!interval.lower.count || !interval.upper.count)
      fail(isl_set_get_ctx(set));
    POLLY_PUSH(arena, range->intervals, interval);
  }
  isl_basic_set_list_free(list);
  return range;
}

static bool is_variable(const struct polly_summand *summand, int variable) {
  return !summand->quotient && summand->variable == variable;
}

long polly_formula_coefficient(const struct polly_formula *formula,
                               int variable) {
  for (int i = 0; i < formula->summands.count; i++)
    if (is_variable(&formula->summands.at[i], variable))
      return formula->summands.at[i].coefficient;
  return 0;
}

bool polly_formula_is_linear(const struct polly_formula *formula,
                             int variable) {
  for (int i = 0; i < formula->summands.count; i++) {
    const struct polly_formula *quotient = formula->summands.at[i].quotient;
    if (quotient && polly_formula_involves(quotient, variable))
      return false;
  }
  return formula->divisor == 1 || !polly_formula_coefficient(formula, variable);
}

bool polly_formula_involves(const struct polly_formula *formula, int variable) {
  return polly_formula_coefficient(formula, variable) ||
         !polly_formula_is_linear(formula, variable);
}

const struct polly_formula *
polly_formula_slow_quotient(const struct polly_formula *formula, int variable) {
  enum { LARGEST_DIVISOR = 1 << 16 };
  long slope = polly_formula_coefficient(formula, variable);
  const struct polly_formula *found = NULL;
  for (int i = 0; i < formula->summands.count; i++) {
    const struct polly_summand *summand = &formula->summands.at[i];
    if (!summand->quotient ||
        !polly_formula_involves(summand->quotient, variable))
      continue;
    if (found || slope || summand->coefficient != 1 || formula->divisor != 1)
      return NULL;
    found = polly_formula_slow_quotient(summand->quotient, variable);
    if (!found)
      return NULL;
  }
  return slope > 0 && slope < formula->divisor &&
                 formula->divisor <= LARGEST_DIVISOR
             ? formula
             : found;
}

bool polly_condition_involves(const struct polly_condition *condition,
                              int variable) {
  for (int i = 0; condition && i < condition->clauses.count; i++)
    for (int j = 0; j < condition->clauses.at[i].formulas.count; j++)
      if (polly_formula_involves(&condition->clauses.at[i].formulas.at[j],
                                 variable))
        return true;
  return false;
}

static bool summands_are_equal(const struct polly_summand *a,
                               const struct polly_summand *b) {
  if (a->coefficient != b->coefficient || !a->quotient != !b->quotient)
    return false;
  if (!a->quotient)
    return a->variable == b->variable;
  return a->quotient->constant == b->quotient->constant &&
         polly_formulas_are_parallel(a->quotient, b->quotient);
}

bool polly_formulas_are_parallel(const struct polly_formula *a,
                                 const struct polly_formula *b) {
  if (a->divisor != b->divisor || a->summands.count != b->summands.count)
    return false;
  for (int i = 0; i < a->summands.count; i++)
    if (!summands_are_equal(&a->summands.at[i], &b->summands.at[i]))
      return false;
  return true;
}

bool polly_formulas_are_equal(const struct polly_formula *a,
                              const struct polly_formula *b) {
  return a->constant == b->constant && polly_formulas_are_parallel(a, b);
}

struct polly_formula polly_formula_without(struct polly_arena *arena,
                                           const struct polly_formula *formula,
                                           int variable) {
  struct polly_formula rest = {.constant = formula->constant,
                               .divisor = formula->divisor};
  for (int i = 0; i < formula->summands.count; i++)
    if (!is_variable(&formula->summands.at[i], variable))
      POLLY_PUSH(arena, rest.summands, formula->summands.at[i]);
  return rest;
}
