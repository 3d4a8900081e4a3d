/* Turns rows of memory into vectors across them, and back, in registers.
 *
 * Laid end to end, the rows are a matrix in row-major order. Separating its
 * even and odd elements rotates each element's index by one bit, so a few such
 * rounds give column-major order. */
#include "Emitter.h"
#include <stdlib.h>

int polly_transpose_count(const struct polly_emitter *e,
                          const struct polly_cell *cell) {
  struct polly_shape shape = e->block->shape;
  struct polly_type type = cell->reference->type;
  int count = shape.copies < shape.lanes ? shape.copies : shape.lanes;
  long lane_step = polly_cell_step(cell, POLLY_LANE);
  bool suits = count > 1 && !(count & (count - 1)) &&
               shape.copies % count == 0 &&
               (!cell->guard || polly_can_mask(e->target, type.bits)) &&
               type.bits == 8 * type.bytes &&
               labs(polly_cell_step(cell, POLLY_COPY)) == type.bytes &&
               labs(lane_step) >= (long)count * type.bytes;
  return suits ? count : 0;
}

static LLVMValueRef pick(const struct polly_emitter *e, LLVMValueRef first,
                         LLVMValueRef second, int start, int step, int width) {
  int lanes[POLLY_MAX_LANES];
  for (int l = 0; l < width; l++)
    lanes[l] = start + l * step;
  return polly_shuffle(e, first, second, lanes, width);
}

static LLVMValueRef zip(const struct polly_emitter *e, LLVMValueRef first,
                        LLVMValueRef second, int start) {
  int lanes[POLLY_MAX_LANES], width = polly_lane_count(first);
  for (int l = 0; l < width; l++)
    lanes[l] = start + l / 2 + l % 2 * width;
  return polly_shuffle(e, first, second, lanes, width);
}

/* Puts the copy with the lowest address first, and returns the first row. */
static struct polly_spot in_memory_order(const struct polly_cell *cell,
                                         struct polly_spot spot,
                                         LLVMValueRef *columns, int count) {
  spot.width = count;
  spot.row_step = polly_cell_step(cell, POLLY_COPY) > 0 ? 1 : -1;
  if (spot.row_step > 0)
    return spot;
  for (int i = 0; columns && i < count / 2; i++) {
    LLVMValueRef other = columns[count - 1 - i];
    columns[count - 1 - i] = columns[i];
    columns[i] = other;
  }
  spot.copy += count - 1;
  return spot;
}

void polly_transpose_load(struct polly_emitter *e,
                          const struct polly_cell *cell, struct polly_spot spot,
                          LLVMValueRef *columns) {
  int count = polly_transpose_count(e, cell), width = spot.width;
  LLVMValueRef rows[POLLY_MAX_LANES] = {0};
  struct polly_spot row = in_memory_order(cell, spot, NULL, count);
  for (int l = 0; l < width; l++, row.lane++)
    rows[l] = polly_transfer_load_row(e, cell, row);
  for (int length = 2 * count, left = width / 2; length <= width;
       length *= 2, left /= 2)
    for (int i = 0; i < left; i++)
      rows[i] = pick(e, rows[i + i], rows[i + i + 1], 0, 1, length);
  for (int round = 1; round < count; round *= 2) {
    for (int i = 0; i < count; i++) {
      int pair = 2 * i % count;
      columns[i] = pick(e, rows[pair], rows[pair + 1], 2 * i / count, 2, width);
    }
    for (int i = 0; i < count; i++)
      rows[i] = columns[i];
  }
  in_memory_order(cell, spot, columns, count);
}

void polly_transpose_store(struct polly_emitter *e,
                           const struct polly_cell *cell,
                           struct polly_spot spot, LLVMValueRef *columns) {
  int count = polly_transpose_count(e, cell), width = spot.width;
  struct polly_spot row = in_memory_order(cell, spot, columns, count);
  LLVMValueRef rows[POLLY_MAX_LANES] = {0};
  for (int round = 1; round < count; round *= 2) {
    for (int i = 0; i < count; i++)
      rows[i] =
          zip(e, columns[i / 2], columns[(i + count) / 2], i % 2 * width / 2);
    for (int i = 0; i < count; i++)
      columns[i] = rows[i];
  }
  for (int l = 0; l < width; l++, row.lane++)
    polly_transfer_store_row(
        e, cell, row,
        pick(e, rows[l * count / width], NULL, l * count % width, 1, count));
}
