/* Where cells lie. */
#include "Emitter.h"

bool polly_cell_has_rows(const struct polly_emitter *e,
                         const struct polly_cell *cell) {
  return !cell->storage &&
         e->site->scop->arrays.at[cell->reference->array].kind ==
             POLLY_ARRAY_ROWS;
}

long polly_cell_position(const struct polly_cell *cell, struct polly_spot spot,
                         int term) {
  const struct polly_term *t = &cell->terms[term];
  return t->constant + t->per_copy * spot.copy + t->per_lane * spot.lane;
}

long polly_cell_step(const struct polly_cell *cell, int offset) {
  long step = 0;
  for (int d = 0; d < cell->rank; d++) {
    const struct polly_term *term = &cell->terms[d];
    const struct polly_amount *amount = term->scratch_stride;
    long cells = offset == POLLY_LANE ? term->per_lane : term->per_copy;
    long stride =
        amount ? (long)amount->typical : cell->reference->subscripts[d].stride;
    if (polly_formula_involves(&term->index, offset) ||
        (cells && (stride == POLLY_FAR ||
                   (amount && amount->kind != POLLY_AMOUNT_CONSTANT))))
      return POLLY_FAR;
    step += cells ? cells * stride : 0;
  }
  return step;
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

LLVMValueRef polly_advance(const struct polly_emitter *e, LLVMValueRef pointer,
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
    pointer = polly_advance(e, pointer, times_stride(e, term, index));
  }
  return polly_remember(e, key, pointer);
}

static LLVMValueRef subscript_of(struct polly_emitter *e,
                                 const struct polly_cell *cell,
                                 struct polly_spot spot, int term) {
  return LLVMBuildAdd(
      e->builder, polly_emit_formula(e, &cell->terms[term].index, spot, e->i64),
      polly_i64(e, polly_cell_position(cell, spot, term)), "");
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
    long offset = polly_cell_position(cell, spot, d);
    pointer = polly_advance(
        e, pointer, times_stride(e, &cell->terms[d], polly_i64(e, offset)));
  }
  return pointer;
}

LLVMValueRef polly_base_of(const struct polly_emitter *e,
                           const struct polly_cell *cell) {
  if (cell->storage)
    return e->scratch[cell->storage->index];
  int base = e->site->scop->arrays.at[cell->reference->array].base;
  return LLVMBuildPointerCast(e->builder, e->site->invariants[base],
                              e->byte_pointer, "");
}

LLVMValueRef polly_address_of(struct polly_emitter *e,
                              const struct polly_cell *cell, int copy, int lane,
                              LLVMValueRef mask) {
  struct polly_spot spot = {copy, lane, 1, 0};
  LLVMValueRef base = polly_base_of(e, cell);
  if (!polly_cell_has_rows(e, cell))
    return add_terms(e, cell, 0, cell->rank, spot, base);
  const struct polly_rows *rows =
      &e->site->scop->arrays.at[cell->reference->array].rows;
  for (int d = 0; d < rows->levels; d++) {
    base = polly_advance(e, add_terms(e, cell, d, d + 1, spot, base),
                         polly_i64(e, rows->fields[d]));
    base = rows->growth
               ? polly_advance(
                     e, base,
                     polly_packed_offset(e, subscript_of(e, cell, spot, d),
                                         rows->growth))
               : polly_transfer_load_pointer(e, base, polly_any(e, mask));
  }
  return add_terms(e, cell, rows->levels, cell->rank, spot, base);
}

LLVMValueRef polly_first_address(struct polly_emitter *e,
                                 const struct polly_cell *cell) {
  return polly_cell_has_rows(e, cell) ? LLVMConstNull(e->byte_pointer)
                                      : polly_address_of(e, cell, 0, 0, NULL);
}

LLVMValueRef polly_addresses_of(struct polly_emitter *e,
                                const struct polly_cell *cell,
                                struct polly_spot spot, LLVMValueRef mask) {
  if (polly_cell_has_rows(e, cell) || cell->is_irregular) {
    LLVMValueRef addresses = NULL;
    for (int l = 0; l < spot.width; l++)
      addresses =
          polly_insert(e, addresses,
                       polly_address_of(e, cell, spot.copy, spot.lane + l,
                                        polly_lane(e, mask, l)),
                       l, spot.width);
    return addresses;
  }
  LLVMValueRef step = polly_i64(e, 0);
  for (int d = 0; d < cell->rank; d++)
    step = LLVMBuildAdd(
        e->builder, step,
        times_stride(e, &cell->terms[d], polly_i64(e, cell->terms[d].per_lane)),
        "");
  return polly_advance(e, polly_address_of(e, cell, spot.copy, spot.lane, NULL),
                       LLVMBuildMul(e->builder,
                                    polly_spread(e, step, spot.width),
                                    polly_ramp(e->i64, 0, 1, spot.width), ""));
}
