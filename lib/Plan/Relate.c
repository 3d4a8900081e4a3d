/* Finds what the cells of a block have in common: their addresses, and the
 * conditions under which they are accessed. */
#include "polly/Ast.h"

enum { MAX_COMPARISONS = 64 };

/* An operation of a step. */
struct value {
  int step, op;
};

struct relations {
  struct polly_arena *arena;
  const struct polly_ast *block;
  POLLY_LIST(const struct polly_cell *) families;
  POLLY_LIST(const struct polly_condition *) conditions;
  POLLY_LIST(struct value) predicates;
};

static bool are_related(const struct polly_cell *a,
                        const struct polly_cell *b) {
  if (!polly_same_array(a->reference, b->reference) || a->rank != b->rank ||
      a->is_irregular || b->is_irregular ||
      !polly_same_type(a->reference->type, b->reference->type))
    return false;
  for (int d = 0; d < a->rank; d++)
    if (a->terms[d].per_lane != b->terms[d].per_lane ||
        !polly_formulas_are_equal(&a->terms[d].index, &b->terms[d].index))
      return false;
  return true;
}

static const struct polly_cell *family_of(struct relations *r,
                                          const struct polly_cell *cell) {
  for (int i = 0; i < r->families.count; i++)
    if (are_related(r->families.at[i], cell))
      return r->families.at[i];
  POLLY_PUSH(r->arena, r->families, cell);
  return cell;
}

static bool are_same_condition(const struct polly_condition *a,
                               const struct polly_condition *b) {
  bool same = a->clauses.count == b->clauses.count;
  for (int i = 0; same && i < a->clauses.count; i++) {
    const struct polly_clause *x = &a->clauses.at[i], *y = &b->clauses.at[i];
    same = x->formulas.count == y->formulas.count;
    for (int j = 0; same && j < x->formulas.count; j++)
      same = polly_formulas_are_equal(&x->formulas.at[j], &y->formulas.at[j]);
  }
  return same;
}

/* Equal conditions become one, and so give one mask. */
static void share(struct relations *r,
                  const struct polly_condition **condition) {
  for (int i = 0; *condition && i < r->conditions.count; i++)
    if (are_same_condition(r->conditions.at[i], *condition)) {
      *condition = r->conditions.at[i];
      return;
    }
  if (*condition)
    POLLY_PUSH(r->arena, r->conditions, *condition);
}

static bool read_the_same(const struct polly_ast *block, struct value a,
                          struct value b) {
  const struct polly_cell *x = block->steps.at[a.step].reads[a.op];
  const struct polly_cell *y = block->steps.at[b.step].reads[b.op];
  bool same = x->family == y->family && x->guard == y->guard;
  for (int d = 0; same && d < x->rank; d++)
    same = x->terms[d].constant == y->terms[d].constant &&
           x->terms[d].per_copy == y->terms[d].per_copy;
  for (int s = a.step; same && s < b.step; s++)
    same = !polly_same_array(block->steps.at[s].write->reference, x->reference);
  return same;
}

/* `a` is of the same step as `b`, or of an earlier one. */
static bool are_same_value(const struct polly_ast *block, struct value a,
                           struct value b, int *budget) {
  if (a.op == POLLY_NONE || b.op == POLLY_NONE || a.step == b.step)
    return a.op == b.op;
  const struct polly_step *first = &block->steps.at[a.step];
  const struct polly_step *second = &block->steps.at[b.step];
  const struct polly_op *x = &first->work->ops[a.op];
  const struct polly_op *y = &second->work->ops[b.op];
  if (--*budget < 0 || x->opcode != y->opcode || x->origin != y->origin ||
      x->type.bits != y->type.bits || x->operand_count != y->operand_count ||
      x->opcode == POLLY_OP_TEST ||
      (x->index && !polly_formulas_are_equal(&first->indices[a.op],
                                             &second->indices[b.op])) ||
      (first->reads[a.op] && !read_the_same(block, a, b)))
    return false;
  for (int i = 0; i <= x->operand_count; i++) {
    a.op = i < x->operand_count ? x->operands[i] : x->guard;
    b.op = i < x->operand_count ? y->operands[i] : y->guard;
    if (!are_same_value(block, a, b, budget))
      return false;
  }
  return true;
}

static int predicate_of(struct relations *r, struct value guard) {
  if (guard.op == POLLY_NONE)
    return POLLY_NONE;
  for (int i = 0; i < r->predicates.count; i++) {
    int budget = MAX_COMPARISONS;
    if (are_same_value(r->block, r->predicates.at[i], guard, &budget))
      return i;
  }
  return POLLY_PUSH(r->arena, r->predicates, guard);
}

void polly_block_relate(struct polly_arena *arena, struct polly_ast *block) {
  struct relations r = {.arena = arena, .block = block};
  for (int s = 0; s < block->steps.count; s++) {
    struct polly_step *step = &block->steps.at[s];
    const struct polly_work *work = step->work;
    share(&r, &step->guard);
    for (int i = 0; i <= work->op_count; i++) {
      bool is_read = i < work->op_count;
      struct polly_cell *cell = is_read ? step->reads[i] : step->write;
      if (!cell)
        continue;
      cell->family = family_of(&r, cell);
      share(&r, &cell->guard);
      cell->predicate = predicate_of(
          &r, (struct value){s, is_read ? work->ops[i].guard : work->guard});
    }
  }
}
