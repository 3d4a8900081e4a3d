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
