#include "polly/Bundle.h"
#include <math.h>
#include <stdlib.h>
#include <string.h>

long polly_distance(const struct polly_reference *a,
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

bool polly_write_one_structure(const struct polly_piece *a,
                               const struct polly_piece *b) {
  const struct polly_reference *write = a->work->write;
  int depth = a->statement->depth;
  if (!depth || depth != b->statement->depth ||
      polly_shared_depth(a->statement, b->statement) < depth || a->is_border ||
      b->is_border)
    return false;
  long bytes = labs(polly_distance(write, b->work->write)), step = POLLY_FAR;
  for (int c = 0; c < depth; c++)
    if (write->steps[c] && labs(write->steps[c]) < step)
      step = labs(write->steps[c]);
  return bytes && bytes < step && step != POLLY_FAR &&
         bytes <= (long)POLLY_MAX_PIECES * write->type.bytes;
}

int polly_fields_add(struct polly_fields *fields, long bytes_away) {
  if (bytes_away % fields->bytes ||
      labs(bytes_away / fields->bytes) > POLLY_FIELD_REACH)
    return POLLY_NONE;
  int index = POLLY_FIELD_REACH + (int)(bytes_away / fields->bytes);
  fields->used[index] = true;
  return index;
}

bool polly_fields_have(const struct polly_fields *fields, int offset) {
  return abs(offset) <= POLLY_FIELD_REACH &&
         fields->used[POLLY_FIELD_REACH + offset];
}

/* An access as long as a cache line nearly always straddles two. */
static double transfer_cost(const struct polly_target *target, int bytes) {
  return bytes >= target->line_bytes ? 1.7 : 1;
}

/* A run of cells is cut into the longest rows that fit, from its start. */
static struct polly_bundle row_around(const struct polly_fields *fields,
                                      const struct polly_target *target,
                                      int offset) {
  int first = offset, end = offset + 1, count = fields->lanes;
  while (polly_fields_have(fields, first - 1))
    first--;
  while (polly_fields_have(fields, end))
    end++;
  for (;; first += count) {
    while (first + count > end)
      count /= 2;
    if (offset < first + count)
      break;
  }
  double rows = (double)fields->lanes / count;
  return (struct polly_bundle){
      .first = first,
      .count = count,
      .members = count,
      .transfers = rows * transfer_cost(target, count * fields->bytes),
      .shuffles = log2(count) + (rows - 1) / 2};
}

static struct polly_bundle interleaved(const struct polly_fields *fields,
                                       const struct polly_target *target,
                                       int stride) {
  int lowest = -POLLY_FIELD_REACH;
  while (!polly_fields_have(fields, lowest))
    lowest++;
  struct polly_bundle bundle = {
      .is_interleaved = true, .first = lowest % stride, .count = stride};
  for (int i = 0; i < stride; i++)
    bundle.members += polly_fields_have(fields, bundle.first + i);
  double vectors =
      ceil(8.0 * stride * fields->lanes * fields->bytes / target->vector_bits);
  bundle.transfers =
      vectors * transfer_cost(target, target->vector_bits / 8) / bundle.members;
  /* Before AVX-512, no one instruction picks freely from two vectors. */
  bundle.shuffles = fmax(1, fmin(vectors, fields->lanes) - 1) *
                    (target->vector_bits < 512 ? 2 : 1);
  return bundle;
}

static double cost_of(struct polly_bundle bundle) {
  return bundle.transfers + bundle.shuffles;
}

struct polly_bundle polly_bundle_of(const struct polly_fields *fields,
                                    const struct polly_target *target) {
  struct polly_bundle row = row_around(fields, target, 0);
  long stride = labs(fields->step) / fields->bytes;
  if (fields->step % fields->bytes || stride < 2 ||
      stride > POLLY_MAX_INTERLEAVE)
    return row;
  struct polly_bundle whole = interleaved(fields, target, (int)stride);
  if (whole.members < stride && !polly_can_mask(target, 8 * fields->bytes))
    return row;
  double by_rows = 0;
  for (int i = whole.first; i < whole.first + whole.count; i++)
    if (polly_fields_have(fields, i))
      by_rows += cost_of(row_around(fields, target, i));
  return whole.members * cost_of(whole) <= by_rows ? whole : row;
}
