/* Where the cells of a look-up lie, from one lane to the next. */
#include "polly/Piece.h"

/* Does it follow the counter without leaps? Tables and the products of
 * integers, which pick rows or wrap around, are taken to leap. */
static bool is_smooth(const struct polly_work *work, int index, int counter,
                      int *budget) {
  const struct polly_op *op = &work->ops[index];
  if (!(work->varies[index] & POLLY_BIT(counter)))
    return true;
  bool holds =
      --*budget > 0 && !polly_work_read(work, index) &&
      (op->opcode != POLLY_OP_MUL || op->type.kind == POLLY_TYPE_FLOAT);
  for (int i = 0; holds && i < op->operand_count; i++)
    holds = is_smooth(work, op->operands[i], counter, budget);
  return holds;
}

enum polly_layout polly_look_up_layout(const struct polly_work *work, int index,
                                       int counter) {
  enum { MOST_BYTES_APART = 4, MOST_CELLS_APART = 2 };
  const struct polly_op *op = &work->ops[index];
  const struct polly_reference *read = polly_work_read(work, index);
  if (counter == POLLY_NONE)
    return POLLY_SCATTERED;
  int budget = 64, moving = 0;
  bool is_near = !read->steps[counter];
  for (int i = 0; i < op->operand_count; i++) {
    int64_t scale = read->access->scales[i];
    if (!(work->varies[op->operands[i]] & POLLY_BIT(counter)))
      continue;
    moving++;
    is_near &= scale > 0 && scale % read->type.bytes == 0 &&
               (scale <= MOST_BYTES_APART ||
                scale / read->type.bytes <= MOST_CELLS_APART) &&
               is_smooth(work, op->operands[i], counter, &budget);
  }
  if (!moving && read->steps[counter] == read->type.bytes)
    return POLLY_ADJACENT;
  return moving == 1 && is_near ? POLLY_NEAR : POLLY_SCATTERED;
}

bool polly_can_pick(const struct polly_target *target, struct polly_type type,
                    int lanes) {
  int bits = lanes * (type.bits < 32 ? 32 : type.bits);
  return type.bits == 8 * type.bytes && type.bytes <= 8 &&
         polly_can_mask(target, type.bits) && bits >= 256 &&
         bits <= target->vector_bits && bits <= target->permuted_bits;
}

bool polly_is_stretched(const struct polly_reference *reference, int counter) {
  int last = reference->rank - 1;
  bool holds = last >= 0 && counter != POLLY_NONE && !reference->expansion &&
               reference->steps[counter] == POLLY_FAR &&
               reference->subscripts[last].stride == reference->type.bytes;
  for (int d = 0; holds && d < last; d++)
    holds = !reference->subscripts[d].coefficients[counter];
  return holds;
}
