/* Turning plans and isl expressions into IR. */
#ifndef POLLY_EMIT_H
#define POLLY_EMIT_H
#include "polly/Plan.h"
#include <llvm-c/Core.h>

/* Where code goes, and the values that it may use there. */
struct polly_site {
  LLVMBuilderRef builder; /* at the end of a block with no terminator */
  const struct polly_scop *scop;
  /* By origin index, the values of the original function. */
  const LLVMValueRef *originals;
  /* By origin index, each invariant as it is available at `builder`. */
  const LLVMValueRef *invariants;
};

/* Functions of the scop's parameters alone: an i1, an i64. Outside its domain
 * `value` is arbitrary. Neither adds a block. NULL if isl fails. */
LLVMValueRef polly_emit_condition(const struct polly_site *site,
                                  __isl_keep isl_set *condition);
LLVMValueRef polly_emit_value(const struct polly_site *site,
                              __isl_keep isl_pw_aff *value);

/* An i1: are the sizes such that `plan` gains? A few instructions that need
 * only the parameters, are safe on any values and add no block. */
LLVMValueRef polly_emit_profit_test(const struct polly_site *site,
                                    const struct polly_plan *plan);

/* Likewise, the one comparison of those that most small sizes fail, or NULL. */
LLVMValueRef polly_emit_quick_test(const struct polly_site *site,
                                   const struct polly_plan *plan);

/* An i1: does `plan` still gain with these strides? Needs the whole site. */
LLVMValueRef polly_emit_crowding_test(const struct polly_site *site,
                                      const struct polly_plan *plan);

/* Runs `plan`, leaving the builder at its end. If scratch memory cannot be
 * had, branches to `give_up` before anything is written. The function must be
 * a new one, with no phi in `give_up`; if this fails, delete it. */
bool polly_emit_plan(const struct polly_site *site,
                     const struct polly_plan *plan,
                     const struct polly_target *target,
                     LLVMBasicBlockRef give_up);

/* If a plan with threads was emitted into `function`: the function that holds
 * its loops. Otherwise NULL. */
LLVMValueRef polly_team_body(LLVMValueRef function);

#endif
