/* Integers and pointers as polynomials over invariants and counters. */
#include "Model.h"

struct term polly_no_term(LLVMValueRef culprit) {
  return (struct term){.culprit = culprit};
}

/* A leaf that is guessed to be a constant, or a multiple of another. */
static struct term as_guessed(struct model *m, struct term own,
                              const struct guess *guess) {
  struct term t = polly_term(m, guess->likely, NULL);
  t.number = polly_poly_scale(t.number, guess->factor);
  int64_t number;
  struct need *same =
      polly_poly_is_constant(t.number, &number)
          ? polly_need_equal(m, guess->value, number)
          : polly_need_range(m, polly_poly_subtract(own.number, t.number), 0,
                             0);
  t.needs = polly_need_both(m, polly_need_both(m, own.needs, t.needs), same);
  return t.number && t.is_signed ? t : own;
}

struct term polly_leaf_term(struct model *m, LLVMValueRef value) {
  if (!polly_can_hoist(m, value))
    return polly_no_term(value);
  struct term t = {0};
  LLVMValueRef leaf = polly_invariant(m, value);
  if (polly_is_inside(m, value))
    t.needs = polly_need(m, (struct need){.kind = NEED_VALUE, .value = value});
  if (polly_is_pointer(value)) {
    t.number = polly_poly_constant(m->arena, 0);
    t.base = leaf;
    return t;
  }
  t.number = polly_poly_variable(m->arena, polly_leaf(m, leaf));
  t.is_unsigned = polly_width(value) == 1;
  t.is_signed = !t.is_unsigned;
  const struct guess *guess = polly_table_get(&m->guesses, leaf);
  return guess ? as_guessed(m, t, guess) : t;
}

struct term polly_given(struct model *m, LLVMValueRef value, int64_t number,
                        struct term t) {
  t.needs = polly_need_both(m, t.needs, polly_need_equal(m, value, number));
  return t;
}

static int64_t signed_maximum(unsigned bits) {
  return bits >= 64 ? INT64_MAX : (INT64_C(1) << (bits - 1)) - 1;
}

static struct term within(struct model *m, struct term t, int64_t low,
                          int64_t high) {
  if (t.number && !polly_poly_is_linear(t.number) &&
      !polly_is_packed(m, polly_without_squares(m, t.number)))
    return polly_no_term(NULL);
  t.needs =
      polly_need_both(m, t.needs, polly_need_range(m, t.number, low, high));
  return t;
}

struct term polly_as_signed(struct model *m, struct term t, unsigned bits) {
  if (!t.number || t.is_signed)
    return t;
  int64_t high = signed_maximum(bits);
  if (!t.is_unsigned || polly_poly_degree(t.number) == 0) {
    t.number = polly_poly_wrap(t.number, bits);
    t.is_unsigned = false;
  }
  t = within(m, t, -high - 1, high);
  t.is_signed = true;
  return t;
}

/* Of 64 bits, only the half that is also signed is taken. */
struct term polly_as_unsigned(struct model *m, struct term t, unsigned bits) {
  if (!t.number || t.is_unsigned)
    return t;
  int64_t constant, high = signed_maximum(bits + 1);
  if (polly_poly_is_constant(t.number, &constant)) {
    t.is_signed &= constant >= 0;
    t.number = constant < 0 && bits == 64
                   ? NULL
                   : polly_poly_constant(m->arena, constant & high);
  } else if (t.is_signed) {
    t = within(m, t, 0, INT64_MAX);
  } else {
    t.number = polly_poly_wrap(t.number, bits);
    t = within(m, t, INT64_MIN, high);
    t = within(m, t, 0, INT64_MAX);
  }
  t.is_unsigned = true;
  return t;
}

struct need *polly_low_needs(struct term t) {
  return t.needs && t.needs->kind == NEED_BOTH && t.number &&
                 t.needs->number == t.number
             ? t.needs->for_low_half
             : t.needs;
}

struct term polly_with_low_needs(struct model *m, struct term t,
                                 struct need *low) {
  if (t.needs && t.needs != low)
    t.needs = polly_need(m, (struct need){.left = t.needs,
                                          .number = t.number,
                                          .for_low_half = low});
  return t;
}

bool polly_same_object(struct term a, struct term b) {
  return a.base == b.base && a.choices.at == b.choices.at &&
         polly_same_path(a.path, b.path);
}

struct term polly_term_add(struct model *m, struct term a, struct term b,
                           int64_t factor) {
  if (!a.number || !b.number)
    return a.number ? b : a;
  struct need *low = polly_need_both(m, polly_low_needs(a), polly_low_needs(b));
  a.number = polly_poly_add(a.number, polly_poly_scale(b.number, factor));
  a.needs = polly_need_both(m, a.needs, b.needs);
  a.is_signed = a.is_unsigned = false;
  return polly_with_low_needs(m, a, low);
}

static void add_choices(struct model *m, struct term *to, struct term from,
                        isl_set *when) {
  if (from.base)
    POLLY_PUSH(m->arena, to->choices,
               (struct choice){when, from.base, from.number});
  for (int i = 0; i < from.choices.count; i++) {
    struct choice choice = from.choices.at[i];
    choice.when =
        POLLY_KEEP(m->arena, isl_set_intersect(isl_set_copy(choice.when),
                                               isl_set_copy(when)));
    choice.offset = polly_poly_add(choice.offset, from.number);
    POLLY_PUSH(m->arena, to->choices, choice);
  }
}

struct term polly_term_choose(struct model *m, isl_set *when, struct term a,
                              struct term b) {
  if (!a.number || !b.number)
    return a.number ? b : a;
  isl_set *otherwise =
      POLLY_KEEP(m->arena, isl_set_complement(isl_set_copy(when)));
  struct term t = {.is_signed = a.is_signed && b.is_signed,
                   .is_unsigned = a.is_unsigned && b.is_unsigned,
                   .needs =
                       polly_need_both(m, polly_need_when(m, a.needs, when),
                                       polly_need_when(m, b.needs, otherwise))};
  if (a.base == b.base && a.path.levels == b.path.levels &&
      a.choices.at == b.choices.at) {
    t.base = a.base;
    t.choices = a.choices;
    t.path.levels = a.path.levels;
    t.number = polly_choose(m, when, a.number, b.number);
    for (int k = 0; k < a.path.levels; k++)
      if (!(t.path.at[k] = polly_choose(m, when, a.path.at[k], b.path.at[k])))
        t.number = NULL;
  } else if (!a.path.levels && !b.path.levels) {
    add_choices(m, &t, a, when);
    add_choices(m, &t, b, otherwise);
    if (t.choices.count <= MAX_DISJUNCTS)
      t.number = polly_poly_constant(m->arena, 0);
  }
  return t;
}

static const struct block *user_block(struct model *m, LLVMValueRef value) {
  return polly_is_inside(m, value) ? polly_block_of(m->graph, value) : NULL;
}

struct term polly_displace(struct model *m, struct term pointer,
                           LLVMValueRef gep) {
  struct displacement d;
  if (!pointer.number || !polly_displacement(m->layout, gep, &d))
    return pointer.number ? polly_no_term(gep) : pointer;
  unsigned bits = 8 * LLVMPointerSize(m->layout);
  pointer.number = polly_poly_shift(pointer.number, d.constant);
  for (int i = 0; i < d.count; i++) {
    struct term index = polly_term(m, d.indices[i], user_block(m, gep));
    if (polly_width(d.indices[i]) < bits)
      index = polly_as_signed(m, index, polly_width(d.indices[i]));
    pointer = polly_term_add(m, pointer, index, d.scales[i]);
  }
  pointer.number = polly_poly_wrap(pointer.number, bits);
  return pointer;
}

static struct term join_term(struct model *m, LLVMValueRef phi) {
  const struct place *place = polly_place(m, polly_block_of(m->graph, phi));
  struct term t = {0};
  for (int i = 0; i < place->in.count && (i == 0 || t.number); i++) {
    const struct edge *edge = place->in.at[i];
    struct term next =
        polly_term(m, polly_incoming(phi, edge->from->ref), place->block);
    if (i == 0 || !next.number) {
      t = next;
      continue;
    }
    struct reach passage = polly_passage(m, edge);
    if (polly_same_object(t, next) && polly_poly_equal(t.number, next.number)) {
      t.needs = polly_need_both(m, t.needs, next.needs);
      t.is_signed &= next.is_signed;
      t.is_unsigned &= next.is_unsigned;
    } else {
      t = passage.on_data || !passage.set
              ? polly_no_term(phi)
              : polly_term_choose(m, passage.set, next, t);
    }
  }
  return t;
}

static struct term select_term(struct model *m, LLVMValueRef select) {
  const struct block *block = user_block(m, select);
  struct condition c = polly_condition(m, LLVMGetOperand(select, 0), block);
  if (!c.exact)
    return polly_no_term(select);
  struct term a = polly_term(m, LLVMGetOperand(select, 1), block);
  struct term b = polly_term(m, LLVMGetOperand(select, 2), block);
  struct term t = polly_term_choose(m, c.holds, a, b);
  t.needs = polly_need_both(m, t.needs, c.needs);
  return t;
}

static struct term loaded_pointer(struct model *m, LLVMValueRef load) {
  struct term t = polly_term(m, LLVMGetOperand(load, 0), user_block(m, load));
  if (polly_poly_is_fixed(t.number) && t.base && !t.path.levels)
    return polly_rotating_term(m, load);
  if (t.path.levels == POLLY_MAX_HOPS || !polly_poly_is_affine(t.number))
    return polly_no_term(t.number || !t.culprit ? load : t.culprit);
  t.path.at[t.path.levels++] = t.number;
  t.number = polly_poly_constant(m->arena, 0);
  return t;
}

/* The forms that an invariant is not taken apart into. */
static struct term varying_term(struct model *m, LLVMValueRef value) {
  switch (LLVMGetInstructionOpcode(value)) {
  case LLVMPHI:
    return polly_is_header(polly_block_of(m->graph, value))
               ? polly_header_term(m, value)
               : join_term(m, value);
  case LLVMSelect:
    return select_term(m, value);
  case LLVMLoad:
    return polly_is_pointer(value) ? loaded_pointer(m, value)
                                   : polly_no_term(value);
  default:
    return polly_no_term(value);
  }
}

static struct term take_apart(struct model *m, LLVMValueRef value) {
  LLVMOpcode opcode = polly_opcode_of(value);
  const struct block *block = user_block(m, value);
  if (opcode == LLVMGetElementPtr)
    return polly_displace(m, polly_term(m, LLVMGetOperand(value, 0), block),
                          value);
  if (opcode == LLVMBitCast && polly_is_pointer(value))
    return polly_term(m, LLVMGetOperand(value, 0), block);
  if (block && polly_resolve(m, value) != value)
    return join_term(m, value);
  if (opcode == LLVMPHI && !block && polly_is_integer(value))
    return polly_outer_counter_term(m, value);
  bool outcome;
  if (LLVMIsASelectInst(value) && polly_is_integer(value) &&
      polly_likely_outcome(m, LLVMGetOperand(value, 0), &outcome))
    return polly_given(
        m, LLVMGetOperand(value, 0), -outcome,
        polly_term(m, LLVMGetOperand(value, 2 - outcome), block));
  if (opcode == LLVMPHI || opcode == LLVMSelect || opcode == LLVMLoad)
    return block && !polly_invariant(m, value) ? varying_term(m, value)
                                               : polly_no_term(value);
  return LLVMIsAInstruction(value) && polly_is_integer(value)
             ? polly_integer_term(m, value)
             : polly_no_term(value);
}

static struct term find_term(struct model *m, LLVMValueRef value) {
  int64_t number;
  if (polly_is_number(value, &number))
    return (struct term){.number = polly_poly_constant(m->arena, number),
                         .is_signed = true,
                         .is_unsigned = number >= 0};
  /* An address as a number is too large for a parameter, but the difference
   * of two will do. */
  if ((!polly_is_integer(value) && !polly_is_pointer(value)) ||
      polly_opcode_of(value) == LLVMPtrToInt)
    return polly_no_term(value);
  struct term t = take_apart(m, value);
  return !t.number && polly_invariant(m, value) ? polly_leaf_term(m, value) : t;
}

struct term polly_term(struct model *m, LLVMValueRef value,
                       const struct block *user) {
  struct fact *fact = polly_fact(m, value);
  if (fact->term_progress == UNDER_WAY || m->recursion >= MAX_RECURSION)
    return polly_no_term(value);
  if (fact->term_progress == UNSEEN) {
    fact->term_progress = UNDER_WAY;
    m->recursion += 4;
    fact->term = find_term(m, value);
    m->recursion -= 4;
    fact->term_progress = KNOWN;
  }
  if (!polly_is_inside(m, value))
    return fact->term;
  return polly_leave_loops(m, fact->term, polly_block_of(m->graph, value),
                           user);
}
