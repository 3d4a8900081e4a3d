/* Overlap between rows. Those of each table are listed, sorted unless they
 * ascend already, as fresh allocations mostly do, and merged with their rivals.
 * Nothing gives up while the lists' memory is held. */
#include "Emitter.h"
#include "RuntimeCheck.h"

/* A nest that passes over its rows only once pays for sorting few or long ones.
 */
enum { FEW_ROWS = 16, LONG_ROW_BYTES = 1024, ITEM_BYTES = 16 };

struct lists {
  struct checker *c;
  LLVMValueRef items;     /* pairs of i64: a row's first byte, and its end */
  LLVMValueRef bounds;    /* where each list begins, and the last one ends */
  LLVMValueRef count, ok; /* variables */
};

static LLVMValueRef word(struct checker *c, LLVMValueRef array,
                         LLVMValueRef index) {
  array =
      LLVMBuildPointerCast(c->builder, array, LLVMPointerType(c->i64, 0), "");
  return LLVMBuildGEP2(c->builder, c->i64, array, &index, 1, "");
}

static LLVMValueRef end_of_item(const struct lists *l, LLVMValueRef index,
                                bool high) {
  struct checker *c = l->c;
  return word(
      c, l->items,
      polly_check_plus(c, LLVMBuildAdd(c->builder, index, index, ""), high));
}

static struct row item(const struct lists *l, LLVMValueRef index) {
  struct checker *c = l->c;
  LLVMValueRef ends[2];
  for (int high = 0; high < 2; high++)
    ends[high] =
        LLVMBuildLoad2(c->builder, c->i64, end_of_item(l, index, high), "");
  return (struct row){ends[0], ends[1], NULL};
}

static void set_item(const struct lists *l, LLVMValueRef index,
                     struct row row) {
  LLVMBuildStore(l->c->builder, row.low, end_of_item(l, index, false));
  LLVMBuildStore(l->c->builder, row.high, end_of_item(l, index, true));
}

static void append(struct checker *c, struct row row, void *user) {
  const struct lists *l = user;
  LLVMValueRef count = polly_check_get(c, l->count);
  set_item(l, count, row);
  LLVMBuildStore(c->builder, polly_check_plus(c, count, 1), l->count);
}

static void note(struct checker *c, LLVMValueRef variable, LLVMValueRef test) {
  LLVMBuildStore(
      c->builder,
      LLVMBuildAnd(c->builder, polly_check_get(c, variable), test, ""),
      variable);
}

struct list {
  LLVMValueRef begin, end;
};

static struct list list_at(const struct lists *l, LLVMValueRef number) {
  struct checker *c = l->c;
  LLVMValueRef next = polly_check_plus(c, number, 1);
  return (struct list){
      LLVMBuildLoad2(c->builder, c->i64, word(c, l->bounds, number), ""),
      LLVMBuildLoad2(c->builder, c->i64, word(c, l->bounds, next), "")};
}

/* Does each row begin after the one before it does, or after that one ends? */
static LLVMValueRef ascends(const struct lists *l, struct list list,
                            bool clears) {
  struct checker *c = l->c;
  LLVMValueRef all = polly_check_variable(c, polly_check_condition(c, NULL));
  struct scan scan =
      polly_scan_range(c, polly_check_plus(c, list.begin, 1), list.end);
  struct row before = item(l, polly_check_plus(c, scan.index, -1));
  note(c, all,
       polly_check_below(c, clears ? before.high : before.low,
                         item(l, scan.index).low, true));
  polly_scan_end(c, &scan, NULL);
  return polly_check_get(c, all);
}

static void sort_by_insertion(const struct lists *l, struct list list,
                              LLVMValueRef gap) {
  struct checker *c = l->c;
  LLVMValueRef first = LLVMBuildAdd(c->builder, list.begin, gap, "");
  struct scan outer = polly_scan_range(c, first, list.end);
  struct row row = item(l, outer.index);
  struct scan hole = polly_scan_from(c, outer.index);
  polly_scan_while(c, &hole, polly_check_below(c, first, hole.index, true));
  LLVMValueRef below = LLVMBuildSub(c->builder, hole.index, gap, "");
  struct row other = item(l, below);
  polly_scan_while(c, &hole, polly_check_below(c, row.low, other.low, false));
  set_item(l, hole.index, other);
  polly_scan_end(c, &hole, below);
  set_item(l, hole.index, row);
  polly_scan_end(c, &outer, NULL);
}

/* Shell's sort, which is short and quick on what is nearly in order. */
static void sort(const struct lists *l, struct list list,
                 LLVMValueRef affordable) {
  struct checker *c = l->c;
  LLVMValueRef count = LLVMBuildSub(c->builder, list.end, list.begin, "");
  LLVMValueRef one = polly_check_constant(c, 1).value;
  LLVMValueRef sorted = ascends(l, list, false);
  affordable = polly_check_either(
      c, affordable,
      polly_check_below(c, count, polly_check_constant(c, FEW_ROWS).value,
                        true));
  note(c, l->ok, polly_check_either(c, sorted, affordable));
  count = LLVMBuildSelect(c->builder, affordable, count, one, "");
  struct scan gaps =
      polly_scan_from(c, LLVMBuildSelect(c->builder, sorted, one, count, ""));
  polly_scan_while(c, &gaps, polly_check_below(c, one, gaps.index, false));
  LLVMValueRef gap =
      polly_check_plus(c,
                       LLVMBuildUDiv(c->builder, gaps.index,
                                     polly_check_constant(c, 3).value, ""),
                       1);
  sort_by_insertion(l, list, gap);
  polly_scan_end(c, &gaps, gap);
}

/* The rows of `written` are known to be apart from each other. */
static void merge(const struct lists *l, struct list written,
                  struct list other) {
  struct checker *c = l->c;
  LLVMValueRef cursor = polly_check_variable(c, written.begin);
  struct scan outer = polly_scan_range(c, other.begin, other.end);
  struct row row = item(l, outer.index);
  struct scan inner =
      polly_scan_range(c, polly_check_get(c, cursor), written.end);
  struct row next = item(l, inner.index);
  LLVMValueRef passed = polly_check_below(c, next.high, row.low, true);
  note(c, l->ok,
       polly_check_either(c, passed,
                          polly_check_below(c, row.high, next.low, true)));
  polly_scan_while(c, &inner, passed);
  polly_scan_end(c, &inner, NULL);
  LLVMBuildStore(c->builder, inner.index, cursor);
  polly_scan_end(c, &outer, NULL);
}

static struct number count_rows(struct checker *c, const struct extent *e) {
  struct number count = polly_check_constant(c, 1);
  for (int k = 0; k < e->footprint->rows.levels; k++) {
    struct range range = e->rows.at[k];
    count = polly_check_multiply(
        c, count,
        polly_check_add(c, polly_check_subtract(c, range.high, range.low),
                        polly_check_constant(c, 1)));
  }
  return polly_check_select(c, e->rows.occurs, count,
                            polly_check_constant(c, 0));
}

static LLVMValueRef can_afford_sorting(struct checker *c,
                                       const struct extent *e) {
  if (c->origin->depth > e->footprint->rows.levels + 1)
    return polly_check_condition(c, NULL);
  return polly_check_below(
      c, polly_check_constant(c, LONG_ROW_BYTES).value,
      LLVMBuildSub(c->builder, e->bytes.high.value, e->bytes.low.value, ""),
      true);
}

static struct lists make_lists(struct checker *c, struct extent *const *tables,
                               int count) {
  struct number bytes = polly_check_constant(c, 0);
  for (int i = 0; i < count; i++)
    bytes = polly_check_add(c, bytes, count_rows(c, tables[i]));
  bytes = polly_check_multiply(c, bytes, polly_check_constant(c, ITEM_BYTES));
  polly_check_branch(c);
  struct polly_emitter *emitter = polly_check_emitter(c);
  struct lists l = {
      .c = c,
      .items = polly_scratch_obtain(emitter, bytes.value, c->give_up),
      .bounds = polly_stack_slot(emitter, LLVMArrayType(c->i64, count + 1)),
      .count = polly_check_variable(c, LLVMConstNull(c->i64)),
      .ok = polly_check_variable(c, polly_check_condition(c, NULL))};
  for (int i = 0; i <= count; i++) {
    LLVMBuildStore(c->builder, polly_check_get(c, l.count),
                   word(c, l.bounds, polly_check_constant(c, i).value));
    if (i == count)
      break;
    struct walk walk = polly_walk_begin(c, &tables[i], 1, false);
    polly_walk_visit(c, &walk, tables[i], append, &l);
    polly_walk_end(c, &walk);
  }
  return l;
}

static struct list list_of(const struct lists *l, struct extent *const *tables,
                           const struct extent *e) {
  int i = 0;
  while (tables[i] != e)
    i++;
  return list_at(l, polly_check_constant(l->c, i).value);
}

static void turn_to_pair(const struct lists *l, const struct extent *a,
                         const struct extent *b) {
  struct checker *c = l->c;
  struct polly_detour first = polly_detour_begin(
      c->emitter, c->outcome ? polly_check_get(c, l->ok) : NULL);
  polly_check_pair(c, a, b);
  c->topics.at[c->topic].is_tested = true;
  polly_detour_end(c->emitter, first, NULL, NULL);
}

static void check_lists(struct checker *c, struct extent *const *tables,
                        int count, const struct extent *all) {
  LLVMValueRef affordable = can_afford_sorting(c, tables[0]);
  for (int i = 1; i < count; i++)
    affordable =
        polly_check_either(c, affordable, can_afford_sorting(c, tables[i]));
  polly_check_pair(c, tables[0], tables[0]);
  struct lists l = make_lists(c, tables, count);
  struct scan each = polly_scan_range(c, LLVMConstNull(c->i64),
                                      polly_check_constant(c, count).value);
  sort(&l, list_at(&l, each.index), affordable);
  polly_scan_end(c, &each, NULL);
  for (int i = 0; i < count; i++)
    if (tables[i]->footprint->written) {
      turn_to_pair(&l, tables[i], tables[i]);
      note(c, l.ok, ascends(&l, list_of(&l, tables, tables[i]), true));
    }
  for (int i = 0; i < c->origin->rivals.count; i++) {
    const struct extent *a = &all[c->origin->rivals.at[i].first],
                        *b = &all[c->origin->rivals.at[i].second];
    bool swap = !a->footprint->written;
    if (!a->footprint->rows.levels || !b->footprint->rows.levels)
      continue;
    turn_to_pair(&l, a, b);
    merge(&l, list_of(&l, tables, swap ? b : a),
          list_of(&l, tables, swap ? a : b));
  }
  polly_scratch_release(polly_check_emitter(c));
  polly_require(c, polly_check_get(c, l.ok));
}

void polly_require_outside(struct checker *c, struct row row, void *extents) {
  const extent_list *list = extents;
  for (int i = 0; i < list->count; i++) {
    const struct extent *e = &list->at[i];
    LLVMValueRef apart = LLVMBuildOr(
        c->builder, polly_check_below(c, row.high, e->bytes.low.value, true),
        polly_check_below(c, e->bytes.high.value, row.low, true), "");
    polly_require(
        c, polly_check_either(c, LLVMBuildNot(c->builder, e->rows.occurs, ""),
                              apart));
  }
}

/* Returns whether the table's rows must be listed as well. */
static bool check_flat_rivals(struct checker *c, struct extent *all,
                              int index) {
  struct extent *table = &all[index];
  bool is_listed = table->footprint->written;
  extent_list flat = {0};
  for (int i = 0; i < c->origin->rivals.count; i++) {
    struct polly_rivals pair = c->origin->rivals.at[i];
    if (pair.first != index && pair.second != index)
      continue;
    const struct extent *other = &all[pair.first + pair.second - index];
    if (other->footprint->rows.levels)
      is_listed = true;
    else
      POLLY_PUSH(c->arena, flat, *other);
  }
  /* One walk does for all, unless the one that fails is to be named. */
  int step = c->outcome ? 1 : flat.count;
  for (int i = 0; i < flat.count; i += step) {
    polly_check_pair(c, table, &flat.at[i]);
    struct walk walk = polly_walk_begin(c, &table, 1, false);
    polly_walk_visit(c, &walk, table, polly_require_outside,
                     &(extent_list){&flat.at[i], step});
    polly_walk_end(c, &walk);
  }
  return is_listed;
}

void polly_check_rows(struct checker *c, struct extent *all) {
  POLLY_LIST(struct extent *) listed = {0};
  for (int i = 0; i < c->origin->footprints.count; i++)
    if (all[i].footprint && all[i].footprint->rows.levels &&
        check_flat_rivals(c, all, i))
      POLLY_PUSH(c->arena, listed, &all[i]);
  if (listed.count)
    check_lists(c, listed.at, listed.count, all);
}
