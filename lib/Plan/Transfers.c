/* What it takes to move cells between memory and the lanes of vectors. */
#include "Block.h"
#include <math.h>
#include <stdlib.h>

/* Stores cannot wait to be transposed if another read might need them. */
static bool is_entangled(const struct roles *roles,
                         const struct polly_reference *reference) {
  const struct polly_work *work = roles->piece->work;
  if (!polly_same_array(reference, work->write) ||
      !(work->write->varies & POLLY_BIT(roles->jam)))
    return false;
  for (int i = 0; i < work->op_count; i++) {
    const struct polly_reference *read = polly_work_read(work, i);
    if (read && polly_same_array(read, work->write) &&
        read->varies != work->write->varies)
      return true;
  }
  return false;
}

void polly_add_transfer(const struct block *block, const struct roles *roles,
                        const struct polly_reference *reference, double count,
                        struct usage *usage, double *transfers) {
  int lanes = lanes_of(block, roles, reference->varies);
  if (lanes == 1) {
    *transfers += count;
    return;
  }
  long bytes = reference->type.bytes;
  double apart = fabs((double)reference->steps[roles->vector]) / (double)bytes;
  bool crosses_lines =
      lanes * bytes >= block->target->line_bytes && !reference->temporary;
  double each = crosses_lines ? 1.7 : 1;
  int square = block->copies < lanes ? block->copies : lanes;
  if (apart == 1) {
    *transfers += count * each;
    usage->shuffles += reference->steps[roles->vector] < 0 ? count : 0;
  } else if (square > 1 && !(square & (square - 1)) &&
             block->copies % square == 0 && !is_entangled(roles, reference) &&
             apart >= square && labs(reference->steps[roles->jam]) == bytes) {
    *transfers += count * (square < lanes ? (double)lanes / square : each) *
                  (1 + block->leaves->masked);
    usage->shuffles += count * (log2(square) + (square < lanes));
  } else if (apart <= 4 &&
             polly_can_mask(block->target, reference->type.bits)) {
    *transfers += count * each * apart;
    usage->shuffles += count * apart;
  } else {
    /* Under a mask these are gather and scatter instructions, which are slow.
     */
    *transfers += count * lanes * (1 + 6 * block->leaves->masked);
    usage->shuffles += count * lanes;
  }
}
