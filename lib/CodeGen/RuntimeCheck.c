/* The premises of a model, in an order in which each is safe to test: a size or
 * pointer is loaded only once the original is known to load it too. */
#include "RuntimeCheck.h"

enum { SMALLEST_PAGE = 4096 };

static int index_of(struct checker *c, struct polly_topic topic) {
  for (int i = 0; i < c->topics.count; i++) {
    const struct polly_topic *known = &c->topics.at[i];
    if (known->kind == topic.kind && known->set == topic.set &&
        known->premise == topic.premise && known->first == topic.first &&
        known->second == topic.second)
      return i;
  }
  return POLLY_PUSH(c->arena, c->topics, topic);
}

void polly_check_topic(struct checker *c, struct polly_topic topic) {
  c->topic = index_of(c, topic);
  if (!c->outcome)
    return;
  polly_check_branch(c);
  LLVMBuildStore(
      c->builder,
      LLVMConstInt(LLVMInt32TypeInContext(c->llvm), 1 + c->topic, false),
      c->outcome);
}

static void turn_to(struct checker *c, enum polly_topic_kind kind) {
  polly_check_topic(c, (struct polly_topic){.kind = kind});
}

static void turn_to_premise(struct checker *c,
                            const struct polly_premise *premise) {
  if (premise->kind == POLLY_PREMISE_RANGE)
    turn_to(c, POLLY_TOPIC_OVERFLOW);
  else if (premise->kind == POLLY_PREMISE_FRESH)
    turn_to(c, POLLY_TOPIC_LOADS);
  else
    polly_check_topic(
        c, (struct polly_topic){POLLY_TOPIC_PREMISE, .premise = premise});
}

static void require_sizes(struct checker *c, isl_set *set) {
  polly_check_topic(c, (struct polly_topic){POLLY_TOPIC_SIZES, .set = set});
  polly_require(c, polly_check_condition(c, set));
}

static struct range triangle_range(struct checker *c,
                                   struct polly_stretch interval,
                                   struct number factor) {
  struct number zero = polly_check_constant(c, 0), most = zero;
  for (int high = 0; high < 2; high++) {
    struct number end = polly_check_end(c, interval, high);
    most = polly_check_extreme(
        c, most,
        polly_check_multiply(
            c, end, polly_check_subtract(c, end, polly_check_constant(c, 1))),
        true);
  }
  most.value = LLVMBuildAShr(c->builder, most.value,
                             polly_check_constant(c, 1).value, "");
  most = polly_check_multiply(c, most, factor);
  return (struct range){polly_check_extreme(c, zero, most, false),
                        polly_check_extreme(c, zero, most, true)};
}

static struct range product_range(struct checker *c,
                                  struct polly_product product, bool wants_low,
                                  bool wants_high) {
  struct number factor = polly_check_poly(c, product.factor);
  if (product.is_triangle)
    return triangle_range(c, product.interval, factor);
  struct range range = {0};
  bool is_plain = polly_poly_degree(product.factor) == 0;
  if (wants_low || !is_plain)
    range.low = polly_check_multiply(
        c, factor, polly_check_end(c, product.interval, false));
  if (wants_high || !is_plain)
    range.high = polly_check_multiply(
        c, factor, polly_check_end(c, product.interval, true));
  if (is_plain)
    return range;
  return (struct range){polly_check_extreme(c, range.low, range.high, false),
                        polly_check_extreme(c, range.low, range.high, true)};
}

struct range polly_check_sum(struct checker *c, polly_sum products,
                             bool has_low, bool has_high) {
  struct range sum = {polly_check_constant(c, 0), polly_check_constant(c, 0)};
  for (int i = 0; i < products.count; i++) {
    struct range part = product_range(c, products.at[i], has_low, has_high);
    sum.low = has_low ? polly_check_add(c, sum.low, part.low) : sum.low;
    sum.high = has_high ? polly_check_add(c, sum.high, part.high) : sum.high;
  }
  return sum;
}

static void test_range(struct checker *c, const struct polly_premise *premise) {
  bool has_high = premise->high < INT64_MAX;
  bool has_low = premise->low > INT64_MIN || !has_high;
  /* A sum of products may also overflow at the end that is not limited. */
  has_low |= premise->sum.count > 1;
  has_high |=
      premise->sum.count > 1 || polly_poly_degree(premise->sum.at[0].factor);
  struct range sum = polly_check_sum(c, premise->sum, has_low, has_high);
  LLVMValueRef idle =
      LLVMBuildNot(c->builder, polly_check_condition(c, premise->when), "");
  for (int high = 0; high < 2; high++) {
    int64_t limit = high ? premise->high : premise->low;
    if (limit == (high ? INT64_MAX : INT64_MIN))
      continue;
    LLVMValueRef fits =
        LLVMBuildICmp(c->builder, high ? LLVMIntSLE : LLVMIntSGE,
                      high ? sum.high.value : sum.low.value,
                      polly_check_constant(c, limit).value, "");
    polly_require(c, polly_check_either(c, idle, fits));
  }
}

static void require_equal(struct checker *c, LLVMValueRef a, LLVMValueRef b) {
  LLVMTypeRef type = LLVMTypeOf(a);
  b = LLVMBuildBitCast(c->builder, b, type, "");
  if (LLVMGetTypeKind(type) != LLVMPointerTypeKind)
    type = LLVMIntTypeInContext(
        c->llvm, (unsigned)LLVMSizeOfTypeInBits(c->layout, type));
  LLVMValueRef equal = LLVMBuildICmp(
      c->builder, LLVMIntEQ, LLVMBuildBitCast(c->builder, a, type, ""),
      LLVMBuildBitCast(c->builder, b, type, ""), "");
  polly_require(c, LLVMBuildFreeze(c->builder, equal, ""));
}

static void test(struct checker *c, const struct polly_premise *premise) {
  turn_to_premise(c, premise);
  switch (premise->kind) {
  case POLLY_PREMISE_SET:
    require_sizes(c, premise->set);
    break;
  case POLLY_PREMISE_EQUAL:
    require_equal(c, polly_check_value(c, premise->value),
                  polly_check_value(c, premise->other));
    break;
  case POLLY_PREMISE_FRESH:
    polly_check_branch(c);
    require_equal(c, premise->value,
                  polly_check_load(c, LLVMTypeOf(premise->value),
                                   polly_check_origin(c, premise->address),
                                   LLVMConstNull(c->i64)));
    break;
  default:
    test_range(c, premise);
  }
}

static bool is_ready(struct checker *c, const struct polly_premise *premise) {
  if (premise->kind == POLLY_PREMISE_EQUAL)
    return polly_value_is_ready(c, premise->value) &&
           polly_value_is_ready(c, premise->other);
  if (premise->kind == POLLY_PREMISE_FRESH)
    return polly_origin_is_ready(c, premise->address);
  for (int i = 0; i < premise->sum.count; i++) {
    struct polly_product product = premise->sum.at[i];
    if (!polly_poly_is_ready(c, product.factor) ||
        !polly_poly_is_ready(c, product.interval.offset) ||
        (product.interval.span &&
         !polly_function_is_ready(c, product.interval.span->function)))
      return false;
  }
  return polly_set_is_ready(c, premise->set) &&
         (!premise->table || polly_footprint_is_ready(c, premise->table));
}

/* Does it have the check load what might not be there? */
static bool loads(const struct polly_premise *premise) {
  return premise->kind == POLLY_PREMISE_RUNS ||
         premise->kind == POLLY_PREMISE_LENGTH;
}

/* Before which positions the premises that are still untested change nothing:
 * in the first pass through the loops, and in any; and where the first one is.
 */
struct certainty {
  int first_pass, always, untested;
};

static int earlier(int a, int b) { return a < b ? a : b; }

static struct certainty test_all_ready(struct checker *c, bool *done) {
  struct certainty sure = {INT32_MAX, INT32_MAX, INT32_MAX};
  for (int i = 0; i < c->origin->premises.count; i++) {
    const struct polly_premise *premise = &c->origin->premises.at[i];
    if (done[i] || loads(premise))
      continue;
    if ((done[i] = is_ready(c, premise))) {
      test(c, premise);
      continue;
    }
    sure.untested = earlier(sure.untested, premise->position);
    if (premise->steers_from < INT32_MAX) {
      sure.first_pass = earlier(sure.first_pass, premise->position);
      sure.always = earlier(sure.always, premise->steers_from);
    }
  }
  return sure;
}

static const struct polly_premise *take_first_load(struct checker *c,
                                                   bool *done) {
  const struct polly_premise *all = c->origin->premises.at;
  int first = POLLY_NONE;
  for (int i = 0; i < c->origin->premises.count; i++)
    if (!done[i] && loads(&all[i]) &&
        (first == POLLY_NONE || all[i].position < all[first].position))
      first = i;
  if (first == POLLY_NONE)
    return NULL;
  done[first] = true;
  return &all[first];
}

static void require_one_page(struct checker *c,
                             const struct polly_premise *load) {
  LLVMValueRef first = LLVMBuildFreeze(
      c->builder,
      LLVMBuildPtrToInt(c->builder,
                        polly_check_value(c, LLVMGetOperand(load->value, 0)),
                        c->i64, ""),
      "");
  int64_t last =
      (int64_t)LLVMStoreSizeOfType(c->layout, LLVMTypeOf(load->value)) - 1;
  LLVMValueRef apart = LLVMBuildXor(
      c->builder, polly_check_plus(c, first, load->low < 0 ? load->low : 0),
      polly_check_plus(c, first, load->low > last ? load->low : last), "");
  polly_require(c, LLVMBuildICmp(c->builder, LLVMIntULT, apart,
                                 polly_check_constant(c, SMALLEST_PAGE).value,
                                 ""));
  polly_check_branch(c);
}

static bool release(struct checker *c, const struct polly_premise *load,
                    struct certainty sure) {
  int settled = earlier(sure.untested, sure.always);
  turn_to(c, POLLY_TOPIC_LOADS);
  bool whole = load->position < sure.always && is_ready(c, load) &&
               polly_check_hazards(c, load->hazards, settled, settled);
  isl_set *when = whole ? load->set : load->first_pass;
  if (!when ||
      (load->other &&
       !polly_value_is_ready(c, LLVMGetOperand(load->value, 0))) ||
      sure.first_pass < load->position || !polly_set_is_ready(c, when) ||
      !polly_check_hazards(c, load->first_pass_hazards, sure.untested, settled))
    return false;
  require_sizes(c, when);
  polly_check_branch(c);
  if (load->other)
    require_one_page(c, load);
  if (load->kind == POLLY_PREMISE_LENGTH) {
    turn_to_premise(c, load);
    polly_check_lengths(c, load);
  } else {
    polly_table_put(c->arena, &c->pending, load->value, NULL);
  }
  return true;
}

bool polly_profit_is_ready(struct checker *c) {
  const struct polly_scop *scop = c->region->scop;
  for (int i = 0; i < scop->parameters.count; i++)
    if (!polly_origin_is_ready(c, scop->parameters.at[i].origin))
      return false;
  return true;
}

bool polly_emit_check(struct checker *c, const struct polly_plan *plan) {
  bool *done = POLLY_NEW(c->arena, bool, c->origin->premises.count);
  struct certainty sure = test_all_ready(c, done);
  for (const struct polly_premise *load; (load = take_first_load(c, done));) {
    if (!release(c, load, sure))
      return false;
    sure = test_all_ready(c, done);
  }
  if (!polly_profit_is_ready(c))
    return false;
  if (plan) {
    turn_to(c, POLLY_TOPIC_WORK);
    struct polly_site site = polly_check_site(c, true);
    polly_require(c, polly_emit_profit_test(&site, plan));
  }
  require_sizes(c, c->region->scop->context);
  turn_to(c, POLLY_TOPIC_MEANS);
  if (!polly_check_allocate(c))
    return false;
  test_all_ready(c, done);
  turn_to(c, POLLY_TOPIC_LOADS);
  if (!polly_check_hazards(c, c->origin->table_hazards, INT32_MAX, INT32_MAX))
    return false;
  polly_hazard_list all = {0};
  for (int i = 0; c->origin->scans_data && i < c->origin->hazards.count; i++)
    POLLY_PUSH(c->arena, all, &c->origin->hazards.at[i]);
  if (!polly_check_hazards(c, all, INT32_MAX, INT32_MAX))
    return false;
  polly_check_branch(c);
  polly_check_footprints(c);
  turn_to(c, POLLY_TOPIC_OVERFLOW);
  return !c->failed;
}
