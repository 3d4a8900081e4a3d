/* The loads and stores that suit the way a cell moves from lane to lane. No
 * byte is touched that a masked-off instance alone would touch. */
#include "Emitter.h"
#include "polly/Build.h"
#include <stdlib.h>

/* A pack of doubles can have as many lanes as its kernel has bytes. */
enum { SPARE_BYTES = POLLY_MAX_LANES * 8, MAX_ALIGNMENT = 16 };

static unsigned alignment_of(const struct polly_cell *cell) {
  int bytes = cell->reference->type.bytes;
  int alignment =
      cell->storage ? bytes & -bytes : cell->reference->access->alignment;
  return alignment < MAX_ALIGNMENT ? alignment : MAX_ALIGNMENT;
}

/* In scratch memory, an integer of odd size fills its bytes. */
static LLVMTypeRef element_type(const struct polly_emitter *e,
                                const struct polly_cell *cell) {
  struct polly_type type = cell->reference->type;
  if (cell->storage && type.kind == POLLY_TYPE_INTEGER)
    type.bits = 8 * type.bytes;
  return polly_scalar_type(e, type);
}

static LLVMValueRef as_type(const struct polly_emitter *e, LLVMValueRef value,
                            LLVMTypeRef type) {
  if (LLVMGetTypeKind(type) != LLVMIntegerTypeKind)
    return value;
  return LLVMBuildIntCast2(e->builder, value,
                           polly_widened(type, polly_lane_count(value)), false,
                           "");
}

static LLVMValueRef pointer_to(const struct polly_emitter *e,
                               LLVMValueRef address, LLVMTypeRef type) {
  if (polly_lane_count(address) == 1)
    return LLVMBuildPointerCast(e->builder, address, LLVMPointerType(type, 0),
                                "");
  return LLVMBuildPointerCast(
      e->builder, address,
      LLVMVectorType(LLVMPointerType(LLVMGetElementType(type), 0),
                     polly_lane_count(address)),
      "");
}

/* Memory for an access that must not happen, big enough for any vector. */
static LLVMValueRef nowhere(struct polly_emitter *e) {
  if (!e->nowhere)
    e->nowhere = polly_stack_slot(e, LLVMArrayType(e->i8, SPARE_BYTES));
  LLVMSetAlignment(e->nowhere, MAX_ALIGNMENT);
  return LLVMBuildPointerCast(e->builder, e->nowhere, e->byte_pointer, "");
}

/* LLVM for x86 goes wrong with some masks that it knows. In 22 a truncating
 * store of one lane becomes a store of the wider element. A load may become a
 * whole one: before AVX-512 if its width is odd, and with it if it is folded
 * into an operation of the same mask and then taken out again. */
static LLVMValueRef obscured(struct polly_emitter *e, LLVMValueRef mask) {
  LLVMTypeRef type = LLVMIntTypeInContext(e->context, polly_lane_count(mask));
  LLVMValueRef all = LLVMBuildBitCast(e->builder, polly_hidden_ones(e, type),
                                      LLVMTypeOf(mask), "");
  return LLVMBuildAnd(e->builder, mask, all, "");
}

static LLVMValueRef load(struct polly_emitter *e, const struct polly_cell *cell,
                         LLVMTypeRef type, LLVMValueRef address,
                         LLVMValueRef mask) {
  unsigned alignment = cell ? alignment_of(cell) : 1;
  /* A register tile would need a branch for each of its many scalars. */
  if (mask && polly_lane_count(mask) == 1 &&
      LLVMGetTypeKind(type) != LLVMVectorTypeKind &&
      (!cell || cell->reference->type.bytes <= SPARE_BYTES) &&
      e->block->shape.copies * e->block->shape.lanes > 1) {
    address = polly_select(e, mask, address, nowhere(e));
    mask = NULL;
  }
  address = pointer_to(e, address, type);
  bool is_odd = __builtin_popcount(polly_lane_count(mask)) > 1;
  if ((is_odd && e->target->vector_bits < 512) ||
      (polly_lane_count(mask) > 1 && e->target->folds_masked_loads))
    mask = obscured(e, mask);
  if (polly_lane_count(mask) > 1)
    return polly_in_scope(
        e, cell,
        polly_build_masked_load(e->builder, type, address, alignment, mask));
  struct polly_detour detour = polly_detour_begin(e, mask);
  LLVMValueRef value = LLVMBuildLoad2(e->builder, type, address, "");
  LLVMSetAlignment(value, alignment);
  return polly_detour_end(e, detour, polly_in_scope(e, cell, value), NULL);
}

static void store(struct polly_emitter *e, const struct polly_cell *cell,
                  LLVMValueRef value, LLVMValueRef address, LLVMValueRef mask) {
  address = pointer_to(e, address, LLVMTypeOf(value));
  if (polly_lane_count(mask) > 1) {
    if (cell->reference->type.kind == POLLY_TYPE_INTEGER &&
        cell->reference->type.bits < 64)
      mask = obscured(e, mask);
    polly_in_scope(e, cell,
                   polly_build_masked_store(e->builder, value, address,
                                            alignment_of(cell), mask));
    return;
  }
  struct polly_detour detour = polly_detour_begin(e, mask);
  LLVMSetAlignment(
      polly_in_scope(e, cell, LLVMBuildStore(e->builder, value, address)),
      alignment_of(cell));
  polly_detour_end(e, detour, NULL, NULL);
}

LLVMValueRef polly_transfer_load_pointer(struct polly_emitter *e,
                                         LLVMValueRef address,
                                         LLVMValueRef mask) {
  return load(e, NULL, e->byte_pointer, address, mask);
}

/* An access with no lane on cannot fault, but takes a hundred cycles if its
 * page is missing, as a row beyond the array's may be. */
static LLVMValueRef row_address(struct polly_emitter *e,
                                const struct polly_cell *cell, int copy,
                                int lane, LLVMValueRef mask) {
  LLVMValueRef address = polly_address_of(e, cell, copy, lane, mask);
  if (polly_lane_count(mask) == 1)
    return address;
  return polly_select(e, polly_any(e, mask), address, nowhere(e));
}

/* How the lanes of some fields lie in one span of memory. */
struct span {
  const struct polly_cell *const
      *fields; /* NULL for a gap, but not the first */
  int interleave, lanes;
  bool is_reversed;
  LLVMValueRef address, mask;
};

static int place_in(const struct span *span, int field, int lane) {
  return field +
         span->interleave * (span->is_reversed ? span->lanes - 1 - lane : lane);
}

/* From the fields end to end in `all`, or from one vector for every field. */
static LLVMValueRef scatter_into(const struct polly_emitter *e,
                                 const struct span *span, LLVMValueRef all,
                                 bool clear_gaps) {
  int width = span->interleave * span->lanes, length = polly_lane_count(all);
  if (span->interleave == 1 && !span->is_reversed)
    return all;
  int *from = POLLY_NEW(e->arena, int, width),
      gap = clear_gaps ? length : POLLY_NONE;
  for (int f = 0, next = 0; f < span->interleave; f++)
    for (int l = 0; l < span->lanes; l++)
      from[place_in(span, f, l)] =
          !f || span->fields[f] ? next++ % length : gap;
  return polly_shuffle(e, all, LLVMConstNull(LLVMTypeOf(all)), from, width);
}

static struct span span_of(struct polly_emitter *e,
                           const struct polly_cell *const *fields,
                           struct polly_spot spot, LLVMValueRef mask) {
  const struct polly_cell *cell = fields[0];
  long step = polly_cell_step(cell, POLLY_LANE);
  struct span span = {fields, (int)(labs(step) / cell->reference->type.bytes),
                      spot.width, .is_reversed = step < 0};
  int lowest = spot.lane + (step < 0 ? spot.width - 1 : 0);
  span.address = polly_cell_has_rows(e, cell)
                     ? row_address(e, cell, spot.copy, lowest, mask)
                     : polly_address_of(e, cell, spot.copy, lowest, mask);
  polly_prefetch(e, cell, (struct polly_spot){spot.copy, lowest, spot.width, 0},
                 span.address, step * spot.width);
  bool has_gaps = false;
  for (int f = 1; f < span.interleave; f++)
    has_gaps |= !fields[f];
  if (has_gaps && !mask)
    mask = LLVMConstAllOnes(LLVMInt1TypeInContext(e->context));
  if (has_gaps)
    mask = polly_spread(e, mask, spot.width);
  span.mask =
      polly_lane_count(mask) > 1 ? scatter_into(e, &span, mask, true) : mask;
  return span;
}

void polly_transfer_load_span(struct polly_emitter *e,
                              const struct polly_cell *const *fields,
                              struct polly_spot spot, LLVMValueRef mask,
                              LLVMValueRef *values) {
  struct span span = span_of(e, fields, spot, mask);
  LLVMTypeRef type =
      LLVMVectorType(element_type(e, fields[0]), span.interleave * spot.width);
  LLVMValueRef all = values[0] =
      load(e, fields[0], type, span.address, span.mask);
  if (span.interleave == 1 && !span.is_reversed)
    return;
  for (int f = 0; f < span.interleave; f++) {
    int from[POLLY_MAX_LANES];
    for (int l = 0; l < spot.width; l++)
      from[l] = place_in(&span, f, l);
    values[f] =
        fields[f] ? polly_shuffle(e, all, NULL, from, spot.width) : NULL;
  }
}

void polly_transfer_store_span(struct polly_emitter *e,
                               const struct polly_cell *const *fields,
                               struct polly_spot spot,
                               const LLVMValueRef *values, LLVMValueRef mask) {
  struct span span = span_of(e, fields, spot, mask);
  LLVMValueRef used[POLLY_MAX_INTERLEAVE] = {values[0]};
  int count = 1;
  for (int f = 1; f < span.interleave; f++)
    if (fields[f])
      used[count++] = values[f];
  store(e, fields[0],
        scatter_into(e, &span, polly_concatenate(e, used, count), false),
        span.address, span.mask);
}

/* Does one wide access beat one for each lane? */
static bool has_span(const struct polly_emitter *e,
                     const struct polly_cell *cell) {
  long step = polly_cell_step(cell, POLLY_LANE);
  int bytes = cell->reference->type.bytes;
  bool can_mask = polly_can_mask(e->target, 8 * bytes);
  return step && step != POLLY_FAR && step % bytes == 0 &&
         labs(step) / bytes <= (can_mask ? POLLY_MAX_INTERLEAVE : 1);
}

static LLVMValueRef load_vector(struct polly_emitter *e,
                                const struct polly_cell *cell,
                                struct polly_spot spot, LLVMValueRef mask) {
  LLVMTypeRef type = element_type(e, cell);
  if (has_span(e, cell)) {
    const struct polly_cell *fields[POLLY_MAX_INTERLEAVE] = {cell};
    LLVMValueRef values[POLLY_MAX_INTERLEAVE];
    polly_transfer_load_span(e, fields, spot, mask, values);
    return values[0];
  }
  if (cell->layout == POLLY_NEAR &&
      polly_can_pick(e->target, cell->reference->type, spot.width))
    return polly_load_stretched(e, cell, spot, mask);
  if (mask) {
    mask = polly_spread(e, mask, spot.width);
    return load(e, cell, LLVMVectorType(type, spot.width),
                polly_addresses_of(e, cell, spot, mask), mask);
  }
  /* Scalar loads are as fast as a gather instruction, and on some processors
   * much faster. */
  LLVMValueRef vector = NULL;
  for (int l = 0; l < spot.width; l++) {
    LLVMValueRef address =
        polly_address_of(e, cell, spot.copy, spot.lane + l, NULL);
    vector = polly_insert(e, vector, load(e, cell, type, address, NULL), l,
                          spot.width);
  }
  return vector;
}

LLVMValueRef polly_transfer_load(struct polly_emitter *e,
                                 const struct polly_cell *cell,
                                 struct polly_spot spot, LLVMValueRef mask) {
  LLVMValueRef value =
      spot.width > 1
          ? load_vector(e, cell, spot, mask)
          : load(e, cell, element_type(e, cell),
                 polly_address_of(e, cell, spot.copy, spot.lane, mask), mask);
  return as_type(e, value, polly_scalar_type(e, cell->reference->type));
}

void polly_transfer_store(struct polly_emitter *e,
                          const struct polly_cell *cell, struct polly_spot spot,
                          LLVMValueRef value, LLVMValueRef mask) {
  value = polly_spread(e, as_type(e, value, element_type(e, cell)), spot.width);
  if (spot.width == 1) {
    store(e, cell, value, polly_address_of(e, cell, spot.copy, spot.lane, mask),
          mask);
  } else if (has_span(e, cell)) {
    const struct polly_cell *fields[POLLY_MAX_INTERLEAVE] = {cell};
    polly_transfer_store_span(e, fields, spot, &value, mask);
  } else if (mask) {
    mask = polly_spread(e, mask, spot.width);
    store(e, cell, value, polly_addresses_of(e, cell, spot, mask), mask);
  } else {
    for (int l = 0; l < spot.width; l++)
      store(e, cell, polly_lane(e, value, l),
            polly_address_of(e, cell, spot.copy, spot.lane + l, NULL), NULL);
  }
}

LLVMValueRef polly_transfer_load_at(struct polly_emitter *e,
                                    const struct polly_cell *cell,
                                    LLVMValueRef address, int width,
                                    LLVMValueRef mask) {

  return load(e, cell, polly_widened(element_type(e, cell), width), address,
              mask);
}

/* A row that is all on or all off takes neither a branch nor a mask. */
static LLVMValueRef place_of_row(struct polly_emitter *e,
                                 const struct polly_cell *cell,
                                 struct polly_spot row, LLVMValueRef *mask) {
  LLVMValueRef address = row_address(e, cell, row.copy, row.lane, *mask);
  polly_prefetch(e, cell, row, address,
                 (long)(row.row_step < 0 ? -1 : 1) * row.width *
                     cell->reference->type.bytes);
  if (polly_lane_count(*mask) > 1 || !*mask)
    return address;
  address = polly_select(e, *mask, address, nowhere(e));
  *mask = NULL;
  return address;
}

LLVMValueRef polly_transfer_load_row(struct polly_emitter *e,
                                     const struct polly_cell *cell,
                                     struct polly_spot row, LLVMValueRef mask) {
  LLVMValueRef address = place_of_row(e, cell, row, &mask);
  return load(e, cell, LLVMVectorType(element_type(e, cell), row.width),
              address, mask);
}

void polly_transfer_store_row(struct polly_emitter *e,
                              const struct polly_cell *cell,
                              struct polly_spot row, LLVMValueRef values,
                              LLVMValueRef mask) {
  LLVMValueRef address = place_of_row(e, cell, row, &mask);
  store(e, cell, values, address, mask);
}
