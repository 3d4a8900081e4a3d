/* Late constants throughout the function: those that come into a region, and
 * those that its new code would hide from the rest. It hides its results, the
 * cells that it touches, and the counters of the loops around it, which it may
 * keep from being unrolled. */
#include "Folding.h"

enum { MAX_ROUNDS = 8, MAX_LOCAL_BYTES = 1 << 14 };

/* Of a value; and of the cells behind it, if it is the root of a pointer. */
struct finding {
  enum lateness own, cells;
  bool is_unrolled;          /* of a header's phi */
  bool is_local;             /* unrolling may turn its cells into variables */
  const struct block *store; /* else, where a constant was last put there */
};

struct surroundings {
  struct model *m;
  struct polly_table findings;
  bool has_changed;
};

static struct finding found(const struct surroundings *s, LLVMValueRef value) {
  const struct finding *finding = polly_table_get(&s->findings, value);
  return finding ? *finding : (struct finding){0};
}

static struct finding *finding_for(struct surroundings *s, LLVMValueRef value) {
  struct finding *finding = polly_table_get(&s->findings, value);
  if (!finding) {
    finding = POLLY_NEW(s->m->arena, struct finding, 1);
    polly_table_put(s->m->arena, &s->findings, value, finding);
  }
  return finding;
}

static enum lateness seen_in(const struct surroundings *s,
                             const struct block *block,
                             enum lateness lateness) {
  return lateness == LATE && polly_is_rewritten(s->m, block) ? HIDDEN
                                                             : lateness;
}

static void raise_to(struct surroundings *s, enum lateness *old,
                     enum lateness lateness) {
  s->has_changed |= lateness > *old;
  *old = later(*old, lateness);
}

bool polly_is_constant_table(LLVMValueRef base) {
  while (LLVMIsAConstantExpr(base))
    base = LLVMGetOperand(base, 0);
  return LLVMIsAGlobalVariable(base) && LLVMIsGlobalConstant(base) &&
         LLVMGetInitializer(base);
}

/* A pointer is late if its offset from its root is. */
enum lateness polly_lateness(const struct surroundings *around,
                             LLVMValueRef value) {
  if (polly_is_pointer(value) && !LLVMIsAGetElementPtrInst(value) &&
      !LLVMIsABitCastInst(value))
    return ALWAYS;
  return LLVMIsAConstant(value) && !LLVMIsUndef(value)
             ? ALWAYS
             : found(around, value).own;
}

static LLVMValueRef root_of(const struct surroundings *s, LLVMValueRef access,
                            int operand) {
  return polly_root(s->m->layout, LLVMGetOperand(access, operand)).pointer;
}

enum lateness polly_cell_lateness(const struct surroundings *around,
                                  LLVMValueRef load) {
  LLVMValueRef root = root_of(around, load, LLVMIsAMemIntrinsic(load) != NULL);
  if (polly_is_constant_table(root))
    return ALWAYS;
  struct finding memory = found(around, root);
  const struct block *block = polly_block_of(around->m->graph, load);
  return memory.is_local ||
                 (memory.store && block &&
                  polly_may_straighten(around->m, memory.store, block))
             ? memory.cells
             : NEVER;
}

static bool stays_private(LLVMValueRef pointer, int depth) {
  for (LLVMUseRef use = LLVMGetFirstUse(pointer); use;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user) || LLVMIsABitCastInst(user)
            ? depth && !stays_private(user, depth - 1)
        : LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 0) == pointer
        : LLVMIsACallInst(user)
            ? !LLVMIsAIntrinsicInst(user) && !polly_calls_new_code(user)
            : LLVMIsAInvokeInst(user) != NULL)
      return false;
  }
  return true;
}

static bool is_local_table(const struct model *m, LLVMValueRef value) {
  return LLVMIsAAllocaInst(value) &&
         LLVMIsAConstant(LLVMGetOperand(value, 0)) &&
         polly_has_fixed_size(LLVMGetAllocatedType(value)) &&
         LLVMABISizeOfType(m->layout, LLVMGetAllocatedType(value)) <=
             MAX_LOCAL_BYTES &&
         stays_private(value, MAX_LEVELS);
}

/* Of the test that leads to `block`. */
static enum lateness of_way_to(const struct surroundings *s,
                               const struct block *block) {
  block = block->in.at[0]->from;
  while (block->out.count == 1 && block->in.count == 1)
    block = block->in.at[0]->from;
  return block->out.count > 1
             ? found(s, LLVMGetOperand(polly_terminator(block), 0)).own
             : NEVER;
}

static enum lateness of_phi(const struct surroundings *s, LLVMValueRef phi,
                            const struct block *block) {
  enum lateness any = NEVER;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    any = later(any, polly_lateness(s, LLVMGetIncomingValue(phi, i)));
  if (!polly_is_header(block))
    return block->in.count == 1 ? any : both(any, of_way_to(s, block));
  return found(s, phi).is_unrolled
             ? both(any, polly_loop_has(block->loop, s->m->start->header)
                             ? HIDDEN
                             : LATE)
             : NEVER;
}

static enum lateness of_instruction(const struct surroundings *s,
                                    LLVMValueRef value,
                                    const struct block *block) {
  if (LLVMIsAPHINode(value))
    return of_phi(s, value, block);
  if (LLVMIsASelectInst(value))
    return both(polly_lateness(s, LLVMGetOperand(value, 0)),
                later(polly_lateness(s, LLVMGetOperand(value, 1)),
                      polly_lateness(s, LLVMGetOperand(value, 2))));
  enum lateness all = ALWAYS;
  for (int i = 0; all != NEVER && i < polly_operand_count(value); i++) {
    LLVMValueRef operand = LLVMGetOperand(value, i);
    all = polly_is_pointer(operand) && !polly_is_pointer(value) &&
                  !LLVMIsALoadInst(value)
              ? NEVER
              : both(all, polly_lateness(s, operand));
  }
  enum polly_opcode opcode;
  if (all == NEVER || LLVMIsALoadInst(value))
    return all == NEVER ? NEVER : both(all, polly_cell_lateness(s, value));
  return polly_is_pointer(value) ||
                 polly_classify(s->m->graph->host, value, &opcode)
             ? all
             : NEVER;
}

/* Zeros do not count: sums start from them, and they round nothing. */
static enum lateness of_written(const struct surroundings *s,
                                LLVMValueRef write) {
  if (LLVMIsAMemIntrinsic(write))
    return LLVMIsAMemSetInst(write) ? NEVER : polly_cell_lateness(s, write);
  LLVMValueRef value = LLVMGetOperand(write, 0);
  return polly_is_pointer(value) ||
                 (LLVMIsAConstant(value) && LLVMIsNull(value))
             ? NEVER
             : polly_lateness(s, value);
}

static void follow_access(struct surroundings *s, LLVMValueRef access,
                          const struct block *block) {
  int operand = LLVMIsAStoreInst(access) != NULL;
  enum lateness place = seen_in(
      s, block, both(LATE, polly_lateness(s, LLVMGetOperand(access, operand))));
  if (place == NEVER)
    return;
  struct finding *memory = finding_for(s, root_of(s, access, operand));
  enum lateness written =
      LLVMIsALoadInst(access) ? NEVER : of_written(s, access);
  if (written != NEVER) {
    raise_to(s, &memory->cells, both(place, written));
    memory->store = block;
  }
  /* One access that stays keeps the whole array in memory. */
  if (memory->is_local)
    raise_to(s, &memory->cells, both(place, memory->cells));
}

static void follow(struct surroundings *s, const struct block *block) {
  POLLY_EACH_INSTRUCTION(value, block->ref) {
    if (polly_is_plain_access(value) || LLVMIsAMemIntrinsic(value))
      follow_access(s, value, block);
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVoidTypeKind ||
        value == polly_terminator(block))
      continue;
    enum lateness lateness = seen_in(s, block, of_instruction(s, value, block));
    if (lateness != NEVER)
      raise_to(s, &finding_for(s, value)->own, lateness);
  }
}

const struct surroundings *polly_survey_constants(struct model *m) {
  struct surroundings *s = POLLY_NEW(m->arena, struct surroundings, 1);
  s->m = m;
  for (int i = 0; i < m->graph->count; i++) {
    const struct block *block = m->graph->blocks[i];
    if (polly_is_header(block) && polly_may_be_unrolled(m, block->loop))
      POLLY_EACH_PHI(phi, block->ref) {
        s->has_changed = finding_for(s, phi)->is_unrolled = true;
      }
  }
  POLLY_EACH_INSTRUCTION(value, m->graph->blocks[0]->ref) {
    if (is_local_table(m, value))
      s->has_changed = finding_for(s, value)->is_local = true;
  }
  for (int round = 0; s->has_changed && round < MAX_ROUNDS; round++) {
    s->has_changed = false;
    for (int i = 0; i < m->graph->count; i++)
      follow(s, m->graph->blocks[i]);
  }
  return s;
}
