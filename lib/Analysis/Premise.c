/* What the model takes for granted, on its way to the run-time check. */
#include "Model.h"

struct need *polly_need(struct model *m, struct need need) {
  struct need *copy = POLLY_NEW(m->arena, struct need, 1);
  *copy = need;
  return copy;
}

struct need *polly_need_both(struct model *m, struct need *a, struct need *b) {
  if (!a || !b || a == b)
    return a ? a : b;
  return polly_need(m, (struct need){.left = a, .right = b});
}

struct need *polly_need_when(struct model *m, struct need *need,
                             isl_set *when) {
  return need ? polly_need(m, (struct need){.left = need, .when = when}) : NULL;
}

struct need *polly_need_at(struct model *m, struct need *need,
                           struct block *block) {
  return need ? polly_need(m, (struct need){.left = need, .block = block})
              : NULL;
}

struct need *polly_need_range(struct model *m, polly_poly number, int64_t low,
                              int64_t high) {
  int64_t constant;
  if (polly_poly_is_constant(number, &constant) && low <= constant &&
      constant <= high)
    return NULL;
  return polly_need(
      m, (struct need){
             .kind = NEED_RANGE, .number = number, .low = low, .high = high});
}

struct need *polly_need_equal(struct model *m, LLVMValueRef value,
                              int64_t number) {
  struct need equal = {
      .kind = NEED_EQUAL,
      .value = value,
      .other = LLVMConstInt(LLVMTypeOf(value), (uint64_t)number, true)};
  return value == equal.other ? NULL : polly_need(m, equal);
}

static int first_steered(struct model *m, LLVMValueRef user) {
  if (!LLVMIsATerminatorInst(user) && !LLVMIsAPHINode(user))
    return INT32_MAX;
  const struct place *place = polly_place(m, polly_block_of(m->graph, user));
  const struct nest *nest = polly_nest(m, place->block->loop);
  bool leaves_region = place->out.count < place->block->out.count;
  if (nest && leaves_region)
    return 0;
  if (nest &&
      (nest->exits.count > 1 || nest->exits.at[0]->from == place->block))
    user = LLVMGetFirstInstruction(nest->loop->header->ref);
  return polly_fact(m, user)->position;
}

void polly_premise_add(struct model *m, struct polly_premise premise,
                       LLVMValueRef user) {
  premise.position = polly_fact(m, user)->position;
  premise.steers_from = first_steered(m, user);
  POLLY_PUSH(m->arena, m->origin->premises, premise);
}

static bool is_plain(isl_set *set) {
  return isl_set_n_basic_set(set) == 1 &&
         isl_set_involves_locals(set) == isl_bool_false;
}

bool polly_assume_empty(struct model *m, __isl_take isl_set *bad,
                        LLVMValueRef user, bool simplifies) {
  bad = POLLY_KEEP(m->arena, isl_set_params(bad));
  if (isl_set_is_disjoint(bad, m->context) == isl_bool_true)
    return true;
  isl_set *good = POLLY_KEEP(
      m->arena, isl_set_coalesce(isl_set_complement(isl_set_copy(bad))));
  isl_set *context =
      POLLY_KEEP(m->arena, isl_set_coalesce(isl_set_intersect(
                               isl_set_copy(m->context), isl_set_copy(good))));
  if (isl_set_is_empty(context) != isl_bool_false)
    return false;
  if (simplifies && is_plain(context))
    m->context = context;
  polly_premise_add(
      m, (struct polly_premise){.kind = POLLY_PREMISE_SET, .set = good}, user);
  return true;
}

static bool same_sum(const struct polly_premise *a,
                     const struct polly_premise *b) {
  for (int i = 0; a->sum.count == b->sum.count && i < a->sum.count; i++) {
    const struct polly_product *x = &a->sum.at[i], *y = &b->sum.at[i];
    if (x->interval.span != y->interval.span ||
        x->is_triangle != y->is_triangle ||
        !polly_poly_equal(x->factor, y->factor) ||
        !polly_poly_equal(x->interval.offset, y->interval.offset))
      return false;
  }
  return a->sum.count == b->sum.count && a->set == b->set;
}

bool polly_sum_of(struct model *m, isl_set *domain, polly_poly p,
                  polly_sum *sum) {
  polly_poly rest = polly_without_squares(m, p);
  int64_t growth;
  int depth = polly_take_triangle(m, &rest, &growth);
  if (depth)
    POLLY_PUSH(m->arena, *sum,
               (struct polly_product){
                   polly_poly_constant(m->arena, growth),
                   polly_interval(m, domain, polly_counter(m, depth)), true});
  while (rest && rest->count) {
    polly_poly factor, part = polly_take_product(&rest, &factor);
    struct polly_product product = {factor, polly_interval(m, domain, part),
                                    false};
    if (!product.interval.offset)
      return false;
    POLLY_PUSH(m->arena, *sum, product);
  }
  return sum->count > 0;
}

static bool check_at_run_time(struct model *m, struct need need,
                              isl_set *domain, LLVMValueRef user) {
  struct polly_premise premise = {.kind = POLLY_PREMISE_RANGE,
                                  .set = domain,
                                  .when = polly_occasion(m, domain),
                                  .low = need.low,
                                  .high = need.high};
  if (!polly_sum_of(m, domain, need.number, &premise.sum))
    return false;
  for (int i = 0; i < m->origin->premises.count; i++) {
    struct polly_premise *old = &m->origin->premises.at[i];
    if (old->kind == POLLY_PREMISE_RANGE && same_sum(old, &premise) &&
        first_steered(m, user) == INT32_MAX) {
      old->low = old->low > need.low ? old->low : need.low;
      old->high = old->high < need.high ? old->high : need.high;
      return true;
    }
  }
  polly_premise_add(m, premise, user);
  return true;
}

static bool is_narrow(struct model *m, polly_poly p) {
  for (int i = 0; i < p->count; i++)
    if (p->at[i].degree && !polly_monomial_varies(&p->at[i]) &&
        (p->at[i].degree > 1 ||
         polly_width(m->origin->values.at[p->at[i].variables[0]]) > 32))
      return false;
  return true;
}

/* Counters and narrow parameters cannot overflow an affine form of 64 bits. */
static bool meet_range(struct model *m, struct need need, isl_set *domain,
                       LLVMValueRef user) {
  if (!polly_fits_isl(need.number))
    return check_at_run_time(m, need, domain, user);
  bool has_low = need.low > -INT64_MAX, has_high = need.high < INT64_MAX;
  bool varies = !polly_poly_is_fixed(need.number);
  if (polly_poly_degree(need.number) == 0 || (varies && has_low && !has_high)) {
    polly_poly excess =
        polly_poly_shift(polly_poly_scale(need.number, -1), need.low - 1);
    isl_set *bad = isl_set_copy(domain);
    if (varies)
      bad = isl_set_intersect(bad, polly_non_negative(m, excess));
    if (!polly_assume_empty(m, bad, user, false))
      return false;
    has_low = false;
    has_high &= varies;
  }
  if (!has_low && !has_high && is_narrow(m, need.number))
    return true;
  if (!has_low && !has_high)
    need = (struct need){.number = polly_poly_fixed_part(need.number),
                         .low = INT64_MIN / 2,
                         .high = INT64_MAX / 2};
  return check_at_run_time(m, need, has_low || has_high ? domain : m->universe,
                           user);
}

static bool meet_equal(struct model *m, const struct need *need,
                       LLVMValueRef user) {
  for (int i = 0; i < m->origin->premises.count; i++) {
    const struct polly_premise *old = &m->origin->premises.at[i];
    if (old->kind == POLLY_PREMISE_EQUAL && old->value == need->value &&
        old->other == need->other &&
        old->position <= polly_fact(m, user)->position &&
        old->steers_from <= first_steered(m, user))
      return true;
  }
  polly_premise_add(m,
                    (struct polly_premise){.kind = POLLY_PREMISE_EQUAL,
                                           .value = need->value,
                                           .other = need->other},
                    user);
  return polly_hoist(m, need->value) && polly_hoist(m, need->other);
}

static void meet_fresh(struct model *m, const struct need *need,
                       LLVMValueRef user) {
  int address =
      polly_origin_add(m, need->other, POLLY_RECIPE_ADDRESS, need->number);
  polly_premise_add(m,
                    (struct polly_premise){.kind = POLLY_PREMISE_FRESH,
                                           .value = need->value,
                                           .address = address},
                    user);
}

bool polly_meet(struct model *m, struct need *need, isl_set *domain,
                LLVMValueRef user) {
  if (need && need->block)
    domain = polly_place(m, need->block)->domain;
  if (!need || need->met_in == domain)
    return domain;
  need->met_in = domain;
  switch (need->kind) {
  case NEED_BOTH:
    if (need->when)
      domain =
          POLLY_KEEP(m->arena, isl_set_intersect(isl_set_copy(domain),
                                                 isl_set_copy(need->when)));
    return polly_meet(m, need->left, domain, user) &&
           polly_meet(m, need->right, domain, user);
  case NEED_RANGE:
    return meet_range(m, *need, domain, user) ||
           polly_refuse(m, user, "NonAffineAccess",
                        "an integer in a subscript or test wraps around");
  case NEED_VALUE:
    return polly_hoist(m, need->value);
  case NEED_LENGTH:
    return polly_meet_length(m, need);
  case NEED_FRESH:
    meet_fresh(m, need, user);
    return true;
  default:
    return meet_equal(m, need, user);
  }
}
