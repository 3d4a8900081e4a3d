/* Ruling out, ahead of a load or division, the stores that might keep the
 * original from making it. */
#include "RuntimeCheck.h"

/* Nothing relies yet on a cell that has not been loaded. */
static bool is_open(struct checker *c, const struct polly_hazard *hazard) {
  return !polly_table_get(&c->cleared, hazard) &&
         polly_value_is_ready(c, hazard->load) &&
         polly_origin_is_ready(c, hazard->cell.base);
}

bool polly_footprint_is_ready(struct checker *c,
                              const struct polly_footprint *f) {
  for (int i = 0; i < f->boxes.count; i++) {
    const struct polly_box *box = &f->boxes.at[i];
    if (box->when && !polly_set_is_ready(c, box->when))
      return false;
    for (int k = 0; k < f->rank; k++) {
      const struct polly_span *span = box->subscripts[k].span;
      if (!polly_poly_is_ready(c, f->strides[k]) ||
          !polly_poly_is_ready(c, box->subscripts[k].offset) ||
          (span && !(polly_set_is_ready(c, span->domain) &&
                     polly_function_is_ready(c, span->function))))
        return false;
    }
  }
  return polly_origin_is_ready(c, f->base);
}

static bool are_ready(struct checker *c, polly_hazard_list list, int settled) {
  for (int i = 0; i < list.count; i++)
    if (is_open(c, list.at[i]) &&
        (list.at[i]->stored->position >= settled ||
         !polly_footprint_is_ready(c, &list.at[i]->stored->footprint)))
      return false;
  return true;
}

static bool needs_table(struct checker *c, polly_hazard_list list) {
  for (int i = 0; i < list.count; i++)
    if (list.at[i]->stored->footprint.rows.levels && is_open(c, list.at[i]))
      return true;
  return false;
}

/* The cells that are still to be kept from one store. */
static extent_list take_cells(struct checker *c, polly_hazard_list list,
                              const struct polly_stored *stored) {
  extent_list cells = {0};
  for (int i = 0; i < list.count; i++)
    if (list.at[i]->stored == stored && is_open(c, list.at[i])) {
      polly_table_put(c->arena, &c->cleared, list.at[i], c);
      POLLY_PUSH(c->arena, cells, polly_check_extent(c, &list.at[i]->cell));
    }
  return cells;
}

static void clear_turn(struct checker *c, polly_hazard_list list,
                       struct polly_turn turn) {
  POLLY_LIST(struct extent *) tables = {0};
  extent_list *cells = POLLY_NEW(c->arena, extent_list, turn.stores.count);
  for (int i = 0; i < turn.stores.count; i++) {
    cells[tables.count] = take_cells(c, list, turn.stores.at[i]);
    if (!cells[tables.count].count)
      continue;
    struct extent *table = POLLY_NEW(c->arena, struct extent, 1);
    *table = polly_check_extent(c, &turn.stores.at[i]->footprint);
    POLLY_PUSH(c->arena, tables, table);
  }
  if (!tables.count)
    return;
  struct walk walk =
      polly_walk_begin(c, tables.at, tables.count, turn.descending);
  for (int i = 0; i < tables.count; i++)
    polly_walk_visit(c, &walk, tables.at[i], polly_require_outside, &cells[i]);
  polly_walk_end(c, &walk);
}

static void clear_flat_stores(struct checker *c, polly_hazard_list list) {
  for (int i = 0; i < list.count; i++) {
    const struct polly_stored *stored = list.at[i]->stored;
    if (stored->footprint.rows.levels || !is_open(c, list.at[i]))
      continue;
    extent_list cells = take_cells(c, list, stored);
    struct extent extent = polly_check_extent(c, &stored->footprint);
    for (int j = 0; j < cells.count; j++)
      polly_require_apart(c, &extent, &cells.at[j]);
  }
}

static bool clear_tables(struct checker *c, int settled) {
  const struct polly_origin *origin = c->origin;
  if (!are_ready(c, origin->table_hazards, settled) ||
      (origin->in_turn && !polly_set_is_ready(c, origin->in_turn)))
    return false;
  clear_flat_stores(c, origin->table_hazards);
  polly_require(c, polly_check_condition(c, origin->in_turn));
  for (int i = 0; i < origin->turns.count; i++)
    clear_turn(c, origin->table_hazards, origin->turns.at[i]);
  return true;
}

bool polly_check_hazards(struct checker *c, polly_hazard_list list, int settled,
                         int tables_settled) {
  if (!are_ready(c, list, settled) ||
      (needs_table(c, list) && (!are_ready(c, list, tables_settled) ||
                                !clear_tables(c, tables_settled))))
    return false;
  clear_flat_stores(c, list);
  for (int i = 0; i < list.count; i++) {
    const struct polly_stored *stored = list.at[i]->stored;
    clear_turn(c, list, (struct polly_turn){{&stored, 1}, false});
  }
  return true;
}
