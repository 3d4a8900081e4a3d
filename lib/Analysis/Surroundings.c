/* Late constants throughout the function: those that come into a region, and
 * those that its new code would hide from the rest. It hides its results, the
 * cells that it touches, and the counters of the loops that it may keep from
 * being unrolled: those around it, and those whose steps LLVM must infer. */
#include "Folding.h"
#include <math.h>

enum { MAX_ROUNDS = 8, MAX_ROOTS = 8, MAX_LOCAL_BYTES = 1 << 14 };

/* Of a value; and of the cells behind it, if it is the root of a pointer. */
struct finding {
  enum lateness own, cells;
  bool is_nonzero, has_nonzero_cells; /* where they are constants */
  bool is_unrolled;                   /* of a header's phi */
  bool is_local; /* unrolling may turn its cells into variables */
  POLLY_LIST(const struct block *) stores; /* else, who puts constants there */
  value_list targets; /* the roots of pointers that are stored there */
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

static void raise_flag(struct surroundings *s, bool *old, bool flag) {
  s->has_changed |= flag && !*old;
  *old |= flag;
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
    return later(ALWAYS, found(around, value).own);
  return LLVMIsAConstant(value) && !LLVMIsUndef(value)
             ? ALWAYS
             : found(around, value).own;
}

bool polly_is_zero_if_constant(const struct surroundings *around,
                               LLVMValueRef value) {
  return LLVMIsAConstant(value) ? LLVMIsNull(value)
                                : !found(around, value).is_nonzero;
}

struct roots {
  LLVMValueRef at[MAX_ROOTS];
  int count;
};

static void add_root(const struct surroundings *s, struct roots *roots,
                     LLVMValueRef pointer) {
  LLVMValueRef root = polly_root(s->m->layout, pointer).pointer;
  for (int i = 0; i < roots->count; i++)
    if (roots->at[i] == root)
      return;
  if (roots->count < MAX_ROOTS)
    roots->at[roots->count++] = root;
}

static void add_targets(const struct surroundings *s, struct roots *roots,
                        LLVMValueRef load) {
  LLVMValueRef place = LLVMGetOperand(load, 0),
               table = polly_root(s->m->layout, place).pointer;
  if (polly_lateness(s, place) == NEVER)
    return;
  /* It stands for all that it points to. */
  if (polly_is_constant_table(table))
    add_root(s, roots, table);
  value_list targets = found(s, table).targets;
  for (int i = 0; i < targets.count; i++)
    add_root(s, roots, targets.at[i]);
}

/* Unrolling shows where a walking pointer started, and which one is chosen or
 * loaded. */
static struct roots roots_of(const struct surroundings *s, LLVMValueRef access,
                             int operand) {
  struct roots roots = {0};
  add_root(s, &roots, LLVMGetOperand(access, operand));
  for (int i = 0; i < roots.count; i++) {
    LLVMValueRef root = roots.at[i];
    bool is_select = LLVMIsASelectInst(root);
    if (is_select || LLVMIsAPHINode(root))
      for (int k = is_select; k < LLVMGetNumOperands(root); k++)
        add_root(s, &roots, LLVMGetOperand(root, k));
    else if (LLVMIsALoadInst(root))
      add_targets(s, &roots, root);
  }
  return roots;
}

static enum lateness of_cells(const struct surroundings *s, LLVMValueRef root,
                              const struct block *reader) {
  if (polly_is_constant_table(root))
    return ALWAYS;
  struct finding memory = found(s, root);
  bool is_seen = memory.is_local;
  for (int i = 0; !is_seen && reader && i < memory.stores.count; i++)
    is_seen = polly_may_straighten(s->m, memory.stores.at[i], reader);
  return is_seen ? memory.cells : NEVER;
}

struct cells polly_cells_read(const struct surroundings *around,
                              LLVMValueRef load) {
  struct roots roots =
      roots_of(around, load, LLVMIsAMemIntrinsic(load) != NULL);
  const struct block *block = polly_block_of(around->m->graph, load);
  struct cells all = {NEVER, true};
  for (int i = 0; i < roots.count; i++) {
    LLVMValueRef root = roots.at[i];
    all.lateness = later(all.lateness, of_cells(around, root, block));
    all.are_zero &= !polly_is_constant_table(root) &&
                    !found(around, root).has_nonzero_cells;
  }
  return all;
}

static bool is_on_stack(const struct model *m, LLVMValueRef pointer) {
  return LLVMIsAAllocaInst(polly_root(m->layout, pointer).pointer);
}

static bool stays_private(const struct model *m, LLVMValueRef pointer,
                          int depth) {
  for (LLVMUseRef use = LLVMGetFirstUse(pointer); use;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAGetElementPtrInst(user) || LLVMIsABitCastInst(user)
            ? depth && !stays_private(m, user, depth - 1)
        : LLVMIsAStoreInst(user) ? LLVMGetOperand(user, 0) == pointer &&
                                       !is_on_stack(m, LLVMGetOperand(user, 1))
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
         stays_private(m, value, MAX_LEVELS);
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

static enum lateness of_steps(const struct surroundings *s,
                              const struct loop *loop) {
  return isinf(loop->fixed_steps) || polly_loop_has(loop, s->m->start->header)
             ? HIDDEN
             : LATE;
}

static enum lateness of_phi(const struct surroundings *s, LLVMValueRef phi,
                            const struct block *block) {
  enum lateness any = NEVER;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++)
    any = later(any, polly_lateness(s, LLVMGetIncomingValue(phi, i)));
  if (!polly_is_header(block))
    return block->in.count == 1 ? any : both(any, of_way_to(s, block));
  return found(s, phi).is_unrolled ? both(any, of_steps(s, block->loop))
                                   : NEVER;
}

static enum lateness of_instruction(const struct surroundings *s,
                                    LLVMValueRef value,
                                    const struct block *block) {
  if (LLVMIsAPHINode(value))
    return of_phi(s, value, block);
  const struct loop *loop = polly_loop_of_low_bits(s->m, value);
  if (loop)
    return of_steps(s, loop);
  if (LLVMIsASelectInst(value))
    return both(polly_lateness(s, LLVMGetOperand(value, 0)),
                later(polly_lateness(s, LLVMGetOperand(value, 1)),
                      polly_lateness(s, LLVMGetOperand(value, 2))));
  if (LLVMIsAICmpInst(value) && polly_is_pointer(LLVMGetOperand(value, 0))) {
    enum lateness offsets = later(polly_lateness(s, LLVMGetOperand(value, 0)),
                                  polly_lateness(s, LLVMGetOperand(value, 1)));
    return offsets == ALWAYS ? NEVER : offsets;
  }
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
    return all == NEVER ? NEVER
                        : both(all, polly_cells_read(s, value).lateness);
  return polly_is_pointer(value) ||
                 polly_classify(s->m->graph->host, value, &opcode)
             ? all
             : NEVER;
}

static struct cells cells_written(const struct surroundings *s,
                                  LLVMValueRef write) {
  bool is_fill = LLVMIsAMemSetInst(write);
  if (LLVMIsAMemIntrinsic(write) && !is_fill)
    return polly_cells_read(s, write);
  LLVMValueRef value = LLVMGetOperand(write, is_fill);
  if (LLVMIsALoadInst(write) || polly_is_pointer(value) ||
      (is_fill && polly_lateness(s, LLVMGetOperand(write, 2)) == NEVER))
    return (struct cells){NEVER, true};
  return (struct cells){polly_lateness(s, value),
                        polly_is_zero_if_constant(s, value)};
}

static void note_store(struct surroundings *s, struct finding *memory,
                       const struct block *block) {
  for (int i = memory->stores.count; i-- > 0;)
    if (memory->stores.at[i] == block)
      return;
  POLLY_PUSH(s->m->arena, memory->stores, block);
}

/* Only a table of the function's own may turn out to hold constants. */
static void note_target(struct surroundings *s, struct finding *memory,
                        LLVMValueRef pointer) {
  LLVMValueRef root = polly_root(s->m->layout, pointer).pointer;
  if (!LLVMIsAAllocaInst(root) && !polly_is_constant_table(root))
    return;
  for (int i = 0; i < memory->targets.count; i++)
    if (memory->targets.at[i] == root || i + 1 == MAX_ROOTS)
      return;
  POLLY_PUSH(s->m->arena, memory->targets, root);
  s->has_changed = true;
}

/* A load that feeds new code is no longer merged with its neighbours. */
static bool feeds_region(const struct surroundings *s, LLVMValueRef access) {
  for (LLVMUseRef use = LLVMGetFirstUse(access); use;
       use = LLVMGetNextUse(use)) {
    const struct block *block = polly_block_of(s->m->graph, LLVMGetUser(use));
    if (block && polly_is_rewritten(s->m, block))
      return true;
  }
  return false;
}

static void follow_access(struct surroundings *s, LLVMValueRef access,
                          const struct block *block) {
  int operand = LLVMIsAStoreInst(access) != NULL;
  enum lateness place = seen_in(
      s, block, both(LATE, polly_lateness(s, LLVMGetOperand(access, operand))));
  if (place == NEVER)
    return;
  if (feeds_region(s, access))
    place = HIDDEN;
  struct cells written = cells_written(s, access);
  struct roots roots = roots_of(s, access, operand);
  for (int i = 0; i < roots.count; i++) {
    struct finding *memory = finding_for(s, roots.at[i]);
    if (operand && polly_is_pointer(LLVMGetOperand(access, 0)))
      note_target(s, memory, LLVMGetOperand(access, 0));
    if (written.lateness != NEVER) {
      raise_to(s, &memory->cells, both(place, written.lateness));
      raise_flag(s, &memory->has_nonzero_cells, !written.are_zero);
      note_store(s, memory, block);
    }
    /* One access that stays keeps the whole array in memory. */
    if (memory->is_local)
      raise_to(s, &memory->cells, both(place, memory->cells));
  }
}

static void follow(struct surroundings *s, const struct block *block) {
  POLLY_EACH_INSTRUCTION(value, block->ref) {
    if (polly_is_plain_access(value) || LLVMIsAMemIntrinsic(value))
      follow_access(s, value, block);
    if (LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVoidTypeKind ||
        value == polly_terminator(block))
      continue;
    enum lateness lateness = seen_in(s, block, of_instruction(s, value, block));
    if (lateness == NEVER)
      continue;
    struct finding *finding = finding_for(s, value);
    raise_to(s, &finding->own, lateness);
    raise_flag(s, &finding->is_nonzero, !polly_yields_zero(s, value));
  }
}

const struct surroundings *polly_survey_constants(struct model *m) {
  struct surroundings *s = POLLY_NEW(m->arena, struct surroundings, 1);
  s->m = m;
  polly_count_steps(m);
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
