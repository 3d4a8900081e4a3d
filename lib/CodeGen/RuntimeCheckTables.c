/* Going through the entries of tables, and only those that the original reads
 * or that lie between such in one table. */
#include "Emitter.h"
#include "RuntimeCheck.h"

static struct entries entries_of(struct checker *c,
                                 const struct polly_footprint *f,
                                 const struct polly_box *box) {
  struct entries entries = {.occurs = polly_check_condition(c, box->when)};
  for (int k = 0; k < f->rows.levels; k++)
    entries.at[k] =
        (struct range){polly_check_end(c, box->subscripts[k], false),
                       polly_check_end(c, box->subscripts[k], true)};
  return entries;
}

static bool has_same_entries(const struct polly_footprint *f, int i, int j) {
  const struct polly_box *a = &f->boxes.at[i], *b = &f->boxes.at[j];
  for (int k = 0; k < f->rows.levels; k++)
    if (a->subscripts[k].span != b->subscripts[k].span ||
        !polly_poly_equal(a->subscripts[k].offset, b->subscripts[k].offset))
      return false;
  return a->when == b->when;
}

/* A row with no columns gets an empty range. */
static __isl_give isl_pw_aff *column_bound(isl_map *cells, bool greatest) {
  isl_pw_aff *bound = greatest ? isl_map_dim_max(isl_map_copy(cells), 0)
                               : isl_map_dim_min(isl_map_copy(cells), 0);
  isl_set *unused =
      isl_set_complement(isl_pw_aff_domain(isl_pw_aff_copy(bound)));
  isl_val *value =
      isl_val_int_from_si(isl_map_get_ctx(cells), greatest ? -1 : 0);
  return isl_pw_aff_union_add(isl_pw_aff_val_on_domain(unused, value),
                              isl_pw_aff_coalesce(bound));
}

void polly_prepare_table(struct checker *c, struct extent *e) {
  const struct polly_footprint *f = e->footprint;
  polly_check_origin(c, f->base);
  for (int k = 0; k < f->rows.levels; k++)
    e->entry_bytes[k] = polly_check_poly(c, f->strides[k]).value;
  for (int i = 0; f->rows.levels > 1 && i < f->boxes.count; i++) {
    int j = 0;
    while (!has_same_entries(f, i, j))
      j++;
    if (j == i)
      POLLY_PUSH(c->arena, e->parts, entries_of(c, f, &f->boxes.at[i]));
  }
  for (int high = 0; f->columns && high < 2; high++)
    e->column_bounds[high] =
        polly_check_function(c, column_bound(f->columns, high));
}

static struct entries hull_of(struct checker *c, struct extent *const *tables,
                              int count) {
  struct entries hull = tables[0]->rows;
  for (int i = 1; i < count; i++) {
    struct entries own = tables[i]->rows;
    for (int k = 0; k < tables[0]->footprint->rows.levels; k++)
      for (int high = 0; high < 2; high++) {
        struct number *end = high ? &hull.at[k].high : &hull.at[k].low;
        struct number other = high ? own.at[k].high : own.at[k].low;
        other = polly_check_select(
            c, hull.occurs, polly_check_extreme(c, *end, other, high), other);
        *end = polly_check_select(c, own.occurs, other, *end);
      }
    hull.occurs = polly_check_either(c, hull.occurs, own.occurs);
  }
  return hull;
}

struct walk polly_walk_begin(struct checker *c, struct extent *const *tables,
                             int count, bool descending) {
  struct walk walk = {.levels = tables[0]->footprint->rows.levels,
                      .is_joint = count > 1};
  struct entries hull = hull_of(c, tables, count);
  polly_check_branch(c);
  for (int k = 0; k < walk.levels; k++) {
    LLVMValueRef low = hull.at[k].low.value, high = hull.at[k].high.value;
    walk.scans[k] = polly_scan_range(
        c, low,
        LLVMBuildSelect(c->builder, hull.occurs, polly_check_plus(c, high, 1),
                        low, ""));
    walk.at[k] = walk.scans[k].index;
    if (descending && k == 0)
      walk.at[k] = LLVMBuildSub(
          c->builder, LLVMBuildAdd(c->builder, low, high, ""), walk.at[k], "");
  }
  return walk;
}

void polly_walk_end(struct checker *c, const struct walk *walk) {
  for (int k = walk->levels - 1; k >= 0; k--)
    polly_scan_end(c, &walk->scans[k], NULL);
}

static LLVMValueRef is_among(struct checker *c, const struct walk *walk,
                             const struct entries *entries) {
  LLVMValueRef all = entries->occurs;
  for (int k = 0; k < walk->levels; k++) {
    struct range range = entries->at[k];
    LLVMValueRef within = LLVMBuildAnd(
        c->builder, polly_check_below(c, range.low.value, walk->at[k], true),
        polly_check_below(c, walk->at[k], range.high.value, true), "");
    all = LLVMBuildSelect(c->builder, all, within,
                          LLVMConstNull(LLVMTypeOf(all)), "");
  }
  return all;
}

/* NULL if the walk comes to no other entries than this table's. */
static LLVMValueRef has_entry(struct checker *c, const struct walk *walk,
                              const struct extent *e) {
  if (e->parts.count < 2)
    return walk->is_joint ? is_among(c, walk, &e->rows) : NULL;
  LLVMValueRef any = is_among(c, walk, &e->parts.at[0]);
  for (int i = 1; i < e->parts.count; i++)
    any = polly_check_either(c, any, is_among(c, walk, &e->parts.at[i]));
  return any;
}

static LLVMValueRef as_number(struct checker *c, LLVMValueRef pointer) {
  return LLVMBuildFreeze(
      c->builder, LLVMBuildPtrToInt(c->builder, pointer, c->i64, ""), "");
}

/* Where a row begins; or the pointer `further` bytes on in the last entry. */
static LLVMValueRef row_start(struct checker *c, const struct extent *e,
                              const LLVMValueRef *at, int64_t further) {
  const struct polly_rows *rows = &e->footprint->rows;
  struct polly_emitter *emitter = polly_check_emitter(c);
  LLVMValueRef pointer = c->invariants[e->footprint->base];
  for (int k = 0; k < rows->levels; k++) {
    LLVMValueRef offset = polly_check_plus(
        c, LLVMBuildMul(c->builder, at[k], e->entry_bytes[k], ""),
        rows->fields[k] + (k == rows->levels - 1 ? further : 0));
    if (rows->growth)
      return LLVMBuildAdd(
          c->builder, as_number(c, pointer),
          LLVMBuildAdd(c->builder, offset,
                       polly_packed_offset(emitter, at[k], rows->growth), ""),
          "");
    pointer = polly_check_load(c, emitter->byte_pointer, pointer, offset);
  }
  return as_number(c, pointer);
}

static struct row ragged_bytes(struct checker *c, const struct extent *e,
                               LLVMValueRef row) {
  const struct polly_footprint *f = e->footprint;
  LLVMValueRef stride = polly_check_poly(c, f->strides[1]).value, ends[2];
  for (int high = 0; high < 2; high++)
    ends[high] = LLVMBuildMul(
        c->builder, polly_check_apply(c, &e->column_bounds[high], row), stride,
        "");
  return (struct row){
      .low = LLVMBuildAdd(c->builder, ends[0], e->cell.low.value, ""),
      .high = LLVMBuildAdd(c->builder, ends[1], e->cell.high.value, ""),
      .is_used = polly_check_below(c, ends[0], ends[1], true)};
}

void polly_walk_visit(struct checker *c, const struct walk *walk,
                      const struct extent *e, row_visitor visit, void *user) {
  struct polly_emitter *emitter = polly_check_emitter(c);
  struct polly_detour entry =
      polly_detour_begin(emitter, has_entry(c, walk, e));
  struct row row =
      e->footprint->columns
          ? ragged_bytes(c, e, walk->at[0])
          : (struct row){e->bytes.low.value, e->bytes.high.value, NULL};
  struct polly_detour used = polly_detour_begin(emitter, row.is_used);
  LLVMValueRef start = row_start(c, e, walk->at, 0);
  row.low = LLVMBuildAdd(c->builder, start, row.low, "");
  row.high = LLVMBuildAdd(c->builder, start, row.high, "");
  visit(c, row, user);
  polly_check_branch(c);
  polly_detour_end(emitter, used, NULL, NULL);
  polly_detour_end(emitter, entry, NULL, NULL);
}

static LLVMValueRef length_of(struct checker *c, const struct extent *table,
                              const LLVMValueRef *at, int64_t apart) {
  return LLVMBuildSub(c->builder, row_start(c, table, at, apart),
                      row_start(c, table, at, 0), "");
}

void polly_check_lengths(struct checker *c,
                         const struct polly_premise *premise) {
  struct extent table = {.footprint = premise->table}, *one = &table;
  table.rows = entries_of(c, premise->table, premise->table->boxes.at);
  polly_prepare_table(c, &table);
  polly_check_branch(c);
  LLVMValueRef first[POLLY_MAX_HOPS] = {NULL};
  for (int k = 0; k < premise->table->rows.levels; k++)
    first[k] = table.rows.at[k].low.value;
  const LLVMValueRef *key = &c->origin->values.at[premise->length];
  if (!polly_table_get(&c->copies, key))
    polly_table_put(c->arena, &c->copies, key,
                    length_of(c, &table, first, premise->high));
  LLVMValueRef length = polly_table_get(&c->copies, key);
  polly_require(c, polly_check_below(c, LLVMConstNull(c->i64), length, false));
  struct walk walk = polly_walk_begin(c, &one, 1, false);
  polly_require(c, LLVMBuildICmp(c->builder, LLVMIntEQ, length,
                                 length_of(c, &table, walk.at, premise->high),
                                 ""));
  polly_check_branch(c);
  polly_walk_end(c, &walk);
}
