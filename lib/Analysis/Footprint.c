/* The memory that a region touches. */
#include "Shape.h"

isl_set *polly_occasion(struct model *m, isl_set *domain) {
  isl_set *when = polly_table_get(&m->occasions, domain);
  if (!when) {
    when = POLLY_KEEP(m->arena, isl_set_coalesce(polly_gist(
                                    isl_set_params(isl_set_copy(domain)),
                                    isl_set_copy(m->context))));
    polly_table_put(m->arena, &m->occasions, domain, when);
  }
  return isl_set_plain_is_universe(when) == isl_bool_true ? NULL : when;
}

/* Does the last subscript only pick fields of a structure? */
static bool has_fields(const struct group *group) {
  int last = group->rank - 1;
  if (last < group->rows.levels || polly_poly_degree(group->strides[last]))
    return false;
  for (int i = 0; i < group->references.count; i++)
    if (polly_poly_degree(group->references.at[i].subscripts[last]))
      return false;
  return true;
}

static bool same_or_apart(const struct polly_box *a,
                          const struct polly_box *b) {
  return (a->first_byte == b->first_byte && a->end_byte == b->end_byte) ||
         a->end_byte <= b->first_byte || b->end_byte <= a->first_byte;
}

/* Two accesses to a written array must share all of their bytes or none. */
static bool cells_are_whole(struct model *m, const struct group *group,
                            const struct polly_footprint *footprint) {
  int64_t last = 0;
  if (footprint->rank == group->rank && group->rank > group->rows.levels)
    polly_poly_is_constant(group->strides[group->rank - 1], &last);
  bool is_constant =
      last && !polly_poly_degree(group->strides[group->rank - 1]);
  for (int i = 0; i < footprint->boxes.count; i++)
    for (int j = 0; j <= i; j++)
      if (!same_or_apart(&footprint->boxes.at[i], &footprint->boxes.at[j]) ||
          (is_constant && group->references.at[i].bytes > last))
        return polly_refuse(m, group->references.at[i].access->instruction,
                            "DifferentArrayElementSize",
                            "%s is accessed in pieces that partly overlap",
                            polly_array_name(m, group->base));
  return true;
}

/* The pointers of the first level. */
static void add_table(struct model *m, const struct polly_footprint *rows) {
  struct polly_footprint table = {.base = rows->base,
                                  .holds_pointers = true,
                                  .rank = 1,
                                  .strides = {rows->strides[0]}};
  for (int i = 0; i < rows->boxes.count; i++) {
    struct polly_box box = rows->boxes.at[i];
    box.first_byte = rows->rows.fields[0];
    box.end_byte = box.first_byte + LLVMPointerSize(m->layout);
    POLLY_PUSH(m->arena, table.boxes, box);
  }
  POLLY_PUSH(m->arena, m->origin->footprints, table);
}

static bool describe_rows(struct model *m, const struct group *group,
                          struct polly_footprint *footprint) {
  for (int i = 0; i < group->references.count; i++) {
    const struct reference *r = &group->references.at[i];
    for (int k = 0; k < group->rows.levels; k++)
      if (footprint->boxes.at[i].subscripts[k].span)
        footprint->boxes.at[i].subscripts[k].span->picks_rows = true;
    if (!polly_picks_box(m, r->domain, r->subscripts, group->rows.levels))
      return polly_refuse(
          m, r->access->instruction, "VariantBasePtr",
          "the rows of %s that are used do not form a rectangle",
          polly_array_name(m, r->access->pointer));
  }
  if (group->rows.levels == 1 && footprint->rank == 2 &&
      !polly_poly_degree(group->strides[1]) && !footprint->holds_pointers)
    footprint->columns = polly_ragged_columns(m, group);
  if (!group->rows.growth)
    add_table(m, footprint);
  return true;
}

static void add_stores(struct model *m, const struct group *group, int array,
                       const struct polly_footprint *whole) {
  for (int i = 0; i < group->references.count; i++) {
    const struct reference *r = &group->references.at[i];
    if (!r->access->is_write)
      continue;
    struct polly_stored *stored = POLLY_NEW(m->arena, struct polly_stored, 1);
    *stored = (struct polly_stored){
        *whole, polly_fact(m, r->access->instruction)->position};
    stored->footprint.written = false;
    stored->footprint.columns = NULL;
    stored->footprint.boxes.at = &whole->boxes.at[i];
    stored->footprint.boxes.count = 1;
    POLLY_PUSH(m->arena, m->written,
               (struct store){r->access, stored, array, r->when, r->domain,
                              r->subscripts});
  }
}

bool polly_add_footprint(struct model *m, const struct group *group,
                         int array) {
  struct polly_footprint footprint = {.base = m->scop->arrays.at[array].base,
                                      .written = group->written,
                                      .rows = group->rows,
                                      .holds_pointers = true,
                                      .rank = group->rank - has_fields(group)};
  for (int k = 0; k < footprint.rank; k++)
    footprint.strides[k] = group->strides[k];
  for (int i = 0; i < group->references.count; i++) {
    const struct reference *r = &group->references.at[i];
    struct polly_box box = {.when = polly_occasion(m, r->domain)};
    for (int k = 0; k < footprint.rank; k++)
      if (!(box.subscripts[k] = polly_interval(m, r->domain, r->subscripts[k]))
               .offset)
        return false;
    if (footprint.rank < group->rank)
      box.first_byte = polly_poly_constant_part(polly_poly_multiply(
          r->subscripts[footprint.rank], group->strides[footprint.rank]));
    box.end_byte = box.first_byte + r->bytes;
    footprint.holds_pointers &=
        LLVMGetTypeKind(r->access->type) == LLVMPointerTypeKind;
    POLLY_PUSH(m->arena, footprint.boxes, box);
  }
  if (group->rows.levels && !describe_rows(m, group, &footprint))
    return false;
  add_stores(m, group, array, &footprint);
  POLLY_PUSH(m->arena, m->origin->footprints, footprint);
  return !group->written || cells_are_whole(m, group, &footprint);
}

struct polly_footprint polly_bytes_at(struct model *m, int base, int64_t first,
                                      int64_t end) {
  struct polly_footprint footprint = {.base = base};
  POLLY_PUSH(m->arena, footprint.boxes,
             (struct polly_box){.first_byte = first, .end_byte = end});
  return footprint;
}

struct polly_footprint polly_cell_footprint(struct model *m,
                                            LLVMValueRef load) {
  struct polly_footprint cell =
      polly_bytes_at(m, polly_leaf(m, LLVMGetOperand(load, 0)), 0,
                     (int64_t)LLVMStoreSizeOfType(m->layout, LLVMTypeOf(load)));
  cell.holds_pointers = polly_is_pointer(load);
  return cell;
}
