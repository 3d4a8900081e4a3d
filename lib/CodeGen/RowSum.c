/* An integer sum whose terms do the same to adjacent cells was a short loop
 * before LLVM unrolled it. Where its copies make up a block, each becomes one
 * vector, and the lanes are added once. The back end knows such sums of byte
 * differences and of products. */
#include "Emitter.h"
#include "polly/Analyses.h"

enum { LEAST_TERMS = 8, MOST_COMPARISONS = 4096 };

struct sum {
  struct polly_emitter *e;
  const struct polly_step *step;
  int old, count, terms[POLLY_MAX_LANES];
  int rows; /* copies in one vector */
  int budget;
};

static bool collect(struct sum *s, int index) {
  const struct polly_work *work = s->step->work;
  const struct polly_op *op = &work->ops[index];
  const struct polly_reference *read = polly_work_read(work, index);
  if (op->opcode == POLLY_OP_ADD)
    return collect(s, op->operands[0]) && collect(s, op->operands[1]);
  if (read && s->old == POLLY_NONE && op->guard == POLLY_NONE &&
      polly_references_coincide(read, work->write))
    s->old = index;
  else if (s->count < POLLY_MAX_LANES)
    s->terms[s->count++] = index;
  else
    return false;
  return true;
}

/* How many cells `b` lies after `a` in their row, or POLLY_FAR. */
static long cells_after(const struct sum *s, const struct polly_cell *a,
                        const struct polly_cell *b) {
  const struct polly_reference *reference = a->reference;
  int last = a->rank - 1;
  if (a->family != b->family || a->storage || a->guard || b->guard ||
      last < 0 || a->is_irregular ||
      reference->type.bits != 8 * reference->type.bytes ||
      reference->subscripts[last].stride != reference->type.bytes ||
      polly_same_array(reference, s->step->work->write))
    return POLLY_FAR;
  for (int d = 0; d <= last; d++)
    if (a->terms[d].per_copy != b->terms[d].per_copy ||
        (d < last && a->terms[d].constant != b->terms[d].constant))
      return POLLY_FAR;
  return b->terms[last].constant - a->terms[last].constant;
}

/* Is `b` what `a` would be, `*cells` further on? That may be POLLY_FAR at
 * first. */
static bool is_shifted(struct sum *s, int a, int b, long *cells) {
  const struct polly_op *x = &s->step->work->ops[a],
                        *y = &s->step->work->ops[b];
  if (--s->budget < 0 || x->opcode != y->opcode ||
      x->type.kind != POLLY_TYPE_INTEGER ||
      y->type.kind != POLLY_TYPE_INTEGER || x->type.bits != y->type.bits ||
      x->guard != POLLY_NONE || y->guard != POLLY_NONE)
    return false;
  if (x->opcode == POLLY_OP_INVARIANT)
    return x->origin == y->origin;
  if (x->opcode == POLLY_OP_LOAD) {
    long own = cells_after(s, s->step->reads[a], s->step->reads[b]);
    *cells = *cells == POLLY_FAR ? own : *cells;
    return own != POLLY_FAR && own == *cells;
  }
  bool same = x->opcode >= POLLY_OP_SELECT && x->opcode <= POLLY_OP_MINMAX &&
              x->origin != POLLY_NONE && y->origin != POLLY_NONE &&
              polly_ir_do_the_same(s->e->site->originals[x->origin],
                                   s->e->site->originals[y->origin]);
  for (int i = 0; same && i < x->operand_count; i++)
    same = is_shifted(s, x->operands[i], y->operands[i], cells);
  return same;
}

/* The term of the first cells, if the others take the next ones, each once. */
static int first_term(struct sum *s) {
  long cells[POLLY_MAX_LANES];
  int first = 0;
  for (int t = 0; t < s->count; t++) {
    cells[t] = POLLY_FAR;
    if (!is_shifted(s, s->terms[0], s->terms[t], &cells[t]) ||
        cells[t] == POLLY_FAR)
      return POLLY_NONE;
    first = cells[t] < cells[first] ? t : first;
  }
  uint64_t taken = 0;
  for (int t = 0; t < s->count; t++)
    if (cells[t] - cells[first] < s->count)
      taken |= (uint64_t)1 << (cells[t] - cells[first]);
  return __builtin_popcountll(taken) == s->count ? s->terms[first] : POLLY_NONE;
}

static LLVMValueRef load_rows(const struct sum *s,
                              const struct polly_cell *cell, int copy) {
  LLVMValueRef rows[POLLY_MAX_LANES];
  for (int r = 0; r < s->rows; r++)
    rows[r] = polly_transfer_load_row(
        s->e, cell, (struct polly_spot){copy + r, 0, s->count, 1}, NULL);
  return polly_concatenate(s->e, rows, s->rows);
}

static LLVMValueRef all_terms(const struct sum *s, int index, int copy,
                              LLVMValueRef *values) {
  const struct polly_op *op = &s->step->work->ops[index];
  if (values[index])
    return values[index];
  for (int i = 0; i < op->operand_count; i++)
    all_terms(s, op->operands[i], copy, values);
  if (op->opcode == POLLY_OP_INVARIANT)
    values[index] = s->e->site->invariants[op->origin];
  else if (op->opcode == POLLY_OP_LOAD)
    values[index] = load_rows(s, s->step->reads[index], copy);
  else
    values[index] =
        polly_emit_operation(s->e, s->step->work, index, values, NULL);
  return values[index];
}

LLVMValueRef polly_emit_row_sum(struct polly_emitter *e, int *old) {
  const struct polly_ast *block = e->block;
  const struct polly_step *step = block->steps.at;
  const struct polly_work *work = step->work;
  struct sum s = {e, step, POLLY_NONE, .budget = MOST_COMPARISONS};
  if (block->steps.count != 1 || block->shape.copies == 1 ||
      block->shape.lanes > 1 || !e->target->vector_bits || step->guard ||
      work->guard != POLLY_NONE || step->write->by_copy ||
      work->write->type.kind != POLLY_TYPE_INTEGER ||
      !collect(&s, work->value) || s.old == POLLY_NONE ||
      s.count < LEAST_TERMS || (s.count & (s.count - 1)))
    return NULL;
  for (int i = 0; i < work->op_count; i++)
    if (work->ops[i].sets_errno)
      return NULL;
  int first = first_term(&s);
  if (first == POLLY_NONE)
    return NULL;
  LLVMValueRef total = NULL;
  int row_bits =
      s.count * work->reads.at[work->reads.count / 2]->type.bytes * 8;
  for (s.rows = 1; 2 * s.rows * row_bits <= e->target->vector_bits &&
                   block->shape.copies % (2 * s.rows) == 0;)
    s.rows *= 2;
  for (int copy = 0; copy < block->shape.copies; copy += s.rows) {
    LLVMValueRef own = all_terms(
        &s, first, copy, POLLY_NEW(e->arena, LLVMValueRef, work->op_count));
    total = total ? LLVMBuildAdd(e->builder, total, own, "") : own;
  }
  *old = s.old;
  return polly_intrinsic(e, "llvm.vector.reduce.add", total, NULL);
}
