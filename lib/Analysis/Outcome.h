/* What the tests on the way to a value say of their operands. */
#ifndef POLLY_ANALYSIS_OUTCOME_H
#define POLLY_ANALYSIS_OUTCOME_H
#include "Model.h"

/* An i1 that is known to have come out as `outcome`. */
struct test {
  LLVMValueRef condition;
  bool outcome;
  int count; /* of the list from here on */
  const struct test *next;
};

/* Each adds to `tests`, as long as they are few. */
const struct test *polly_after_test(struct model *m, const struct test *tests,
                                    LLVMValueRef condition, bool outcome);
const struct test *polly_after_edge(struct model *m, const struct test *tests,
                                    const struct edge *edge);
const struct test *polly_on_arrival(struct model *m, const struct test *tests,
                                    const struct block *block);

/* What a comparison says of its first operand against its second. */
struct relation {
  bool at_most, at_least, strictly, as_unsigned, or_unordered;
};

struct relation polly_relation_of(const struct test *test);

#endif
