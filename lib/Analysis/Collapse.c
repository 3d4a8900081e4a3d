/* Interleaved channels: a loop over pixels x around one over channels c, which
 * occur only as x * channels + c. They become one loop, long enough for lanes.
 * Its counter is c, which goes on past the last channel while x stays at its
 * first value; so each address and the order of the iterations are as before.
 */
#include "Shape.h"

enum { MAX_DEPTH_FOLLOWED = 16 };

struct pair {
  struct model *m;
  struct nest *pixels, *channels;
  int depth; /* of `pixels` */
  polly_poly first, count, width;
  POLLY_LIST(polly_poly) gaps; /* between sizes that would have to be equal */
  struct polly_table moving;   /* the values that change with x or c */
};
typedef POLLY_LIST(struct pair) pair_list;

/* What a value gains with x, less `width` times what it gains with c. */
static polly_poly excess_of(const struct pair *p, polly_poly number) {
  if (!polly_poly_is_linear(number) ||
      polly_atom_depth(p->m, number) >= p->depth)
    return NULL;
  return polly_poly_subtract(
      polly_poly_coefficient(number, -p->depth),
      polly_poly_multiply(p->width,
                          polly_poly_coefficient(number, -p->depth - 1)));
}

static bool is_zero(polly_poly p) { return p && !p->count; }

static polly_poly exact_number(const struct pair *p, LLVMValueRef value) {
  struct model *m = p->m;
  const struct block *header = p->channels->loop->header;
  if (!polly_is_integer(value) || polly_width(value) < 32)
    return NULL;
  struct term t = polly_term(m, value, NULL);
  t = polly_width(value) < 64 ? polly_as_signed(m, t, polly_width(value)) : t;
  return polly_poly_depth(m, t.number) <= p->depth + 1 &&
                 polly_meet(m, t.needs, polly_place(m, header)->domain,
                            LLVMGetFirstInstruction(header->ref))
             ? t.number
             : NULL;
}

/* The same for the address of a look-up, which has no term. */
static polly_poly excess_in(const struct pair *p, LLVMValueRef value,
                            int depth) {
  polly_poly sum = polly_poly_constant(p->m->arena, 0);
  if (!polly_table_get(&p->moving, value))
    return sum;
  if (LLVMIsAPHINode(value) || LLVMIsATruncInst(value) || depth == 0)
    return depth ? excess_of(p, exact_number(p, value)) : NULL;
  LLVMValueRef left = LLVMGetOperand(value, 0);
  polly_poly own = excess_in(p, left, depth - 1);
  struct displacement d;
  if (polly_is_pointer(value)) {
    if (!polly_displacement(p->m->layout, value, &d))
      return NULL;
    for (int i = 0; i < d.count; i++)
      own = polly_poly_add(
          own,
          polly_poly_scale(excess_in(p, d.indices[i], depth - 1), d.scales[i]));
    return own;
  }
  struct polly_flags flags = polly_ir_flags(value);
  LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
  if (opcode == LLVMSExt || flags.non_negative)
    return own;
  if ((opcode != LLVMAdd && opcode != LLVMMul) ||
      (!flags.no_signed_wrap && polly_width(value) < 64))
    return NULL;
  LLVMValueRef right = LLVMGetOperand(value, 1);
  polly_poly other = excess_in(p, right, depth - 1);
  if (opcode == LLVMAdd)
    return polly_poly_add(own, other);
  bool left_moves = polly_table_get(&p->moving, left);
  LLVMValueRef factor = left_moves ? right : left;
  return polly_invariant(p->m, factor)
             ? polly_poly_multiply(left_moves ? own : other,
                                   exact_number(p, factor))
             : NULL;
}

/* Each image may have its own count of channels, but they are likely equal. */
static bool vanishes(struct pair *p, polly_poly excess) {
  if (!excess || excess->count != 2 || excess->at[0].degree != 1 ||
      excess->at[1].degree != 1 ||
      excess->at[0].coefficient != -excess->at[1].coefficient)
    return is_zero(excess);
  POLLY_PUSH(p->m->arena, p->gaps, excess);
  return true;
}

static bool moves_as_one(struct pair *p, const struct access *access) {
  const struct term *address = &access->address;
  if (!access->type || polly_choices_vary(p->m, *address, p->depth) ||
      polly_choices_vary(p->m, *address, p->depth + 1))
    return false;
  if (access->pieces.count)
    return vanishes(p, excess_in(p, access->pointer, MAX_DEPTH_FOLLOWED));
  for (int k = 0; k < address->path.levels; k++)
    if (!is_zero(excess_of(p, address->path.at[k])) ||
        !is_zero(polly_poly_coefficient(address->path.at[k], -p->depth)))
      return false;
  return vanishes(p, excess_of(p, address->number));
}

static bool is_own_test(const struct pair *p, LLVMValueRef branch) {
  return branch == polly_terminator(p->pixels->back->from) ||
         branch == polly_terminator(p->channels->back->from);
}

/* Marks `value` and all that follows from it. False unless they serve only in
 * addresses and in the two loops' own tests. */
static bool only_addresses(struct pair *p, LLVMValueRef value) {
  struct model *m = p->m;
  value_list todo = {0};
  POLLY_PUSH(m->arena, todo, value);
  while (todo.count) {
    value = todo.at[--todo.count];
    polly_table_put(m->arena, &p->moving, value, value);
    for (LLVMUseRef use = LLVMGetFirstUse(value); use;
         use = LLVMGetNextUse(use)) {
      LLVMValueRef user = LLVMGetUser(use);
      const struct block *block = polly_block_of(m->graph, user);
      if (!block || !polly_loop_has(p->pixels->loop, block))
        return false;
      if (!polly_place(m, block) || polly_table_get(&p->moving, user) ||
          LLVMIsALoadInst(user) || is_own_test(p, user) ||
          (LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) != value))
        continue;
      if ((!polly_is_integer(user) && !polly_is_pointer(user)) ||
          LLVMIsACallInst(user) ||
          !(LLVMIsAPHINode(user) || polly_is_harmless(user)))
        return false;
      POLLY_PUSH(m->arena, todo, user);
    }
  }
  return true;
}

static bool is_plain(struct model *m, const struct nest *nest) {
  return nest->exits.count == 1 &&
         nest->exits.at[0]->from == nest->back->from && !nest->ends_early &&
         !polly_is_guarded(m, nest->loop->header);
}

static bool has_only_counters(struct pair *p, const struct nest *nest) {
  POLLY_EACH_PHI(phi, nest->loop->header->ref) {
    if (!polly_invariant(p->m, phi) &&
        (!polly_term(p->m, phi, NULL).number || !only_addresses(p, phi)))
      return false;
  }
  return true;
}

/* Is there nothing in the outer loop but the inner one? */
static bool is_perfect(const struct pair *p) {
  const struct loop *outer = p->pixels->loop, *inner = p->channels->loop;
  for (int i = outer->begin; i < outer->end; i++) {
    const struct block *block = p->m->graph->blocks[i];
    const struct place *place = polly_place(p->m, block);
    bool is_inner = polly_loop_has(inner, block);
    if (place &&
        ((!is_inner && block->loop != outer) ||
         (place->nest && (place->nest->period || place->nest->only_value))))
      return false;
    POLLY_EACH_INSTRUCTION(at, block->ref) {
      if (place && !is_inner &&
          (LLVMIsAStoreInst(at) || polly_errno_effect(p->m, at)))
        return false;
    }
  }
  return true;
}

/* What is loaded once for each pixel would be loaded only for the first. */
static bool may_change_pixel_load(const struct pair *p,
                                  const struct access *store) {
  for (int i = 0; i < p->m->accesses.count; i++) {
    const struct access *load = p->m->accesses.at[i];
    if (load->block->loop == p->pixels->loop &&
        (load->address.base == store->address.base ||
         polly_count_locations(&load->address) > 1 ||
         polly_count_locations(&store->address) > 1))
      return true;
  }
  return false;
}

/* Rows of pixels are the sign that c is short. Those of a matrix are not. */
static bool lies_in_rows(const struct pair *p, const struct access *store) {
  polly_poly step = polly_poly_coefficient(store->address.number, -p->depth);
  for (int d = 1; step && step->count && d < p->depth; d++) {
    polly_poly row = polly_poly_coefficient(store->address.number, -d);
    if (polly_poly_degree(row) > polly_poly_degree(step))
      return true;
  }
  return step && step->count && store->address.path.levels;
}

static bool can_collapse(struct pair *p) {
  struct model *m = p->m;
  bool has_rows = false;
  for (int i = 0; i < m->accesses.count; i++) {
    const struct access *store = m->accesses.at[i];
    if (!store->is_write || !polly_loop_has(p->channels->loop, store->block))
      continue;
    if (may_change_pixel_load(p, store))
      return false;
    has_rows |= lies_in_rows(p, store);
  }
  if (!has_rows || !is_plain(m, p->pixels) || !is_plain(m, p->channels) ||
      !is_perfect(p) || !is_zero(polly_first(m, p->channels).number) ||
      !has_only_counters(p, p->pixels) || !has_only_counters(p, p->channels))
    return false;
  p->first = polly_first(m, p->pixels).number;
  p->width = polly_poly_shift(polly_last(m, p->channels).number, 1);
  p->count = polly_poly_shift(
      polly_poly_subtract(polly_last(m, p->pixels).number, p->first), 1);
  if (!polly_poly_is_fixed(p->first) || !polly_poly_is_fixed(p->count) ||
      !polly_poly_is_fixed(p->width) || polly_poly_degree(p->width) != 1)
    return false;
  for (int i = 0; i < m->accesses.count; i++)
    if (polly_loop_has(p->pixels->loop, m->accesses.at[i]->block) &&
        !moves_as_one(p, m->accesses.at[i]))
      return false;
  for (int i = 0; i < p->gaps.count; i++)
    polly_propose_equal(m, p->gaps.at[i]->at[0].variables[0],
                        p->gaps.at[i]->at[1].variables[0]);
  return !p->gaps.count;
}

static polly_poly collapsed_offset(const pair_list *pairs,
                                   const struct access *access) {
  for (const struct pair *p = pairs->at; p < pairs->at + pairs->count; p++)
    if (polly_loop_has(p->pixels->loop, access->block))
      return polly_poly_substitute(access->address.number, -p->depth, p->first);
  return access->address.number;
}

/* A written array must not still be taken apart into pixels elsewhere. */
static bool suits_stores(const pair_list *pairs, const struct pair *p) {
  struct model *m = p->m;
  for (int i = 0; i < m->accesses.count; i++) {
    const struct access *own = m->accesses.at[i];
    if (!polly_loop_has(p->pixels->loop, own->block) || own->pieces.count)
      continue;
    polly_poly offset = collapsed_offset(pairs, own);
    for (int j = 0; j < m->accesses.count; j++) {
      const struct access *other = m->accesses.at[j];
      if (other->address.base == own->address.base &&
          (own->is_write || other->is_write) &&
          !polly_are_in_one_column(offset, collapsed_offset(pairs, other)))
        return false;
    }
  }
  return true;
}

static isl_set *collapsed_domain(const struct pair *p,
                                 const struct block *block) {
  struct model *m = p->m;
  bool is_inner = polly_loop_has(p->channels->loop, block);
  isl_set *domain =
      isl_set_eliminate(isl_set_copy(polly_place(m, block)->domain),
                        isl_dim_set, p->depth - 1, 2);
  domain = isl_set_intersect(
      domain,
      isl_pw_aff_zero_set(polly_affine(
          m, polly_poly_subtract(polly_counter(m, p->depth), p->first))));
  if (is_inner)
    domain = isl_set_intersect(
        domain, polly_counting_to(m, p->depth + 1,
                                  polly_poly_multiply(p->count, p->width)));
  return POLLY_KEEP(m->arena, domain);
}

static bool collapse(const pair_list *pairs, const struct pair *p) {
  struct model *m = p->m;
  const struct block *header = p->channels->loop->header;
  struct need *needs = polly_need_both(
      m,
      polly_need_both(m, polly_last(m, p->pixels).needs,
                      polly_last(m, p->channels).needs),
      polly_need_range(m, polly_poly_multiply(p->count, p->width), 0,
                       INT32_MAX));
  if (!polly_meet(m, needs, polly_place(m, header)->domain,
                  LLVMGetFirstInstruction(header->ref)))
    return false;
  struct polly_table domains = {0};
  for (int i = p->pixels->loop->begin; i < p->pixels->loop->end; i++) {
    struct place *place = polly_place(m, m->graph->blocks[i]);
    if (!place)
      continue;
    isl_set *domain = polly_table_get(&domains, place->domain);
    if (!domain && !(domain = collapsed_domain(p, place->block)))
      return false;
    polly_table_put(m->arena, &domains, place->domain, domain);
    place->domain = domain;
  }
  for (int i = 0; i < m->accesses.count; i++) {
    struct access *access = m->accesses.at[i];
    if (polly_loop_has(p->pixels->loop, access->block)) {
      access->domain = polly_place(m, access->block)->domain;
      access->address.number = collapsed_offset(pairs, access);
    }
  }
  return true;
}

bool polly_collapse_channels(struct model *m) {
  pair_list pairs = {0};
  for (int i = m->blocks.count - 1; i >= 0; i--) {
    struct pair p = {m, .channels = polly_place(m, m->blocks.at[i])->nest};
    if (!p.channels || (p.depth = polly_depth(m, p.channels->loop) - 1) < 2)
      continue;
    p.pixels = polly_nest(m, p.channels->loop->parent);
    if (can_collapse(&p)) {
      p.pixels->only_value = p.first;
      POLLY_PUSH(m->arena, pairs, p);
    }
  }
  bool suits = true;
  for (int i = 0; i < pairs.count; i++)
    suits = suits && suits_stores(&pairs, &pairs.at[i]);
  for (int i = 0; i < pairs.count; i++)
    if (!suits)
      pairs.at[i].pixels->only_value = NULL;
    else if (!collapse(&pairs, &pairs.at[i]))
      return false;
  return true;
}
