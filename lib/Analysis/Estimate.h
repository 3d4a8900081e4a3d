/* What is known of an interval that the check will compute. */
#ifndef POLLY_ANALYSIS_ESTIMATE_H
#define POLLY_ANALYSIS_ESTIMATE_H
#include "Model.h"

struct bounder {
  struct model *m;
  struct access *lookup;
  int budget;
};

struct estimate {
  const struct polly_bound *bound;
  bool has_low, has_high;
  bool may_be_nan;
};

static inline bool polly_is_bounded(struct estimate e) {
  return e.has_low && e.has_high;
}

struct estimate polly_estimate(struct bounder *b, struct polly_bound bound);
struct estimate polly_between(struct bounder *b, double low, double high);
struct estimate polly_anything(struct bounder *b);
struct estimate polly_join(struct bounder *b, enum polly_bound_kind kind,
                           struct estimate x, struct estimate y);
struct estimate polly_with(struct bounder *b, enum polly_bound_kind kind,
                           struct estimate x, double number);
struct estimate polly_fitting(struct bounder *b, struct estimate x,
                              unsigned bits, double low);
/* Of an instruction, from those of its first three operands. */
struct estimate polly_estimate_result(struct bounder *b, LLVMValueRef value,
                                      const struct estimate *operands);

#endif
