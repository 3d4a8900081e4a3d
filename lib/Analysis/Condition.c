/* The iterations in which tests come out true. */
#include "Outcome.h"

static struct condition unknown(struct model *m) {
  return (struct condition){m->universe, m->universe, false, NULL};
}

static struct condition exactly(struct model *m, __isl_take isl_set *holds,
                                __isl_take isl_set *fails, struct need *needs) {
  struct condition c = {POLLY_KEEP(m->arena, isl_set_coalesce(holds)),
                        POLLY_KEEP(m->arena, isl_set_coalesce(fails)), true,
                        needs};
  bool simple = polly_is_tractable(c.holds, 2 * MAX_DISJUNCTS) &&
                polly_is_tractable(c.fails, 2 * MAX_DISJUNCTS);
  return simple ? c : unknown(m);
}

static struct condition negate(struct condition c) {
  return (struct condition){c.fails, c.holds, c.exact, c.needs};
}

static struct condition both(struct model *m, struct condition a,
                             struct condition b) {
  struct condition c = exactly(
      m, isl_set_intersect(isl_set_copy(a.holds), isl_set_copy(b.holds)),
      isl_set_union(isl_set_copy(a.fails), isl_set_copy(b.fails)),
      polly_need_both(m, a.needs, polly_need_when(m, b.needs, a.holds)));
  c.exact &= a.exact && b.exact;
  return c;
}

static struct condition either(struct model *m, struct condition a,
                               struct condition b) {
  return negate(both(m, negate(a), negate(b)));
}

/* Tests that differ by a few steps share one parameter. */
static polly_poly whole_steps(struct model *m, polly_poly p, polly_poly step) {
  polly_poly rest = p, whole = polly_poly_divide(&rest, step);
  return whole && !polly_poly_degree(whole)
             ? polly_poly_add(whole, polly_floor_quotient(m, rest, step))
             : polly_floor_quotient(m, p, step);
}

/* For a step s > 0, s * i + a is negative just when i + floor(a / s) is. */
static polly_poly in_steps(struct model *m, polly_poly p) {
  polly_poly step, steps = polly_take_product(&p, &step);
  if (!polly_poly_is_fixed(p) || !steps ||
      polly_poly_varying_part(steps)->count != 1 || polly_atom_depth(m, steps))
    return NULL;
  int64_t size = polly_poly_content(steps, 0);
  step = polly_poly_scale(step, size);
  /* Rounding the other way makes a count of steps come out positive. */
  int sign = steps->at[0].coefficient < 0 ? 1 : -1;
  if (sign < 0)
    p = polly_poly_subtract(polly_poly_shift(step, -1), p);
  return polly_poly_add(polly_poly_divide_by(steps, size),
                        polly_poly_scale(whole_steps(m, p, step), sign));
}

static struct condition non_negative(struct model *m, polly_poly p,
                                     struct need *needs) {
  if (p && !polly_poly_is_affine(p))
    p = in_steps(m, p);
  if (!polly_fits_isl(p))
    return unknown(m);
  polly_poly opposite = polly_poly_shift(polly_poly_scale(p, -1), -1);
  return exactly(m, polly_non_negative(m, p), polly_non_negative(m, opposite),
                 needs);
}

/* Pointers into one object compare as their offsets do. */
static polly_poly difference(struct term a, struct term b) {
  return polly_same_object(a, b) ? polly_poly_subtract(a.number, b.number)
                                 : NULL;
}

/* Dividing by the content keeps byte strides out of the coefficients. */
static struct condition less(struct model *m, struct term a, struct term b) {
  polly_poly gap = difference(b, a);
  gap = gap && gap->count
            ? polly_poly_divide_by(gap, polly_poly_content(gap, 0))
            : gap;
  return non_negative(m, polly_poly_shift(gap, -1),
                      polly_need_both(m, a.needs, b.needs));
}

static struct condition equal(struct model *m, struct term a, struct term b,
                              unsigned bits) {
  polly_poly gap = difference(a, b);
  struct need *needs = polly_need_both(m, a.needs, b.needs);
  if (!(a.is_signed && b.is_signed) && !(a.is_unsigned && b.is_unsigned)) {
    int64_t limit = bits < 63 ? (INT64_C(1) << bits) - 1 : INT64_MAX;
    gap = polly_poly_wrap(gap, bits);
    needs = polly_need_both(m, needs, polly_need_range(m, gap, -limit, limit));
  }
  if (gap && gap->count)
    gap = polly_poly_divide_by(gap, polly_poly_content(gap, 0));
  if (!polly_fits_isl(gap))
    return unknown(m);
  isl_pw_aff *value = polly_affine(m, gap);
  isl_set *holds = isl_pw_aff_zero_set(isl_pw_aff_copy(value));
  return exactly(m, holds, isl_pw_aff_non_zero_set(value), needs);
}

/* One unsigned test often checks both ends of a range, so a varying side may
 * be negative, which makes it larger than anything. */
static struct condition below(struct model *m, struct term a, struct term b,
                              unsigned bits) {
  bool a_may_wrap = bits >= 32 && !a.is_unsigned && polly_fits_isl(a.number) &&
                    !polly_poly_is_fixed(a.number);
  bool b_may_wrap = bits >= 32 && !b.is_unsigned && polly_fits_isl(b.number) &&
                    !polly_poly_is_fixed(b.number) && !a_may_wrap;
  a = a_may_wrap ? polly_as_signed(m, a, bits) : polly_as_unsigned(m, a, bits);
  b = b_may_wrap ? polly_as_signed(m, b, bits) : polly_as_unsigned(m, b, bits);
  struct condition c = less(m, a, b);
  if (!c.exact || (!a_may_wrap && !b_may_wrap))
    return c;
  /* A negative side counts as large only beside one that is not. */
  polly_poly other = a_may_wrap ? b.number : a.number;
  if (!(a_may_wrap ? b : a).is_signed && bits < 64)
    c.needs = polly_need_both(
        m, c.needs,
        polly_need_range(m, other, INT64_MIN,
                         (INT64_C(1) << (bits - 1)) - b_may_wrap));
  struct condition sign = non_negative(m, a_may_wrap ? a.number : b.number, 0);
  return a_may_wrap ? both(m, c, sign) : either(m, c, negate(sign));
}

static struct condition ordered(struct model *m, struct term a, struct term b,
                                unsigned bits, bool is_signed) {
  /* The offset of a pointer may be negative, whichever buffer it is in. */
  if (a.base || a.choices.count) {
    a.needs = polly_need_both(
        m, a.needs,
        polly_need_range(m, difference(a, b), INT64_MIN, INT64_MAX));
    return less(m, a, b);
  }
  if (!is_signed)
    return below(m, a, b, bits);
  a = polly_as_signed(m, a, bits);
  return less(m, a, polly_as_signed(m, b, bits));
}

/* An end pointer is taken to lie a whole number of steps from the other's base.
 */
static struct term rebased(struct model *m, struct term end,
                           struct term moving) {
  int64_t step = polly_poly_content(polly_poly_varying_part(moving.number), 0);
  if (!end.base || !moving.base || end.base == moving.base || end.path.levels ||
      moving.path.levels || !step || LLVMIsNull(end.base))
    return end;
  polly_poly bytes = polly_poly_subtract(
      polly_poly_variable(m->arena, polly_leaf(m, end.base)),
      polly_poly_variable(m->arena, polly_leaf(m, moving.base)));
  polly_poly steps =
      polly_exact_quotient(m, bytes, polly_poly_constant(m->arena, step));
  end.number = polly_poly_add(end.number, polly_poly_scale(steps, step));
  end.base = moving.base;
  return end;
}

/* A test of whether a row is empty; the check finds that none is. */
static struct condition emptiness(struct model *m, LLVMValueRef compare) {
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(compare);
  for (int i = 0; i < 2 && (predicate == LLVMIntEQ || predicate == LLVMIntNE);
       i++) {
    struct term length = polly_row_length(
        m, LLVMGetOperand(compare, i), LLVMGetOperand(compare, 1 - i), compare);
    if (length.number)
      return non_negative(
          m, polly_poly_constant(m->arena, predicate == LLVMIntNE ? 0 : -1),
          length.needs);
  }
  return unknown(m);
}

/* `(x & 0x80000000) == 0`, for a 32-bit counter that LLVM has widened. */
static struct condition sign_test(struct model *m, LLVMValueRef compare,
                                  const struct block *block) {
  LLVMValueRef masked = LLVMGetOperand(compare, 0);
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(compare);
  int64_t mask, other;
  if (polly_opcode_of(masked) != LLVMAnd ||
      !polly_is_number(LLVMGetOperand(masked, 1), &mask) ||
      mask != INT64_C(1) << 31 ||
      !polly_is_number(LLVMGetOperand(compare, 1), &other) || other ||
      (predicate != LLVMIntEQ && predicate != LLVMIntNE))
    return unknown(m);
  struct term t = polly_term(m, LLVMGetOperand(masked, 0), block);
  t.needs = polly_low_needs(t);
  t.is_signed = t.is_unsigned = false;
  t = polly_as_signed(m, t, 32);
  struct condition c = non_negative(m, t.number, t.needs);
  return predicate == LLVMIntEQ ? c : negate(c);
}

static struct condition comparison(struct model *m, LLVMValueRef compare,
                                   const struct block *block) {
  LLVMValueRef left = LLVMGetOperand(compare, 0);
  struct term a = polly_term(m, left, block);
  struct term b =
      a.number ? polly_term(m, LLVMGetOperand(compare, 1), block) : a;
  if (!b.number)
    return sign_test(m, compare, block);
  if (a.path.levels && b.path.levels && !polly_same_object(a, b)) {
    if (!polly_poly_is_fixed(a.number))
      b = polly_row_end(m, LLVMGetOperand(compare, 1), b, a);
    else
      a = polly_row_end(m, left, a, b);
    if (!a.number || !b.number)
      return emptiness(m, compare);
  }
  b = rebased(m, b, a);
  a = rebased(m, a, b);
  unsigned bits = polly_is_pointer(left) ? 8 * LLVMPointerSize(m->layout)
                                         : polly_width(left);
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(compare);
  bool is_signed = predicate >= LLVMIntSGT;
  switch (predicate) {
  case LLVMIntEQ:
    return equal(m, a, b, bits);
  case LLVMIntNE:
    return negate(equal(m, a, b, bits));
  case LLVMIntSLT:
  case LLVMIntULT:
    return ordered(m, a, b, bits, is_signed);
  case LLVMIntSGE:
  case LLVMIntUGE:
    return negate(ordered(m, a, b, bits, is_signed));
  case LLVMIntSGT:
  case LLVMIntUGT:
    return ordered(m, b, a, bits, is_signed);
  default:
    return negate(ordered(m, b, a, bits, is_signed));
  }
}

/* Is it a comparison with null of what the check has allocated? */
static bool tests_work_array(struct model *m, LLVMValueRef value) {
  return LLVMIsAICmpInst(value) && LLVMGetICmpPredicate(value) <= LLVMIntNE &&
         LLVMIsAConstantPointerNull(LLVMGetOperand(value, 1)) &&
         polly_work_array(m, LLVMGetOperand(value, 0));
}

static struct condition always(struct model *m, bool holds) {
  return non_negative(m, polly_poly_constant(m->arena, holds - 1), NULL);
}

/* An invariant test is a parameter of its own unless it is about the bounds. */
static bool is_flag(struct model *m, LLVMValueRef value) {
  return polly_invariant(m, value) &&
         polly_connective(value).kind == CONNECTIVE_NONE &&
         !(LLVMIsAICmpInst(value) &&
           polly_is_integer(LLVMGetOperand(value, 0)) &&
           polly_bounds_loop(m->graph, LLVMGetOperand(value, 0), true));
}

static struct condition flag(struct model *m, LLVMValueRef value) {
  struct term t = polly_leaf_term(m, value);
  return non_negative(m, polly_poly_shift(t.number, -1), t.needs);
}

/* The parity of a counter, or a phi that toggles. */
static struct condition non_zero(struct model *m, LLVMValueRef value,
                                 const struct block *block) {
  if (!LLVMIsATruncInst(value) && !LLVMIsAPHINode(value))
    return unknown(m);
  struct term t = polly_term(m, value, block);
  struct term zero = {.number = polly_poly_constant(m->arena, 0),
                      .is_signed = true,
                      .is_unsigned = true};
  return t.number ? negate(equal(m, t, zero, 1)) : unknown(m);
}

static struct condition find_condition(struct model *m, LLVMValueRef value,
                                       const struct block *block) {
  int64_t truth;
  if (polly_is_number(value, &truth))
    return always(m, truth);
  if (tests_work_array(m, value))
    return always(m, LLVMGetICmpPredicate(value) == LLVMIntNE);
  if (is_flag(m, value))
    return flag(m, value);
  struct connective logic = polly_connective(value);
  if (logic.kind == CONNECTIVE_NONE) {
    struct condition c = LLVMIsAICmpInst(value) ? comparison(m, value, block)
                                                : non_zero(m, value, block);
    return c.exact || !polly_invariant(m, value) ? c : flag(m, value);
  }
  struct condition left = polly_condition(m, logic.left, block);
  if (!logic.right)
    return logic.kind == CONNECTIVE_NOT ? negate(left) : left;
  struct condition right = polly_condition(m, logic.right, block);
  return logic.kind == CONNECTIVE_AND ? both(m, left, right)
                                      : either(m, left, right);
}

struct condition polly_condition(struct model *m, LLVMValueRef value,
                                 const struct block *user) {
  value = polly_resolve(m, value);
  const struct block *block =
      polly_is_inside(m, value) ? polly_block_of(m->graph, value) : NULL;
  if (m->recursion >= MAX_RECURSION || !polly_is_integer(value) ||
      (block && user && !polly_loop_has(block->loop, user) &&
       !polly_invariant(m, value)))
    return unknown(m);
  struct fact *fact = polly_fact(m, value);
  if (!fact->condition.holds) {
    m->recursion += 4;
    fact->condition = find_condition(m, value, block);
    m->recursion -= 4;
  }
  return fact->condition;
}

/* The default is taken where no case that goes elsewhere matches. */
static struct condition case_condition(struct model *m,
                                       const struct edge *edge) {
  LLVMValueRef branch = polly_terminator(edge->from);
  LLVMValueRef value = LLVMGetOperand(branch, 0);
  struct term t = polly_term(m, value, edge->from);
  bool is_default = LLVMGetSwitchDefaultDest(branch) == edge->to->ref;
  struct condition c = always(m, false);
  for (unsigned i = 1; t.number && i < LLVMGetNumSuccessors(branch); i++)
    if ((LLVMGetSuccessor(branch, i) == edge->to->ref) != is_default)
      c = either(m, c,
                 equal(m, t, polly_term(m, polly_ir_case(branch, i), NULL),
                       polly_width(value)));
  if (!t.number || !c.exact)
    return unknown(m);
  return is_default ? negate(c) : c;
}

struct condition polly_edge_condition(struct model *m,
                                      const struct edge *edge) {
  LLVMValueRef branch = polly_terminator(edge->from);
  if (LLVMIsASwitchInst(branch))
    return case_condition(m, edge);
  struct condition c = polly_condition(m, LLVMGetCondition(branch), edge->from);
  return LLVMGetSuccessor(branch, 0) == edge->to->ref ? c : negate(c);
}

/* What keeps `value` from being `outcome`, if it is a test such as that of
 * vector::at, which compares a product with a size. */
static struct need *stays_in_bounds(struct model *m, LLVMValueRef value,
                                    bool outcome, const struct block *block) {
  if (!LLVMIsAICmpInst(value) || !polly_is_integer(LLVMGetOperand(value, 0)))
    return NULL;
  LLVMIntPredicate predicate = LLVMGetICmpPredicate(value);
  if (predicate == LLVMIntEQ || predicate == LLVMIntNE)
    return NULL;
  struct relation r =
      polly_relation_of(&(struct test){value, !outcome, 1, NULL});
  struct term sides[2];
  for (int i = 0; i < 2; i++) {
    LLVMValueRef side = LLVMGetOperand(value, i);
    sides[i] = (r.as_unsigned ? polly_as_unsigned : polly_as_signed)(
        m, polly_term(m, side, block), polly_width(side));
  }
  struct term gap = polly_term_add(m, sides[r.at_most], sides[r.at_least], -1);
  if (!polly_poly_is_linear(gap.number))
    return NULL;
  return polly_need_both(
      m, gap.needs, polly_need_range(m, gap.number, r.strictly, INT64_MAX));
}

bool polly_rule_out(struct model *m, const struct edge *edge) {
  LLVMValueRef branch = polly_terminator(edge->from);
  isl_set *domain = polly_place(m, edge->from)->domain;
  if (LLVMIsAUnreachableInst(LLVMGetFirstInstruction(edge->to->ref)) ||
      LLVMIsAInvokeInst(branch))
    return true;
  bool outcome = LLVMGetSuccessor(branch, 0) == edge->to->ref;
  LLVMValueRef value = LLVMIsABranchInst(branch) ? LLVMGetCondition(branch) : 0;
  if (value && polly_invariant(m, value) && !tests_work_array(m, value))
    return polly_meet(m, polly_need_equal(m, value, -!outcome), m->universe,
                      branch);
  struct condition c = polly_edge_condition(m, edge);
  struct need *needs = c.exact || !value
                           ? c.needs
                           : stays_in_bounds(m, value, outcome, edge->from);
  bool ruled_out =
      c.exact ? polly_assume_empty(m,
                                   isl_set_intersect(isl_set_copy(domain),
                                                     isl_set_copy(c.holds)),
                                   branch, false)
              : needs != NULL;
  if (!ruled_out)
    return polly_refuse(m, branch, "UnreachableInExit",
                        "the loop may throw or abort, depending on its data");
  return polly_meet(m, needs, domain, branch);
}
