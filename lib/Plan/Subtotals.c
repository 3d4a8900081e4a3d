/* An unrolled sum of small integers adds each to a wide total. Adding them to
 * each other first keeps the work in 16 bits, and so in twice the lanes. */
#include "polly/Piece.h"

enum { LEAST_TERMS = 4, NARROW_BITS = 16 };

struct regrouping {
  struct polly_arena *arena;
  const struct polly_work *work;
  int *uses, *renamed;
  bool *is_partial; /* a sum that only goes into another */
  POLLY_LIST(struct polly_op) ops;
  POLLY_LIST(int) terms;
};

static bool is_wide_sum(const struct polly_op *op) {
  return op->opcode == POLLY_OP_ADD && op->type.kind == POLLY_TYPE_INTEGER &&
         op->type.bits > NARROW_BITS && op->guard == POLLY_NONE;
}

static bool is_small(const struct polly_op *op) {
  return op->value_bits && op->value_bits <= NARROW_BITS - 2 &&
         op->opcode != POLLY_OP_INVARIANT;
}

static void find_partial_sums(struct regrouping *r) {
  const struct polly_work *work = r->work;
  r->uses[work->value] = 2;
  for (int i = 0; i < work->op_count; i++)
    for (int j = 0; j < work->ops[i].operand_count; j++) {
      int operand = work->ops[i].operands[j];
      r->is_partial[operand] = !r->uses[operand]++ &&
                               is_wide_sum(&work->ops[i]) &&
                               is_wide_sum(&work->ops[operand]);
    }
}

/* Returns how many of them are small. */
static int collect_terms(struct regrouping *r, int sum) {
  int small = 0;
  for (int j = 0; j < 2; j++) {
    int operand = r->work->ops[sum].operands[j];
    if (r->is_partial[operand]) {
      small += collect_terms(r, operand);
    } else {
      POLLY_PUSH(r->arena, r->terms, r->renamed[operand]);
      small += is_small(&r->work->ops[operand]);
    }
  }
  return small;
}

/* It has no origin, as in another order a sum may wrap around on its way. */
static int add(struct regrouping *r, int first, int second, int value_bits) {
  if (first == POLLY_NONE)
    return second;
  struct polly_op op = {
      POLLY_OP_ADD,         r->ops.at[first].type,   2,
      {first, second},      .guard = POLLY_NONE,     .origin = POLLY_NONE,
      .access = POLLY_NONE, .value_bits = value_bits};
  return POLLY_PUSH(r->arena, r->ops, op);
}

static int add_terms(struct regrouping *r) {
  int total = POLLY_NONE, subtotal = POLLY_NONE, reach = 0;
  for (int i = 0; i < r->terms.count; i++) {
    int term = r->terms.at[i];
    if (!is_small(&r->ops.at[term]))
      continue;
    int own = 1 << r->ops.at[term].value_bits;
    if (reach + own > 1 << NARROW_BITS) {
      total = add(r, total, subtotal, 0);
      subtotal = POLLY_NONE;
      reach = 0;
    }
    subtotal = add(r, subtotal, term, NARROW_BITS);
    reach += own;
  }
  total = add(r, total, subtotal, 0);
  for (int i = 0; i < r->terms.count; i++)
    if (!is_small(&r->ops.at[r->terms.at[i]]))
      total = add(r, total, r->terms.at[i], 0);
  return total;
}

static int renamed(const struct regrouping *r, int op) {
  return op == POLLY_NONE ? op : r->renamed[op];
}

void polly_work_add_subtotals(struct polly_arena *arena,
                              struct polly_work *work) {
  struct regrouping r = {arena, work, POLLY_NEW(arena, int, work->op_count),
                         POLLY_NEW(arena, int, work->op_count),
                         .is_partial = POLLY_NEW(arena, bool, work->op_count)};
  find_partial_sums(&r);
  for (int i = 0; i < work->op_count; i++) {
    struct polly_op op = work->ops[i];
    bool is_narrow = op.value_bits && op.value_bits <= NARROW_BITS;
    r.terms.count = 0;
    if (is_wide_sum(&op) && !is_narrow && !r.is_partial[i] &&
        collect_terms(&r, i) >= LEAST_TERMS) {
      r.renamed[i] = add_terms(&r);

      continue;
    }
    for (int j = 0; j < op.operand_count; j++)
      op.operands[j] = r.renamed[op.operands[j]];
    op.guard = renamed(&r, op.guard);
    r.renamed[i] = POLLY_PUSH(arena, r.ops, op);
  }
  work->value = r.renamed[work->value];
  work->guard = renamed(&r, work->guard);
  work->ops = r.ops.at;
  work->op_count = r.ops.count;
}
