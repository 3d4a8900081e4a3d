/* Tests at run time whether a plan gains. Either answer is safe. */
#include "Emitter.h"

static LLVMValueRef is_reached(struct polly_emitter *e,
                               struct polly_threshold threshold) {
  return LLVMBuildICmp(e->builder, LLVMIntSGE,
                       polly_emit_amount(e, threshold.amount),
                       polly_i64(e, threshold.minimum), "");
}

LLVMValueRef polly_emit_profit_test(const struct polly_site *site,
                                    const struct polly_plan *plan) {
  struct polly_emitter e = polly_emitter_at(site);
  LLVMValueRef gains = LLVMConstAllOnes(LLVMInt1TypeInContext(e.context));
  for (int i = 0; i < plan->thresholds.count; i++) {
    LLVMValueRef is_enough = is_reached(&e, plan->thresholds.at[i]);
    gains = i ? LLVMBuildAnd(e.builder, gains, is_enough, "") : is_enough;
  }
  return gains;
}

LLVMValueRef polly_emit_quick_test(const struct polly_site *site,
                                   const struct polly_plan *plan) {
  enum { TOO_FEW = 4 };
  struct polly_emitter e = polly_emitter_at(site);
  struct polly_threshold best = {0};
  for (int i = 0; i < plan->thresholds.count; i++)
    if (!plan->thresholds.at[i].amount->left &&
        plan->thresholds.at[i].minimum > best.minimum)
      best = plan->thresholds.at[i];
  return best.minimum > TOO_FEW ? is_reached(&e, best) : NULL;
}

LLVMValueRef polly_emit_crowding_test(const struct polly_site *site,
                                      const struct polly_plan *plan) {
  /* A border of a cell or two still leaves the rows in the same few sets. */
  enum { BORDER_BYTES = 8 };
  struct polly_emitter e = polly_emitter_at(site);
  const struct polly_stride *stride = plan->crowding.stride;
  LLVMValueRef bytes =
      stride->origin == POLLY_NONE
          ? polly_i64(&e, stride->factor)
          : LLVMBuildMul(e.builder, site->invariants[stride->origin],
                         polly_i64(&e, stride->factor), "");
  LLVMValueRef place = LLVMBuildURem(
      e.builder,
      LLVMBuildAdd(e.builder, bytes, polly_i64(&e, BORDER_BYTES), ""),
      polly_i64(&e, POLLY_L1_WAY_BYTES), "");
  LLVMValueRef is_spread = LLVMBuildICmp(e.builder, LLVMIntUGT, place,
                                         polly_i64(&e, 2L * BORDER_BYTES), "");
  if (is_spread == LLVMConstAllOnes(LLVMTypeOf(is_spread)))
    return is_spread;
  return LLVMBuildOr(e.builder, is_spread, is_reached(&e, plan->crowding.rows),
                     "");
}
