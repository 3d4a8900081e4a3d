/* A flat run over an array that others access by rows: a memset, a memcpy, or a
 * loop such as `for (i = 0; i < n * m; i++)`. It gets a loop for each dimension
 * that it covers, so that its subscripts stay within their rows. */
#include "Shape.h"

/* A size that is given as one number is taken to be that of whole rows. */
polly_poly polly_in_whole_rows(struct model *m, const struct group *like,
                               polly_poly bytes) {
  if (!like || !like->rank || like->rows.levels ||
      !polly_poly_degree(like->strides[0]) || !polly_poly_is_fixed(bytes) ||
      bytes->count != 1 || polly_poly_degree(bytes) != 1 ||
      polly_poly_divide_exactly(bytes, like->strides[0]))
    return bytes;
  for (int i = 0; i < like->references.count; i++)
    if (polly_involves(m, like->references.at[i].domain, bytes))
      return bytes;
  return polly_poly_multiply(polly_exact_quotient(m, bytes, like->strides[0]),
                             like->strides[0]);
}

/* The outermost dimension of which `bytes` covers whole steps. */
static int outermost_covered(const struct group *like, polly_poly bytes,
                             polly_poly element) {
  int outermost = like->rank;
  polly_poly inner = element;
  for (int k = like->rank - 1; k >= like->rows.levels; k--) {
    if (!polly_poly_divide_exactly(like->strides[k], inner) ||
        !polly_poly_divide_exactly(bytes, like->strides[k]))
      break;
    outermost = k;
    inner = like->strides[k];
  }
  return outermost;
}

/* Adds a loop of `count` steps of `stride` elements. */
static bool add_loop(struct model *m, struct sweep *sweep, polly_poly count,
                     polly_poly stride) {
  int64_t constant;
  if (polly_poly_is_constant(count, &constant) && constant == 1)
    return true;
  if (sweep->depth == m->dimensions || !polly_fits_isl(count))
    return false;
  polly_poly counter = polly_counter(m, ++sweep->depth);
  isl_set *own = polly_counting_to(m, sweep->depth, count);
  sweep->domain = POLLY_KEEP(m->arena, isl_set_coalesce(isl_set_intersect(
                                           own, isl_set_copy(sweep->domain))));
  sweep->index =
      polly_poly_add(sweep->index, polly_poly_multiply(counter, stride));
  return sweep->domain && sweep->index;
}

/* A negative count must not turn into a run of rows of negative length. */
bool polly_plan_sweep(struct model *m, struct sweep *sweep,
                      const struct group *like, polly_poly bytes,
                      int64_t element_bytes, LLVMValueRef user) {
  polly_poly element = polly_poly_constant(m->arena, element_bytes);
  isl_set *around = sweep->domain;
  sweep->index = polly_poly_constant(m->arena, 0);
  for (int k = like ? outermost_covered(like, bytes, element) : 0;
       like && k < like->rank; k++) {
    polly_poly stride = like->strides[k];
    if (!polly_meet(m, polly_need_range(m, stride, 0, INT64_MAX), around,
                    user) ||
        !add_loop(m, sweep, polly_poly_divide_exactly(bytes, stride),
                  polly_poly_divide_exactly(stride, element)))
      return false;
    bytes = stride;
  }
  return add_loop(m, sweep, polly_poly_divide_exactly(bytes, element),
                  polly_poly_constant(m->arena, 1));
}

static bool uses_counter(const struct block *block, LLVMValueRef value,
                         int *budget) {
  if (!LLVMIsAInstruction(value) ||
      LLVMGetInstructionParent(value) != block->ref || LLVMIsALoadInst(value))
    return false;
  if (LLVMIsAPHINode(value) || --*budget < 0)
    return true;
  for (int i = 0; i < polly_operand_count(value); i++)
    if (uses_counter(block, LLVMGetOperand(value, i), budget))
      return true;
  return false;
}

/* Is it a loop of one block, whose counters serve only as plain subscripts? */
static bool is_elementwise(struct model *m, const struct block *block) {
  int budget = MAX_OPERATIONS, depth = polly_depth(m, block->loop);
  POLLY_EACH_INSTRUCTION(at, block->ref) {
    const struct fact *fact = polly_fact(m, at);
    const struct access *access = fact->read ? fact->read : fact->write;
    if ((LLVMIsAPHINode(at) && !fact->term.number) ||
        (LLVMIsAStoreInst(at) &&
         uses_counter(block, LLVMGetOperand(at, 0), &budget)) ||
        (polly_errno_effect(m, at) && uses_counter(block, at, &budget)))
      return false;
    if (access &&
        (!access->type || access->pieces.count || access->address.path.levels ||
         polly_choices_vary(m, access->address, depth) ||
         !polly_poly_is_affine(access->address.number) ||
         polly_atom_depth(m, access->address.number) >= depth))
      return false;
    for (LLVMUseRef use = LLVMGetFirstUse(at); use; use = LLVMGetNextUse(use))
      if (LLVMGetInstructionParent(LLVMGetUser(use)) != block->ref &&
          !(fact->hoisted && fact->invariant))
        return false;
  }
  return block->loop->end == block->index + 1;
}

bool polly_split_flat_loop(struct model *m, const struct access *access,
                           const struct group *like) {
  struct place *place = polly_place(m, access->block);
  struct nest *nest = place->nest;
  int depth = polly_depth(m, access->block->loop);
  int64_t step;
  const struct nest *around = polly_nest(m, access->block->loop->parent);
  if (!nest || nest->extra_depth || (around && around->only_value) ||
      !is_elementwise(m, access->block) ||
      !polly_poly_is_constant(
          polly_poly_coefficient(access->address.number, -depth), &step) ||
      step <= 0)
    return true;
  struct term first = polly_first(m, nest), last = polly_last(m, nest);
  polly_poly bytes = polly_poly_scale(
      polly_poly_shift(polly_poly_subtract(last.number, first.number), 1),
      step);
  polly_poly start =
      polly_poly_substitute(access->address.number, -depth, first.number);
  if (!polly_poly_is_fixed(bytes) || !start)
    return true;
  bytes = start->count ? bytes : polly_in_whole_rows(m, like, bytes);
  struct sweep sweep = {depth - 1, polly_edge_domain(m, nest->entering), NULL};
  int covered = bytes ? outermost_covered(like, bytes,
                                          polly_poly_constant(m->arena, step))
                      : like->rank;
  if (covered >= like->rank - 1 ||
      polly_poly_equal(bytes, like->strides[covered]) ||
      !polly_plan_sweep(m, &sweep, like, bytes, step, access->instruction) ||
      sweep.depth <= depth)
    return true;
  if (!polly_meet(m, last.needs, place->domain, access->instruction))
    return false;
  nest->extra_depth = sweep.depth - depth;
  place->domain = sweep.domain;
  for (int i = 0; i < m->accesses.count; i++) {
    struct access *other = m->accesses.at[i];
    if (other->block != access->block)
      continue;
    other->domain = sweep.domain;
    other->address.number =
        polly_poly_substitute(other->address.number, -depth,
                              polly_poly_add(first.number, sweep.index));
  }
  return true;
}
