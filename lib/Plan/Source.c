/* What LLVM makes of the source's own loops. */
#include "Planner.h"
#include <math.h>

static bool is_reduction_to_reorder(struct polly_group group, int member) {
  const struct polly_work *work = polly_member(group, member)->work;
  const struct polly_op *update = &work->ops[work->value];
  /* For those, the loop must store nothing. */
  bool is_maximum = update->opcode == POLLY_OP_MINMAX &&
                    group.graph->planner->target->reorders_maxima;
  POLLY_FOR_MEMBERS(p, group.members) {
    const struct polly_reference *write = polly_member(group, p)->work->write;
    is_maximum &= write->temporary || !(write->varies & POLLY_BIT(group.level));
  }
  return !(work->write->varies & POLLY_BIT(group.level)) &&
         (work->write->type.kind == POLLY_TYPE_INTEGER ||
          update->may_reassociate || is_maximum);
}

bool polly_llvm_can_vectorize(struct polly_group group) {
  POLLY_FOR_MEMBERS(p, group.members) {
    const struct polly_piece *piece = polly_member(group, p);
    if (piece->statement->depth != group.level + 1 ||
        group.graph->planner->scop->loops
            .at[piece->statement->loops[group.level]]
            .ends_early ||
        !polly_work_has_vector_form(piece->work) ||
        (piece->work->fold.exists && !is_reduction_to_reorder(group, p)) ||
        !polly_can_mask(group.graph->planner->target,
                        piece->work->source_mask_bits))
      return false;
    for (int i = 0; i < piece->work->op_count; i++)
      if (piece->work->live[i] &&
          (piece->work->ops[i].sets_errno ||
           piece->work->ops[i].opcode == POLLY_OP_SCALAR))
        return false;
  }
  for (int i = 0; i < group.graph->edges.count; i++) {
    struct polly_edge *edge = group.graph->edges.at[i];
    if (edge->source >= edge->sink &&
        (edge->source != edge->sink || edge->kind != POLLY_ANTI) &&
        polly_edge_signs(group, edge, group.level, group.level) &&
        !is_reduction_to_reorder(group, edge->source))
      return false;
  }
  return true;
}

struct polly_choice polly_plain_loop(const struct polly_planner *planner,
                                     const struct polly_axis *axis,
                                     const struct polly_node *body, int lanes) {
  struct polly_choice scalar =
      polly_priced(planner, polly_wrap(planner->arena, POLLY_LOOP, axis, body));
  if (lanes == 1)
    return scalar;
  struct polly_node *vectorized =
      polly_rewrap(planner->arena, scalar.tree, body);
  vectorized->lanes = lanes;
  /* It finishes with vectors of half the width, and then with scalars, unless
   * it knows the length and can choose a width to suit. */
  const struct polly_binding *first = axis->bindings.at;
  bool is_known = first->piece->known & POLLY_BIT(first->counter);
  vectorized->edge_lanes = is_known ? lanes / 2 : lanes > 4 ? lanes / 4 : 1;
  return polly_cheaper(scalar, polly_priced(planner, vectorized));
}

struct polly_choice polly_source_loop(struct polly_group group,
                                      const struct polly_axis *axis,
                                      const struct polly_node *body) {
  const struct polly_planner *planner = group.graph->planner;
  int lanes =
      polly_group_lanes(group, planner->target->preferred_bits, group.level);
  return polly_plain_loop(planner, axis, body,
                          lanes > 1 && polly_llvm_can_vectorize(group) ? lanes
                                                                       : 1);
}

/* LLVM tests for overlap once, in front of the next loop out. That fails if the
 * rows written there lie on both sides of one that is read. */
static bool fails_own_check(struct polly_group group) {
  bool fails = false;
  POLLY_FOR_MEMBERS(p, group.level ? group.members : 0) {
    const struct polly_piece *piece = polly_member(group, p);
    isl_aff *past = piece->statement->depth == group.level + 1
                        ? polly_past_fixed_cell(piece, group.level - 1)
                        : NULL;
    if (!past)
      continue;
    isl_set *before =
        isl_set_from_basic_set(isl_aff_neg_basic_set(isl_aff_copy(past)));
    isl_set *after =
        isl_set_from_basic_set(isl_aff_neg_basic_set(isl_aff_neg(past)));
    fails |= isl_set_is_disjoint(piece->domain, before) == isl_bool_false &&
             isl_set_is_disjoint(piece->domain, after) == isl_bool_false;
    isl_set_free(before);
    isl_set_free(after);
  }
  return fails;
}

/* The assignment of a small structure is a loop only in the model. */
static bool is_one_move(struct polly_group group) {
  const struct polly_piece *piece =
      polly_member(group, __builtin_ctzll(group.members));
  const struct polly_work *work = piece->work;
  return __builtin_popcountll(group.members) == 1 &&
         piece->statement->depth == group.level + 1 &&
         (piece->known & POLLY_BIT(group.level)) &&
         polly_work_read(work, work->value) &&
         work->write->steps[group.level] == work->write->type.bytes &&
         piece->extents[group.level] * work->write->type.bits <=
             group.graph->planner->target->preferred_bits;
}

const struct polly_node *polly_source_order(struct polly_group group) {
  struct polly_arena *arena = group.graph->planner->arena;
  const struct polly_node *tree = NULL;
  for (uint64_t left = group.members; left; left &= ~group.members) {
    int first = __builtin_ctzll(left);
    const struct polly_piece *piece = polly_member(group, first);
    group.members = POLLY_MEMBER(first);
    POLLY_FOR_MEMBERS(p, left) {
      if (polly_shared_depth(piece->statement,
                             polly_member(group, p)->statement) > group.level)
        group.members |= POLLY_MEMBER(p);
    }
    const struct polly_axis *axis =
        is_one_move(group) ? NULL : polly_group_loop(group);
    const struct polly_node *own =
        axis ? polly_source_order(polly_group_inside(group))
             : polly_node_leaf(arena, piece);
    if (axis && (group.graph->planner->scop->loops
                     .at[piece->statement->loops[group.level]]
                     .stays_scalar ||
                 fails_own_check(group)))
      own = polly_wrap(arena, POLLY_LOOP, axis, own);
    else if (axis)
      own = polly_source_loop(group, axis, own).tree;
    tree = polly_then(arena, tree, own);
  }
  return tree;
}

const struct polly_node *polly_without_vectors(struct polly_arena *arena,
                                               const struct polly_node *tree) {
  const struct polly_node *body = NULL;
  bool is_same = tree->lanes <= 1;
  for (int i = 0; i < tree->children.count; i++) {
    const struct polly_node *child =
        polly_without_vectors(arena, tree->children.at[i]);
    is_same &= child == tree->children.at[i];
    body = polly_then(arena, body, child);
  }
  return is_same      ? tree
         : tree->axis ? polly_wrap(arena, POLLY_LOOP, tree->axis, body)
                      : body;
}

/* Is the operation the cell written, plus other terms? */
static bool is_running_sum(const struct polly_work *work, int index) {
  const struct polly_op *op = &work->ops[index];
  const struct polly_reference *read = polly_work_read(work, index);
  if (read)
    return polly_same_array(read, work->write);
  /* Looking further would only tell apart bodies that are rare. */
  return op->opcode == POLLY_OP_ADD || op->opcode == POLLY_OP_SIMPLE;
}

bool polly_llvm_unfuses(const struct polly_planner *planner,
                        const struct polly_piece *piece) {
  const struct polly_work *work = piece->work;
  polly_counters innermost = POLLY_BIT(piece->statement->depth - 1);
  if (!planner->target->unfuses_sums ||
      !(piece->recurrent & ~work->write->varies & innermost))
    return false;
  for (int i = 0; i < work->op_count; i++)
    if (work->live[i] && work->ops[i].opcode == POLLY_OP_FMA &&
        work->ops[i].origin != POLLY_NONE && !work->ops[i].may_reassociate &&
        is_running_sum(work, work->ops[i].operands[2]))
      return true;
  return false;
}

bool polly_ends_early(const struct polly_scop *scop,
                      const struct polly_statement *statement, int level) {
  for (; level < statement->depth; level++)
    if (scop->loops.at[statement->loops[level]].ends_early)
      return true;
  return false;
}

bool polly_source_may_skip(const struct polly_scop *scop,
                           const struct polly_piece *piece) {
  enum { FEW_ITERATIONS = 8 };
  double skipped = 1;
  for (int c = 0; c < piece->statement->depth; c++) {
    const struct polly_loop *loop = &scop->loops.at[piece->statement->loops[c]];
    if (loop->is_guarded && c)
      skipped *= piece->known & POLLY_BIT(c) ? piece->extents[c] : INFINITY;
  }
  bool is_rare = false;
  for (int i = 0; i <= piece->work->op_count; i++)
    is_rare |= piece->work->is_rare[i];
  return is_rare && skipped > FEW_ITERATIONS &&
         !polly_ends_early(scop, piece->statement, 0);
}
