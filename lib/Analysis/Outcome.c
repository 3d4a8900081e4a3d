#include "Outcome.h"

enum { MAX_TESTS = 32 };

const struct test *polly_after_test(struct model *m, const struct test *tests,
                                    LLVMValueRef condition, bool outcome) {
  struct connective c = polly_connective(condition);
  if (tests && tests->count == MAX_TESTS)
    return tests;
  struct test *test = POLLY_NEW(m->arena, struct test, 1);
  *test =
      (struct test){condition, outcome, tests ? tests->count + 1 : 1, tests};
  if (c.kind == CONNECTIVE_NOT)
    return polly_after_test(m, test, c.left, !outcome);
  if (c.kind == (outcome ? CONNECTIVE_AND : CONNECTIVE_OR) && c.right)
    return polly_after_test(m, polly_after_test(m, test, c.left, outcome),
                            c.right, outcome);
  return test;
}

const struct test *polly_after_edge(struct model *m, const struct test *tests,
                                    const struct edge *edge) {
  LLVMValueRef branch = polly_terminator(edge->from);
  if (!LLVMIsABranchInst(branch) || edge->from->out.count != 2)
    return tests;
  return polly_after_test(m, tests, LLVMGetCondition(branch),
                          LLVMGetSuccessor(branch, 0) == edge->to->ref);
}

const struct test *polly_on_entry(struct model *m, const struct block *block) {
  const struct edge *way = NULL;
  for (int i = 0; i < block->in.count; i++)
    if (block->in.at[i]->from->index < block->index) {
      if (way)
        return NULL;
      way = block->in.at[i];
    }
  return way ? polly_after_edge(m, NULL, way) : NULL;
}

const struct test *polly_on_arrival(struct model *m, const struct test *tests,
                                    const struct block *block) {
  const struct place *place = polly_place(m, block);
  for (int i = 0; place && i < MAX_TESTS;
       place = polly_place(m, place->dominator), i++)
    if (place->dominator && place->in.count == 1 &&
        place->in.at[0]->from->loop == place->dominator->loop &&
        polly_loop_has(place->dominator->loop, block))
      tests = polly_after_edge(m, tests, place->in.at[0]);
  return tests;
}

struct relation polly_relation_of(const struct test *test) {
  if (LLVMIsAFCmpInst(test->condition)) {
    /* A predicate is the set of: equal 1, greater 2, less 4, unordered 8. */
    int set =
        (int)LLVMGetFCmpPredicate(test->condition) ^ (test->outcome ? 0 : 15);
    return (struct relation){!(set & 2), !(set & 4), .or_unordered = set & 8};
  }
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(test->condition);
  if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
    return (struct relation){0};
  bool as_unsigned = predicate < LLVMIntSGT;
  /* In the order GT, GE, LT, LE, a relation and its negation add up to 3. */
  int kind = (int)predicate - (as_unsigned ? LLVMIntUGT : LLVMIntSGT);
  kind = test->outcome ? kind : 3 - kind;
  return (struct relation){kind >= 2, kind < 2, kind % 2 == 0, as_unsigned,
                           false};
}

struct limit polly_limit_of(const struct test *test) {
  int64_t bound, offset = 0;
  if (!LLVMIsAICmpInst(test->condition) ||
      !polly_is_number(LLVMGetOperand(test->condition, 1), &bound) ||
      bound < INT32_MIN)
    return (struct limit){0};
  struct relation relation = polly_relation_of(test);
  LLVMValueRef value = LLVMGetOperand(test->condition, 0);
  if (polly_opcode_of(value) == LLVMAdd &&
      polly_is_number(LLVMGetOperand(value, 1), &offset) &&
      offset >= INT32_MIN && offset <= INT32_MAX)
    value = LLVMGetOperand(value, 0);
  else
    offset = 0;
  struct limit limit = {0};
  int64_t mask; /* as in x == 6 || x == 7 */
  if (LLVMGetICmpPredicate(test->condition) ==
          (test->outcome ? LLVMIntEQ : LLVMIntNE) &&
      polly_opcode_of(value) == LLVMAnd &&
      polly_is_number(LLVMGetOperand(value, 1), &mask) && mask < 0)
    limit = (struct limit){LLVMGetOperand(value, 0), 0, bound | ~mask};
  else if (relation.at_most)
    limit = (struct limit){value, offset, bound - relation.strictly};
  else if (relation.at_least && relation.as_unsigned && bound < 0)
    /* The range lies just below zero. */
    limit = (struct limit){value, offset - bound - relation.strictly,
                           -1 - bound - relation.strictly};
  return limit.largest - 1 > limit.offset && limit.largest > 0
             ? limit
             : (struct limit){0};
}
