/* Overlap between rows that a table points to. Rows in ascending order, as
 * fresh allocations mostly are, are compared in one merging pass. Others are
 * compared in pairs, if the nest does enough work to hide that. */
#include "RuntimeCheck.h"
#include "polly/Analyses.h"

enum { PAIRS_PER_ROW = 8 };

static LLVMValueRef compare(struct checker *c, LLVMIntPredicate predicate,
                            LLVMValueRef a, LLVMValueRef b) {
  return LLVMBuildICmp(c->builder, predicate, a, b, "");
}

static LLVMValueRef successor(struct checker *c, LLVMValueRef index) {
  return LLVMBuildAdd(c->builder, index, polly_check_constant(c, 1).value, "");
}

static LLVMValueRef end_of_rows(struct checker *c, const struct extent *e) {
  return LLVMBuildSelect(c->builder, e->occurs,
                         successor(c, e->rows.high.value), e->rows.low.value,
                         "");
}

/* The pointer at byte `field` of an entry of the table, as a number. */
static LLVMValueRef pointer_in(struct checker *c,
                               const struct polly_footprint *table,
                               LLVMValueRef row, int64_t field) {
  LLVMValueRef entry = LLVMBuildMul(
      c->builder, row, polly_check_poly(c, table->strides[0]).value, "");
  entry =
      LLVMBuildAdd(c->builder, entry, polly_check_constant(c, field).value, "");
  LLVMValueRef pointer =
      polly_check_load(c, LLVMPointerType(LLVMInt8TypeInContext(c->llvm), 0),
                       c->invariants[table->base], entry);
  return LLVMBuildFreeze(
      c->builder, LLVMBuildPtrToInt(c->builder, pointer, c->i64, ""), "");
}

/* The address of byte `offset` of a row. */
static LLVMValueRef address_in(struct checker *c, const struct extent *e,
                               LLVMValueRef row, struct number offset) {
  if (!e->footprint->has_rows)
    return offset.value;
  return LLVMBuildAdd(c->builder, pointer_in(c, e->footprint, row, 0),
                      offset.value, "");
}

static void arrive(LLVMValueRef phi, LLVMValueRef value,
                   LLVMBasicBlockRef from) {
  LLVMAddIncoming(phi, &value, &from, 1);
}

/* A loop over rows, whose body the builder is in between the two calls. */
struct scan {
  LLVMBasicBlockRef before, header, after;
  LLVMValueRef row, state;
};

static struct scan begin_scan(struct checker *c, LLVMValueRef first,
                              LLVMValueRef end, LLVMValueRef state) {
  struct scan scan = {.before = LLVMGetInsertBlock(c->builder),
                      .header = polly_check_block(c, "polly.check.rows")};
  LLVMBasicBlockRef body = polly_check_block(c, "polly.check.row");
  scan.after = polly_check_block(c, "polly.check");
  LLVMBuildBr(c->builder, scan.header);
  LLVMPositionBuilderAtEnd(c->builder, scan.header);
  scan.row = LLVMBuildPhi(c->builder, c->i64, "");
  scan.state = LLVMBuildPhi(c->builder, LLVMTypeOf(state), "");
  arrive(scan.row, first, scan.before);
  arrive(scan.state, state, scan.before);
  LLVMBuildCondBr(c->builder, compare(c, LLVMIntSLT, scan.row, end), body,
                  scan.after);
  LLVMPositionBuilderAtEnd(c->builder, body);
  return scan;
}

/* Unless `stop` is NULL, ends the loop where it holds, at the same row. */
static void end_scan(struct checker *c, const struct scan *scan,
                     LLVMValueRef state, LLVMValueRef stop) {
  arrive(scan->row, successor(c, scan->row), LLVMGetInsertBlock(c->builder));
  arrive(scan->state, state, LLVMGetInsertBlock(c->builder));
  if (stop)
    LLVMBuildCondBr(c->builder, stop, scan->after, scan->header);
  else
    LLVMBuildBr(c->builder, scan->header);
  polly_ir_add_loop_option(LLVMGetInsertBlock(c->builder),
                           "llvm.loop.disable_nonforced");
  LLVMPositionBuilderAtEnd(c->builder, scan->after);
}

static LLVMValueRef is_ascending(struct checker *c, struct extent *e) {
  LLVMValueRef yes = polly_check_condition(c, NULL);
  if (!e->footprint->has_rows || e->ascending)
    return e->ascending ? e->ascending : yes;
  polly_check_origin(c, e->footprint->base);
  struct scan scan =
      begin_scan(c, successor(c, e->rows.low.value), end_of_rows(c, e), yes);
  LLVMValueRef before =
      LLVMBuildSub(c->builder, scan.row, polly_check_constant(c, 1).value, "");
  LLVMValueRef rises =
      compare(c, LLVMIntSLE, address_in(c, e, before, e->bytes.low),
              address_in(c, e, scan.row, e->bytes.low));
  end_scan(c, &scan, LLVMBuildAnd(c->builder, scan.state, rises, ""), NULL);
  return e->ascending = scan.state;
}

static void require_affordable(struct checker *c, const struct extent *a,
                               const struct extent *b, LLVMValueRef ascending) {
  if (c->origin->depth > 2)
    return;
  LLVMValueRef few = polly_check_constant(c, PAIRS_PER_ROW).value;
  for (int i = 0; i < 2; i++) {
    struct range rows = (i ? b : a)->rows;
    ascending = polly_check_either(
        c, ascending,
        compare(c, LLVMIntSLT,
                LLVMBuildSub(c->builder, rows.high.value, rows.low.value, ""),
                few));
  }
  polly_require(c, ascending);
}

void polly_check_rows(struct checker *c, struct extent *a, struct extent *b) {
  polly_check_branch(c);
  LLVMValueRef ascending = is_ascending(c, a);
  ascending = LLVMBuildAnd(c->builder, ascending, is_ascending(c, b), "");
  require_affordable(c, a, b, ascending);
  polly_check_branch(c);
  LLVMValueRef first = b->rows.low.value, end = end_of_rows(c, b);
  struct scan outer =
      begin_scan(c, a->rows.low.value, end_of_rows(c, a), first);
  LLVMValueRef low = address_in(c, a, outer.row, a->bytes.low);
  LLVMValueRef high = address_in(c, a, outer.row, a->bytes.high);
  struct scan inner =
      begin_scan(c, a == b ? successor(c, outer.row) : outer.state, end, first);
  LLVMValueRef above =
      compare(c, LLVMIntSLE, high, address_in(c, b, inner.row, b->bytes.low));
  LLVMValueRef below =
      compare(c, LLVMIntSLE, address_in(c, b, inner.row, b->bytes.high), low);
  polly_require(c, LLVMBuildOr(c->builder, above, below, ""));
  polly_check_branch(c);
  end_scan(c, &inner, first, LLVMBuildAnd(c->builder, above, ascending, ""));
  end_scan(c, &outer,
           LLVMBuildSelect(c->builder, ascending, inner.row, first, ""), NULL);
}

void polly_check_rows_in_turn(struct checker *c, const struct extent *rows,
                              const struct extent *cells, int count) {
  polly_check_origin(c, rows->footprint->base);
  polly_check_branch(c);
  LLVMValueRef first = rows->rows.low.value;
  struct scan scan = begin_scan(c, first, end_of_rows(c, rows), first);
  LLVMValueRef low = address_in(c, rows, scan.row, rows->bytes.low);
  LLVMValueRef high = address_in(c, rows, scan.row, rows->bytes.high);
  for (int i = 0; i < count; i++)
    polly_require(
        c, LLVMBuildOr(c->builder,
                       compare(c, LLVMIntSLE, high, cells[i].bytes.low.value),
                       compare(c, LLVMIntSLE, cells[i].bytes.high.value, low),
                       ""));
  polly_check_branch(c);
  end_scan(c, &scan, first, NULL);
}

static LLVMValueRef length_of(struct checker *c,
                              const struct polly_premise *premise,
                              LLVMValueRef row) {
  struct polly_footprint table = {.base = premise->address,
                                  .has_rows = true,
                                  .strides = {premise->sum.at[0].factor}};
  return LLVMBuildSub(c->builder, pointer_in(c, &table, row, premise->high),
                      pointer_in(c, &table, row, premise->low), "");
}

void polly_check_lengths(struct checker *c,
                         const struct polly_premise *premise) {
  LLVMValueRef first =
      polly_check_end(c, premise->sum.at[0].interval, false).value;
  LLVMValueRef last =
      polly_check_end(c, premise->sum.at[0].interval, true).value;
  const LLVMValueRef *key = &c->origin->values.at[premise->length];
  polly_check_origin(c, premise->address);
  polly_check_branch(c);
  if (!polly_table_get(&c->copies, key))
    polly_table_put(c->arena, &c->copies, key, length_of(c, premise, first));
  LLVMValueRef length = polly_table_get(&c->copies, key);
  struct scan scan =
      begin_scan(c, first, successor(c, last),
                 compare(c, LLVMIntSGT, length, LLVMConstNull(c->i64)));
  LLVMValueRef same =
      compare(c, LLVMIntEQ, length_of(c, premise, scan.row), length);
  end_scan(c, &scan, LLVMBuildAnd(c->builder, scan.state, same, ""), NULL);
  polly_require(c, scan.state);
}
