/* Which operations may be constants once LLVM has unrolled loops. */
#include "Folding.h"

static enum knowledge of_invariant(struct folding *f, LLVMValueRef value) {
  enum lateness lateness =
      polly_is_pointer(value) ? NEVER : polly_lateness(f->around, value);
  return lateness == NEVER ? UNKNOWN : lateness == ALWAYS ? CONSTANT : UNROLLED;
}

/* Of something that changes from one iteration to the next. */
static enum knowledge of_progress(struct folding *f,
                                  const struct polly_statement *s) {
  return s->depth
             ? polly_index_knowledge(f, s, polly_counter_index(s, s->depth - 1))
             : UNKNOWN;
}

static enum knowledge of_variable(struct folding *f, int array) {
  enum knowledge all = UNROLLED;
  for (int s = 0; all != UNKNOWN && s < f->m->statements.count; s++)
    if (statement_at(f, s)->write.array == array)
      all = weaker(all, polly_op_knowledge(f, s, statement_at(f, s)->value));
  return all;
}

/* The constant that `op` is, or NULL. */
static LLVMValueRef constant_of(const struct folding *f,
                                const struct polly_op *op) {
  LLVMValueRef value = op->opcode == POLLY_OP_INVARIANT
                           ? f->m->origin->values.at[op->origin]
                           : NULL;
  return LLVMIsAConstant(value) && !LLVMIsUndef(value) ? value : NULL;
}

bool polly_op_is_zero(const struct folding *f, const struct polly_op *op) {
  return constant_of(f, op) && LLVMIsNull(constant_of(f, op));
}

const struct polly_statement *
polly_constant_start(const struct folding *f, const struct polly_statement *s,
                     const struct polly_op *op) {
  if (!f->in_part || op->opcode != POLLY_OP_LOAD)
    return NULL;
  int array = s->reads.at[op->access].array;
  if (f->m->scop->arrays.at[array].kind != POLLY_ARRAY_TEMPORARY)
    return NULL;
  const struct polly_statement *start = NULL;
  for (int i = 0; i < f->m->statements.count; i++) {
    const struct polly_statement *w = statement_at(f, i);
    if (w->write.array == array && w->depth > s->depth)
      return NULL;
    if (w->write.array == array && constant_of(f, &w->ops.at[w->value]) &&
        (!start || polly_op_is_zero(f, &start->ops.at[start->value])))
      start = w;
  }
  return start;
}

static bool is_written(const struct folding *f, int array) {
  for (int s = 0; s < f->m->statements.count; s++)
    if (statement_at(f, s)->write.array == array)
      return true;
  return false;
}

/* The model knows of more counters that may become constants than the survey.
 */
static enum knowledge of_own_stores(struct folding *f, int array) {
  LLVMValueRef base =
      f->m->origin->values.at[f->m->scop->arrays.at[array].base];
  return LLVMIsAAllocaInst(base) && is_written(f, array) ? of_variable(f, array)
                                                         : UNKNOWN;
}

static struct cells surveyed_cells(const struct folding *f,
                                   const struct polly_access *read) {
  return read->origin == POLLY_NONE
             ? (struct cells){NEVER, true}
             : polly_cells_read(f->around,
                                f->m->origin->values.at[read->origin]);
}

static enum knowledge of_cells(struct folding *f,
                               const struct polly_access *read,
                               LLVMValueRef base) {
  return polly_is_constant_table(base) ||
                 surveyed_cells(f, read).lateness != NEVER
             ? UNROLLED
             : of_own_stores(f, read->array);
}

bool polly_takes_zero(struct folding *f, const struct polly_statement *s,
                      const struct polly_op *op) {
  LLVMValueRef *values = f->m->origin->values.at;
  if (op->opcode == POLLY_OP_INVARIANT)
    return of_invariant(f, values[op->origin]) != UNKNOWN &&
           polly_is_zero_if_constant(f->around, values[op->origin]);
  if (op->opcode != POLLY_OP_LOAD && op->opcode != POLLY_OP_LOOKUP)
    return false;
  const struct polly_access *read = &s->reads.at[op->access];
  struct cells cells = surveyed_cells(f, read);
  return f->m->scop->arrays.at[read->array].kind != POLLY_ARRAY_TEMPORARY &&
         cells.lateness != NEVER && cells.are_zero &&
         of_own_stores(f, read->array) == UNKNOWN;
}

static enum knowledge of_read(struct folding *f,
                              const struct polly_statement *s,
                              const struct polly_op *op) {
  const struct polly_access *read = &s->reads.at[op->access];
  const struct polly_array *array = &f->m->scop->arrays.at[read->array];
  if (array->kind == POLLY_ARRAY_TEMPORARY)
    return polly_constant_start(f, s, op) ? UNROLLED
                                          : of_variable(f, read->array);
  enum knowledge all = of_cells(f, read, f->m->origin->values.at[array->base]);
  if (all == UNKNOWN)
    return UNKNOWN;
  if (!read->subscripts)
    return op->index
               ? weaker(all,
                        polly_index_knowledge(f, s, isl_aff_copy(op->index)))
               : all;
  for (int d = 0; d < array->rank; d++)
    all = weaker(all, polly_index_knowledge(
                          f, s, isl_multi_aff_get_at(read->subscripts, d)));
  return all;
}

static enum knowledge but_for_operands(struct folding *f,
                                       const struct polly_statement *s,
                                       const struct polly_op *op) {
  switch (op->opcode) {
  case POLLY_OP_INVARIANT:
    return of_invariant(f, f->m->origin->values.at[op->origin]);
  case POLLY_OP_INDEX:
    return polly_index_knowledge(f, s, isl_aff_copy(op->index));
  case POLLY_OP_TEST:
    return UNROLLED;
  case POLLY_OP_LOAD:
  case POLLY_OP_LOOKUP:
    return of_read(f, s, op);
  default:
    return CONSTANT;
  }
}

/* The low bits of an innermost counter repeat in each vector or unrolled step,
 * however long the loop is. */
static bool is_low_bits(const struct folding *f,
                        const struct polly_statement *s,
                        const struct polly_op *op) {
  int64_t mask;
  LLVMValueRef value =
      op->origin == POLLY_NONE ? NULL : f->m->origin->values.at[op->origin];
  if (op->operand_count == 2 && value && polly_opcode_of(value) == LLVMAnd &&
      polly_is_number(LLVMGetOperand(value, 1), &mask) && mask > 0 &&
      mask < UNROLLED_VALUES)
    op = &s->ops.at[op->operands[0]];
  else if (op->type.bits != 1)
    return false;
  return op->opcode == POLLY_OP_INDEX && s->depth &&
         isl_aff_involves_dims(op->index, isl_dim_in, 0, s->depth - 1) ==
             isl_bool_false;
}

static bool may_pick_constant(struct folding *f, int s,
                              const struct polly_op *op) {
  const struct polly_op *ops = statement_at(f, s)->ops.at;
  return f->in_part && op->opcode == POLLY_OP_SELECT &&
         op->type.kind == POLLY_TYPE_FLOAT &&
         (constant_of(f, &ops[op->operands[1]]) ||
          constant_of(f, &ops[op->operands[2]])) &&
         polly_op_knowledge(f, s, op->operands[0]) == UNROLLED;
}

enum knowledge polly_op_knowledge(struct folding *f, int s, int index) {
  const struct polly_statement *statement = statement_at(f, s);
  const struct polly_op *op = &statement->ops.at[index];
  if (!f->answers[s])
    f->answers[s] = POLLY_NEW(f->m->arena, signed char, statement->ops.count);
  signed char *answer = &f->answers[s][index];
  if (*answer > 0)
    return (enum knowledge)(*answer - 1);
  if (*answer) {
    *answer = GUESSED;
    return of_progress(f, statement);
  }
  *answer = IN_PROGRESS;
  int older = f->constants.count;
  enum knowledge all = CONSTANT;
  for (int i = 0; all != UNKNOWN && i < op->operand_count; i++)
    all = weaker(all, polly_op_knowledge(f, s, op->operands[i]));
  if (all != UNKNOWN)
    all = weaker(all, but_for_operands(f, statement, op));
  if (all == UNKNOWN &&
      (is_low_bits(f, statement, op) || may_pick_constant(f, s, op)))
    all = UNROLLED;
  if (all != UNKNOWN)
    POLLY_PUSH(f->m->arena, f->constants, answer);
  /* What rests on a wrong guess must be asked again. */
  else if (*answer == GUESSED)
    while (f->constants.count > older)
      *f->constants.at[--f->constants.count] = 0;
  *answer = (signed char)(all + 1);
  return all;
}
