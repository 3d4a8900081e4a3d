/* The terms of header phis, and of values after their loops. */
#include "Model.h"

bool polly_choices_vary(struct model *m, struct term t, int depth) {
  for (int i = 0; i < t.choices.count; i++)
    if (polly_poly_depth(m, t.choices.at[i].offset) >= depth ||
        isl_set_involves_dims(t.choices.at[i].when, isl_dim_set, depth - 1, 1))
      return true;
  return false;
}

static bool varies_from(struct model *m, struct term t, int depth) {
  for (int k = 0; k < t.path.levels; k++)
    if (polly_poly_depth(m, t.path.at[k]) >= depth)
      return true;
  return polly_poly_depth(m, t.number) >= depth ||
         polly_choices_vary(m, t, depth);
}

static struct term substitute(struct model *m, struct term t, int depth,
                              polly_poly value) {
  if (!t.number || polly_choices_vary(m, t, depth) ||
      polly_atom_depth(m, t.number) >= depth)
    return polly_no_term(t.culprit);
  t.number = polly_poly_substitute(t.number, -depth, value);
  for (polly_poly *p = t.path.at; p < t.path.at + t.path.levels; p++)
    if (polly_atom_depth(m, *p) >= depth ||
        !(*p = polly_poly_substitute(*p, -depth, value)))
      return polly_no_term(NULL);
  return t;
}

struct term polly_leave_loops(struct model *m, struct term t,
                              struct block *from, const struct block *to) {
  if (!t.number || !to || polly_loop_has(from->loop, to))
    return t;
  t.needs = polly_need_at(m, t.needs, from);
  for (struct loop *loop = from->loop; t.number && !polly_loop_has(loop, to);
       loop = loop->parent) {
    int depth = polly_depth(m, loop);
    if (!varies_from(m, t, depth))
      continue;
    struct term last = polly_last(m, polly_nest(m, loop));
    if (!last.number)
      return last;
    t = substitute(m, t, depth, last.number);
    t.needs = polly_need_both(m, t.needs, last.needs);
  }
  return t;
}

/* 1 or -1 if that is what each iteration adds to `phi`, otherwise 0. */
static int unit_step(const struct nest *nest, LLVMValueRef phi) {
  LLVMValueRef next = polly_next_of(nest, phi);
  int64_t step;
  if (polly_opcode_of(next) != LLVMAdd || LLVMGetOperand(next, 0) != phi ||
      !polly_is_number(LLVMGetOperand(next, 1), &step))
    return 0;
  return step == 1 || step == -1 ? (int)step : 0;
}

/* Does `phi` go from one constant in steps of another? */
static bool is_progression(LLVMValueRef phi, unsigned back, int64_t *start,
                           int64_t *step) {
  LLVMValueRef next = LLVMGetIncomingValue(phi, back);
  return polly_is_number(LLVMGetIncomingValue(phi, 1 - back), start) &&
         polly_opcode_of(next) == LLVMAdd && LLVMGetOperand(next, 0) == phi &&
         polly_is_number(LLVMGetOperand(next, 1), step);
}

/* LLVM gives j + 1 a counter of its own, which would hide that it exceeds j. */
struct term polly_outer_counter_term(struct model *m, LLVMValueRef phi) {
  LLVMBasicBlockRef header = LLVMGetInstructionParent(phi);
  int64_t start, step, other_start, other_step;
  if (LLVMCountIncoming(phi) != 2)
    return polly_no_term(phi);
  unsigned back = LLVMIsAConstant(LLVMGetIncomingValue(phi, 0)) != NULL;
  if (!is_progression(phi, back, &start, &step))
    return polly_no_term(phi);
  POLLY_EACH_PHI(other, header) {
    if (other == phi)
      break;
    unsigned other_back =
        LLVMGetIncomingBlock(other, 1) == LLVMGetIncomingBlock(phi, back);
    if (polly_is_integer(other) && polly_width(other) >= polly_width(phi) &&
        is_progression(other, other_back, &other_start, &other_step) &&
        other_step == step) {
      struct term t = polly_term(m, other, NULL);
      t.number =
          polly_poly_subtract(polly_poly_shift(t.number, start),
                              polly_poly_constant(m->arena, other_start));
      t.is_signed = t.is_unsigned = false;
      return t;
    }
  }
  return polly_no_term(phi);
}

static bool feeds(LLVMValueRef source, LLVMValueRef value, int depth) {
  if (value == source)
    return true;
  if (depth == 0 || !LLVMIsAInstruction(value) || LLVMIsAPHINode(value))
    return false;
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (feeds(source, LLVMGetOperand(value, i), depth - 1))
      return true;
  return false;
}

static bool is_only_compared(LLVMValueRef value, LLVMValueRef partner) {
  for (LLVMUseRef use = LLVMGetFirstUse(value); use; use = LLVMGetNextUse(use))
    if (LLVMGetUser(use) != partner && !LLVMIsAICmpInst(LLVMGetUser(use)))
      return false;
  return true;
}

/* As in `while (n--)`, where the subscripts go up. */
static bool only_counts_down(const struct nest *nest, LLVMValueRef phi) {
  return unit_step(nest, phi) < 0 &&
         is_only_compared(phi, polly_next_of(nest, phi)) &&
         is_only_compared(polly_next_of(nest, phi), phi);
}

struct term polly_first(struct model *m, struct nest *nest) {
  if (nest->first.number)
    return nest->first;
  LLVMValueRef test = polly_terminator(nest->exits.at[0]->from);
  POLLY_EACH_PHI(phi, nest->loop->header->ref) {
    if (!nest->phi && unit_step(nest, phi) && feeds(phi, test, 5) &&
        !only_counts_down(nest, phi))
      nest->phi = phi;
  }
  struct term first = {0};
  if (nest->phi) {
    first = polly_term(m, polly_start_of(nest, nest->phi), nest->loop->header);
    nest->negated = unit_step(nest, nest->phi) < 0;
    first.needs = polly_low_needs(first);
    first.number = polly_poly_scale(first.number, unit_step(nest, nest->phi));
  }
  if (!polly_fits_isl(first.number))
    first = (struct term){.number = polly_poly_constant(m->arena, 0)};
  /* Finding the start may have led back here and settled on another. */
  if (!nest->first.number)
    nest->first = first;
  return nest->first;
}

static struct term stepping_term(struct model *m, struct nest *nest,
                                 LLVMValueRef phi, struct term start) {
  struct term t = polly_term_add(m, start, polly_gain(m, phi), 1);
  LLVMValueRef next = polly_next_of(nest, phi);
  if (t.number && polly_opcode_of(next) == LLVMAdd &&
      LLVMGetOperand(next, 0) == phi) {
    struct polly_flags flags = polly_ir_flags(next);
    struct term step =
        polly_term(m, LLVMGetOperand(next, 1), nest->loop->header);
    t.is_signed = flags.no_signed_wrap && start.is_signed && step.is_signed;
    t.is_unsigned =
        flags.no_unsigned_wrap && start.is_unsigned && step.is_unsigned;
  }
  return t;
}

/* A phi that holds what some term was one iteration earlier. */
static struct term trailing_term(struct model *m, struct nest *nest,
                                 LLVMValueRef phi, struct term start) {
  int depth = polly_depth(m, nest->loop);
  polly_poly counter = polly_counter(m, depth);
  struct term first = polly_first(m, nest);
  struct term t = polly_term(m, polly_next_of(nest, phi), nest->loop->header);
  t = substitute(m, t, depth, polly_poly_shift(counter, -1));
  struct term initial = substitute(m, t, depth, first.number);
  if (!initial.number)
    return polly_no_term(phi);
  t.needs = polly_need_at(m, t.needs, nest->back->from);
  if (t.path.levels)
    start = polly_as_row(m, start, t.base);
  if (polly_same_object(initial, start) &&
      polly_poly_equal(initial.number, start.number)) {
    t.needs = polly_need_both(m, t.needs, start.needs);
    t.is_signed &= start.is_signed;
    t.is_unsigned &= start.is_unsigned;
    return t;
  }
  polly_poly not_begun = polly_poly_subtract(first.number, counter);
  return polly_term_choose(
      m, POLLY_KEEP(m->arena, polly_non_negative(m, not_begun)), start, t);
}

struct term polly_header_term(struct model *m, LLVMValueRef phi) {
  struct block *header = polly_block_of(m->graph, phi);
  struct nest *nest = polly_nest(m, header->loop);
  struct term start = polly_term(m, polly_start_of(nest, phi), header);
  if (!start.number)
    return start;
  struct term t = stepping_term(m, nest, phi, start);
  if (!t.number)
    t = polly_cycling_term(m, phi);
  if (!t.number)
    t = polly_rotating_term(m, phi);
  return t.number ? t : trailing_term(m, nest, phi, start);
}
