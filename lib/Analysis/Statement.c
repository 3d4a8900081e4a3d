/* One statement for each store, and for each assignment to a temporary that a
 * statement reads. */
#include "Shape.h"
#include "Variable.h"

static void set_loops(struct model *m, const struct task *task,
                      struct polly_statement *s) {
  s->depth = polly_depth(m, task->point.loop);
  for (struct loop *loop = task->point.loop; polly_nest(m, loop);
       loop = loop->parent)
    s->loops[polly_depth(m, loop) - 1] = polly_nest(m, loop)->id;
  const struct nest *nest = polly_nest(m, task->point.loop);
  for (int i = 0; nest && i < nest->extra_depth; i++)
    s->loops[s->depth++] = nest->id + 1 + i;
  for (int i = 0; task->store && i < task->store->extra_depth; i++)
    s->loops[s->depth++] = task->store->first_loop + i;
}

/* A value that is used after its loop is another value than within it. */
static int identity_of(struct model *m, const struct task *task) {
  if (!task->value)
    return 0;
  LLVMValueRef value = polly_resolve(m, task->value);
  int depth =
      polly_is_inside(m, value)
          ? polly_depth(m, polly_common_loop(task->point.loop,
                                             polly_block_of(m->graph, value)))
          : 0;
  return (polly_pattern(m, value) + 1) * (POLLY_MAX_DEPTH + 1) + depth;
}

static int value_of(struct builder *b, const struct task *task) {
  if (task->method == TEST_EDGE)
    return polly_truth(b, polly_edge_predicate(b, task->tested));
  if (task->method == TEST_BRANCH)
    return polly_truth(b, polly_branch_predicate(b, task->tested));
  if (task->store && task->store->fork)
    return polly_value_of_arms(b, task->store);
  if (task->store && !task->value)
    return polly_read_memory(b,
                             polly_fact(b->m, task->store->instruction)->read);
  if (task->method == COPY_VARIABLE)
    return polly_read_variable(b, polly_fact(b->m, task->value)->variable);
  return task->method == COMPUTE ? polly_compute(b, task->value)
                                 : polly_obtain(b, task->value);
}

static int guard_of(struct builder *b, const struct task *task) {
  if (task->edge)
    return polly_edge_is_guarded(b->m, task->edge)
               ? polly_edge_predicate(b, task->edge)
               : POLLY_NONE;
  const struct block *block =
      task->store && task->store->fork ? task->store->fork : task->point.block;
  return !task->unconditional && polly_is_guarded(b->m, block)
             ? polly_block_predicate(b, block)
             : POLLY_NONE;
}

static bool split(struct model *m, struct task task,
                  const struct access *divided) {
  isl_set *whole = task.domain;
  for (int i = 0; i < divided->pieces.count; i++) {
    task.domain = POLLY_KEEP(
        m->arena,
        isl_set_coalesce(isl_set_intersect(
            isl_set_copy(whole), isl_set_copy(divided->pieces.at[i].when))));
    if (!polly_add_statement(m, task))
      return false;
  }
  return true;
}

bool polly_add_statement(struct model *m, struct task task) {
  isl_bool empty = isl_set_is_empty(task.domain);
  if (empty != isl_bool_false)
    return empty == isl_bool_true;
  struct builder b = {.m = m, .point = task.point};
  struct polly_statement *s = &b.statement;
  s->domain = task.domain;
  set_loops(m, &task, s);
  s->guard = guard_of(&b, &task);
  s->value = value_of(&b, &task);
  s->write = task.store ? polly_memory_access(&b, task.store) : task.write;
  s->identity = identity_of(m, &task);
  s->pinned = task.after != NULL;
  if (task.after)
    POLLY_PUSH(m->arena, s->reads, *task.after);
  if (b.divided)
    return split(m, task, b.divided);
  if (m->statements.count == MAX_STATEMENTS || s->ops.count > MAX_OPERATIONS)
    return polly_refuse(m, polly_terminator(task.point.block), "TooComplex",
                        "the nest has more than %d statements, or one of more "
                        "than %d operations",
                        MAX_STATEMENTS, MAX_OPERATIONS);
  const struct block *named = task.edge ? task.edge->to : task.point.block;
  POLLY_PUSH(m->arena, m->statements,
             (struct placed){task.point.position, named, *s});
  return !m->refusal.name;
}

static int add_loop(struct model *m, const char *name, polly_poly first,
                    LLVMValueRef origin) {
  struct polly_loop loop = {
      .name = name ? name
                   : polly_arena_printf(m->arena, "i%d", m->scop->loops.count),
      .first = POLLY_KEEP(m->arena, polly_first_piece(polly_affine(m, first))),
      .origin = polly_pattern(m, origin)};
  return POLLY_PUSH(m->arena, m->scop->loops, loop);
}

static void add_loops(struct model *m) {
  for (int i = 0; i < m->blocks.count; i++) {
    struct nest *nest = polly_place(m, m->blocks.at[i])->nest;
    if (!nest)
      continue;
    polly_poly zero = polly_poly_constant(m->arena, 0);
    LLVMValueRef origin = polly_terminator(nest->loop->header);
    nest->id = add_loop(
        m, polly_name_loop(m->settings->sources, nest->loop->header->ref),
        nest->extra_depth ? zero : polly_first(m, nest).number, origin);
    for (int j = 0; j < nest->extra_depth; j++)
      add_loop(m, NULL, zero, origin);
    m->scop->loops.at[nest->id + nest->extra_depth].stays_scalar =
        polly_reloads(m->graph, nest->loop);
    m->scop->loops.at[nest->id].is_guarded =
        polly_is_guarded(m, nest->loop->header);
    POLLY_PUSH(m->arena, m->origin->latches, nest->back->from->ref);
  }
}

static bool add_store(struct model *m, struct access *store) {
  LLVMValueRef instruction = store->instruction;
  struct task task = {.point = polly_point_of(m, instruction),
                      .domain = store->domain,
                      .store = store};
  if (store->merged_into)
    return true;
  if (LLVMIsAStoreInst(instruction) && !store->fork)
    task.value = LLVMGetOperand(instruction, 0);
  if (LLVMIsAMemSetInst(instruction) &&
      !(task.value = polly_fill_value(m, instruction, store->type)))
    task.value = LLVMGetOperand(instruction, 1);
  store->first_loop = m->scop->loops.count;
  for (int i = 0; i < store->extra_depth; i++)
    add_loop(m, NULL, polly_poly_constant(m->arena, 0),
             polly_terminator(store->block));
  return polly_add_statement(m, task);
}

/* Calls that may set errno in different ways take turns: each reads `turn`,
 * which is then written by a statement that waits for the call. */
static bool add_call_in_turn(struct model *m, struct task call,
                             const struct polly_access *turn) {
  call.after = turn;
  struct task next = {.point = call.point,
                      .domain = call.domain,
                      .value = LLVMConstNull(LLVMInt32TypeInContext(m->llvm)),
                      .write = *turn,
                      .after = &call.write,
                      .unconditional = true};
  return polly_add_statement(m, call) && polly_add_statement(m, next);
}

static bool add_assignment(struct model *m, struct variable *variable,
                           const struct assignment *assignment,
                           const struct polly_access *turn) {
  const struct edge *edge = assignment->edge;
  struct task task = {
      .point = assignment->point,
      .domain = edge ? polly_edge_domain(m, edge)
                     : polly_place(m, assignment->point.block)->domain,
      .edge = edge,
      .value = assignment->value,
      .method = edge ? OBTAIN : COMPUTE,
      .write = polly_variable_access(m, variable)};
  if (variable->is_snapshot && polly_fact(m, task.value)->variable)
    task.method = COPY_VARIABLE;
  if (turn && !edge && polly_errno_effect(m, task.value))
    return add_call_in_turn(m, task, turn);
  return polly_add_statement(m, task);
}

/* errno is at whatever a function with no arguments returns. */
static bool touches_errno(struct model *m) {
  for (int i = 0; i < m->accesses.count; i++) {
    const struct access *access = m->accesses.at[i];
    LLVMValueRef root = polly_root(m->layout, access->pointer).pointer;
    if (LLVMIsACallInst(root) && LLVMGetNumArgOperands(root) == 0)
      return !polly_refuse(m, access->instruction, "FuncCall",
                           "the loop uses errno, which its calls may set");
    if (polly_may_be_errno(m, access))
      return !(
          polly_refuse(m, access->instruction, "FuncCall",
                       "%s may point to errno, which the loop's calls may set",
                       polly_array_name(m, access->pointer)) ||
          polly_hint(m,
                     "declare it restrict, or compile with -fno-math-errno"));
  }
  return false;
}

/* Has every call that may set errno modelled, whether or not it is used. */
static enum errno_effect keep_calls(struct model *m) {
  enum errno_effect all = ERRNO_UNTOUCHED;
  for (int i = 0; i < m->blocks.count; i++)
    POLLY_EACH_INSTRUCTION(call, m->blocks.at[i]->ref) {
      if (polly_errno_effect(m, call))
        polly_temporary(m, polly_snapshot(m, call));
      all |= polly_errno_effect(m, call);
    }
  return all;
}

static struct polly_access add_turn(struct model *m) {
  struct polly_array array = {.kind = POLLY_ARRAY_TEMPORARY,
                              .base = POLLY_NONE};
  return (struct polly_access){
      .array = polly_add_array(m, array, NULL),
      .type = polly_type_of(m, LLVMInt32TypeInContext(m->llvm)),
      .alignment = 4,
      .origin = POLLY_NONE};
}

static void sort_statements(struct model *m) {
  struct placed *all = m->statements.at;
  for (int i = 1; i < m->statements.count; i++) {
    struct placed next = all[i];
    int j = i;
    for (; j > 0 && all[j - 1].position > next.position; j--)
      all[j] = all[j - 1];
    all[j] = next;
  }
}

/* Each case costs the new code a mask or a loop. */
static bool has_few_cases(struct model *m) {
  for (int i = 0; i < m->blocks.count; i++) {
    struct polly_table cases = {0};
    for (int j = 0; polly_is_header(m->blocks.at[i]) && j < m->written.count;
         j++) {
      const struct access *store = m->written.at[j].access;
      if (store->block->loop == m->blocks.at[i]->loop)
        polly_table_put(m->arena, &cases, store->domain, m);
    }
    if (cases.count > MAX_CASES)
      return polly_refuse(
          m, polly_terminator(m->blocks.at[i]), "TooComplex",
          "the loop stores under more than %d tests of its counters",
          MAX_CASES);
  }
  return true;
}

bool polly_find_statements(struct model *m) {
  if (!has_few_cases(m))
    return false;
  add_loops(m);
  polly_merge_arms(m);
  polly_find_variables(m);
  enum errno_effect errors = keep_calls(m);
  if (errors && touches_errno(m))
    return false;
  bool in_turn = errors == (ERRNO_DOMAIN | ERRNO_RANGE);
  struct polly_access turn = in_turn ? add_turn(m) : (struct polly_access){0};
  for (int i = 0; i < m->accesses.count; i++)
    if (m->accesses.at[i]->is_write && !add_store(m, m->accesses.at[i]))
      return false;
  if (!polly_add_results(m))
    return false;
  for (int i = 0; i < m->blocks.count; i++) {
    struct nest *nest = polly_place(m, m->blocks.at[i])->nest;
    if (nest && nest->ends_early && !polly_add_flags(m, nest))
      return false;
  }
  for (int i = 0; i < m->variables.count; i++) {
    struct variable *variable = m->variables.at[i];
    for (int j = 0; j < variable->assignments.count; j++)
      if (!add_assignment(m, variable, &variable->assignments.at[j],
                          in_turn ? &turn : NULL))
        return false;
  }
  sort_statements(m);
  return true;
}
