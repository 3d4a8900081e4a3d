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
/* Those of the one edge into `block`, back edges aside. */
const struct test *polly_on_entry(struct model *m, const struct block *block);
const struct test *polly_on_arrival(struct model *m, const struct test *tests,
                                    const struct block *block);

/* What a comparison says of its first operand against its second. */
struct relation {
  bool at_most, at_least, strictly, as_unsigned, or_unordered;
};

struct relation polly_relation_of(const struct test *test);

/* `value + offset` is at most `largest`, and `value` may be more than 1. The
 * offset lets one test do for both ends of a range. */
struct limit {
  LLVMValueRef value; /* NULL if the test says no such thing */
  int64_t offset, largest;
};

struct limit polly_limit_of(const struct test *test);

#endif
