/* A statement's operations. It repeats whatever it can of the computation of
 * its value, and reads the rest from temporaries. */
#include "Variable.h"

int polly_op_add(struct builder *b, enum polly_opcode opcode, LLVMTypeRef type,
                 int origin, int count, const int *operands) {
  struct polly_op op = {.opcode = opcode,
                        .type = polly_type_of(b->m, type),
                        .operand_count = count,
                        .guard = POLLY_NONE,
                        .origin = origin,
                        .access = POLLY_NONE};
  for (int i = 0; i < count; i++)
    op.operands[i] = operands[i];
  return POLLY_PUSH(b->m->arena, b->statement.ops, op);
}

static bool is_index(const struct builder *b, LLVMValueRef value) {
  return polly_is_inside(b->m, value) && !polly_fact(b->m, value)->variable &&
         polly_is_index(b->m, value,
                        b->point.loop->header ? b->point.loop->header
                                              : b->m->exit);
}

struct polly_access polly_variable_access(struct model *m,
                                          struct variable *variable) {
  LLVMTypeRef type = LLVMTypeOf(variable->members.at[0]);
  return (struct polly_access){.array = polly_temporary(m, variable),
                               .type = polly_type_of(m, type),
                               .alignment =
                                   (int)LLVMABIAlignmentOfType(m->layout, type),
                               .origin = POLLY_NONE};
}

static int add_load(struct builder *b, struct polly_access access,
                    LLVMTypeRef type) {
  return polly_op_add(b, POLLY_OP_LOAD, type, access.origin, 0, NULL);
}

static int reading(struct builder *b, int op, struct polly_access access) {
  int index = POLLY_PUSH(b->m->arena, b->statement.reads, access);
  b->statement.ops.at[op].access = index;
  return op;
}

int polly_read_variable(struct builder *b, struct variable *variable) {
  struct polly_access read = polly_variable_access(b->m, variable);
  return reading(b, add_load(b, read, LLVMTypeOf(variable->members.at[0])),
                 read);
}

struct polly_access polly_memory_access(struct builder *b,
                                        const struct access *access) {
  const struct piece *found = access->pieces.at;
  for (int i = 0, met = 0; access->pieces.count > 1 && i < access->pieces.count;
       i++) {
    if (isl_set_is_disjoint(access->pieces.at[i].when, b->statement.domain) ==
        isl_bool_true)
      continue;
    if (met++ && !b->divided)
      b->divided = access;
    found = &access->pieces.at[i];
  }
  return (struct polly_access){
      .array = found->array,
      .type = polly_type_of(b->m, access->type),
      .alignment = access->alignment,
      .subscripts = found->subscripts,
      .origin = LLVMIsACallInst(access->instruction)
                    ? POLLY_NONE
                    : polly_pattern(b->m, access->instruction)};
}

/* What keeps an instruction from running where the original would not. */
static int guard_of(struct builder *b, const struct block *block) {
  struct model *m = b->m;
  bool surely_runs =
      !polly_is_guarded(m, block) &&
      polly_ir_dominates(m->graph->host, block->ref, b->point.block->ref);
  return surely_runs ? POLLY_NONE : polly_block_predicate(b, block);
}

int polly_read_memory(struct builder *b, const struct access *access) {
  int guard = guard_of(b, access->block);
  struct polly_access read = polly_memory_access(b, access);
  int op = read.subscripts ? add_load(b, read, access->type)
                           : polly_look_up(b, access, &read);
  b->statement.ops.at[op].guard = guard;
  return reading(b, op, read);
}

static int selection(struct builder *b, LLVMValueRef phi) {
  const struct place *place =
      polly_place(b->m, polly_block_of(b->m->graph, phi));
  int result = POLLY_NONE;
  for (int i = 0; i < place->in.count; i++) {
    const struct edge *edge = place->in.at[i];
    int value = polly_obtain(b, polly_incoming(phi, edge->from->ref));
    if (result != POLLY_NONE && value != result) {
      int operands[] = {polly_truth(b, polly_edge_predicate(b, edge)), value,
                        result};
      value = polly_op_add(b, POLLY_OP_SELECT, LLVMTypeOf(phi), POLLY_NONE, 3,
                           operands);
      b->statement.ops.at[value].value_bits = polly_value_bits(b->m, phi);
    }
    result = value;
  }
  return result;
}

static int repeat(struct builder *b, LLVMValueRef instruction) {
  struct model *m = b->m;
  enum polly_opcode opcode;
  polly_classify(m->graph->host, instruction, &opcode);
  int count = polly_operand_count(instruction), operands[POLLY_MAX_OPERANDS];
  if (count > POLLY_MAX_OPERANDS) {
    polly_refuse(m, instruction, "UnknownInst",
                 "the loop stores an address with too many subscripts");
    count = 0;
  }
  LLVMTypeRef type = LLVMTypeOf(instruction);
  for (int i = 0; i < count; i++) {
    operands[i] = polly_obtain(b, LLVMGetOperand(instruction, i));
    if (b->statement.ops.at[operands[i]].type.kind == POLLY_TYPE_OTHER ||
        polly_type_of(m, type).kind == POLLY_TYPE_OTHER)
      opcode = POLLY_OP_SCALAR;
  }
  int guard = polly_is_harmless(instruction)
                  ? POLLY_NONE
                  : guard_of(b, polly_block_of(m->graph, instruction));
  int op = polly_op_add(b, opcode, type, polly_pattern(m, instruction), count,
                        operands);
  b->statement.ops.at[op].guard = guard;
  b->statement.ops.at[op].sets_errno = polly_errno_effect(m, instruction);
  b->statement.ops.at[op].value_bits = polly_value_bits(m, instruction);
  b->statement.ops.at[op].extremum = polly_extremum(instruction);
  b->statement.ops.at[op].magnitudes = polly_maximized_magnitudes(instruction);
  struct polly_flags flags = polly_ir_flags(instruction);
  b->statement.ops.at[op].may_reassociate =
      opcode == POLLY_OP_MINMAX || opcode == POLLY_OP_SELECT
          ? flags.ignores_nan_and_sign
          : flags.reassociates;
  return op;
}

int polly_compute(struct builder *b, LLVMValueRef instruction) {
  struct model *m = b->m;
  const struct fact *fact = polly_fact(m, instruction);
  if (LLVMIsALoadInst(instruction))
    return fact->read->pieces.count
               ? polly_read_memory(b, fact->read)
               : polly_op_add(b, POLLY_OP_INVARIANT, LLVMTypeOf(instruction),
                              polly_leaf(m, instruction), 0, NULL);
  if (is_index(b, instruction))
    return polly_index_number(b, instruction, LLVMTypeOf(instruction));
  if (LLVMIsAPHINode(instruction))
    return selection(b, instruction);
  if (fact->condition.exact && !fact->condition.needs)
    return polly_truth(b, polly_test(b, fact->condition.holds));
  LLVMValueRef source = LLVMIsATruncInst(instruction)
                            ? polly_resolve(m, LLVMGetOperand(instruction, 0))
                            : NULL;
  if (source && is_index(b, source))
    return polly_index_number(b, source, LLVMTypeOf(instruction));
  int fused = polly_contraction(b, instruction);
  return fused != POLLY_NONE ? fused : repeat(b, instruction);
}

bool polly_share_array(const struct access *a, const struct access *b) {
  for (int i = 0; i < a->pieces.count; i++)
    for (int j = 0; j < b->pieces.count; j++)
      if (a->pieces.at[i].array == b->pieces.at[j].array)
        return true;
  return false;
}

/* A load is stale after a store to its array. A computed value that has been
 * stored is better read back than computed again. */
static bool is_stale(const struct builder *b, LLVMValueRef value) {
  struct model *m = b->m;
  const struct access *read = polly_fact(m, value)->read;
  for (int i = 0; i < m->accesses.count; i++) {
    const struct access *write = m->accesses.at[i];
    if (!write->is_write || write->merged_into ||
        !(read ? polly_share_array(read, write)
               : LLVMGetOperand(write->instruction, 0) == value))
      continue;
    struct point point = polly_point_of(m, write->instruction);
    bool own_loop = write->extra_depth && point.position == b->point.position;
    if (own_loop || ((read || point.position < b->point.position) &&
                     polly_intervenes(m, value, point, b->point)))
      return true;
  }
  return false;
}

static bool is_overwritten(const struct builder *b, LLVMValueRef value,
                           const struct variable *variable) {
  for (int i = 0; i < variable->assignments.count; i++)
    if (polly_intervenes(b->m, value, variable->assignments.at[i].point,
                         b->point))
      return true;
  return false;
}

static bool is_costly(struct model *m, LLVMValueRef value) {
  enum polly_opcode opcode;
  return polly_classify(m->graph->host, value, &opcode) &&
         (opcode == POLLY_OP_DIVIDE || opcode == POLLY_OP_SQRT ||
          (opcode == POLLY_OP_SCALAR && LLVMIsACallInst(value)));
}

static bool needs_snapshot(const struct builder *b, LLVMValueRef value) {
  struct model *m = b->m;
  const struct loop *loop = polly_block_of(m->graph, value)->loop;
  const struct variable *variable = polly_fact(m, value)->variable;
  if (variable)
    return is_overwritten(b, value, variable);
  if (is_index(b, value))
    return false;
  bool is_around =
      loop->begin <= b->point.loop->begin && b->point.loop->end <= loop->end;
  return !is_around || polly_errno_effect(m, value) ||
         (loop != b->point.loop && is_costly(m, value)) || is_stale(b, value);
}

bool polly_is_hoistable(struct model *m, LLVMValueRef value) {
  const struct fact *fact = polly_fact(m, value);
  if (!polly_is_inside(m, value) || (fact->hoisted && fact->invariant))
    return true;
  return !fact->variable &&
         (LLVMIsAPHINode(value) ? polly_can_hoist(m, value)
                                : polly_is_free_invariant(m, value));
}

static int find_value(struct builder *b, LLVMValueRef value) {
  struct model *m = b->m;
  if (polly_is_hoistable(m, value)) {
    polly_hoist(m, value);
    int op = polly_op_add(b, POLLY_OP_INVARIANT, LLVMTypeOf(value),
                          polly_leaf(m, value), 0, NULL);
    b->statement.ops.at[op].is_number = LLVMIsAConstantInt(value);
    return op;
  }
  if (m->recursion >= MAX_RECURSION || needs_snapshot(b, value))
    return polly_read_variable(b, polly_snapshot(m, value));
  struct variable *variable = polly_fact(m, value)->variable;
  return variable ? polly_read_variable(b, variable) : polly_compute(b, value);
}

int polly_obtain(struct builder *b, LLVMValueRef value) {
  value = polly_resolve(b->m, value);
  int *known = polly_table_get(&b->values, value);
  if (!known) {
    known = POLLY_NEW(b->m->arena, int, 1);
    b->m->recursion++;
    *known = find_value(b, value);
    b->m->recursion--;
    b->statement.ops.at[*known].value_bits = polly_value_bits(b->m, value);
    polly_table_put(b->m->arena, &b->values, value, known);
  }
  return *known;
}
