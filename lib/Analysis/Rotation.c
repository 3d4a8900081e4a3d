/* Buffers that a time loop swaps or rotates, and integers that cycle. Pointers
 * move between "seats": the header's phis, and cells such as those of a
 * std::vector. */
#include "Model.h"

enum { MAX_SEATS = 5 };

struct rotation {
  struct model *m;
  struct nest *nest;
};

static LLVMValueRef without_casts(struct model *m, LLVMValueRef value) {
  value = polly_resolve(m, value);
  while (polly_opcode_of(value) == LLVMBitCast)
    value = polly_resolve(m, LLVMGetOperand(value, 0));
  return value;
}

static bool runs_every_iteration(struct model *m, const struct nest *nest,
                                 const struct block *block) {
  return block->loop == nest->loop &&
         polly_ir_dominates(m->graph->host, block->ref, nest->back->from->ref);
}

static bool may_touch(struct model *m, LLVMValueRef write, LLVMValueRef load) {
  bool is_store = LLVMIsAStoreInst(write);
  struct root cell = polly_root(m->layout, LLVMGetOperand(load, 0));
  struct root written = polly_root(m->layout, LLVMGetOperand(write, is_store));
  if (written.pointer != cell.pointer)
    return false;
  if (!is_store || !written.is_constant)
    return true;
  int64_t bytes = (int64_t)LLVMStoreSizeOfType(
      m->layout, LLVMTypeOf(LLVMGetOperand(write, 0)));
  return written.offset < cell.offset + LLVMPointerSize(m->layout) &&
         cell.offset < written.offset + bytes;
}

/* The last store to the cell of `load` before `position` in an iteration.
 * False unless all that write the cell are plain stores of every iteration.
 * Writes through other pointers are for the check to rule out. */
static bool last_store(const struct rotation *r, LLVMValueRef load,
                       int position, LLVMValueRef *store) {
  struct model *m = r->m;
  struct root cell = polly_root(m->layout, LLVMGetOperand(load, 0));
  *store = NULL;
  for (int i = 0; i < m->blocks.count; i++)
    POLLY_EACH_INSTRUCTION(write, m->blocks.at[i]->ref) {
      if ((!LLVMIsAStoreInst(write) && !LLVMIsAMemIntrinsic(write)) ||
          !may_touch(m, write, load))
        continue;
      if (!LLVMIsAStoreInst(write) || !polly_same_cell(m, write, load) ||
          !runs_every_iteration(m, r->nest, m->blocks.at[i]))
        return false;
      if (polly_fact(m, write)->position < position)
        *store = write;
    }
  return cell.is_constant && !polly_is_inside(m, cell.pointer) &&
         polly_depth(m, r->nest->loop) == 1;
}

/* The seat that `value` was in when the iteration began, or NULL. A cell goes
 * by the region's first load of it. */
static LLVMValueRef seat_of(const struct rotation *r, LLVMValueRef value) {
  struct model *m = r->m;
  value = without_casts(m, value);
  const struct block *block = polly_block_of(m->graph, value);
  if (!block || !polly_loop_has(r->nest->loop, block))
    return NULL;
  if (LLVMIsAPHINode(value))
    return block == r->nest->loop->header ? value : NULL;
  LLVMValueRef store;
  if (!LLVMIsALoadInst(value) || !polly_is_pointer(value) ||
      !last_store(r, value, polly_fact(m, value)->position, &store))
    return NULL;
  if (store)
    return seat_of(r, LLVMGetOperand(store, 0));
  int i = m->outside_loads;
  while (!polly_same_cell(m, m->loads.at[i], value))
    i++;
  return m->loads.at[i];
}

/* The seat whose pointer moves into `seat` during an iteration. */
static LLVMValueRef supplier(const struct rotation *r, LLVMValueRef seat) {
  if (LLVMIsAPHINode(seat))
    return seat_of(r, polly_next_of(r->nest, seat));
  LLVMValueRef store;
  if (!last_store(r, seat, INT32_MAX, &store) || !store)
    return NULL;
  return seat_of(r, LLVMGetOperand(store, 0));
}

static LLVMValueRef first_occupant(const struct rotation *r,
                                   LLVMValueRef seat) {
  return LLVMIsAPHINode(seat) ? polly_start_of(r->nest, seat) : seat;
}

static struct term initial_term(const struct rotation *r, LLVMValueRef seat) {
  if (!LLVMIsALoadInst(seat))
    return polly_term(r->m, first_occupant(r, seat), r->nest->loop->header);
  return (struct term){
      .number = polly_poly_constant(r->m->arena, 0),
      .base = seat,
      .needs =
          polly_need(r->m, (struct need){.kind = NEED_VALUE, .value = seat})};
}

static isl_set *phase(const struct rotation *r, int period, int remainder) {
  struct model *m = r->m;
  polly_poly counter = polly_counter(m, polly_depth(m, r->nest->loop));
  polly_poly done =
      polly_poly_subtract(counter, polly_first(m, r->nest).number);
  isl_pw_aff *rest =
      isl_pw_aff_mod_val(polly_affine(m, polly_poly_shift(done, -remainder)),
                         isl_val_int_from_si(m->ctx, period));
  return POLLY_KEEP(m->arena, isl_pw_aff_zero_set(rest));
}

/* In iteration k the pointer is the one that began in seats[k % period]. */
static struct term go_round(const struct rotation *r, LLVMValueRef *seats,
                            int period) {
  struct term t = initial_term(r, seats[0]);
  for (int k = 1; k < period; k++) {
    struct term other = initial_term(r, seats[k]);
    t = polly_term_choose(r->m, phase(r, period, k), other, t);
    /* The check needs every base, whichever phases run. */
    t.needs = polly_need_both(r->m, t.needs, other.needs);
  }
  if (t.number) {
    r->nest->period = period;
    r->nest->phase = polly_first(r->m, r->nest).number;
  }
  return t;
}

/* What `value` is in an iteration that begins with `state` in `phi`. */
static LLVMValueRef evaluate(struct model *m, LLVMValueRef value,
                             LLVMValueRef phi, LLVMValueRef state, int depth) {
  value = polly_resolve(m, value);
  if (value == phi || LLVMIsAConstantInt(value))
    return value == phi ? state : value;
  if (depth == 0 || !(LLVMIsABinaryOperator(value) || LLVMIsACastInst(value) ||
                      LLVMIsAICmpInst(value) || LLVMIsASelectInst(value)))
    return NULL;
  LLVMValueRef operands[3];
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!(operands[i] =
              evaluate(m, LLVMGetOperand(value, i), phi, state, depth - 1)))
      return NULL;
  return LLVMIsAConstantInt(polly_ir_fold(value, operands));
}

/* A parity that goes on from that of an outer loop, as in a 3-D chessboard. */
static struct term toggling_term(const struct rotation *r, LLVMValueRef phi) {
  struct model *m = r->m;
  struct connective next = polly_connective(polly_next_of(r->nest, phi));
  if (next.kind != CONNECTIVE_NOT || next.left != phi)
    return polly_no_term(phi);
  struct term t = initial_term(r, phi), first = polly_first(m, r->nest);
  polly_poly counter = polly_counter(m, polly_depth(m, r->nest->loop));
  polly_poly flips =
      polly_poly_add(t.number, polly_poly_subtract(counter, first.number));
  if (!polly_fits_isl(flips))
    return polly_no_term(phi);
  r->nest->period = 2;
  return (struct term){
      .number =
          polly_atom(m, isl_pw_aff_mod_val(polly_affine(m, flips),
                                           isl_val_int_from_si(m->ctx, 2))),
      .is_unsigned = true,
      .needs = polly_need_both(m, t.needs, first.needs)};
}

struct term polly_cycling_term(struct model *m, LLVMValueRef phi) {
  struct rotation r = {m, polly_nest(m, polly_block_of(m->graph, phi)->loop)};
  LLVMValueRef next = polly_next_of(r.nest, phi);
  LLVMValueRef states[MAX_SEATS] = {
      LLVMIsAConstantInt(first_occupant(&r, phi))};
  for (int k = 1; k < MAX_SEATS && states[k - 1]; k++)
    if ((states[k] = evaluate(m, next, phi, states[k - 1], MAX_SEATS)) ==
        states[0])
      return go_round(&r, states, k);
  return toggling_term(&r, phi);
}

static bool is_computable(const struct rotation *r, LLVMValueRef seat) {
  return !LLVMIsAPHINode(seat) ||
         polly_can_hoist(r->m, first_occupant(r, seat));
}

struct term polly_rotating_term(struct model *m, LLVMValueRef value) {
  const struct block *block = polly_block_of(m->graph, value);
  struct loop *loop =
      LLVMIsAPHINode(value) ? block->loop : polly_loop_at(m, block, 1);
  struct rotation r = {m, polly_nest(m, loop)};
  LLVMValueRef seats[MAX_SEATS] = {r.nest ? seat_of(&r, value) : NULL};
  for (int k = 1; k < MAX_SEATS && seats[k - 1]; k++) {
    seats[k] = supplier(&r, seats[k - 1]);
    if (seats[k] == seats[0])
      return go_round(&r, seats, k);
    if (k < 2 || seats[k] != seats[1])
      continue;
    /* LLVM keeps a copy of some seat, which must start out equal to it. */
    if (!is_computable(&r, seats[0]) || !is_computable(&r, seats[k - 1]))
      break;
    struct need equal = {.kind = NEED_EQUAL,
                         .value = first_occupant(&r, seats[0]),
                         .other = first_occupant(&r, seats[k - 1])};
    seats[0] = seats[k - 1];
    struct term t = go_round(&r, seats, k - 1);
    t.needs = polly_need_both(m, t.needs, polly_need(m, equal));
    return t;
  }
  return polly_no_term(value);
}
