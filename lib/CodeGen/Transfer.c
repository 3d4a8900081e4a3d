/* Addresses, and the loads and stores that suit the way a cell moves from lane
 * to lane. No byte is touched that a masked-off instance alone would touch. */
#include "Emitter.h"
#include "polly/Build.h"
#include <llvm-c/Target.h>
#include <stdlib.h>
#include <string.h>

/* Up to this many elements apart, one wide access beats one for each lane. */
enum { MAX_INTERLEAVE = 8 };
enum { SPARE_BYTES = 16 };

static LLVMValueRef scope_list(const struct polly_emitter *e,
                               LLVMMetadataRef *scopes, int count) {
  return LLVMMetadataAsValue(e->context,
                             LLVMMDNodeInContext2(e->context, scopes, count));
}

/* Each array that is written has an alias scope; the rest share the last. */
void polly_transfer_prepare(struct polly_emitter *e) {
  const struct polly_scop *scop = e->site->scop;
  int count = scop->arrays.count + e->plan->storage.count + 1;
  bool *is_written = POLLY_NEW(e->arena, bool, count);
  for (int s = 0; s < scop->statements.count; s++) {
    int array = scop->statements.at[s].write.array;
    is_written[array] = scop->arrays.at[array].kind != POLLY_ARRAY_TEMPORARY;
  }
  for (int s = 0; s < e->plan->storage.count; s++)
    is_written[scop->arrays.count + s] = e->plan->storage.at[s]->bytes != NULL;
  is_written[count - 1] = true;

  LLVMValueRef domain = LLVMMetadataAsValue(
      e->context, polly_metadata_node(e, "polly.alias.scope.domain", NULL));
  LLVMMetadataRef *scopes = POLLY_NEW(e->arena, LLVMMetadataRef, count);
  LLVMMetadataRef *others = POLLY_NEW(e->arena, LLVMMetadataRef, count);
  for (int i = 0; i < count; i++)
    if (is_written[i])
      scopes[i] = polly_metadata_node(
          e, polly_arena_printf(e->arena, "polly.alias.scope.%d", i), domain);
  e->scopes = POLLY_NEW(e->arena, LLVMValueRef, count);
  e->unscopes = POLLY_NEW(e->arena, LLVMValueRef, count);
  for (int i = 0; i < count; i++) {
    int own = is_written[i] ? i : count - 1, other_count = 0;
    for (int j = 0; j < count; j++)
      if (is_written[j] && j != own)
        others[other_count++] = scopes[j];
    e->scopes[i] = scope_list(e, &scopes[own], 1);
    e->unscopes[i] = scope_list(e, others, other_count);
  }
}

/* A NULL cell stands for memory that nothing writes. */
static LLVMValueRef in_scope(const struct polly_emitter *e,
                             const struct polly_cell *cell,
                             LLVMValueRef access) {
  int index = e->site->scop->arrays.count;
  if (!cell)
    index += e->plan->storage.count;
  else if (cell->storage)
    index += cell->storage->index;
  else
    index = cell->reference->array;
  const char *kinds[] = {"alias.scope", "noalias"};
  LLVMValueRef lists[] = {e->scopes[index], e->unscopes[index]};
  for (int i = 0; i < 2; i++)
    LLVMSetMetadata(
        access,
        LLVMGetMDKindIDInContext(e->context, kinds[i], strlen(kinds[i])),
        lists[i]);
  return access;
}

static unsigned alignment_of(const struct polly_cell *cell) {
  int bytes = cell->reference->type.bytes;
  return cell->storage ? bytes & -bytes : cell->reference->access->alignment;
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

/* Memory for an access that must not happen, big enough for any scalar. */
static LLVMValueRef nowhere(struct polly_emitter *e) {
  if (!e->nowhere)
    e->nowhere = polly_stack_slot(e, LLVMArrayType(e->i8, SPARE_BYTES));
  LLVMSetAlignment(e->nowhere, SPARE_BYTES);
  return LLVMBuildPointerCast(e->builder, e->nowhere, e->byte_pointer, "");
}

static LLVMValueRef load(struct polly_emitter *e, const struct polly_cell *cell,
                         LLVMTypeRef type, LLVMValueRef address,
                         LLVMValueRef mask) {
  unsigned alignment = cell ? alignment_of(cell) : 1;
  /* A register tile would need a branch for each of its many scalars. */
  if (mask && polly_lane_count(mask) == 1 &&
      LLVMGetTypeKind(type) != LLVMVectorTypeKind && alignment <= SPARE_BYTES &&
      (!cell || cell->reference->type.bytes <= SPARE_BYTES) &&
      e->block->shape.copies * e->block->shape.lanes > 1) {
    address = polly_select(e, mask, address, nowhere(e));
    mask = NULL;
  }
  address = pointer_to(e, address, type);
  if (polly_lane_count(mask) > 1)
    return in_scope(
        e, cell,
        polly_build_masked_load(e->builder, type, address, alignment, mask));
  struct polly_detour detour = polly_detour_begin(e, mask);
  LLVMValueRef value = LLVMBuildLoad2(e->builder, type, address, "");
  LLVMSetAlignment(value, alignment);
  return polly_detour_end(e, detour, in_scope(e, cell, value), NULL);
}

/* LLVM 22 for x86 turns a truncating store under a constant mask of one lane
 * into a store of the wider element. So it never gets to know such a mask. */
static LLVMValueRef obscured(struct polly_emitter *e, LLVMValueRef mask) {
  LLVMTypeRef type = LLVMIntTypeInContext(e->context, polly_lane_count(mask));
  LLVMValueRef all = LLVMBuildBitCast(e->builder, polly_hidden_ones(e, type),
                                      LLVMTypeOf(mask), "");
  return LLVMBuildAnd(e->builder, mask, all, "");
}

static void store(struct polly_emitter *e, const struct polly_cell *cell,
                  LLVMValueRef value, LLVMValueRef address, LLVMValueRef mask) {
  address = pointer_to(e, address, LLVMTypeOf(value));
  if (polly_lane_count(mask) > 1) {
    if (cell->reference->type.kind == POLLY_TYPE_INTEGER &&
        cell->reference->type.bits < 64)
      mask = obscured(e, mask);
    in_scope(e, cell,
             polly_build_masked_store(e->builder, value, address,
                                      alignment_of(cell), mask));
    return;
  }
  struct polly_detour detour = polly_detour_begin(e, mask);
  LLVMSetAlignment(
      in_scope(e, cell, LLVMBuildStore(e->builder, value, address)),
      alignment_of(cell));
  polly_detour_end(e, detour, NULL, NULL);
}

static bool has_rows(const struct polly_emitter *e,
                     const struct polly_cell *cell) {
  return !cell->storage &&
         e->site->scop->arrays.at[cell->reference->array].kind ==
             POLLY_ARRAY_ROWS;
}

long polly_cell_step(const struct polly_cell *cell, int offset) {
  long step = 0;
  for (int d = 0; d < cell->rank; d++) {
    const struct polly_term *term = &cell->terms[d];
    const struct polly_amount *amount = term->scratch_stride;
    long cells = offset == POLLY_LANE ? term->per_lane : term->per_copy;
    long stride =
        amount ? (long)amount->typical : cell->reference->subscripts[d].stride;
    if (cells && (stride == POLLY_FAR ||
                  (amount && amount->kind != POLLY_AMOUNT_CONSTANT)))
      return POLLY_FAR;
    step += cells ? cells * stride : 0;
  }
  return cell->is_irregular ? POLLY_FAR : step;
}

static LLVMValueRef times_stride(struct polly_emitter *e,
                                 const struct polly_term *term,
                                 LLVMValueRef index) {
  if (LLVMIsNull(index))
    return index;
  if (term->scratch_stride)
    return LLVMBuildMul(e->builder, index,
                        polly_emit_amount(e, term->scratch_stride), "");
  index =
      LLVMBuildMul(e->builder, index, polly_i64(e, term->stride.factor), "");
  if (term->stride.origin == POLLY_NONE)
    return index;
  return LLVMBuildMul(e->builder, index,
                      e->site->invariants[term->stride.origin], "");
}

static LLVMValueRef advance(const struct polly_emitter *e, LLVMValueRef pointer,
                            LLVMValueRef bytes) {
  if (LLVMIsNull(bytes) && polly_lane_count(bytes) == 1)
    return pointer;
  return LLVMBuildGEP2(e->builder, e->i8, pointer, &bytes, 1, "");
}

/* Adds the part of terms `first` to `end` that a whole family shares. */
static LLVMValueRef add_indices(struct polly_emitter *e,
                                const struct polly_cell *cell, int first,
                                int end, struct polly_spot spot,
                                LLVMValueRef pointer) {
  struct polly_key key = {
      {POLLY_WORD(cell->family), POLLY_WORD(pointer), first}};
  LLVMValueRef known = cell->is_irregular ? NULL : polly_recall(e, key);
  if (known)
    return known;
  for (int d = first; d < end; d++) {
    const struct polly_term *term = &cell->terms[d];
    LLVMValueRef index = polly_emit_formula(e, &term->index, spot, e->i64);
    if (term->lowest)
      index = LLVMBuildSub(e->builder, index,
                           polly_emit_amount(e, term->lowest), "");
    pointer = advance(e, pointer, times_stride(e, term, index));
  }
  return polly_remember(e, key, pointer);
}

static LLVMValueRef offset_of(const struct polly_emitter *e,
                              const struct polly_term *term,
                              struct polly_spot spot) {
  return polly_i64(e, term->constant + term->per_copy * spot.copy +
                          term->per_lane * spot.lane);
}

static LLVMValueRef subscript_of(struct polly_emitter *e,
                                 const struct polly_term *term,
                                 struct polly_spot spot) {
  return LLVMBuildAdd(e->builder,
                      polly_emit_formula(e, &term->index, spot, e->i64),
                      offset_of(e, term, spot), "");
}

LLVMValueRef polly_packed_offset(const struct polly_emitter *e,
                                 LLVMValueRef row, long growth) {
  LLVMValueRef twice = LLVMBuildMul(
      e->builder, row, LLVMBuildSub(e->builder, row, polly_i64(e, 1), ""), "");
  return LLVMBuildMul(e->builder,
                      LLVMBuildLShr(e->builder, twice, polly_i64(e, 1), ""),
                      polly_i64(e, growth), "");
}

static LLVMValueRef add_terms(struct polly_emitter *e,
                              const struct polly_cell *cell, int first, int end,
                              struct polly_spot spot, LLVMValueRef pointer) {
  pointer = add_indices(e, cell, first, end, spot, pointer);
  for (int d = first; d < end; d++) {
    const struct polly_term *term = &cell->terms[d];
    pointer =
        advance(e, pointer, times_stride(e, term, offset_of(e, term, spot)));
  }
  return pointer;
}

static LLVMValueRef base_of(const struct polly_emitter *e,
                            const struct polly_cell *cell) {
  if (cell->storage)
    return e->scratch[cell->storage->index];
  int base = e->site->scop->arrays.at[cell->reference->array].base;
  return LLVMBuildPointerCast(e->builder, e->site->invariants[base],
                              e->byte_pointer, "");
}

/* The address in one lane. Only where `mask` holds is it sure to exist. */
static LLVMValueRef address_of(struct polly_emitter *e,
                               const struct polly_cell *cell, int copy,
                               int lane, LLVMValueRef mask) {
  struct polly_spot spot = {copy, lane, 1, 0};
  LLVMValueRef base = base_of(e, cell);
  if (!has_rows(e, cell))
    return add_terms(e, cell, 0, cell->rank, spot, base);
  const struct polly_rows *rows =
      &e->site->scop->arrays.at[cell->reference->array].rows;
  for (int d = 0; d < rows->levels; d++) {
    base = advance(e, add_terms(e, cell, d, d + 1, spot, base),
                   polly_i64(e, rows->fields[d]));
    base = rows->growth
               ? advance(e, base,
                         polly_packed_offset(
                             e, subscript_of(e, &cell->terms[d], spot),
                             rows->growth))
               : load(e, NULL, e->byte_pointer, base, polly_any(e, mask));
  }
  return add_terms(e, cell, rows->levels, cell->rank, spot, base);
}

LLVMValueRef polly_transfer_address(struct polly_emitter *e,
                                    const struct polly_cell *cell) {
  return has_rows(e, cell) ? LLVMConstNull(e->byte_pointer)
                           : address_of(e, cell, 0, 0, NULL);
}

/* An access with no lane on cannot fault, but takes a hundred cycles if its
 * page is missing, as a row beyond the array's may be. */
static LLVMValueRef row_address(struct polly_emitter *e,
                                const struct polly_cell *cell, int copy,
                                int lane, LLVMValueRef mask) {
  LLVMValueRef address = address_of(e, cell, copy, lane, mask);
  if (polly_lane_count(mask) == 1)
    return address;
  return polly_select(e, polly_any(e, mask), address, nowhere(e));
}

/* How the lanes of a vector lie in one span of memory, if they do. */
struct span {
  int interleave, width; /* elements from lane to lane, and in all */
  bool is_reversed;
  LLVMValueRef address, mask;
};

static int place_in(const struct span *span, int lane, int lanes) {
  return span->interleave * (span->is_reversed ? lanes - 1 - lane : lane);
}

static LLVMValueRef scatter_into(const struct polly_emitter *e,
                                 const struct span *span, LLVMValueRef value,
                                 bool clear_gaps) {
  int lanes = polly_lane_count(value);
  if (span->interleave == 1 && !span->is_reversed)
    return value;
  int *from = POLLY_NEW(e->arena, int, span->width);
  for (int i = 0; i < span->width; i++)
    from[i] = clear_gaps ? lanes : POLLY_NONE;
  for (int l = 0; l < lanes; l++)
    from[place_in(span, l, lanes)] = l;
  return polly_shuffle(e, value, LLVMConstNull(LLVMTypeOf(value)), from,
                       span->width);
}

static bool find_span(struct polly_emitter *e, const struct polly_cell *cell,
                      struct polly_spot spot, LLVMValueRef mask,
                      struct span *span) {
  long step = polly_cell_step(cell, POLLY_LANE);
  int bytes = cell->reference->type.bytes;
  bool can_mask = polly_can_mask(e->target, 8 * bytes);
  if (step == 0 || step == POLLY_FAR || step % bytes ||
      labs(step) / bytes > (can_mask ? MAX_INTERLEAVE : 1))
    return false;
  span->interleave = (int)(labs(step) / bytes);
  span->width = span->interleave * spot.width;
  span->is_reversed = step < 0;
  int lowest = spot.lane + (step < 0 ? spot.width - 1 : 0);
  span->address = has_rows(e, cell)
                      ? row_address(e, cell, spot.copy, lowest, mask)
                      : address_of(e, cell, spot.copy, lowest, mask);
  if (span->interleave > 1 && !mask)
    mask = LLVMConstAllOnes(LLVMInt1TypeInContext(e->context));
  if (span->interleave > 1)
    mask = polly_spread(e, mask, spot.width);
  span->mask =
      polly_lane_count(mask) > 1 ? scatter_into(e, span, mask, true) : mask;
  return true;
}

static LLVMValueRef insert(const struct polly_emitter *e, LLVMValueRef vector,
                           LLVMValueRef value, int lane, int width) {
  if (!vector)
    vector = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(value), width));
  return LLVMBuildInsertElement(e->builder, vector, value, polly_i64(e, lane),
                                "");
}

static LLVMValueRef addresses_of(struct polly_emitter *e,
                                 const struct polly_cell *cell,
                                 struct polly_spot spot, LLVMValueRef mask) {
  if (has_rows(e, cell) || cell->is_irregular) {
    LLVMValueRef addresses = NULL;
    for (int l = 0; l < spot.width; l++)
      addresses = insert(
          e, addresses,
          address_of(e, cell, spot.copy, spot.lane + l, polly_lane(e, mask, l)),
          l, spot.width);
    return addresses;
  }
  LLVMValueRef step = polly_i64(e, 0);
  for (int d = 0; d < cell->rank; d++)
    step = LLVMBuildAdd(
        e->builder, step,
        times_stride(e, &cell->terms[d], polly_i64(e, cell->terms[d].per_lane)),
        "");
  return advance(e, address_of(e, cell, spot.copy, spot.lane, NULL),
                 LLVMBuildMul(e->builder, polly_spread(e, step, spot.width),
                              polly_ramp(e->i64, 0, 1, spot.width), ""));
}

static LLVMValueRef load_vector(struct polly_emitter *e,
                                const struct polly_cell *cell,
                                struct polly_spot spot, LLVMValueRef mask) {
  LLVMTypeRef type = element_type(e, cell);
  struct span span;
  if (find_span(e, cell, spot, mask, &span)) {
    LLVMValueRef all = load(e, cell, LLVMVectorType(type, span.width),
                            span.address, span.mask);
    if (span.interleave == 1 && !span.is_reversed)
      return all;
    int from[POLLY_MAX_LANES];
    for (int l = 0; l < spot.width; l++)
      from[l] = place_in(&span, l, spot.width);
    return polly_shuffle(e, all, NULL, from, spot.width);
  }
  if (mask) {
    mask = polly_spread(e, mask, spot.width);
    return load(e, cell, LLVMVectorType(type, spot.width),
                addresses_of(e, cell, spot, mask), mask);
  }
  /* Scalar loads are as fast as a gather instruction, and on some processors
   * much faster. */
  LLVMValueRef vector = NULL;
  for (int l = 0; l < spot.width; l++) {
    LLVMValueRef address = address_of(e, cell, spot.copy, spot.lane + l, NULL);
    vector =
        insert(e, vector, load(e, cell, type, address, NULL), l, spot.width);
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
                 address_of(e, cell, spot.copy, spot.lane, mask), mask);
  return as_type(e, value, polly_scalar_type(e, cell->reference->type));
}

void polly_transfer_store(struct polly_emitter *e,
                          const struct polly_cell *cell, struct polly_spot spot,
                          LLVMValueRef value, LLVMValueRef mask) {
  value = polly_spread(e, as_type(e, value, element_type(e, cell)), spot.width);
  struct span span;
  if (spot.width == 1) {
    store(e, cell, value, address_of(e, cell, spot.copy, spot.lane, mask),
          mask);
  } else if (find_span(e, cell, spot, mask, &span)) {
    store(e, cell, scatter_into(e, &span, value, false), span.address,
          span.mask);
  } else if (mask) {
    mask = polly_spread(e, mask, spot.width);
    store(e, cell, value, addresses_of(e, cell, spot, mask), mask);
  } else {
    for (int l = 0; l < spot.width; l++)
      store(e, cell, polly_lane(e, value, l),
            address_of(e, cell, spot.copy, spot.lane + l, NULL), NULL);
  }
}

LLVMValueRef polly_transfer_look_up(struct polly_emitter *e,
                                    const struct polly_cell *cell,
                                    LLVMValueRef offset, LLVMValueRef mask) {
  LLVMTypeRef type = element_type(e, cell);
  LLVMValueRef base = base_of(e, cell);
  int width = polly_lane_count(offset);
  if (width == 1)
    return load(e, cell, type, advance(e, base, offset), polly_any(e, mask));
  if (mask)
    return load(e, cell, LLVMVectorType(type, width), advance(e, base, offset),
                polly_spread(e, mask, width));
  LLVMValueRef vector = NULL;
  for (int l = 0; l < width; l++) {
    LLVMValueRef address = advance(e, base, polly_lane(e, offset, l));
    vector = insert(e, vector, load(e, cell, type, address, NULL), l, width);
  }
  return vector;
}

LLVMValueRef polly_transfer_load_row(struct polly_emitter *e,
                                     const struct polly_cell *cell,
                                     struct polly_spot row) {
  LLVMValueRef mask = polly_emit_mask(e, cell->guard, row);
  return load(e, cell, LLVMVectorType(element_type(e, cell), row.width),
              row_address(e, cell, row.copy, row.lane, mask), mask);
}

void polly_transfer_store_row(struct polly_emitter *e,
                              const struct polly_cell *cell,
                              struct polly_spot row, LLVMValueRef values) {
  LLVMValueRef mask = polly_emit_mask(e, cell->guard, row);
  store(e, cell, values, row_address(e, cell, row.copy, row.lane, mask), mask);
}
