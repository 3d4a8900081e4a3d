/* What a header phi gains in each iteration, also through inner loops, as a
 * walking pointer or a running k++ does. */
#include "Model.h"

enum { MAX_STEPS_FOLLOWED = 200 };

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
  struct term t = distance(&s, polly_next_of(nest, phi), nest->loop->header);
  int64_t growth;
  if (!polly_poly_is_constant(polly_poly_coefficient(t.number, -depth),
                              &growth))
    return polly_no_term(phi);
  t.number = polly_poly_subtract(
      t.number, polly_poly_scale(polly_counter(m, depth), growth));
  if (!t.number || polly_poly_depth(m, t.number) >= depth)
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
    struct term start =
        polly_term(m, polly_start_of(nest, phi), nest->loop->header);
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
                     value == polly_next_of(s->nest, s->phi))) {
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

struct term polly_gain(struct model *m, LLVMValueRef phi) {
  int budget = MAX_STEPS_FOLLOWED;
  return gain(m, phi, &budget);
}
