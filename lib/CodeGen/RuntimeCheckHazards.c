/* Ruling out, ahead of a load or division, the stores that might keep the
 * original from making it. */
#include "RuntimeCheck.h"

/* Nothing relies yet on a cell that has not been loaded. */
static bool is_open(struct checker *c, const struct polly_hazard *hazard) {
  return !polly_table_get(&c->cleared, hazard) &&
         polly_value_is_ready(c, hazard->load) &&
         polly_origin_is_ready(c, hazard->cell.base);
}

static bool footprint_is_ready(struct checker *c,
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
         !footprint_is_ready(c, &list.at[i]->stored->footprint)))
      return false;
  return true;
}

static bool needs_table(struct checker *c, polly_hazard_list list) {
  for (int i = 0; i < list.count; i++)
    if (list.at[i]->stored->footprint.has_rows && is_open(c, list.at[i]))
      return true;
  return false;
}

static void clear_kind(struct checker *c, polly_hazard_list list, bool rows) {
  for (int i = 0; i < list.count;) {
    const struct polly_stored *stored = list.at[i]->stored;
    POLLY_LIST(struct extent) cells = {0};
    for (; i < list.count && list.at[i]->stored == stored; i++)
      if (stored->footprint.has_rows == rows && is_open(c, list.at[i])) {
        polly_table_put(c->arena, &c->cleared, list.at[i], c);
        POLLY_PUSH(c->arena, cells, polly_check_extent(c, &list.at[i]->cell));
      }
    if (!cells.count)
      continue;
    struct extent extent = polly_check_extent(c, &stored->footprint);
    if (rows)
      polly_check_rows_in_turn(c, &extent, cells.at, cells.count);
    for (int j = 0; !rows && j < cells.count; j++)
      polly_require_apart(c, &extent, &cells.at[j]);
  }
}

static void clear(struct checker *c, polly_hazard_list list) {
  clear_kind(c, list, false);
  clear_kind(c, list, true);
}

bool polly_check_hazards(struct checker *c, polly_hazard_list list, int settled,
                         int tables_settled) {
  if (!are_ready(c, list, settled))
    return false;
  if (needs_table(c, list)) {
    if (!are_ready(c, list, tables_settled) ||
        !are_ready(c, c->origin->table_hazards, tables_settled))
      return false;
    clear(c, c->origin->table_hazards);
  }
  clear(c, list);
  return true;
}
