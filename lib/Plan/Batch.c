/* A scop with more statements than the search takes is usually a batch of small
 * problems, whose loops LLVM has unrolled. Such a scop keeps its order, and a
 * loop whose iterations are independent may run them in lanes.
 *
 * Dependences would take too long, so subscripts alone show the independence.
 */
#include "Planner.h"
#include <math.h>
#include <stdlib.h>

/* Adjacent statements, inside `level` loops that they all share. */
struct body {
  const struct polly_planner *planner;
  const struct polly_piece **pieces;
  int count, level;
};

/* The first statement of `body` if it has no further loop, else all that share
 * its next one. Takes them out of `body`. */
static struct body take_first(struct body *body) {
  struct body first = {body->planner, body->pieces, 1, body->level};
  while (first.count < body->count &&
         polly_shared_depth(body->pieces[0]->statement,
                            body->pieces[first.count]->statement) > body->level)
    first.count++;
  body->pieces += first.count;
  body->count -= first.count;
  return first;
}

static bool is_loop(struct body part) {
  return part.pieces[0]->statement->depth > part.level;
}

static struct body inside(struct body loop) {
  loop.level++;
  return loop;
}

static bool is_innermost(struct body loop) {
  for (int p = 0; p < loop.count; p++)
    if (loop.pieces[p]->statement->depth > loop.level + 1)
      return false;
  return true;
}

static const struct polly_axis *axis_of(struct body loop) {
  struct polly_arena *arena = loop.planner->arena;
  struct polly_axis *axis = POLLY_NEW(arena, struct polly_axis, 1);
  for (int p = 0; p < loop.count; p++)
    polly_axis_bind(arena, axis, loop.pieces[p], loop.level, NULL);
  return axis;
}

/* The references of a body, one after the other. */
struct cursor {
  int piece, index;
};

static const struct polly_reference *next_use(struct body body, int array,
                                              struct cursor *at) {
  for (; at->piece < body.count; at->piece++, at->index = 0) {
    const struct polly_work *work = body.pieces[at->piece]->work;
    while (at->index <= work->op_count) {
      const struct polly_reference *own =
          polly_work_reference(work, at->index++);
      if (own && own->array == array)
        return own;
    }
  }
  return NULL;
}

static struct polly_formula
subscript_of(struct polly_arena *arena, const struct polly_reference *reference,
             int position) {
  isl_aff *aff = isl_multi_aff_get_at(reference->access->subscripts, position);
  struct polly_formula formula = polly_formula_from(arena, aff);
  isl_aff_free(aff);
  return formula;
}

/* Does that subscript tell the iterations apart, and alike in every access? */
static bool separates(struct body loop, const struct polly_reference *write,
                      int position) {
  struct polly_arena *arena = loop.planner->arena;
  struct polly_formula key = subscript_of(arena, write, position);
  bool holds = polly_formula_is_linear(&key, loop.level) &&
               polly_formula_coefficient(&key, loop.level);
  for (int c = loop.level + 1; c < POLLY_MAX_DEPTH; c++)
    holds &= !polly_formula_involves(&key, c);
  struct cursor at = {0};
  for (const struct polly_reference *use;
       holds && (use = next_use(loop, write->array, &at));) {
    struct polly_formula own = subscript_of(arena, use, position);
    holds = polly_formulas_are_equal(&key, &own);
  }
  return holds;
}

/* Is it a local array that lives for one iteration, and can be copied? */
static bool is_private(struct body loop, const struct polly_reference *write) {
  bool holds =
      loop.planner->target->may_allocate &&
      loop.planner->scop->arrays.at[write->array].lifetime.depth > loop.level;
  struct cursor at = {0};
  for (const struct polly_reference *use;
       holds && (use = next_use(loop, write->array, &at));)
    holds = polly_can_expand(use, write->type.bytes, loop.level);
  return holds;
}

static bool is_first_write(struct body body, int piece) {
  for (int p = 0; p < piece; p++)
    if (body.pieces[p]->work->write->array ==
        body.pieces[piece]->work->write->array)
      return false;
  return true;
}

static bool is_parallel(struct body loop) {
  for (int p = 0; p < loop.count; p++) {
    const struct polly_reference *write = loop.pieces[p]->work->write;
    if (loop.pieces[p]->coupled[loop.level] >> loop.level)
      return false;
    if (!is_first_write(loop, p))
      continue;
    bool is_apart = write->temporary ? write->varies & POLLY_BIT(loop.level)
                                     : is_private(loop, write);
    for (int d = 0; !is_apart && d < write->rank; d++)
      is_apart = separates(loop, write, d);
    if (!is_apart)
      return false;
  }
  return true;
}

static int lanes_for(struct body loop, int bits) {
  int widest = 8;
  for (int p = 0; p < loop.count; p++)
    widest = (int)fmax(
        widest, polly_work_widest(loop.pieces[p]->work, POLLY_BIT(loop.level)));
  return polly_lanes_for(bits, widest, loop.pieces[0]->extents[loop.level]);
}

/* Cells that are adjacent along an innermost loop, but not along the lanes,
 * are transposed if that loop is jammed. */
static int copies_for(struct body loop, int vector, int lanes) {
  for (int p = 0; p < loop.count && is_innermost(loop); p++)
    for (int i = 0; i <= loop.pieces[p]->work->op_count; i++) {
      const struct polly_reference *r =
          polly_work_reference(loop.pieces[p]->work, i);
      if (r && labs(r->steps[vector]) > r->type.bytes &&
          labs(r->steps[loop.level]) == r->type.bytes && loop.count <= 2)
        return 1 << (int)log2(fmin(lanes, loop.pieces[p]->extents[loop.level]));
    }
  return 1;
}

/* The source's loops, for the lanes of counter `vector`. */
static const struct polly_node *in_lock_step(struct body body, int vector,
                                             int lanes) {
  struct polly_arena *arena = body.planner->arena;
  const struct polly_node *tree = NULL;
  while (body.count) {
    struct body part = take_first(&body);
    struct polly_node *node;
    if (is_loop(part)) {
      int copies = copies_for(part, vector, lanes);
      node =
          polly_wrap(arena, copies > 1 ? POLLY_JAM : POLLY_LOOP, axis_of(part),
                     in_lock_step(inside(part), vector, lanes));
      if (copies > 1)
        polly_jam_to_transpose(body.planner, node, copies);
    } else {
      node = polly_node_leaf(arena, part.pieces[0]);
      node->is_serial = !polly_work_has_vector_form(part.pieces[0]->work);
    }
    tree = polly_then(arena, tree, node);
  }
  return tree;
}

/* Gives each lane a copy of the private arrays. Returns whether there is one.
 */
static bool expand(struct body loop, int lanes, isl_id *block) {
  const struct polly_scop *scop = loop.planner->scop;
  bool has_copies = false;
  for (int p = 0; p < loop.count; p++) {
    const struct polly_reference *write = loop.pieces[p]->work->write;
    if (write->temporary || write->expansion || !is_private(loop, write))
      continue;
    isl_set *offsets = isl_set_add_dims(
        isl_set_from_params(isl_set_universe(isl_set_get_space(scop->context))),
        isl_dim_set, 1);
    offsets = isl_set_upper_bound_si(
        isl_set_lower_bound_si(offsets, isl_dim_set, 0, 0), isl_dim_set, 0,
        scop->arrays.at[write->array].lifetime.bytes / write->type.bytes - 1);
    struct polly_expansion *expansion =
        POLLY_NEW(scop->arena, struct polly_expansion, 1);
    *expansion = (struct polly_expansion){
        .temporary = {.type = write->type, .is_local = true},
        .next = loop.pieces[p]->expansions,
        .array = write->array,
        .counter = loop.level,
        .copies = lanes,
        .block = block,
        .offsets = polly_piece_over(scop->arena, offsets)};
    for (int q = 0; q < loop.count; q++)
      loop.pieces[q] =
          polly_piece_expand(scop->arena, loop.pieces[q], expansion);
    has_copies = true;
  }
  return has_copies;
}

static struct polly_choice in_lanes(struct body loop) {
  const struct polly_planner *planner = loop.planner;
  const struct polly_axis *axis = axis_of(loop);
  int lanes = lanes_for(loop, planner->target->vector_bits);
  if (lanes == 1)
    return polly_priced(planner, NULL);
  const struct polly_piece **own =
      POLLY_NEW(planner->arena, const struct polly_piece *, loop.count);
  for (int p = 0; p < loop.count; p++)
    own[p] = loop.pieces[p];
  loop.pieces = own;
  isl_id *block = POLLY_KEEP(
      planner->arena,
      isl_id_alloc(isl_set_get_ctx(planner->scop->context), "batch", own));
  bool has_copies = expand(loop, lanes, block);
  struct polly_node *tree = polly_vector_loop(
      planner, axis, 1, lanes, in_lock_step(inside(loop), loop.level, lanes));
  if (has_copies) {
    tree = polly_tile(planner->arena, axis,
                      polly_constant(planner->arena, lanes), tree);
    tree->origin = block;
    tree->has_copies = true;
  }
  return polly_priced(planner, tree);
}

static const struct polly_node *order_of(struct body body, bool is_source);

static struct polly_choice best_loop(struct body loop, bool is_source) {
  const struct polly_planner *planner = loop.planner;
  bool has_lanes = (is_innermost(loop) || !is_source) && is_parallel(loop);
  int llvm_lanes = has_lanes && is_innermost(loop)
                       ? lanes_for(loop, planner->target->preferred_bits)
                       : 1;
  struct polly_choice plain = polly_plain_loop(
      planner, axis_of(loop), order_of(inside(loop), is_source), llvm_lanes);
  if (is_source || !has_lanes)
    return plain;
  struct polly_choice own = in_lanes(loop);
  return own.cost < plain.cost || (own.tree && planner->settings->force)
             ? own
             : plain;
}

static const struct polly_node *order_of(struct body body, bool is_source) {
  struct polly_arena *arena = body.planner->arena;
  const struct polly_node *tree = NULL;
  while (body.count) {
    struct body part = take_first(&body);
    tree = polly_then(arena, tree,
                      is_loop(part) ? best_loop(part, is_source).tree
                                    : polly_node_leaf(arena, part.pieces[0]));
  }
  return tree;
}

/* The counters along which the piece updates one cell. */
static polly_counters sums_of(const struct polly_piece *piece) {
  const struct polly_work *work = piece->work;
  for (int i = 0; i < work->op_count; i++)
    if (polly_work_read(work, i) &&
        polly_same_array(polly_work_read(work, i), work->write))
      return (POLLY_BIT(piece->statement->depth) - 1) & ~work->write->varies;
  return 0;
}

struct polly_batch polly_search_batch(const struct polly_planner *planner) {
  struct polly_piece *pieces = polly_pieces_of(planner->scop);
  polly_pieces_estimate(planner->scop, pieces);
  struct body all = {planner, NULL, planner->scop->statements.count, 0};
  all.pieces = POLLY_NEW(planner->arena, const struct polly_piece *, all.count);
  for (int p = 0; p < all.count; p++) {
    pieces[p].recurrent = sums_of(&pieces[p]);
    all.pieces[p] = &pieces[p];
  }
  return (struct polly_batch){.source = order_of(all, true),
                              .tree =
                                  order_of(all, !planner->settings->vectorize)};
}
