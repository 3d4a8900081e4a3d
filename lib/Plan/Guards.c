/* Which operations need their guards. */
#include "polly/Piece.h"

/* Memory is mapped in pages, none of which is smaller than this. */
enum { NEARBY_BYTES = 256 };

static bool is_plain(const struct polly_reference *reference) {
  if (!reference || !reference->access || !reference->access->subscripts)
    return false;
  for (int d = 0; d < reference->rank; d++) {
    isl_aff *subscript = isl_multi_aff_get_at(reference->access->subscripts, d);
    bool has_divisions = isl_aff_dim(subscript, isl_dim_div) != 0;
    isl_aff_free(subscript);
    if (has_divisions)
      return false;
  }
  return true;
}

/* How many bytes `b` lies after `a` in the same row, or POLLY_FAR. */
static long bytes_between(const struct polly_reference *a,
                          const struct polly_reference *b) {
  if (!is_plain(a) || !is_plain(b) || !polly_same_array(a, b) ||
      a->type.bytes != b->type.bytes)
    return POLLY_FAR;
  long bytes = 0;
  for (int d = 0; d < a->rank; d++) {
    isl_aff *gap = isl_aff_sub(isl_multi_aff_get_at(b->access->subscripts, d),
                               isl_multi_aff_get_at(a->access->subscripts, d));
    bool is_constant = isl_aff_is_cst(gap) == isl_bool_true;
    isl_aff_free(gap);
    long cells = b->subscripts[d].constant - a->subscripts[d].constant;
    long stride = a->subscripts[d].stride;
    if (!is_constant ||
        (cells && (stride > NEARBY_BYTES || stride < 0 ||
                   cells > NEARBY_BYTES || -cells > NEARBY_BYTES)))
      return POLLY_FAR;
    bytes += cells ? cells * stride : 0;
  }
  return bytes;
}

/* A cell between two close ones that are always accessed exists too. */
static bool is_surrounded(const struct polly_work *work,
                          const struct polly_reference *read) {
  bool has_before = false, has_after = false;
  for (int i = 0; i <= work->op_count; i++) {
    int guard = i < work->op_count ? work->ops[i].guard : work->guard;
    long bytes = guard == POLLY_NONE
                     ? bytes_between(read, polly_work_reference(work, i))
                     : POLLY_FAR;
    has_before |= bytes <= 0 && bytes >= -NEARBY_BYTES;
    has_after |= bytes >= 0 && bytes <= NEARBY_BYTES;
  }
  return has_before && has_after;
}

static int narrowest_guarded(const struct polly_work *work) {
  int bits = 0;
  for (int i = 0; i <= work->op_count; i++) {
    const struct polly_reference *reference = polly_work_reference(work, i);
    int guard = i < work->op_count ? work->ops[i].guard : work->guard;
    if (reference && !reference->temporary && guard != POLLY_NONE &&
        (!bits || reference->type.bits < bits))
      bits = reference->type.bits;
  }
  return bits;
}

void polly_work_settle_guards(struct polly_work *work) {
  work->source_mask_bits = narrowest_guarded(work);
  for (int i = 0; i < work->op_count; i++) {
    struct polly_op *op = &work->ops[i];
    if (op->opcode == POLLY_OP_LOAD && op->guard != POLLY_NONE &&
        is_surrounded(work, polly_work_read(work, i)))
      op->guard = POLLY_NONE;
    /* A value with no vector type is recomputed by each use, so a use must not
     * run where the value is not wanted. */
    for (int j = 0; op->opcode == POLLY_OP_SCALAR && j < op->operand_count; j++)
      if (op->guard == POLLY_NONE &&
          work->ops[op->operands[j]].type.kind == POLLY_TYPE_OTHER)
        op->guard = work->ops[op->operands[j]].guard;
  }
  work->mask_bits = narrowest_guarded(work);
}
