/* Integer formulas as plain C data: what isl found, in a form that printing
 * and emitting can walk cheaply and without failing. */
#ifndef POLLY_FORMULA_H
#define POLLY_FORMULA_H
#include "polly/Isl.h"

/* Variables from 0 up are dimensions; parameter p is variable -1 - p. */
struct polly_summand {
  long coefficient;
  int variable;
  const struct polly_formula *quotient; /* stands in for the variable */
};

/* floor((constant + summands) / divisor) */
struct polly_formula {
  long constant, divisor;
  POLLY_LIST(struct polly_summand) summands;
};

/* Holds if every formula is at least zero. */
struct polly_clause {
  POLLY_LIST(struct polly_formula) formulas;
};

/* Holds if some clause does. A NULL condition always holds. */
struct polly_condition {
  POLLY_LIST(struct polly_clause) clauses;
};

/* From the largest lower bound to the smallest upper one, if `active`. */
struct polly_interval {
  struct polly_clause active;
  POLLY_LIST(struct polly_formula) lower, upper;
};

/* The smallest interval that covers all of these. */
struct polly_range {
  POLLY_LIST(struct polly_interval) intervals;
};

/* Each of these leaves an error in the isl context if a number is too large
 * for exact 64-bit arithmetic or a range has no bound. */
struct polly_formula polly_formula_from(struct polly_arena *arena,
                                        __isl_keep isl_aff *aff);
const struct polly_condition *polly_condition_from(struct polly_arena *arena,
                                                   __isl_keep isl_set *set);
/* The values of dimension `variable` in a set that has no divisions. */
const struct polly_range *polly_range_from(struct polly_arena *arena,
                                           __isl_keep isl_set *set,
                                           int variable);

/* The coefficient of `variable` outside of any quotient. */
long polly_formula_coefficient(const struct polly_formula *formula,
                               int variable);
/* Is the formula that coefficient times `variable`, plus a part without it? */
bool polly_formula_is_linear(const struct polly_formula *formula, int variable);
bool polly_formula_involves(const struct polly_formula *formula, int variable);
/* If the formula is a part without `variable` plus a quotient that rises more
 * slowly than it, such as x / 2: that quotient. Otherwise NULL. */
const struct polly_formula *
polly_formula_slow_quotient(const struct polly_formula *formula, int variable);
bool polly_condition_involves(const struct polly_condition *condition,
                              int variable);
bool polly_formulas_are_equal(const struct polly_formula *a,
                              const struct polly_formula *b);
/* Equal but perhaps for their constants? */
bool polly_formulas_are_parallel(const struct polly_formula *a,
                                 const struct polly_formula *b);
struct polly_formula polly_formula_without(struct polly_arena *arena,
                                           const struct polly_formula *formula,
                                           int variable);

#endif
