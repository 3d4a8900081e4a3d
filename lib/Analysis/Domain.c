/* The iterations in which each block runs. */
#include "Model.h"

static isl_set *meet(struct model *m, isl_set *a, isl_set *b) {
  if (isl_set_plain_is_universe(b) == isl_bool_true)
    return a;
  return POLLY_KEEP(m->arena, isl_set_coalesce(isl_set_intersect(
                                  isl_set_copy(a), isl_set_copy(b))));
}

static struct reach reach_of_node(struct model *m, const struct block *block);

/* Within `frame`, of which `node` is a block or the header of an inner loop. */
static struct reach reach_in(struct model *m, const struct loop *frame,
                             const struct block *node) {
  return node == frame->header && polly_nest(m, frame)
             ? (struct reach){m->universe, false}
             : reach_of_node(m, node);
}

/* A set of many pieces is given up for a guard within `bound`. */
static struct reach if_simple(struct reach reach, struct reach bound) {
  return polly_is_tractable(reach.set, MAX_DISJUNCTS / 2)
             ? reach
             : (struct reach){bound.set, true};
}

/* Within the loop of the edge's source. */
static struct reach taking(struct model *m, const struct edge *edge) {
  struct reach reach = reach_in(m, edge->from->loop, edge->from);
  if (polly_place(m, edge->from)->out.count == 1)
    return reach;
  struct condition c = polly_edge_condition(m, edge);
  struct reach taken = {meet(m, reach.set, c.holds), reach.on_data || !c.exact};
  return polly_is_back_edge(edge) || polly_edge_loop(edge) != edge->from->loop
             ? taken
             : if_simple(taken, reach);
}

/* Where the counter of `nest` is at least its first value plus `offset`. */
static __isl_give isl_set *from_first(struct model *m, struct nest *nest,
                                      int offset) {
  polly_poly counter = polly_counter(m, polly_depth(m, nest->loop));
  polly_poly done = polly_poly_subtract(counter, polly_first(m, nest).number);
  return polly_non_negative(m, polly_poly_shift(done, -offset));
}

static __isl_give isl_set *at_first(struct model *m, struct nest *nest,
                                    int offset) {
  polly_poly counter = polly_counter(m, polly_depth(m, nest->loop));
  polly_poly done = polly_poly_subtract(counter, polly_first(m, nest).number);
  return isl_pw_aff_zero_set(polly_affine(m, polly_poly_shift(done, -offset)));
}

static __isl_give isl_set *for_some(__isl_take isl_set *set, int depth) {
  set = isl_set_project_out(set, isl_dim_set, depth - 1, 1);
  return isl_set_insert_dims(set, isl_dim_set, depth - 1, 1);
}

/* The later iterations of the loop at `depth`. */
static __isl_give isl_set *after(struct model *m, __isl_take isl_set *set,
                                 int depth) {
  isl_map *later =
      isl_map_universe(isl_space_map_from_set(isl_set_get_space(set)));
  for (int i = 0; i < m->dimensions; i++)
    later = i == depth - 1
                ? isl_map_order_lt(later, isl_dim_in, i, isl_dim_out, i)
                : isl_map_equate(later, isl_dim_in, i, isl_dim_out, i);
  return isl_set_apply(set, later);
}

static LLVMValueRef data_behind(struct model *m, LLVMValueRef value,
                                const struct block *block, int depth) {
  struct connective logic = polly_connective(value);
  if (logic.kind != CONNECTIVE_NONE && depth > 0)
    return data_behind(
        m,
        logic.right && polly_condition(m, logic.left, block).exact ? logic.right
                                                                   : logic.left,
        block, depth - 1);
  for (int i = 0; LLVMIsAICmpInst(value) && i < 2; i++) {
    struct term t = polly_term(m, LLVMGetOperand(value, i), block);
    if (!t.number)
      return t.culprit;
  }
  return value;
}

static bool refuse_exit(struct model *m, const struct edge *edge) {
  LLVMValueRef branch = polly_terminator(edge->from);
  if (polly_edge_condition(m, edge).exact)
    return polly_refuse(m, branch, "LoopBound",
                        "the loop's end depends on its data");
  LLVMValueRef culprit =
      LLVMIsABranchInst(branch)
          ? data_behind(m, LLVMGetCondition(branch), edge->from, 8)
          : NULL;
  return polly_refuse(m, branch, "LoopBound", "the loop's end %s",
                      polly_explain(m, culprit));
}

/* The values of the counter, even before the first, at which it would end. */
static __isl_give isl_set *leaving(struct model *m, const struct nest *nest) {
  if (nest->ends_early)
    return isl_set_complement(isl_set_copy(taking(m, nest->back).set));
  isl_set *all = isl_set_empty(isl_space_copy(m->space));
  for (int i = 0; i < nest->exits.count; i++) {
    struct reach reach = taking(m, nest->exits.at[i]);
    if (reach.on_data)
      return isl_set_free(all);
    all = isl_set_union(all, isl_set_copy(reach.set));
  }
  return all;
}

/* The iterations up to the first of `ends`, where there is one. With `offset`
 * -1, none where the test before the first iteration would have ended it. */
static __isl_give isl_set *iterations(struct model *m, struct nest *nest,
                                      __isl_take isl_set *ends, int offset) {
  int depth = polly_depth(m, nest->loop);
  ends = isl_set_intersect(ends, from_first(m, nest, offset));
  isl_set *all = isl_set_intersect(for_some(isl_set_copy(ends), depth),
                                   from_first(m, nest, 0));
  return isl_set_coalesce(isl_set_subtract(all, after(m, ends, depth)));
}

struct reach polly_passage(struct model *m, const struct edge *edge) {
  if (edge->from->index < m->start->begin)
    return (struct reach){m->universe, false};
  if (polly_edge_loop(edge) == edge->from->loop)
    return taking(m, edge);
  struct nest *nest = polly_nest(m, edge->from->loop);
  struct reach reach = reach_of_node(m, nest->loop->header);
  if (nest->ends_early) {
    reach.on_data |= nest->exits.count > 1;
  } else if (nest->exits.count > 1) {
    isl_set *last = isl_set_intersect(iterations(m, nest, leaving(m, nest), 0),
                                      isl_set_copy(taking(m, edge).set));
    last = POLLY_KEEP(m->arena, for_some(last, polly_depth(m, nest->loop)));
    reach.set = meet(m, reach.set, last);
  }
  return reach;
}

static struct reach reach_of_join(struct model *m, const struct place *place) {
  struct reach reach = polly_passage(m, place->in.at[0]);
  for (int i = 1; i < place->in.count; i++) {
    struct reach other = polly_passage(m, place->in.at[i]);
    reach.set = POLLY_KEEP(
        m->arena, isl_set_coalesce(isl_set_union(isl_set_copy(reach.set),
                                                 isl_set_copy(other.set))));
    reach.on_data |= other.on_data;
  }
  return place->nest ? reach
                     : if_simple(reach, reach_in(m, place->block->loop,
                                                 place->dominator));
}

static struct reach reach_of_node(struct model *m, const struct block *block) {
  struct place *place = polly_place(m, block);
  if (!place || m->recursion >= MAX_RECURSION)
    return (struct reach){m->universe, true};
  if (!place->reach.set) {
    m->recursion += 2;
    place->reach = place->follows_dominator
                       ? reach_in(m, block->loop, place->dominator)
                       : reach_of_join(m, place);
    m->recursion -= 2;
  }
  return place->reach;
}

bool polly_is_guarded(struct model *m, const struct block *block) {
  const struct nest *nest = polly_nest(m, block->loop);
  if (reach_of_node(m, block).on_data || (nest && nest->ends_early))
    return true;
  const struct loop *around =
      polly_is_header(block) ? block->loop->parent : block->loop;
  return polly_nest(m, around) && polly_is_guarded(m, around->header);
}

static isl_set *domain_of_loop(struct model *m, const struct loop *loop) {
  return polly_nest(m, loop) ? polly_place(m, loop->header)->domain
                             : m->universe;
}

isl_set *polly_edge_domain(struct model *m, const struct edge *edge) {
  return meet(m, domain_of_loop(m, polly_edge_loop(edge)),
              polly_passage(m, edge).set);
}

static struct term find_last(struct model *m, struct nest *nest) {
  int depth = polly_depth(m, nest->loop);
  if (nest->exits.count > 1 || nest->ends_early)
    return polly_no_term(NULL);
  isl_set *all = iterations(m, nest, leaving(m, nest), -1);
  all = isl_set_remove_dims(all, isl_dim_set, depth, m->dimensions - depth);
  isl_map *counter = isl_map_move_dims(isl_map_from_range(all), isl_dim_in, 0,
                                       isl_dim_out, 0, depth - 1);
  isl_pw_aff *last = isl_pw_aff_add_dims(isl_map_dim_max(counter, 0),
                                         isl_dim_in, m->dimensions - depth + 1);
  if (isl_pw_aff_n_piece(last) != 1) {
    isl_pw_aff_free(last);
    return polly_no_term(NULL);
  }
  /* The one piece is right wherever the loop's own guard holds. */
  isl_set *invalid = POLLY_KEEP(
      m->arena, isl_set_complement(isl_pw_aff_domain(isl_pw_aff_copy(last))));
  struct need *never =
      polly_need_range(m, polly_poly_constant(m->arena, 1), 0, 0);
  return (struct term){
      .number = polly_atom(m, isl_pw_aff_from_aff(polly_first_piece(last))),
      .needs = polly_need_at(m, polly_need_when(m, never, invalid),
                             nest->loop->header)};
}

struct term polly_last(struct model *m, struct nest *nest) {
  if (!nest->last.number)
    nest->last = find_last(m, nest);
  return nest->last;
}

isl_set *polly_first_pass(struct model *m, const struct block *block) {
  isl_set *set = isl_set_copy(reach_in(m, block->loop, block).set);
  for (struct loop *loop = block->loop; polly_nest(m, loop);
       loop = loop->parent) {
    set = isl_set_intersect(set, at_first(m, polly_nest(m, loop), 0));
    set = isl_set_intersect(set,
                            isl_set_copy(reach_of_node(m, loop->header).set));
  }
  return POLLY_KEEP(m->arena, isl_set_params(set));
}

/* A loop's first iteration is a piece of its own unless the test that
 * LLVM put in front of the loop is known to hold. */
static bool has_guard(struct model *m, struct nest *nest, isl_set *entered,
                      isl_set *ends, LLVMValueRef test) {
  isl_set *early = isl_set_intersect(isl_set_copy(ends), at_first(m, nest, -1));
  early = for_some(early, polly_depth(m, nest->loop));
  bool of_parameters = isl_set_involves_dims(early, isl_dim_set, 0,
                                             m->dimensions) == isl_bool_false;
  early = isl_set_intersect(early, isl_set_copy(entered));
  if (of_parameters)
    return polly_assume_empty(m, early, test, true);
  early = isl_set_intersect_params(early, isl_set_copy(m->context));
  return isl_set_is_empty(POLLY_KEEP(m->arena, early)) == isl_bool_true;
}

static bool assume_end(struct model *m, struct nest *nest, isl_set *entered,
                       isl_set *ends, LLVMValueRef test) {
  isl_set *endless = isl_set_complement(
      for_some(isl_set_intersect(isl_set_copy(ends), from_first(m, nest, 0)),
               polly_depth(m, nest->loop)));
  endless = isl_set_intersect(endless, isl_set_copy(entered));
  if (polly_assume_empty(m, endless, test, true))
    return true;
  for (int i = 0; i < nest->exits.count; i++)
    if (taking(m, nest->exits.at[i]).on_data)
      return refuse_exit(m, nest->exits.at[i]);
  return polly_refuse(m, test, "LoopBound",
                      "the loop's counter may wrap around before it ends");
}

static bool find_loop_domain(struct model *m, struct place *place) {
  struct nest *nest = place->nest;
  for (int i = 0; !nest->ends_early && i < nest->exits.count; i++)
    if (taking(m, nest->exits.at[i]).on_data)
      return refuse_exit(m, nest->exits.at[i]);
  LLVMValueRef test = polly_terminator(nest->exits.at[0]->from);
  isl_set *entered = meet(m, domain_of_loop(m, nest->loop->parent),
                          reach_of_node(m, place->block).set);
  isl_set *ends = POLLY_KEEP(m->arena, leaving(m, nest));
  if (!polly_is_tractable(entered, MAX_DISJUNCTS) ||
      !polly_is_tractable(ends, 2 * MAX_DISJUNCTS))
    return polly_refuse(m, test, "LoopBound",
                        "the loop's bounds are too intricate");
  if (!assume_end(m, nest, entered, ends, test))
    return false;
  bool guarded = (nest->exits.count == 1 || nest->ends_early) &&
                 has_guard(m, nest, entered, ends, test);
  isl_set *domain = iterations(
      m, nest, isl_set_intersect(isl_set_copy(ends), isl_set_copy(entered)),
      -guarded);
  place->domain = POLLY_KEEP(m->arena, isl_set_remove_redundancies(domain));
  return true;
}

static bool find_domain(struct model *m, struct place *place) {
  const struct block *block = place->block;
  if (place->nest && !find_loop_domain(m, place))
    return false;
  if (!place->nest)
    place->domain =
        place->follows_dominator && place->dominator->loop == block->loop
            ? polly_place(m, place->dominator)->domain
            : meet(m, domain_of_loop(m, block->loop),
                   reach_of_node(m, block).set);
  return polly_is_tractable(place->domain, MAX_DISJUNCTS) ||
         polly_refuse(m, polly_terminator(block), "NonAffBranch",
                      "the conditions in the nest are too intricate");
}

static bool is_followed(const struct place *place, const struct edge *edge) {
  for (int i = 0; i < place->out.count; i++)
    if (place->out.at[i] == edge)
      return true;
  return false;
}

static bool secure_branch(struct model *m, const struct place *place) {
  const struct block *block = place->block;
  LLVMValueRef branch = polly_terminator(block);
  if (place->nest &&
      !polly_meet(m, polly_first(m, place->nest).needs, place->domain,
                  LLVMGetFirstInstruction(block->ref)))
    return false;
  for (int i = 0; i < block->out.count; i++) {
    const struct edge *edge = block->out.at[i];
    if (!is_followed(place, edge) && !polly_rule_out(m, edge))
      return false;
    if (is_followed(place, edge) && place->out.count > 1 &&
        !polly_meet(m, polly_edge_condition(m, edge).needs, place->domain,
                    branch))
      return false;
  }
  return true;
}

bool polly_find_domains(struct model *m) {
  for (int i = 0; i < m->blocks.count; i++)
    if (!find_domain(m, polly_place(m, m->blocks.at[i])))
      return false;
  if (polly_place(m, m->exit))
    polly_place(m, m->exit)->domain = m->universe;
  for (int i = 0; i < m->blocks.count; i++)
    if (!secure_branch(m, polly_place(m, m->blocks.at[i])))
      return false;
  return true;
}
