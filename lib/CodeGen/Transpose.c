/* Turns rows of memory into vectors across them, and back, in registers.
 *
 * Short rows lie side by side in a vector, and each such square is transposed
 * on its own: first within pieces of 128 bits, and then piece for piece. Every
 * processor has those shuffles. */
#include "Emitter.h"
#include <stdlib.h>
#include <string.h>

int polly_transpose_count(const struct polly_emitter *e,
                          const struct polly_cell *cell) {
  struct polly_shape shape = e->block->shape;
  struct polly_type type = cell->reference->type;
  int count = shape.copies < shape.lanes ? shape.copies : shape.lanes;
  long lane_step = polly_cell_step(cell, POLLY_LANE);
  bool suits = !cell->is_irregular && count > 1 && !(count & (count - 1)) &&
               shape.copies % count == 0 &&
               (!cell->guard || polly_can_mask(e->target, type.bits)) &&
               type.bits == 8 * type.bytes &&
               labs(polly_cell_step(cell, POLLY_COPY)) == type.bytes &&
               labs(lane_step) >= (long)count * type.bytes;
  return suits ? count : 0;
}

enum { PIECE_BITS = 128 };

/* Within each `span` lanes: the lower or upper halves of two vectors, in turns.
 */
static LLVMValueRef zip(const struct polly_emitter *e, LLVMValueRef first,
                        LLVMValueRef second, int span, int half) {
  int lanes[POLLY_MAX_LANES], width = polly_lane_count(first);
  for (int l = 0; l < width; l++)
    lanes[l] = l - l % span + (half * span + l % span) / 2 + l % 2 * width;
  return polly_shuffle(e, first, second, lanes, width);
}

/* Within each `span` lanes: the even or odd pieces of one, then of the other.
 */
static LLVMValueRef unzip(const struct polly_emitter *e, LLVMValueRef first,
                          LLVMValueRef second, int span, int piece,
                          int parity) {
  int lanes[POLLY_MAX_LANES], width = polly_lane_count(first);
  for (int l = 0; l < width; l++) {
    int from = (l % span / piece * 2 + parity) * piece + l % piece;
    lanes[l] = l - l % span + from % span + from / span * width;
  }
  return polly_shuffle(e, first, second, lanes, width);
}

/* This is its own inverse. */
static void transpose(const struct polly_emitter *e, struct polly_matrix rows,
                      LLVMValueRef *vectors) {
  int count = rows.count, piece = PIECE_BITS / rows.cell->reference->type.bits;
  piece = piece < count ? piece : count;
  LLVMValueRef old[POLLY_MAX_LANES];
  for (int round = 1; round < count; round *= 2) {
    memcpy(old, vectors, count * sizeof(LLVMValueRef));
    for (int i = 0; i < count; i++) {
      int near = i - i % piece + i % piece / 2;
      int far = (i - i % piece) * 2 % count + i % piece;
      vectors[i] = round < piece
                       ? zip(e, old[near], old[near + piece / 2], piece, i % 2)
                       : unzip(e, old[far], old[far + piece], count, piece,
                               2 * i / count);
    }
  }
}

static bool is_reversed(struct polly_matrix rows) {
  return rows.are_copies && polly_cell_step(rows.cell, POLLY_COPY) < 0;
}

/* Between the order of the columns and that of memory. */
static void reorder(struct polly_matrix rows, LLVMValueRef *columns) {
  for (int i = 0; is_reversed(rows) && i < rows.count / 2; i++) {
    LLVMValueRef other = columns[rows.count - 1 - i];
    columns[rows.count - 1 - i] = columns[i];
    columns[i] = other;
  }
}

static struct polly_spot row_of(struct polly_matrix rows, int lane) {
  return (struct polly_spot){
      rows.spot.copy + (is_reversed(rows) ? rows.count - 1 : 0),
      rows.spot.lane + lane, rows.count, is_reversed(rows) ? -1 : 1};
}

static LLVMValueRef mask_of(struct polly_emitter *e, struct polly_matrix rows,
                            int lane) {
  return rows.are_copies
             ? polly_emit_mask(e, rows.cell->guard, row_of(rows, lane))
             : polly_lane(e, rows.mask, lane);
}

void polly_transpose_load(struct polly_emitter *e, struct polly_matrix rows,
                          LLVMValueRef *columns) {
  for (int i = 0; i < rows.count; i++) {
    LLVMValueRef parts[POLLY_MAX_LANES];
    for (int l = i; l < rows.spot.width; l += rows.count)
      parts[l / rows.count] = polly_transfer_load_row(
          e, rows.cell, row_of(rows, l), mask_of(e, rows, l));
    columns[i] = polly_concatenate(e, parts, rows.spot.width / rows.count);
  }
  transpose(e, rows, columns);
  reorder(rows, columns);
}

void polly_transpose_store(struct polly_emitter *e, struct polly_matrix rows,
                           LLVMValueRef *columns) {
  reorder(rows, columns);
  transpose(e, rows, columns);
  for (int l = 0; l < rows.spot.width; l++) {
    LLVMValueRef row = polly_slice(e, columns[l % rows.count], NULL,
                                   l - l % rows.count, rows.count);
    polly_transfer_store_row(e, rows.cell, row_of(rows, l), row,
                             mask_of(e, rows, l));
  }
}
