/* What it takes to move cells between memory and the lanes of vectors. */
#include "Block.h"
#include "polly/Bundle.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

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

/* How many bytes `b` lies after `a` in every instance, or POLLY_FAR. */
static long distance(const struct polly_reference *a,
                     const struct polly_reference *b) {
  if (!polly_same_array(a, b) || a->type.kind != b->type.kind ||
      a->type.bits != b->type.bits || a->rank != b->rank ||
      memcmp(a->steps, b->steps, sizeof a->steps) != 0)
    return POLLY_FAR;
  long bytes = 0;
  for (int d = 0; d < a->rank; d++) {
    long cells = b->subscripts[d].constant - a->subscripts[d].constant;
    long stride = a->subscripts[d].stride;
    if (cells && (labs(cells) > POLLY_FIELD_REACH || stride == POLLY_FAR))
      return POLLY_FAR;
    bytes += cells * stride;
  }
  return bytes;
}

static struct polly_bundle bundle_of(const struct block *block,
                                     const struct roles *roles,
                                     const struct polly_reference *reference,
                                     bool is_write) {
  struct polly_fields fields = {reference->type.bytes,
                                reference->steps[roles->vector],
                                .lanes = block->lanes};
  polly_fields_add(&fields, 0);
  for (int l = 0; l < block->count; l++) {
    const struct polly_work *work = block->leaves[l].path->leaf->piece->work;
    for (int i = 0; i < (is_write ? 1 : work->reads.count); i++)
      polly_fields_add(
          &fields,
          distance(reference, is_write ? work->write : work->reads.at[i]));
  }
  return polly_bundle_of(&fields, block->target);
}

/* LLVM's vectorizer can be relied on only for fields with no gap, and only in a
 * loop that it does not know to be short. */
static bool is_possible(const struct block *block, const struct roles *roles,
                        struct polly_bundle bundle) {
  if (polly_path_find(block->leaves->path, POLLY_VECTOR) != POLLY_NONE)
    return bundle.members > 1;
  return bundle.is_interleaved && bundle.members == bundle.count &&
         roles->piece->extents[roles->vector] > 2 * block->lanes;
}

static bool add_bundled(const struct block *block, const struct roles *roles,
                        const struct polly_reference *reference, double count,
                        struct usage *usage, double *transfers) {
  struct polly_bundle bundle =
      bundle_of(block, roles, reference, transfers == &usage->stores);
  if (!is_possible(block, roles, bundle))
    return false;
  *transfers += count * bundle.transfers * (1 + block->leaves->masked);
  usage->shuffles += count * bundle.shuffles;
  return true;
}

void polly_add_transfer(const struct block *block, const struct roles *roles,
                        const struct polly_reference *reference, double count,
                        struct usage *usage, double *transfers) {
  int lanes = lanes_of(block, roles, reference->varies);
  if (lanes == 1 || !count) {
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
  } else if (add_bundled(block, roles, reference, count, usage, transfers)) {
    return;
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
