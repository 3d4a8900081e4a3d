/* Which references the processor's own prefetcher does not keep up with. */
#include "polly/Ast.h"
#include "polly/Bundle.h"
#include <stdlib.h>

enum { NEXT_ROW_BYTES = 256 };

/* Lanes with gaps between them use up lines faster than L2 sends them unasked.
 */
static bool has_gaps(const struct polly_path *path,
                     const struct polly_reference *reference) {
  int vector = polly_path_find(path, POLLY_VECTOR);
  long step = vector == POLLY_NONE
                  ? 0
                  : labs(reference->steps[path->bindings[vector]->counter]);
  return step > reference->type.bytes &&
         step <= (long)POLLY_MAX_INTERLEAVE * reference->type.bytes;
}

/* The processor follows a single row by itself. */
static bool crosses_rows(const struct polly_path *path,
                         const struct polly_reference *reference) {
  bool is_in_tile = false;
  for (int l = 0; l < path->depth; l++) {
    is_in_tile |= path->loops[l]->kind == POLLY_JAM ||
                  path->loops[l]->kind == POLLY_VECTOR;
    int counter = path->bindings[l]->counter;
    if (is_in_tile && counter != POLLY_NONE &&
        labs(reference->steps[counter]) > NEXT_ROW_BYTES)
      return true;
  }
  return false;
}

bool polly_is_streamed(const struct polly_path *path,
                       const struct polly_reference *reference) {
  static const double CACHED_BYTES = 1e6;
  const struct polly_piece *piece = path->leaf->piece;
  double bytes = reference->type.bytes;
  for (int c = 0; c < POLLY_MAX_DEPTH; c++)
    bytes *= reference->varies & POLLY_BIT(c) ? piece->extents[c] : 1;
  /* The outermost loop may be far longer than planning assumes. */
  bool is_large = bytes > CACHED_BYTES ||
                  (reference->varies & ~piece->known & POLLY_BIT(0));
  /* Tiles that lean use most lines again while they are in L2. */
  return is_large &&
         (has_gaps(path, reference) ||
          (crosses_rows(path, reference) && !polly_path_leans(path)));
}
