/* The upper limits that LLVM may find for a size anywhere in the function. */
#include "Folding.h"
#include "Outcome.h"
#include "polly/Analyses.h"
#include <math.h>

enum { MAX_LIMITS = 8, MAX_DEPTH = 3 };

/* The second operand of a minimum, which LLVM 14 writes as a choice. */
static LLVMValueRef cap_of(LLVMValueRef value) {
  if (polly_is_intrinsic(value, "smin") || polly_is_intrinsic(value, "umin"))
    return LLVMGetOperand(value, 1);
  LLVMValueRef test =
      LLVMIsASelectInst(value) ? LLVMGetOperand(value, 0) : NULL;
  return LLVMIsAICmpInst(test) &&
                 (LLVMGetICmpPredicate(test) == LLVMIntSLT ||
                  LLVMGetICmpPredicate(test) == LLVMIntULT) &&
                 LLVMGetOperand(test, 0) == LLVMGetOperand(value, 1) &&
                 LLVMGetOperand(test, 1) == LLVMGetOperand(value, 2)
             ? LLVMGetOperand(value, 2)
             : NULL;
}

int64_t polly_largest_value(struct model *m, LLVMValueRef value) {
  int64_t divisor, cap, largest = polly_value_range(m, value).high;
  if (cap_of(value) && polly_is_number(cap_of(value), &cap) && cap > 0 &&
      cap < largest)
    return cap;
  LLVMOpcode opcode = polly_opcode_of(value);
  return (opcode == LLVMSRem || opcode == LLVMURem) &&
                 polly_is_number(LLVMGetOperand(value, 1), &divisor) &&
                 divisor > 0
             ? divisor - 1
             : largest;
}

/* What holds of a value from `block` on. */
struct known_limit {
  const struct block *block;
  double largest;
  const struct known_limit *next;
};

/* Of a value that is tested against another. */
static struct limit limit_by_range(struct model *m, const struct test *test) {
  if (!LLVMIsAICmpInst(test->condition))
    return (struct limit){0};
  struct relation relation = polly_relation_of(test);
  LLVMValueRef less = LLVMGetOperand(test->condition, relation.at_least),
               more = LLVMGetOperand(test->condition, !relation.at_least);
  if (relation.at_most == relation.at_least || LLVMIsAConstant(less) ||
      LLVMIsAConstant(more) || !polly_is_integer(more))
    return (struct limit){0};
  return (struct limit){less, 0, polly_largest_value(m, more)};
}

static void note_limits(struct model *m, struct polly_table *limits,
                        const struct block *block, const struct test *tests) {
  for (; tests; tests = tests->next) {
    struct limit limit = polly_limit_of(tests);
    if (!limit.value)
      limit = limit_by_range(m, tests);
    double largest = (double)limit.largest - (double)limit.offset;
    if (largest <= 1 || largest >= INT32_MAX)
      continue;
    LLVMValueRef value = without_casts(limit.value);
    struct known_limit *known = POLLY_NEW(m->arena, struct known_limit, 1);
    *known =
        (struct known_limit){block, largest, polly_table_get(limits, value)};
    polly_table_put(m->arena, limits, value, known);
  }
}

struct polly_table polly_gather_limits(struct model *m) {
  struct polly_table limits = {0};
  for (int i = 0; i < m->graph->count; i++) {
    const struct block *block = m->graph->blocks[i];
    note_limits(m, &limits, block, polly_on_entry(m, block));
    POLLY_EACH_INSTRUCTION(call, block->ref) {
      if (polly_is_intrinsic(call, "assume"))
        note_limits(m, &limits, block,
                    polly_after_test(m, NULL, LLVMGetOperand(call, 0), true));
    }
  }
  return limits;
}

/* Of an operation whose second operand is `number`. */
static double divisor_of(LLVMValueRef value, int64_t number) {
  LLVMOpcode opcode = polly_opcode_of(value);
  if (opcode == LLVMSDiv || opcode == LLVMUDiv)
    return fmax(1, (double)number);
  return opcode == LLVMAShr || opcode == LLVMLShr ? exp2((double)number) : 1;
}

double polly_tested_range(struct model *m, const struct polly_table *limits,
                          const struct loop *loop, LLVMValueRef value) {
  double range = INFINITY, divisor = 1;
  for (int depth = 0; depth <= MAX_DEPTH; depth++) {
    value = without_casts(value);
    int64_t largest = LLVMIsAInstruction(value) && polly_is_integer(value)
                          ? polly_largest_value(m, value)
                          : 0;
    if (largest > 1 && largest < INT32_MAX)
      range = fmin(range, (double)largest / divisor);
    const struct known_limit *known = polly_table_get(limits, value);
    for (int i = 0; known && i < MAX_LIMITS; known = known->next, i++)
      if (polly_ir_dominates(m->graph->host, known->block->ref,
                             loop->header->ref))
        range = fmin(range, known->largest / divisor);
    int64_t number;
    if (!LLVMIsABinaryOperator(value))
      break;
    if (polly_is_number(LLVMGetOperand(value, 1), &number)) {
      divisor *= divisor_of(value, number);
      value = LLVMGetOperand(value, 0);
    } else if (LLVMIsAConstant(LLVMGetOperand(value, 0))) {
      value = LLVMGetOperand(value, 1);
    } else {
      break;
    }
  }
  return range;
}
