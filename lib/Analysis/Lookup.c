/* How far a look-up may reach, as interval arithmetic for the check to do. The
 * tests that lead to a value narrow it, and a table of subscripts is scanned.
 */
#include "Estimate.h"
#include "Outcome.h"
#include "Shape.h"
#include "Variable.h"
#include <math.h>

enum { MAX_STEPS = 400, FEW_VALUES = 512, NARROW_BITS = 17 };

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
  if (!polly_is_bounded(limit) || (limit.may_be_nan && r.or_unordered))
    return e;
  if (r.as_unsigned)
    limit = polly_fitting(b, limit, polly_width(value), 0);
  limit =
      polly_with(b, POLLY_BOUND_SUM, limit, r.strictly * (is_below ? -1 : 1));
  if (r.as_unsigned)
    return polly_with(b, POLLY_BOUND_EITHER, limit, 0);
  return polly_join(b, is_below ? POLLY_BOUND_MINIMUM : POLLY_BOUND_MAXIMUM, e,
                    limit);
}

static struct estimate of_term(struct bounder *b, LLVMValueRef value) {
  struct model *m = b->m;
  struct term t = polly_term(m, value, b->lookup->block);
  struct polly_bound sum = {.kind = POLLY_BOUND_TERM};
  if (!polly_poly_is_linear(t.number) ||
      !polly_sum_of(m, b->lookup->domain, t.number, &sum.sum))
    return polly_anything(b);
  struct estimate e =
      polly_fitting(b, polly_estimate(b, sum), polly_width(value), -INFINITY);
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
    return polly_anything(b);
  int64_t step =
      polly_poly_content(polly_poly_varying_part(read->address.number), 0);
  struct polly_bound scan = {.kind = POLLY_BOUND_SCAN,
                             .origin = polly_leaf(m, read->address.base),
                             .type = read->type,
                             .step = step ? step : 1,
                             .when = polly_occasion(m, read->domain)};
  if (!polly_sum_of(m, read->domain, read->address.number, &scan.sum) ||
      !has_exact_ends(m, read->domain, scan.sum))
    return polly_anything(b);
  m->origin->scans_data = true;
  return polly_estimate(b, scan);
}

static struct estimate of_choice(struct bounder *b, LLVMValueRef value,
                                 const struct test *tests) {
  if (LLVMIsASelectInst(value)) {
    struct estimate arms[2];
    for (int i = 0; i < 2; i++)
      arms[i] = estimate_of(
          b, LLVMGetOperand(value, i + 1),
          polly_after_test(b->m, tests, LLVMGetOperand(value, 0), !i));
    return polly_join(b, POLLY_BOUND_EITHER, arms[0], arms[1]);
  }
  const struct place *place =
      polly_place(b->m, polly_block_of(b->m->graph, value));
  struct estimate all = polly_anything(b);
  for (int i = 0; !place->nest && i < place->in.count; i++) {
    const struct edge *edge = place->in.at[i];
    if (edge->from->loop != place->block->loop)
      return polly_anything(b);
    struct estimate own =
        estimate_of(b, polly_incoming(value, edge->from->ref),
                    polly_after_edge(
                        b->m, polly_on_arrival(b->m, tests, edge->from), edge));
    all = i ? polly_join(b, POLLY_BOUND_EITHER, all, own) : own;
  }
  return all;
}

static struct estimate of_instruction(struct bounder *b, LLVMValueRef value,
                                      const struct test *tests) {
  if (LLVMIsALoadInst(value))
    return of_scan(b, value);
  if (LLVMIsASelectInst(value) || LLVMIsAPHINode(value))
    return of_choice(b, value, tests);
  struct estimate operands[3] = {polly_anything(b), polly_anything(b),
                                 polly_anything(b)};
  for (int i = 0; i < 3 && i < polly_operand_count(value); i++)
    operands[i] = estimate_of(b, LLVMGetOperand(value, i), tests);
  return polly_estimate_result(b, value, operands);
}

static struct estimate of_value(struct bounder *b, LLVMValueRef value,
                                const struct test *tests) {
  struct model *m = b->m;
  LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(value));
  if (!polly_is_integer(value)) {
    if (kind != LLVMFloatTypeKind && kind != LLVMDoubleTypeKind)
      return polly_anything(b);
    if (polly_can_hoist(m, value) && !LLVMIsUndef(value))
      return polly_estimate(
          b, (struct polly_bound){POLLY_BOUND_VALUE,
                                  .origin = polly_leaf(m, value)});
    return polly_is_inside(m, value) ? of_instruction(b, value, tests)
                                     : polly_anything(b);
  }
  struct bounds known = polly_value_range(m, value);
  struct estimate fixed =
      polly_between(b, (double)known.low, (double)known.high);
  int bits = polly_value_bits(m, value);
  if (polly_width(value) == 1)
    return polly_anything(b);
  if (known.low == known.high ||
      (bits && known.low >= 0 && known.high < FEW_VALUES))
    return fixed;
  struct estimate e = of_term(b, value);
  if (!polly_is_bounded(e) && polly_is_inside(m, value))
    e = of_instruction(b, value, tests);
  e.may_be_nan = false;
  return !polly_is_bounded(e) && bits && bits <= NARROW_BITS ? fixed : e;
}

static struct estimate estimate_of(struct bounder *b, LLVMValueRef value,
                                   const struct test *tests) {
  if (--b->budget < 0)
    return polly_anything(b);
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
  struct estimate sum = polly_between(&b, 0, 0);
  LLVMValueRef root = polly_root(m->layout, lookup->pointer).pointer;
  for (LLVMValueRef at = lookup->pointer; at != root;
       at = LLVMGetOperand(at, 0)) {
    struct displacement d;
    if (!polly_displacement(m->layout, at, &d))
      return NULL;
    sum = polly_with(&b, POLLY_BOUND_SUM, sum, (double)d.constant);
    for (int i = 0; i < d.count; i++)
      sum = polly_join(&b, POLLY_BOUND_SUM, sum,
                       polly_with(&b, POLLY_BOUND_PRODUCT,
                                  estimate_of(&b, d.indices[i], tests),
                                  (double)d.scales[i]));
    sum = polly_fitting(&b, sum, POLLY_BOUND_BITS, -INFINITY);
  }
  return polly_is_bounded(sum) &&
                 secure(m, lookup, sum.bound, &(struct polly_table){0})
             ? sum.bound
             : NULL;
}
