/* Which operations need their guards. */
#include "polly/Piece.h"

static int narrowest_guarded(const struct polly_work *work, bool in_source) {
  int bits = 0;
  for (int i = 0; i <= work->op_count; i++) {
    const struct polly_reference *reference = polly_work_reference(work, i);
    int guard = i < work->op_count ? work->ops[i].guard : work->guard;
    bool is_masked = guard != POLLY_NONE || (in_source && i < work->op_count &&
                                             work->ops[i].was_guarded);
    if (reference && !reference->temporary && is_masked &&
        (!bits || reference->type.bits < bits))
      bits = reference->type.bits;
  }
  return bits;
}

/* Does the operation change with what it reads from memory? */
static const bool *follow_data(struct polly_arena *arena,
                               const struct polly_work *work) {
  bool *is_data = POLLY_NEW(arena, bool, work->op_count);
  for (int i = 0; i < work->op_count; i++) {
    is_data[i] = polly_work_read(work, i) && work->varies[i];
    for (int j = 0; j < work->ops[i].operand_count; j++)
      is_data[i] |= is_data[work->ops[i].operands[j]];
  }
  return is_data;
}

const bool *polly_work_rare_operations(struct polly_arena *arena,
                                       const struct polly_work *work) {
  const bool *is_data = follow_data(arena, work);
  bool *is_rare = POLLY_NEW(arena, bool, work->op_count + 1);
  bool *decides = POLLY_NEW(arena, bool, work->op_count);
  is_rare[work->op_count] = work->guard != POLLY_NONE && is_data[work->guard];
  if (is_rare[work->op_count])
    decides[work->guard] = true;
  for (int i = work->op_count - 1; i >= 0; i--) {
    const struct polly_op *op = &work->ops[i];
    is_rare[i] =
        (is_rare[work->op_count] && !decides[i]) ||
        (work->live[i] && op->guard != POLLY_NONE && is_data[op->guard]);
    for (int j = 0; j < op->operand_count; j++)
      decides[op->operands[j]] |= decides[i];
  }
  return is_rare;
}

void polly_work_settle_guards(struct polly_work *work) {
  work->source_mask_bits = narrowest_guarded(work, true);
  for (int i = 0; i < work->op_count; i++) {
    struct polly_op *op = &work->ops[i];

    /* A value with no vector type is recomputed by each use, so a use must not
     * run where the value is not wanted. */
    for (int j = 0; op->opcode == POLLY_OP_SCALAR && j < op->operand_count; j++)
      if (op->guard == POLLY_NONE &&
          work->ops[op->operands[j]].type.kind == POLLY_TYPE_OTHER)
        op->guard = work->ops[op->operands[j]].guard;
  }
  work->mask_bits = narrowest_guarded(work, false);
}
