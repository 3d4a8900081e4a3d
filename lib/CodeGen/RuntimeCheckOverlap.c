/* Written cells must be distinct from each other and from all that is read. */
#include "RuntimeCheck.h"

enum { FEW_RIVALS = 6 };

/* Is box `i` sure to reach no further than some other does? */
static bool is_outreached(const struct polly_footprint *f, int i, int k,
                          bool greatest) {
  const struct polly_box *own = &f->boxes.at[i];
  for (int j = 0; j < f->boxes.count; j++) {
    const struct polly_box *other = &f->boxes.at[j];
    int64_t lead;
    if (other->when == own->when &&
        other->subscripts[k].span == own->subscripts[k].span &&
        polly_poly_is_constant(polly_poly_subtract(other->subscripts[k].offset,
                                                   own->subscripts[k].offset),
                               &lead) &&
        (lead ? (lead > 0) == greatest : j < i))
      return true;
  }
  return false;
}

/* Of subscript `k` over the boxes that occur; 0 if none does. */
static struct number end_of(struct checker *c, const struct polly_footprint *f,
                            int k, bool greatest) {
  struct number end = polly_check_constant(c, 0);
  LLVMValueRef any = NULL;
  for (int i = 0; i < f->boxes.count; i++) {
    if (is_outreached(f, i, k, greatest))
      continue;
    LLVMValueRef occurs = polly_check_condition(c, f->boxes.at[i].when);
    struct number own =
        polly_check_end(c, f->boxes.at[i].subscripts[k], greatest);
    if (any)
      own = polly_check_select(c, any,
                               polly_check_extreme(c, own, end, greatest), own);
    end = polly_check_select(c, occurs, own, end);
    any = any ? polly_check_either(c, any, occurs) : occurs;
  }
  return end;
}

/* One dimension of a footprint, in bytes. */
struct dimension {
  struct number stride, width;
  LLVMValueRef is_single; /* has it only one subscript? */
};

/* Is dimension `l` inside dimension `k`? Unless the strides say so by their
 * form, their values do. */
static LLVMValueRef is_inside(struct checker *c,
                              const struct polly_footprint *f,
                              const struct dimension *all, int l, int k) {
  polly_poly outer = f->strides[l < k ? l : k],
             inner = f->strides[l < k ? k : l];
  if (!polly_poly_degree(inner) ||
      (polly_poly_divide(&outer, inner) && !outer->count))
    return LLVMConstInt(LLVMInt1TypeInContext(c->llvm), l > k, false);
  return LLVMBuildICmp(c->builder, l > k ? LLVMIntSLE : LLVMIntSLT,
                       all[l].stride.value, all[k].stride.value, "");
}

/* A step in any dimension must clear all that the ones inside it cover. */
static void require_distinct(struct checker *c, const struct polly_footprint *f,
                             const struct dimension *all, int64_t cell) {
  struct number zero = polly_check_constant(c, 0);
  for (int k = f->rows.levels; k < f->rank; k++) {
    struct number covered = polly_check_constant(c, cell);
    for (int l = f->rows.levels; l < f->rank; l++)
      if (l != k)
        covered =
            polly_check_add(c, covered,
                            polly_check_select(c, is_inside(c, f, all, l, k),
                                               all[l].width, zero));
    LLVMValueRef clears = LLVMBuildICmp(c->builder, LLVMIntSGE,
                                        all[k].stride.value, covered.value, "");
    polly_require(c, polly_check_either(c, clears, all[k].is_single));
  }
}

static struct range add_ranges(struct checker *c, struct range a,
                               struct range b) {
  return (struct range){polly_check_add(c, a.low, b.low),
                        polly_check_add(c, a.high, b.high)};
}

static struct extent cell_of(struct checker *c,
                             const struct polly_footprint *f) {
  struct extent extent = {.footprint = f};
  int64_t first = INT64_MAX, end = INT64_MIN;
  for (int i = 0; i < f->boxes.count; i++) {
    const struct polly_box *box = &f->boxes.at[i];
    LLVMValueRef occurs = polly_check_condition(c, box->when);
    extent.rows.occurs =
        i ? polly_check_either(c, extent.rows.occurs, occurs) : occurs;
    first = box->first_byte < first ? box->first_byte : first;
    end = box->end_byte > end ? box->end_byte : end;
  }
  extent.bytes = extent.cell = (struct range){polly_check_constant(c, first),
                                              polly_check_constant(c, end)};
  return extent;
}

/* Offsets are congruent to the machine's, so they must not wrap either. */
static void require_addressable(struct checker *c,
                                const struct extent *extent) {
  unsigned bits = 8 * LLVMPointerSize(c->layout);
  if (bits >= 64)
    return;
  int64_t size = INT64_C(1) << bits,
          first = extent->footprint->rows.levels ? -size / 4 : 0;
  polly_require_less(c, polly_check_constant(c, first), extent->bytes.low,
                     true);
  polly_require_less(c, extent->bytes.high,
                     polly_check_constant(c, first ? -first : size), true);
}

struct extent polly_check_extent(struct checker *c,
                                 const struct polly_footprint *f) {
  struct extent extent = cell_of(c, f);
  int64_t cell = LLVMConstIntGetSExtValue(extent.bytes.high.value) -
                 LLVMConstIntGetSExtValue(extent.bytes.low.value);
  struct dimension all[POLLY_MAX_RANK];
  for (int k = f->rank - 1; k >= f->rows.levels; k--) {
    struct number stride = polly_check_poly(c, f->strides[k]);
    struct number low = end_of(c, f, k, false), high = end_of(c, f, k, true);
    struct range bytes = {polly_check_multiply(c, low, stride),
                          polly_check_multiply(c, high, stride)};
    if (polly_poly_degree(f->strides[k])) {
      struct number zero = polly_check_constant(c, 0);
      LLVMValueRef falls =
          polly_check_below(c, stride.value, zero.value, false);
      bytes =
          (struct range){polly_check_select(c, falls, bytes.high, bytes.low),
                         polly_check_select(c, falls, bytes.low, bytes.high)};
      stride = polly_check_select(
          c, falls, polly_check_subtract(c, zero, stride), stride);
    }
    if (f->written)
      all[k] = (struct dimension){
          stride, polly_check_subtract(c, bytes.high, bytes.low),
          LLVMBuildICmp(c->builder, LLVMIntEQ, low.value, high.value, "")};
    if (k == 0 && f->rank > 1) {
      extent.pitch = stride;
      extent.columns = extent.bytes;
    }
    extent.bytes = add_ranges(c, extent.bytes, bytes);
  }
  if (f->written)
    require_distinct(c, f, all, cell);
  for (int k = 0; k < f->rows.levels; k++)
    extent.rows.at[k] =
        (struct range){end_of(c, f, k, false), end_of(c, f, k, true)};
  if (f->rows.levels) {
    polly_prepare_table(c, &extent);
  } else {
    struct number base = polly_check_leaf(c, f->base);
    extent.bytes = add_ranges(c, extent.bytes, (struct range){base, base});
  }
  if (f->offset)
    extent.bytes = add_ranges(c, extent.bytes, polly_check_bound(c, f->offset));
  require_addressable(c, &extent);
  return extent;
}

static LLVMValueRef less_or_equal(struct checker *c, LLVMValueRef a,
                                  LLVMValueRef b) {
  return polly_check_below(c, a, b, true);
}

/* Blocks of one matrix may share rows as long as they share no columns. */
static LLVMValueRef side_by_side(struct checker *c, const struct extent *a,
                                 const struct extent *b) {
  LLVMBuilderRef builder = c->builder;
  LLVMValueRef pitch = a->pitch.value, one = polly_check_constant(c, 1).value;
  LLVMValueRef usable = LLVMBuildAnd(
      builder, LLVMBuildICmp(builder, LLVMIntEQ, pitch, b->pitch.value, ""),
      less_or_equal(c, one, pitch), "");
  pitch = LLVMBuildSelect(builder, usable, pitch, one, "");
  LLVMValueRef shift = LLVMBuildSRem(
      builder,
      LLVMBuildSub(builder, b->bytes.low.value, a->bytes.low.value, ""), pitch,
      "");
  shift =
      LLVMBuildSelect(builder, less_or_equal(c, LLVMConstNull(c->i64), shift),
                      shift, LLVMBuildAdd(builder, shift, pitch, ""), "");
  LLVMValueRef after_a = less_or_equal(
      c, LLVMBuildSub(builder, a->columns.high.value, a->columns.low.value, ""),
      shift);
  LLVMValueRef before_next = less_or_equal(
      c, LLVMBuildSub(builder, b->columns.high.value, b->columns.low.value, ""),
      LLVMBuildSub(builder, pitch, shift, ""));
  return LLVMBuildAnd(builder, usable,
                      LLVMBuildAnd(builder, after_a, before_next, ""), "");
}

/* The second test divides, so it is made only when the first has failed. */
void polly_require_apart(struct checker *c, const struct extent *a,
                         const struct extent *b) {
  LLVMValueRef apart = LLVMBuildOr(
      c->builder, less_or_equal(c, a->bytes.high.value, b->bytes.low.value),
      less_or_equal(c, b->bytes.high.value, a->bytes.low.value), "");
  for (int i = 0; i < 2; i++)
    apart = polly_check_either(
        c, LLVMBuildNot(c->builder, (i ? b : a)->rows.occurs, ""), apart);
  bool have_pitches = a->pitch.value && b->pitch.value &&
                      (polly_poly_degree(a->footprint->strides[0]) ||
                       a->pitch.value == b->pitch.value);
  if (!have_pitches || c->origin->rivals.count > FEW_RIVALS) {
    polly_require(c, apart);
    return;
  }
  polly_check_branch(c);
  LLVMBasicBlockRef closer = polly_check_block(c, "polly.check.columns");
  LLVMBasicBlockRef next = polly_check_block(c, "polly.check");
  LLVMBuildCondBr(c->builder, apart, next, closer);
  LLVMPositionBuilderAtEnd(c->builder, closer);
  polly_require(c, side_by_side(c, a, b));
  polly_check_branch(c);
  LLVMBuildBr(c->builder, next);
  LLVMPositionBuilderAtEnd(c->builder, next);
}

void polly_check_pair(struct checker *c, const struct extent *a,
                      const struct extent *b) {
  polly_check_topic(c, (struct polly_topic){POLLY_TOPIC_APART,
                                            .first = a->footprint,
                                            .second = b->footprint});
}

void polly_check_footprints(struct checker *c) {
  const struct polly_origin *origin = c->origin;
  struct extent *extents =
      POLLY_NEW(c->arena, struct extent, origin->footprints.count);
  bool *contested = POLLY_NEW(c->arena, bool, origin->footprints.count);
  for (int i = 0; i < origin->rivals.count; i++)
    contested[origin->rivals.at[i].first] =
        contested[origin->rivals.at[i].second] = true;
  for (int i = 0; i < origin->footprints.count; i++)
    if (contested[i] || origin->footprints.at[i].written) {
      polly_check_topic(
          c, (struct polly_topic){POLLY_TOPIC_SHAPE,
                                  .first = &origin->footprints.at[i]});
      extents[i] = polly_check_extent(c, &origin->footprints.at[i]);
    }
  for (int i = 0; i < origin->rivals.count; i++) {
    struct extent *a = &extents[origin->rivals.at[i].first];
    struct extent *b = &extents[origin->rivals.at[i].second];
    if (a->footprint->rows.levels || b->footprint->rows.levels)
      continue;
    polly_check_pair(c, a, b);
    polly_require_apart(c, a, b);
  }
  polly_check_rows(c, extents);
}
