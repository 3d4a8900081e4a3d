/* What it takes to move cells between memory and the lanes of vectors. */
#include "Block.h"
#include "polly/Bundle.h"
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
      polly_fields_add(&fields,
                       polly_distance(reference, is_write ? work->write
                                                          : work->reads.at[i]));
  }
  return polly_bundle_of(&fields, block->target);
}

static bool is_left_to_llvm(const struct block *block) {
  return polly_path_find(block->leaves->path, POLLY_VECTOR) == POLLY_NONE;
}

static double lanes_apart(const struct roles *roles,
                          const struct polly_reference *reference) {
  return fabs((double)reference->steps[roles->vector]) / reference->type.bytes;
}

/* For one vector of adjacent cells, which may straddle two cache lines. */
static double vector_transfers(const struct block *block,
                               const struct polly_reference *reference) {
  return block->lanes * reference->type.bytes >= block->target->line_bytes &&
                 !reference->temporary
             ? 1.7
             : 1;
}

/* Would LLVM move fields one by one? It interleaves only in a loop that
 * it does not know to be short. */
static bool is_gathered(const struct block *block, const struct roles *roles,
                        const struct polly_reference *reference) {
  return is_left_to_llvm(block) &&
         (lanes_apart(roles, reference) > POLLY_MAX_INTERLEAVE ||
          roles->piece->extents[roles->vector] <= 2 * block->lanes);
}

/* Cells that are adjacent neither by lane nor by copy. */
static void add_strided(const struct block *block, const struct roles *roles,
                        const struct polly_reference *reference, double count,
                        struct usage *usage, double *transfers) {
  struct polly_bundle bundle =
      bundle_of(block, roles, reference, transfers == &usage->stores);
  double apart = lanes_apart(roles, reference), masked = block->leaves->masked;
  bool is_scattered =
      bundle.members > 1 && is_gathered(block, roles, reference);
  bool is_full = bundle.is_interleaved && bundle.members == bundle.count;
  if (bundle.members > 1 &&
      (!is_left_to_llvm(block) || (is_full && !is_scattered))) {
    *transfers += count * bundle.transfers * (1 + masked);
    /* With no copies to share them, LLVM cancels many of the shuffles. */
    usage->shuffles += count * bundle.shuffles *
                       (is_left_to_llvm(block) && apart > 4 ? 0.4 : 1);
  } else if (apart <= 4 &&
             polly_can_mask(block->target, reference->type.bits)) {
    *transfers += count * vector_transfers(block, reference) * apart;
    usage->shuffles += count * apart;
  } else {
    /* Gather and scatter instructions are slow. We use them under a mask, and
     * LLVM for large structures. */
    if (is_scattered && block->target->vector_bits == 512)
      masked = 1;
    *transfers += count * block->lanes * (1 + 6 * masked);
    usage->shuffles += count * block->lanes;
  }
}

/* Each store to a row waits for its line, and for two on a wavefront. It waits
 * far longer once the rows outnumber the ways of their set in L1. */
static double row_store_cycles(const struct block *block) {
  static const double LINE_CYCLES = 6, EDGE_CYCLES = 15, OTHER_WAYS = 1.5;
  const struct polly_trips *leaf = block->leaves;
  double lines = polly_path_is_wavefront(leaf->path) ? 1.5 : 1;
  double crowd = block->lanes * block->vectors / (POLLY_L1_WAYS - OTHER_WAYS);
  double waits = leaf->is_crowded ? lines * fmax(1, pow(crowd, 1.5))
                                  : fmax(lines, 0.3 * crowd);
  return LINE_CYCLES * waits + EDGE_CYCLES * leaf->masked;
}

static bool has_window(const struct block *block,
                       const struct polly_reference *read) {
  return !is_left_to_llvm(block) &&
         polly_can_pick(block->target, read->type, block->lanes);
}

static void add_window(double count, struct usage *usage) {
  usage->loads += 3 * count;
  usage->shuffles += 6 * count;
  usage->arithmetic += 7 * count;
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
  double apart = lanes_apart(roles, reference),
         each = vector_transfers(block, reference);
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
    double rows = count * lanes / square;
    /* At an edge, each row has a test of its own. */
    usage->arithmetic += 8 * rows * block->leaves->masked;
    if (transfers == &usage->stores && !reference->temporary &&
        apart * reference->type.bytes > block->target->line_bytes)
      usage->waits += rows * row_store_cycles(block);
  } else if (transfers == &usage->loads &&
             polly_is_stretched(reference, roles->vector) &&
             has_window(block, reference)) {
    /* Any other subscript is worked out in 64 bits, and then tested. */
    bool is_slow = reference->subscripts[reference->rank - 1].slow &
                   POLLY_BIT(roles->vector);
    add_window(is_slow ? count : 4 * count, usage);
  } else {
    add_strided(block, roles, reference, count, usage, transfers);
  }
}

void polly_add_look_up(const struct block *block, const struct roles *roles,
                       int index, double count, struct usage *usage) {
  const struct polly_work *work = roles->piece->work;
  const struct polly_reference *read = polly_work_read(work, index);
  int lanes = lanes_of(block, roles, work->varies[index]);
  enum polly_layout layout = polly_look_up_layout(work, index, roles->vector);
  usage->arithmetic += count * work->ops[index].operand_count / 4;
  if (lanes == 1) {
    usage->loads += count;
  } else if (layout == POLLY_ADJACENT) {
    usage->loads += count * vector_transfers(block, read);
  } else if (layout == POLLY_NEAR && has_window(block, read)) {
    add_window(count, usage);
  } else {
    usage->loads += count * lanes;
    usage->shuffles += 2 * count * lanes;
  }
}
