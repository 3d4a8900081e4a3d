/* Asks ahead for the lines of arrays that no inner cache holds. A register tile
 * has more rows, and does more with each line, than the processor's own
 * prefetcher keeps up with. */
#include "Emitter.h"
#include <math.h>
#include <stdlib.h>

enum { LINES_AHEAD = 8 };

/* Names the line that lies `bytes` after a cell. Near neighbours have the same.
 */
static struct polly_key line_of(const struct polly_emitter *e,
                                const struct polly_cell *cell,
                                struct polly_spot spot, long bytes) {
  enum { ROW_FACTOR = 1 << 10 };
  uintptr_t row = 0;
  for (int d = 0; d < cell->rank; d++) {
    long stride = cell->reference->subscripts[d].stride;
    long position = polly_cell_position(cell, spot, d);
    if (stride == POLLY_FAR)
      row = row * ROW_FACTOR + position;
    else
      bytes += position * stride;
  }
  long line = lround(floor((double)bytes / e->target->line_bytes + 0.25));
  return (struct polly_key){
      {POLLY_WORD(line_of), POLLY_WORD(cell->family), row, line}};
}

/* In a window that slides over the copies, only the last meets new rows. */
static bool follows_a_copy(const struct polly_emitter *e,
                           const struct polly_cell *cell,
                           struct polly_spot spot) {
  for (int d = 0; d + 1 < cell->rank; d++)
    if (cell->terms[d].per_copy && cell->terms[d].index.summands.count > 1)
      return spot.copy + 1 < e->block->shape.copies;
  return false;
}

void polly_prefetch(struct polly_emitter *e, const struct polly_cell *cell,
                    struct polly_spot spot, LLVMValueRef address, long bytes) {
  enum { TO_READ = 0, INTO_L1 = 3, DATA = 1 };
  long line = e->target->line_bytes,
       ahead = (bytes < 0 ? -1 : 1) * LINES_AHEAD * line;
  if (!cell->is_streamed || follows_a_copy(e, cell, spot))
    return;
  for (long at = 0; at < labs(bytes); at += line) {
    struct polly_key key = line_of(e, cell, spot, at);
    if (polly_recall(e, key))
      continue;
    LLVMValueRef operands[] = {
        polly_advance(e, address, polly_i64(e, at + ahead)),
        LLVMConstInt(e->i32, TO_READ, false),
        LLVMConstInt(e->i32, INTO_L1, false),
        LLVMConstInt(e->i32, DATA, false)};
    polly_remember(
        e, key,
        polly_in_scope(e, cell,
                       polly_intrinsic_of(e, "llvm.prefetch", operands, 4)));
  }
}
