/* Moves the fields of structures in bundles; see Bundle.h. */
#include "Emitter.h"
#include <stdlib.h>

/* The cells around one. */
struct neighbours {
  const struct polly_known *centre;
  struct polly_fields fields;
  const struct polly_cell *cells[2 * POLLY_FIELD_REACH + 1];
};

bool polly_is_field(const struct polly_emitter *e,
                    const struct polly_known *access) {
  const struct polly_cell *cell = access->cell;
  struct polly_type type = cell->reference->type;
  return access->spot.width > 1 && !cell->storage && !cell->is_irregular &&
         type.bits == 8 * type.bytes &&
         labs(polly_cell_step(cell, POLLY_LANE)) > type.bytes &&
         !polly_transpose_count(e, cell);
}

static void add(struct neighbours *all, const struct polly_cell *cell) {
  const struct polly_known *centre = all->centre;
  if (cell->family != centre->cell->family)
    return;
  long bytes = 0;
  for (int d = 0; d < cell->rank; d++) {
    long cells = polly_cell_position(cell, centre->spot, d) -
                 polly_cell_position(centre->cell, centre->spot, d);
    long stride = cell->reference->subscripts[d].stride;
    if (cells && (labs(cells) > POLLY_FIELD_REACH || stride == POLLY_FAR))
      return;
    bytes += cells * stride;
  }
  int index = polly_fields_add(&all->fields, bytes);
  if (index != POLLY_NONE && !all->cells[index])
    all->cells[index] = cell;
}

static void begin(struct neighbours *all, const struct polly_known *centre) {
  *all = (struct neighbours){
      centre, .fields = {centre->cell->reference->type.bytes,
                         polly_cell_step(centre->cell, POLLY_LANE),
                         .lanes = centre->spot.width}};
  add(all, centre->cell);
}

static struct polly_moved bundle_in(const struct polly_emitter *e,
                                    const struct neighbours *all) {
  struct polly_bundle bundle = polly_bundle_of(&all->fields, e->target);
  struct polly_moved moved = {.is_interleaved = bundle.is_interleaved};
  if (bundle.members == 1)
    return moved;
  int skipped = 0;
  while (!polly_fields_have(&all->fields, bundle.first + skipped))
    skipped++;
  for (int i = skipped; i < bundle.count; i++)
    if (polly_fields_have(&all->fields, bundle.first + i))
      moved.cells[i - skipped] =
          all->cells[POLLY_FIELD_REACH + bundle.first + i];
  moved.count = bundle.count;
  return moved;
}

static struct polly_matrix rows_of(const struct polly_known *access,
                                   const struct polly_moved *moved) {
  return (struct polly_matrix){moved->cells[0], access->spot, moved->count,
                               .mask = access->mask};
}

struct polly_moved polly_fields_to_read(const struct polly_emitter *e,
                                        const struct polly_known *read) {
  struct neighbours all;
  begin(&all, read);
  for (int s = 0; s < e->block->steps.count; s++) {
    const struct polly_step *step = &e->block->steps.at[s];
    for (int i = 0; i < step->work->op_count; i++) {
      const struct polly_cell *cell = step->reads[i];
      if (cell && cell->guard == read->cell->guard &&
          cell->predicate == read->cell->predicate)
        add(&all, cell);
    }
  }
  return bundle_in(e, &all);
}

void polly_fields_load(struct polly_emitter *e, const struct polly_known *read,
                       struct polly_moved *moved) {
  if (moved->is_interleaved)
    polly_transfer_load_span(e, moved->cells, read->spot, read->mask,
                             moved->values);
  else
    polly_transpose_load(e, rows_of(read, moved), moved->values);
}

static bool waits_beside(const struct polly_known *other,
                         const struct polly_known *write) {
  return other->is_pending && other->mask == write->mask &&
         other->spot.copy == write->spot.copy &&
         other->spot.lane == write->spot.lane &&
         other->spot.width == write->spot.width;
}

void polly_fields_store(struct polly_emitter *e,
                        const struct polly_known *write) {
  struct neighbours all;
  begin(&all, write);
  for (int i = 0; i < e->known.count; i++)
    if (waits_beside(&e->known.at[i], write))
      add(&all, e->known.at[i].cell);
  struct polly_moved moved = bundle_in(e, &all);
  if (!moved.count)
    return;
  for (int i = 0; i < e->known.count; i++) {
    struct polly_known *known = &e->known.at[i];
    for (int f = 0; f < moved.count && waits_beside(known, write); f++)
      if (moved.cells[f] == known->cell) {
        moved.values[f] = polly_spread(e, known->value, write->spot.width);
        known->is_pending = false;
      }
  }
  if (moved.is_interleaved)
    polly_transfer_store_span(e, moved.cells, write->spot, moved.values,
                              write->mask);
  else
    polly_transpose_store(e, rows_of(write, &moved), moved.values);
}
