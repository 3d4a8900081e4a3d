/* Tracks what a block knows of memory. Copies share their loads, a store feeds
 * the loads after it, and stores wait when a later one may replace or join
 * them. */
#include "Emitter.h"

/* For two cells of one family: if the second lies a whole number of lanes from
 * the first, finds that number. */
static bool steps_between(const struct polly_known *a,
                          const struct polly_known *b, long *steps) {
  bool is_found = false;
  *steps = 0;
  for (int d = 0; d < a->cell->rank; d++) {
    const struct polly_term *term = &a->cell->terms[d];
    long step = term->per_lane;
    long gap = polly_cell_position(b->cell, b->spot, d) -
               polly_cell_position(a->cell, a->spot, d);
    if (step && !is_found) {
      *steps = gap / step;
      is_found = true;
    }
    if (gap != *steps * step)
      return false;
  }
  return true;
}

static bool are_comparable(const struct polly_known *a,
                           const struct polly_known *b) {
  return a->cell->family == b->cell->family && !a->cell->is_irregular;
}

static bool coincide(const struct polly_known *a, const struct polly_known *b) {
  long lanes;
  return are_comparable(a, b) && a->spot.width == b->spot.width &&
         steps_between(a, b, &lanes) && lanes == 0;
}

static bool may_overlap(const struct polly_known *a,
                        const struct polly_known *b) {
  if (!polly_same_array(a->cell->reference, b->cell->reference))
    return false;
  long lanes;
  return !are_comparable(a, b) ||
         (steps_between(a, b, &lanes) && lanes < a->spot.width &&
          -lanes < b->spot.width);
}

static void settle(struct polly_emitter *e, struct polly_known *known) {
  if (known->is_pending && polly_is_field(e, known))
    polly_fields_store(e, known);
  if (known->is_pending)
    polly_transfer_store(e, known->cell, known->spot, known->value,
                         known->mask);
  known->is_pending = false;
}

static void settle_before(struct polly_emitter *e,
                          const struct polly_known *access) {
  for (int i = 0; i < e->known.count; i++)
    if (e->known.at[i].is_pending && may_overlap(&e->known.at[i], access))
      settle(e, &e->known.at[i]);
}

static struct polly_known *find(const struct polly_emitter *e,
                                const struct polly_known *access) {
  for (int i = e->known.count - 1; i >= 0; i--) {
    struct polly_known *known = &e->known.at[i];
    if (known->cell && coincide(known, access) &&
        (!known->mask || known->mask == access->mask))
      return known;
  }
  return NULL;
}

/* Will the block store what later copies of this read need? */
static bool is_recurrence(const struct polly_emitter *e,
                          const struct polly_known *read) {
  for (int s = 0; s < e->block->steps.count; s++) {
    struct polly_known write = {.cell = e->block->steps.at[s].write,
                                .spot = read->spot};
    for (int i = 1; are_comparable(read, &write) && i < e->block->shape.copies;
         i++) {
      write.spot.copy--;
      if (may_overlap(read, &write))
        return true;
    }
  }
  return false;
}

static LLVMValueRef domain_mask(struct polly_emitter *e,
                                const struct polly_known *access) {
  return polly_emit_mask(e, access->cell->guard, access->spot);
}

static bool read_transposed(struct polly_emitter *e, struct polly_known read) {
  int count = polly_transpose_count(e, read.cell);
  /* A test on data may be known for this copy, and not for the next. */
  if (read.cell->predicate != POLLY_NONE && read.mask &&
      LLVMIsConstant(read.mask))
    return false;
  if (!count || read.mask != domain_mask(e, &read) || read.spot.width == 1 ||
      read.spot.copy % count || is_recurrence(e, &read))
    return false;
  struct polly_known column = read;
  for (int i = 0; i < count; i++, column.spot.copy++)
    settle_before(e, &column);
  LLVMValueRef columns[POLLY_MAX_LANES];
  polly_transpose_load(
      e, (struct polly_matrix){read.cell, read.spot, count, .are_copies = true},
      columns);
  for (int i = 0; i < count; i++, read.spot.copy++) {
    read.value = columns[i];
    read.mask = domain_mask(e, &read);
    POLLY_PUSH(e->arena, e->known, read);
  }
  return true;
}

static bool read_fields(struct polly_emitter *e, struct polly_known read) {
  if (!polly_is_field(e, &read))
    return false;
  struct polly_moved moved = polly_fields_to_read(e, &read);
  if (!moved.count)
    return false;
  bool is_new[POLLY_MAX_LANES] = {0};
  for (int i = 0; i < moved.count; i++) {
    read.cell = moved.cells[i];
    is_new[i] = read.cell && !find(e, &read);
    if (is_new[i])
      settle_before(e, &read);
  }
  polly_fields_load(e, &read, &moved);
  for (int i = 0; i < moved.count; i++) {
    read.cell = moved.cells[i];
    read.value = moved.values[i];
    if (is_new[i])
      POLLY_PUSH(e->arena, e->known, read);
  }
  return true;
}

/* An unmasked vector that has the first cell of `read` in lane `lane`. */
static const struct polly_known *holder(const struct polly_emitter *e,
                                        const struct polly_known *read,
                                        long *lane) {
  for (int i = e->known.count - 1; i >= 0; i--) {
    const struct polly_known *known = &e->known.at[i];
    if (known->cell && !known->mask && known->spot.width > 1 &&
        are_comparable(known, read) && steps_between(known, read, lane) &&
        *lane >= 0 && *lane < known->spot.width)
      return known;
  }
  return NULL;
}

/* On a wavefront, each lane wants what its neighbour had a moment ago. */
static LLVMValueRef from_neighbours(struct polly_emitter *e,
                                    const struct polly_known *read) {
  int width = read->spot.width;
  if (read->mask || width == 1 || !polly_transpose_count(e, read->cell))
    return NULL;
  for (int shift = -1; shift <= 1; shift += 2) {
    struct polly_known near = *read, odd = *read;
    near.spot.lane += shift;
    const struct polly_known *known = find(e, &near);
    if (!known)
      continue;
    LLVMValueRef most = polly_spread(e, known->value, width);
    odd.spot.lane += shift > 0 ? 0 : width - 1;
    odd.spot.width = 1;
    long lane = 0;
    known = holder(e, &odd, &lane);
    LLVMValueRef rest =
        known ? known->value : polly_memory_read(e, odd.cell, odd.spot, NULL);
    int from[POLLY_MAX_LANES];
    for (int l = 0; l < width; l++)
      from[l] = l - shift >= 0 && l - shift < width
                    ? l - shift
                    : width + (known ? (int)lane : 0);
    return polly_shuffle(e, most, polly_spread(e, rest, width), from, width);
  }
  return NULL;
}

/* A store to the same cells that has not been made yet. */
static struct polly_known *waiting_for(const struct polly_emitter *e,
                                       const struct polly_known *access) {
  for (int i = 0; i < e->known.count; i++)
    if (e->known.at[i].is_pending && coincide(&e->known.at[i], access))
      return &e->known.at[i];
  return NULL;
}

/* A load after a masked store would wait long for it. */
static LLVMValueRef past_masked_store(struct polly_emitter *e,
                                      const struct polly_known *read) {
  const struct polly_known *store = waiting_for(e, read);
  return store ? polly_select(
                     e, store->mask, store->value,
                     polly_transfer_load(e, read->cell, read->spot, read->mask))
               : NULL;
}

LLVMValueRef polly_memory_read(struct polly_emitter *e,
                               const struct polly_cell *cell,
                               struct polly_spot spot, LLVMValueRef mask) {
  if (!cell->by_lane) {
    spot.width = 1;
    mask = polly_any(e, mask);
  }
  struct polly_known read = {.cell = cell, .spot = spot, .mask = mask};
  const struct polly_known *known = find(e, &read);
  if (known)
    return known->value;
  read.value = read.cell->by_copy ? from_neighbours(e, &read)
                                  : past_masked_store(e, &read);
  if (!read.value && (read_transposed(e, read) || read_fields(e, read)))
    return find(e, &read)->value;
  if (!read.value) {
    settle_before(e, &read);
    read.value = polly_transfer_load(e, cell, spot, mask);
  }
  POLLY_PUSH(e->arena, e->known, read);
  return read.value;
}

static bool should_wait(const struct polly_emitter *e,
                        const struct polly_known *write) {
  struct polly_shape shape = e->block->shape;
  const struct polly_cell *cell = write->cell;
  return (!cell->by_copy && shape.copies > 1) ||
         (!cell->by_lane && shape.lanes * shape.vectors > 1) ||
         polly_transpose_count(e, cell) || polly_is_field(e, write);
}

static int alignment_claimed(const struct polly_known *access) {
  return access->cell->storage ? 0 : access->cell->reference->access->alignment;
}

/* Makes one store of it and an earlier one under another mask. */
static void absorb(struct polly_emitter *e, struct polly_known *write) {
  struct polly_known *earlier =
      write->cell->by_copy ? NULL : waiting_for(e, write);
  if (!earlier || !write->mask || write->mask == earlier->mask ||
      alignment_claimed(earlier) != alignment_claimed(write))
    return;
  write->value = polly_select(e, write->mask, write->value, earlier->value);
  write->mask = earlier->mask
                    ? polly_select(e, earlier->mask,
                                   LLVMConstAllOnes(LLVMTypeOf(earlier->mask)),
                                   write->mask)
                    : NULL;
  earlier->is_pending = false;
}

void polly_memory_write(struct polly_emitter *e, const struct polly_cell *cell,
                        struct polly_spot spot, LLVMValueRef value,
                        LLVMValueRef mask) {
  struct polly_known write = {cell, spot, value, mask, true};
  absorb(e, &write);
  /* With one step and no dependence between copies or lanes, nothing that was
   * read before this store is read again after it. */
  bool keeps_reads = e->block->shape.is_independent &&
                     e->block->steps.count == 1 &&
                     !e->block->steps.at[0].is_serial;
  for (int i = 0; i < e->known.count; i++) {
    struct polly_known *known = &e->known.at[i];
    if (!known->cell || !may_overlap(known, &write))
      continue;
    if (!coincide(known, &write) || (write.mask && write.mask != known->mask))
      settle(e, known);
    known->is_pending = false;
    if (!keeps_reads || are_comparable(known, &write))
      known->cell = NULL;
  }
  if (!should_wait(e, &write))
    settle(e, &write);
  POLLY_PUSH(e->arena, e->known, write);
}

static void store_transposed(struct polly_emitter *e,
                             struct polly_known first) {
  int count = polly_transpose_count(e, first.cell);
  if (!count || first.spot.width == 1 || first.spot.copy % count)
    return;
  struct polly_known *writes[POLLY_MAX_LANES], write = first;
  for (int i = 0; i < count; i++, write.spot.copy++) {
    writes[i] = waiting_for(e, &write);
    if (!writes[i] || writes[i]->mask != domain_mask(e, &write))
      return;
  }
  LLVMValueRef columns[POLLY_MAX_LANES];
  for (int i = 0; i < count; i++) {
    columns[i] = polly_spread(e, writes[i]->value, first.spot.width);
    writes[i]->is_pending = false;
  }
  polly_transpose_store(
      e,
      (struct polly_matrix){first.cell, first.spot, count, .are_copies = true},
      columns);
}

void polly_memory_end_copy(struct polly_emitter *e) {
  for (int i = 0; i < e->known.count; i++) {
    struct polly_known *known = &e->known.at[i];
    if (known->is_pending && known->cell->by_copy && polly_is_field(e, known))
      settle(e, known);
  }
}

/* Pending stores never overlap, so their order is free. */
void polly_memory_flush(struct polly_emitter *e) {
  for (int i = 0; i < e->known.count; i++) {
    if (e->known.at[i].is_pending)
      store_transposed(e, e->known.at[i]);
    settle(e, &e->known.at[i]);
  }
  e->known.count = 0;
}
