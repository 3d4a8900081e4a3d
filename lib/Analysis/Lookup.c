/* How far a look-up may reach, as interval arithmetic for the check to do. The
 * tests that lead to a value narrow it, and a table of subscripts is scanned.
 */
#include "Outcome.h"
#include "Shape.h"
#include "Variable.h"
#include <math.h>

enum { MAX_STEPS = 400, FEW_VALUES = 512, NARROW_BITS = 17 };

struct bounder {
  struct model *m;
  struct access *lookup;
  int budget;
};

struct estimate {
  const struct polly_bound *bound;
  bool has_low, has_high;
  bool may_be_nan;
};

static bool is_bounded(struct estimate e) { return e.has_low && e.has_high; }

static struct estimate make(struct bounder *b, struct polly_bound bound) {
  struct polly_bound *copy = POLLY_NEW(b->m->arena, struct polly_bound, 1);
  *copy = bound;
  return (struct estimate){copy, true, true, false};
}

static struct estimate constant(struct bounder *b, double low, double high) {
  struct estimate e = make(
      b, (struct polly_bound){POLLY_BOUND_CONSTANT, .low = low, .high = high});
  e.has_low = low > -INFINITY;
  e.has_high = high < INFINITY;
  return e;
}

static struct estimate anything(struct bounder *b) {
  struct estimate e = constant(b, -INFINITY, INFINITY);
  e.may_be_nan = true;
  return e;
}

static struct estimate combine(struct bounder *b, enum polly_bound_kind kind,
                               struct estimate x, struct estimate y) {
  struct estimate e =
      make(b, (struct polly_bound){kind, .left = x.bound, .right = y.bound});
  bool picks = kind == POLLY_BOUND_MINIMUM || kind == POLLY_BOUND_MAXIMUM ||
               kind == POLLY_BOUND_EITHER;
  e.has_low = kind == POLLY_BOUND_MAXIMUM ? x.has_low || y.has_low
                                          : x.has_low && y.has_low;
  e.has_high = kind == POLLY_BOUND_MINIMUM ? x.has_high || y.has_high
                                           : x.has_high && y.has_high;
  e.may_be_nan = x.may_be_nan || y.may_be_nan;
  return picks || is_bounded(e) ? e : anything(b);
}

static struct estimate with(struct bounder *b, enum polly_bound_kind kind,
                            struct estimate x, double number) {
  return combine(b, kind, x, constant(b, number, number));
}

static struct estimate apply(struct bounder *b, struct polly_bound function,
                             struct estimate x) {
  function.left = x.bound;
  struct estimate e = make(b, function);
  e.may_be_nan = x.may_be_nan;
  return is_bounded(x) ? e : anything(b);
}

/* The check fails if the integer, of that width, might wrap or be below `low`.
 */
static struct estimate fitting(struct bounder *b, struct estimate x,
                               unsigned bits, double low) {
  double limit =
      ldexp(1, bits < POLLY_BOUND_BITS ? (int)bits - 1 : POLLY_BOUND_BITS);
  struct estimate e =
      apply(b,
            (struct polly_bound){POLLY_BOUND_WITHIN, .low = fmax(low, -limit),
                                 .high = limit - 1},
            x);
  e.may_be_nan = false;
  return e;
}

static struct estimate rounded(struct bounder *b, struct estimate x) {
  return apply(b, (struct polly_bound){.kind = POLLY_BOUND_INEXACT}, x);
}

static struct estimate floor_of(struct bounder *b, struct estimate x) {
  return apply(b, (struct polly_bound){.kind = POLLY_BOUND_FLOOR}, x);
}

static struct estimate truncated(struct bounder *b, struct estimate x) {
  return apply(b, (struct polly_bound){.kind = POLLY_BOUND_TRUNCATE}, x);
}

static struct estimate negated(struct bounder *b, struct estimate x) {
  return with(b, POLLY_BOUND_PRODUCT, x, -1);
}

static struct estimate estimate_of(struct bounder *b, LLVMValueRef value,
                                   const struct test *tests);

static struct estimate narrowed(struct bounder *b, LLVMValueRef value,
                                struct estimate e, const struct test *test) {
  int side = LLVMGetOperand(test->condition, 1) == value;
  struct relation r = polly_relation_of(test);
  bool is_below = side ? r.at_least : r.at_most;
  if (LLVMGetOperand(test->condition, side) != value ||
      r.at_most == r.at_least || (r.as_unsigned && !is_below))
    return e;
  struct estimate limit =
      estimate_of(b, LLVMGetOperand(test->condition, 1 - side), test->next);
  if (!is_bounded(limit) || (limit.may_be_nan && r.or_unordered))
    return e;
  if (r.as_unsigned)
    limit = fitting(b, limit, polly_width(value), 0);
  limit = with(b, POLLY_BOUND_SUM, limit, r.strictly * (is_below ? -1 : 1));
  if (r.as_unsigned)
    return with(b, POLLY_BOUND_EITHER, limit, 0);
  return combine(b, is_below ? POLLY_BOUND_MINIMUM : POLLY_BOUND_MAXIMUM, e,
                 limit);
}

static struct estimate of_term(struct bounder *b, LLVMValueRef value) {
  struct model *m = b->m;
  struct term t = polly_term(m, value, b->lookup->block);
  struct polly_bound sum = {.kind = POLLY_BOUND_TERM};
  if (!polly_poly_is_linear(t.number) ||
      !polly_sum_of(m, b->lookup->domain, t.number, &sum.sum))
    return anything(b);
  struct estimate e = fitting(b, make(b, sum), polly_width(value), -INFINITY);
  polly_table_put(m->arena, &m->bound_needs, e.bound, t.needs);
  return e;
}

/* Are the rows of the table, if it has any, as long as the loop along them? */
static bool is_dense(struct model *m, const struct access *read) {
  polly_poly row = polly_first_cofactor(read->address.number);
  return row ? polly_involves(m, read->domain, row)
             : polly_poly_is_affine(read->address.number);
}

/* Has the check find the very first and last cell, if the load reads both. */
static bool has_exact_ends(struct model *m, isl_set *domain, polly_sum sum) {
  polly_poly keys[POLLY_MAX_DEPTH];
  int count = 0;
  for (int i = 0; i < sum.count; i++)
    if (sum.at[i].interval.span) {
      if (count == POLLY_MAX_DEPTH)
        return false;
      sum.at[i].interval.span->picks_rows = true;
      polly_poly key = sum.at[i].interval.span->key;
      keys[count++] = polly_poly_divide_by(key, polly_poly_content(key, 0));
    }
  return polly_picks_box(m, domain, keys, count);
}

/* All that lies between the cells that a load is sure to read. */
static struct estimate of_scan(struct bounder *b, LLVMValueRef load) {
  struct model *m = b->m;
  const struct access *read = polly_fact(m, load)->read;
  if (!read || !read->address.base || read->address.path.levels ||
      !is_dense(m, read) || polly_is_guarded(m, read->block) ||
      polly_is_written(m, read->address.base) ||
      polly_poly_varying_part(read->address.number)->count >=
          polly_depth(m, b->lookup->block->loop))
    return anything(b);
  int64_t step =
      polly_poly_content(polly_poly_varying_part(read->address.number), 0);
  struct polly_bound scan = {.kind = POLLY_BOUND_SCAN,
                             .origin = polly_leaf(m, read->address.base),
                             .type = read->type,
                             .step = step ? step : 1,
                             .when = polly_occasion(m, read->domain)};
  if (!polly_sum_of(m, read->domain, read->address.number, &scan.sum) ||
      !has_exact_ends(m, read->domain, scan.sum))
    return anything(b);
  m->origin->scans_data = true;
  return make(b, scan);
}

static struct estimate of_choice(struct bounder *b, LLVMValueRef value,
                                 const struct test *tests) {
  if (LLVMIsASelectInst(value)) {
    struct estimate arms[2];
    for (int i = 0; i < 2; i++)
      arms[i] = estimate_of(
          b, LLVMGetOperand(value, i + 1),
          polly_after_test(b->m, tests, LLVMGetOperand(value, 0), !i));
    return combine(b, POLLY_BOUND_EITHER, arms[0], arms[1]);
  }
  const struct place *place =
      polly_place(b->m, polly_block_of(b->m->graph, value));
  struct estimate all = anything(b);
  for (int i = 0; !place->nest && i < place->in.count; i++) {
    const struct edge *edge = place->in.at[i];
    if (edge->from->loop != place->block->loop)
      return anything(b);
    struct estimate own =
        estimate_of(b, polly_incoming(value, edge->from->ref),
                    polly_after_edge(
                        b->m, polly_on_arrival(b->m, tests, edge->from), edge));
    all = i ? combine(b, POLLY_BOUND_EITHER, all, own) : own;
  }
  return all;
}

static struct estimate of_integer(struct bounder *b, LLVMValueRef value,
                                  struct estimate x, struct estimate y) {
  unsigned bits = polly_width(value);
  int64_t shift = 0;
  bool by_number = polly_operand_count(value) == 2 &&
                   polly_is_number(LLVMGetOperand(value, 1), &shift) &&
                   shift >= 0 && shift < bits;
  double factor = by_number ? ldexp(1, (int)shift) : 0;
  struct estimate natural = fitting(b, x, bits, 0),
                  size = fitting(b, y, bits, 1);
  struct estimate last = with(b, POLLY_BOUND_SUM, size, -1);
  if (polly_is_intrinsic(value, "smin") || polly_is_intrinsic(value, "smax"))
    return combine(b,
                   polly_is_intrinsic(value, "smin") ? POLLY_BOUND_MINIMUM
                                                     : POLLY_BOUND_MAXIMUM,
                   x, y);
  switch (polly_ir_flags(value).disjoint ? LLVMAdd
                                         : LLVMGetInstructionOpcode(value)) {
  case LLVMAdd:
    return combine(b, POLLY_BOUND_SUM, x, y);
  case LLVMSub:
    return combine(b, POLLY_BOUND_SUM, x, negated(b, y));
  case LLVMMul:
    return combine(b, POLLY_BOUND_PRODUCT, x, y);
  case LLVMShl:
    return by_number ? with(b, POLLY_BOUND_PRODUCT, x, factor) : anything(b);
  case LLVMLShr:
    x = natural; /* fall through */
  case LLVMAShr:
    return by_number ? floor_of(b, with(b, POLLY_BOUND_QUOTIENT, x, factor))
                     : anything(b);
  case LLVMUDiv:
    x = natural; /* fall through */
  case LLVMSDiv:
    return truncated(b, combine(b, POLLY_BOUND_QUOTIENT, x, size));
  case LLVMURem:
    return with(b, POLLY_BOUND_EITHER, last, 0);
  case LLVMSRem:
    return combine(b, POLLY_BOUND_EITHER, last,
                   combine(b, POLLY_BOUND_MAXIMUM,
                           with(b, POLLY_BOUND_MINIMUM, x, 0),
                           negated(b, last)));
  case LLVMAnd:
    if (polly_is_number(LLVMGetOperand(value, 1), &shift) &&
        shift >= INT32_MAX && !(shift & (shift + 1)))
      return fitting(b, x, 64 - (unsigned)__builtin_clzll((uint64_t)shift), 0);
    return with(b, POLLY_BOUND_EITHER,
                polly_invariant(b->m, LLVMGetOperand(value, 0))
                    ? natural
                    : fitting(b, y, bits, 0),
                0);
  case LLVMZExt:
    return natural;
  case LLVMSExt:
  case LLVMTrunc:
    return x;
  case LLVMFPToSI:
  case LLVMFPToUI:
    return truncated(b, x);
  default:
    return polly_is_intrinsic(value, "umin")
               ? with(b, POLLY_BOUND_EITHER, fitting(b, y, bits, 0), 0)
               : anything(b);
  }
}

static struct estimate of_call(struct bounder *b, LLVMValueRef call,
                               struct estimate x, struct estimate y,
                               const struct test *tests) {
  bool is_minimum = polly_is_intrinsic(call, "minnum");
  if (polly_is_intrinsic(call, "fmuladd") || polly_is_intrinsic(call, "fma"))
    return rounded(b, combine(b, POLLY_BOUND_SUM,
                              rounded(b, combine(b, POLLY_BOUND_PRODUCT, x, y)),
                              estimate_of(b, LLVMGetOperand(call, 2), tests)));
  if (is_minimum || polly_is_intrinsic(call, "maxnum")) {
    struct estimate e = combine(
        b, is_minimum ? POLLY_BOUND_MINIMUM : POLLY_BOUND_MAXIMUM, x, y);
    e = x.may_be_nan ? combine(b, POLLY_BOUND_EITHER, e, y) : e;
    return y.may_be_nan ? combine(b, POLLY_BOUND_EITHER, e, x) : e;
  }
  if (polly_is_intrinsic(call, "floor"))
    return floor_of(b, x);
  if (polly_is_intrinsic(call, "trunc"))
    return truncated(b, x);
  if (polly_is_intrinsic(call, "round") || polly_is_intrinsic(call, "rint") ||
      polly_is_intrinsic(call, "nearbyint"))
    return floor_of(b, with(b, POLLY_BOUND_SUM, rounded(b, x), 0.5));
  if (polly_is_intrinsic(call, "fabs"))
    return with(b, POLLY_BOUND_MAXIMUM,
                combine(b, POLLY_BOUND_EITHER, x, negated(b, x)), 0);
  struct estimate wave = constant(b, -1, 1);
  wave.may_be_nan = true;
  return polly_is_wave(b->m->graph->host, call) ? wave : anything(b);
}

static struct estimate of_float(struct bounder *b, LLVMValueRef value,
                                struct estimate x, struct estimate y,
                                const struct test *tests) {
  if (polly_ir_flags(value).reassociates)
    return anything(b);
  switch (LLVMGetInstructionOpcode(value)) {
  case LLVMFSub:
    y = negated(b, y); /* fall through */
  case LLVMFAdd:
    return rounded(b, combine(b, POLLY_BOUND_SUM, x, y));
  case LLVMFMul:
    return rounded(b, combine(b, POLLY_BOUND_PRODUCT, x, y));
  case LLVMFDiv:
    return rounded(b, combine(b, POLLY_BOUND_QUOTIENT, x, y));
  case LLVMFNeg:
    return negated(b, x);
  case LLVMUIToFP:
    return rounded(b, fitting(b, x, POLLY_BOUND_BITS, 0));
  case LLVMSIToFP:
  case LLVMFPTrunc:
    return rounded(b, x);
  case LLVMFPExt:
    return x;
  default:
    return LLVMIsACallInst(value) ? of_call(b, value, x, y, tests)
                                  : anything(b);
  }
}

static struct estimate of_instruction(struct bounder *b, LLVMValueRef value,
                                      const struct test *tests) {
  if (LLVMIsALoadInst(value))
    return of_scan(b, value);
  if (LLVMIsASelectInst(value) || LLVMIsAPHINode(value))
    return of_choice(b, value, tests);
  struct estimate operands[2] = {anything(b), anything(b)};
  for (int i = 0; i < 2 && i < polly_operand_count(value); i++)
    operands[i] = estimate_of(b, LLVMGetOperand(value, i), tests);
  if (!polly_is_integer(value))
    return of_float(b, value, operands[0], operands[1], tests);
  struct estimate e = of_integer(b, value, operands[0], operands[1]);
  bool only_picks = polly_extremum(value) || LLVMIsASExtInst(value);
  return only_picks ? e
                    : fitting(b, e, polly_width(value),
                              LLVMIsAFPToUIInst(value) ? 0 : -INFINITY);
}

static struct estimate of_value(struct bounder *b, LLVMValueRef value,
                                const struct test *tests) {
  struct model *m = b->m;
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
  if (!polly_is_integer(value)) {
    if (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind)
      return anything(b);
    if (polly_can_hoist(m, value) && !LLVMIsUndef(value))
      return make(b, (struct polly_bound){POLLY_BOUND_VALUE,
                                          .origin = polly_leaf(m, value)});
    return polly_is_inside(m, value) ? of_instruction(b, value, tests)
                                     : anything(b);
  }
  struct bounds known = polly_value_range(m, value);
  struct estimate fixed = constant(b, (double)known.low, (double)known.high);
  int bits = polly_value_bits(m, value);
  if (polly_width(value) == 1)
    return anything(b);
  if (known.low == known.high ||
      (bits && known.low >= 0 && known.high < FEW_VALUES))
    return fixed;
  struct estimate e = of_term(b, value);
  if (!is_bounded(e) && polly_is_inside(m, value))
    e = of_instruction(b, value, tests);
  e.may_be_nan = false;
  return !is_bounded(e) && bits && bits <= NARROW_BITS ? fixed : e;
}

static struct estimate estimate_of(struct bounder *b, LLVMValueRef value,
                                   const struct test *tests) {
  if (--b->budget < 0)
    return anything(b);
  struct estimate e = of_value(b, value, tests);
  for (const struct test *test = tests; test; test = test->next)
    if (LLVMIsACmpInst(test->condition))
      e = narrowed(b, value, e, test);
  return e;
}

/* Has the check provide what the bound is computed from. */
static bool secure(struct model *m, const struct access *lookup,
                   const struct polly_bound *bound, struct polly_table *done) {
  if (!bound || polly_table_get(done, bound))
    return true;
  polly_table_put(m->arena, done, bound, m);
  return (bound->kind != POLLY_BOUND_VALUE ||
          polly_hoist(m, m->origin->values.at[bound->origin])) &&
         polly_meet(m, polly_table_get(&m->bound_needs, bound), lookup->domain,
                    lookup->instruction) &&
         secure(m, lookup, bound->left, done) &&
         secure(m, lookup, bound->right, done);
}

const struct polly_bound *polly_bound_lookup(struct model *m,
                                             struct access *lookup) {
  struct bounder b = {m, lookup, MAX_STEPS};
  const struct test *tests = polly_on_arrival(m, NULL, lookup->block);
  struct estimate sum = constant(&b, 0, 0);
  LLVMValueRef root = polly_root(m->layout, lookup->pointer).pointer;
  for (LLVMValueRef at = lookup->pointer; at != root;
       at = LLVMGetOperand(at, 0)) {
    struct displacement d;
    if (!polly_displacement(m->layout, at, &d))
      return NULL;
    sum = with(&b, POLLY_BOUND_SUM, sum, (double)d.constant);
    for (int i = 0; i < d.count; i++)
      sum = combine(&b, POLLY_BOUND_SUM, sum,
                    with(&b, POLLY_BOUND_PRODUCT,
                         estimate_of(&b, d.indices[i], tests),
                         (double)d.scales[i]));
    sum = fitting(&b, sum, POLLY_BOUND_BITS, -INFINITY);
  }
  return is_bounded(sum) &&
                 secure(m, lookup, sum.bound, &(struct polly_table){0})
             ? sum.bound
             : NULL;
}
