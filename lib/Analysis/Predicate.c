/* Branches as i1 operations. They are joined by selects, since a test that the
 * original would not have come to may be poison. */
#include "Variable.h"

static LLVMTypeRef truth_type(const struct builder *b) {
  return LLVMInt1TypeInContext(b->m->llvm);
}

static int constant(struct builder *b, bool truth) {
  return polly_obtain(b, LLVMConstInt(truth_type(b), truth, false));
}

int polly_truth(struct builder *b, int predicate) {
  return predicate == POLLY_NONE ? constant(b, true) : predicate;
}

static int both(struct builder *b, int first, int second) {
  if (first == POLLY_NONE || second == POLLY_NONE)
    return first == POLLY_NONE ? second : first;
  int operands[] = {first, second, constant(b, false)};
  return polly_op_add(b, POLLY_OP_SELECT, truth_type(b), POLLY_NONE, 3,
                      operands);
}

static int either(struct builder *b, int first, int second) {
  if (first == POLLY_NONE || second == POLLY_NONE)
    return POLLY_NONE;
  int operands[] = {first, constant(b, true), second};
  return polly_op_add(b, POLLY_OP_SELECT, truth_type(b), POLLY_NONE, 3,
                      operands);
}

static int negation(struct builder *b, int predicate) {
  return polly_op_add(b, POLLY_OP_NOT, truth_type(b), POLLY_NONE, 1,
                      &predicate);
}

int polly_test(struct builder *b, isl_set *set) {
  isl_set *domain = b->statement.domain;
  if (set == domain || isl_set_is_subset(domain, set) == isl_bool_true)
    return POLLY_NONE;
  if (isl_set_is_disjoint(domain, set) == isl_bool_true)
    return constant(b, false);
  int op = polly_op_add(b, POLLY_OP_TEST, truth_type(b), POLLY_NONE, 0, NULL);
  b->statement.ops.at[op].test = POLLY_KEEP(
      b->m->arena, polly_gist(isl_set_copy(set), isl_set_copy(domain)));
  return op;
}

static int equality_origin(struct model *m, LLVMValueRef branch) {
  struct fact *fact = polly_fact(m, branch);
  if (!fact->equality) {
    LLVMValueRef equality = polly_arena_defer(
        m->arena, polly_ir_delete,
        polly_ir_create_equality(LLVMTypeOf(LLVMGetOperand(branch, 0))));
    fact->equality = polly_pattern(m, equality) + 1;
  }
  return fact->equality - 1;
}

static int case_taken(struct builder *b, const struct edge *edge) {
  LLVMValueRef branch = polly_terminator(edge->from);
  bool is_default = LLVMGetSwitchDefaultDest(branch) == edge->to->ref;
  int any = POLLY_NONE;
  for (unsigned i = 1; i < LLVMGetNumSuccessors(branch); i++) {
    if ((LLVMGetSuccessor(branch, i) == edge->to->ref) == is_default)
      continue;
    int operands[] = {polly_obtain(b, LLVMGetOperand(branch, 0)),
                      polly_obtain(b, polly_ir_case(branch, i))};
    int equal = polly_op_add(b, POLLY_OP_COMPARE, truth_type(b),
                             equality_origin(b->m, branch), 2, operands);
    any = any == POLLY_NONE ? equal : either(b, any, equal);
  }
  return is_default ? negation(b, any) : any;
}

int polly_branch_predicate(struct builder *b, const struct edge *edge) {
  if (polly_place(b->m, edge->from)->out.count == 1)
    return POLLY_NONE;
  struct condition c = polly_edge_condition(b->m, edge);
  if (c.exact)
    return polly_test(b, c.holds);
  LLVMValueRef branch = polly_terminator(edge->from);
  if (LLVMIsASwitchInst(branch))
    return case_taken(b, edge);
  int value = polly_obtain(b, LLVMGetCondition(branch));
  return LLVMGetSuccessor(branch, 0) == edge->to->ref ? value
                                                      : negation(b, value);
}

bool polly_edge_is_guarded(struct model *m, const struct edge *edge) {
  const struct loop *loop = polly_edge_loop(edge);
  return polly_passage(m, edge).on_data ||
         (polly_nest(m, loop) && polly_is_guarded(m, loop->header));
}

int polly_edge_predicate(struct builder *b, const struct edge *edge) {
  struct model *m = b->m;
  if (!polly_edge_is_guarded(m, edge))
    return polly_test(b, polly_edge_domain(m, edge));
  const struct nest *left = polly_edge_loop(edge) == edge->from->loop
                                ? NULL
                                : polly_nest(m, edge->from->loop);
  if (left && left->ends_early && left->exits.count > 1)
    return both(b, polly_block_predicate(b, left->loop->header),
                polly_read_taken(b, edge));
  int before = polly_block_predicate(
      b, polly_edge_loop(edge) == edge->from->loop ? edge->from
                                                   : edge->from->loop->header);
  return both(b, before,
              polly_edge_loop(edge) == edge->from->loop
                  ? polly_branch_predicate(b, edge)
                  : polly_test(b, polly_passage(m, edge).set));
}

/* Of a header, seen from outside: whether its loop is entered. */
static int find_predicate(struct builder *b, const struct place *place) {
  if (place->nest && place->nest->ends_early &&
      b->point.loop == place->nest->loop)
    return polly_read_alive(b, place->nest);
  if (!place->nest && !polly_is_guarded(b->m, place->block))
    return polly_test(b, place->domain);
  if (place->follows_dominator)
    return polly_block_predicate(b, place->dominator);
  int any = polly_edge_predicate(b, place->in.at[0]);
  for (int i = 1; i < place->in.count; i++)
    any = either(b, any, polly_edge_predicate(b, place->in.at[i]));
  return any;
}

int polly_block_predicate(struct builder *b, const struct block *block) {
  int *known = polly_table_get(&b->predicates, block);
  if (!known) {
    known = POLLY_NEW(b->m->arena, int, 1);
    *known = find_predicate(b, polly_place(b->m, block));
    polly_table_put(b->m->arena, &b->predicates, block, known);
  }
  return *known;
}
