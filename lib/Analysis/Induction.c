/* The terms of header phis, and of values after their loops. */
#include "Model.h"

enum { MAX_STEPS_FOLLOWED = 200 };

static bool involves_counter(struct model *m, polly_poly p, int depth) {
  return p && polly_poly_depth(m, p) >= depth;
}

bool polly_choices_vary(struct model *m, struct term t, int depth) {
  for (int i = 0; i < t.choices.count; i++)
    if (involves_counter(m, t.choices.at[i].offset, depth) ||
        isl_set_involves_dims(t.choices.at[i].when, isl_dim_set, depth - 1, 1))
      return true;
  return false;
}

static bool varies_from(struct model *m, struct term t, int depth) {
  for (int k = 0; k < t.path.levels; k++)
    if (involves_counter(m, t.path.at[k], depth))
      return true;
  return involves_counter(m, t.number, depth) ||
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

static LLVMValueRef start_of(const struct nest *nest, LLVMValueRef phi) {
  return polly_incoming(phi, nest->entering->from->ref);
}

static LLVMValueRef next_of(const struct nest *nest, LLVMValueRef phi) {
  return polly_incoming(phi, nest->back->from->ref);
}

/* 1 or -1 if that is what each iteration adds to `phi`, otherwise 0. */
static int unit_step(const struct nest *nest, LLVMValueRef phi) {
  LLVMValueRef next = next_of(nest, phi);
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
         is_only_compared(phi, next_of(nest, phi)) &&
         is_only_compared(next_of(nest, phi), phi);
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
    first = polly_term(m, start_of(nest, nest->phi), nest->loop->header);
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

/* A search for how far values lie past `phi`. */
struct search {
  struct model *m;
  LLVMValueRef phi;
  struct nest *nest;
  int *budget;
  /* If on the way the phi is cut short and extended again: what survives. */
  int64_t limit;
};

static struct term distance(struct search *s, LLVMValueRef value,
                            const struct block *user);

/* The sum of a counter's values so far. */
static polly_poly sum_from(struct model *m, int depth, polly_poly first) {
  polly_poly twice = polly_poly_multiply(first, polly_poly_shift(first, -1));
  return polly_poly_is_fixed(first)
             ? polly_poly_subtract(polly_triangle(m, depth),
                                   polly_halve(m, twice))
             : NULL;
}

/* What `phi` has gained since its loop began. */
static struct term gain(struct model *m, LLVMValueRef phi, int *budget) {
  struct nest *nest = polly_nest(m, polly_block_of(m->graph, phi)->loop);
  struct search s = {m, phi, nest, budget, 0};
  int depth = polly_depth(m, nest->loop);
  struct term t = distance(&s, next_of(nest, phi), nest->loop->header);
  int64_t growth;
  if (!polly_poly_is_constant(polly_poly_coefficient(t.number, -depth),
                              &growth))
    return polly_no_term(phi);
  t.number = polly_poly_subtract(
      t.number, polly_poly_scale(polly_counter(m, depth), growth));
  if (!t.number || involves_counter(m, t.number, depth))
    return polly_no_term(phi);
  struct term first = polly_first(m, nest);
  t.needs = polly_need_both(m, polly_need_at(m, t.needs, nest->back->from),
                            first.needs);
  t.number = polly_poly_multiply(
      t.number, polly_poly_subtract(polly_counter(m, depth), first.number));
  if (growth)
    t.number = polly_poly_add(
        t.number, polly_poly_scale(sum_from(m, depth, first.number), growth));
  if (s.limit) {
    struct term start = polly_term(m, start_of(nest, phi), nest->loop->header);
    struct need *fits =
        polly_need_range(m, polly_poly_add(start.number, t.number), 0, s.limit);
    t.needs =
        polly_need_both(m, t.needs, polly_need_at(m, fits, nest->loop->header));
  }
  return t;
}

/* Does `edge` pass by a loop just where that would have added nothing, so that
 * `through` is right for it too, provided that no count is below zero? */
static bool skips_loop(struct model *m, struct term *through, struct term past,
                       const struct edge *edge) {
  polly_poly count = polly_poly_subtract(through->number, past.number);
  struct reach passage = polly_passage(m, edge);
  if (passage.on_data || !polly_fits_isl(count) || polly_poly_is_fixed(count) ||
      polly_poly_degree(past.number))
    return false;
  count = polly_poly_divide_by(count, polly_poly_content(count, 0));
  isl_set *runs =
      POLLY_KEEP(m->arena, polly_non_negative(m, polly_poly_shift(count, -1)));
  if (isl_set_is_disjoint(runs, passage.set) != isl_bool_true)
    return false;
  struct need *none =
      polly_need_when(m, polly_need_range(m, count, 0, INT64_MAX), passage.set);
  through->needs =
      polly_need_both(m, polly_need_both(m, through->needs, past.needs),
                      polly_need_at(m, none, edge->to));
  return true;
}

static struct term distance_of_phi(struct search *s, LLVMValueRef phi) {
  struct model *m = s->m;
  const struct place *place = polly_place(m, polly_block_of(m->graph, phi));
  if (place->nest == s->nest)
    return polly_no_term(phi);
  struct term t = distance(s, polly_incoming(phi, place->in.at[0]->from->ref),
                           place->block);
  if (t.number && place->nest)
    return polly_term_add(m, t, gain(m, phi, s->budget), 1);
  for (int i = 1; t.number && i < place->in.count; i++) {
    struct term other = distance(
        s, polly_incoming(phi, place->in.at[i]->from->ref), place->block);
    if (polly_poly_equal(t.number, other.number))
      t.needs = polly_need_both(m, t.needs, other.needs);
    else if (place->in.count > 2 ||
             (!skips_loop(m, &t, other, place->in.at[1]) &&
              !skips_loop(m, &other, t, place->in.at[0])))
      return polly_no_term(phi);
    else if (polly_poly_degree(other.number) > polly_poly_degree(t.number))
      t = other;
  }
  return t;
}

/* A sum that is cut short and extended again. Results from 0 to `limit` come
 * through unchanged. */
struct narrowing {
  LLVMValueRef source; /* NULL if it is no such thing */
  int64_t addend, limit;
};

static bool by_number(LLVMValueRef value, LLVMOpcode opcode, int64_t *number) {
  return LLVMGetInstructionOpcode(value) == opcode &&
         polly_is_number(LLVMGetOperand(value, 1), number);
}

static struct narrowing narrowing_of(LLVMValueRef value) {
  int64_t mask, right, left, addend = 0;
  if (by_number(value, LLVMAnd, &mask) &&
      (mask == UINT32_MAX || mask == UINT16_MAX))
    return (struct narrowing){LLVMGetOperand(value, 0), 0, mask};
  if (!by_number(value, LLVMAShr, &right) || right <= 0 ||
      right >= polly_width(value) - 1)
    return (struct narrowing){0};
  LLVMValueRef shifted = LLVMGetOperand(value, 0);
  if (by_number(shifted, LLVMAdd, &addend))
    shifted = LLVMGetOperand(shifted, 0);
  if (!by_number(shifted, LLVMShl, &left) || left != right)
    return (struct narrowing){0};
  return (struct narrowing){LLVMGetOperand(shifted, 0), addend >> right,
                            (INT64_C(1) << (polly_width(value) - right - 1)) -
                                1};
}

static struct term distance_of(struct search *s, LLVMValueRef value,
                               const struct block *block) {
  struct model *m = s->m;
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  if (opcode == LLVMPHI)
    return distance_of_phi(s, value);
  struct narrowing cut = narrowing_of(value);
  if (cut.source && ((cut.source == s->phi && !cut.addend) ||
                     value == next_of(s->nest, s->phi))) {
    s->limit = s->limit && s->limit < cut.limit ? s->limit : cut.limit;
    struct term t = distance(s, cut.source, block);
    t.number = polly_poly_shift(t.number, cut.addend);
    return t;
  }
  if (opcode == LLVMGetElementPtr)
    return polly_displace(m, distance(s, LLVMGetOperand(value, 0), block),
                          value);
  if (opcode == LLVMBitCast || opcode == LLVMSExt || opcode == LLVMZExt ||
      opcode == LLVMTrunc)
    return distance(s, LLVMGetOperand(value, 0), block);
  bool adds = opcode == LLVMAdd || polly_ir_flags(value).disjoint;
  for (int i = 0; i < (adds ? 2 : opcode == LLVMSub); i++) {
    struct term t = distance(s, LLVMGetOperand(value, i), block);
    if (t.number)
      return polly_term_add(m, t,
                            polly_term(m, LLVMGetOperand(value, 1 - i), block),
                            adds ? 1 : -1);
  }
  return polly_no_term(value);
}

/* Values on the way may be wider than the phi, but never narrower. */
static struct term distance(struct search *s, LLVMValueRef value,
                            const struct block *user) {
  struct model *m = s->m;
  struct block *block = polly_block_of(m->graph, value);
  bool fits = polly_is_pointer(s->phi)
                  ? polly_is_pointer(value)
                  : polly_is_integer(value) &&
                        polly_width(value) >= polly_width(s->phi);
  if (value == s->phi)
    return (struct term){.number = polly_poly_constant(m->arena, 0)};
  if (!fits || !block || !polly_loop_has(s->nest->loop, block) ||
      --*s->budget < 0)
    return polly_no_term(value);
  return polly_leave_loops(m, distance_of(s, value, block), block, user);
}

static struct term stepping_term(struct model *m, struct nest *nest,
                                 LLVMValueRef phi, struct term start) {
  int budget = MAX_STEPS_FOLLOWED;
  struct term t = polly_term_add(m, start, gain(m, phi, &budget), 1);
  LLVMValueRef next = next_of(nest, phi);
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
  struct term t = polly_term(m, next_of(nest, phi), nest->loop->header);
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
  struct term start = polly_term(m, start_of(nest, phi), header);
  if (!start.number)
    return start;
  struct term t = stepping_term(m, nest, phi, start);
  if (!t.number)
    t = polly_cycling_term(m, phi);
  if (!t.number)
    t = polly_rotating_term(m, phi);
  return t.number ? t : trailing_term(m, nest, phi, start);
}
