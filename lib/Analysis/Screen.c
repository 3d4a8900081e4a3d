/* Refusals that take only a look at the IR, and the words for all refusals. */
#include "Model.h"
#include <string.h>

const char *polly_array_name(struct model *m, LLVMValueRef pointer) {
  const char *name =
      polly_name_array(m->settings->sources, m->start->header->ref, pointer);
  if (!name || strchr(name, ' '))
    return name ? name : "an array";
  return polly_arena_printf(m->arena, "'%s'", name);
}

/* LLVM carries a cell in a phi, and loads it anew after what may change it. */
static LLVMValueRef reloaded_by(LLVMValueRef phi, int depth) {
  LLVMValueRef load = NULL;
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMValueRef value = LLVMGetIncomingValue(phi, i);
    if (!LLVMIsAPHINode(value) && !LLVMIsALoadInst(value))
      return NULL;
    if (!load)
      load = LLVMIsALoadInst(value) ? value
             : depth                ? reloaded_by(value, depth - 1)
                                    : NULL;
  }
  return load;
}

const char *polly_explain(struct model *m, LLVMValueRef culprit) {
  if (culprit && LLVMIsAPHINode(culprit) && reloaded_by(culprit, 2))
    culprit = reloaded_by(culprit, 2);
  const struct block *block = polly_block_of(m->graph, culprit);
  if (block && LLVMIsAPHINode(culprit) && !polly_is_header(block))
    return "depends on which way a test goes";
  if (culprit && LLVMIsALoadInst(culprit))
    return polly_arena_printf(m->arena, "depends on data in %s",
                              polly_array_name(m, LLVMGetOperand(culprit, 0)));
  if (culprit && LLVMIsAPHINode(culprit)) {
    const char *name = polly_name_variable(m->settings->sources,
                                           m->start->header->ref, culprit);
    return polly_arena_printf(
        m->arena, "depends on %s that does not change by a fixed step",
        name ? polly_arena_printf(m->arena, "a variable, '%s',", name)
             : "a variable");
  }
  if (culprit && LLVMIsASelectInst(culprit))
    return "depends on a test that is not affine";
  if (culprit && LLVMIsAFCmpInst(culprit))
    return "depends on floating-point values";
  return "is not affine in the loop counters";
}

/* A call with no result is refused, dropped, or a memset or memcpy. */
static bool has_fixed_sizes(LLVMValueRef instruction) {
  LLVMTypeRef type = LLVMTypeOf(instruction);
  if (LLVMGetTypeKind(type) == LLVMVoidTypeKind)
    return !LLVMIsAStoreInst(instruction) ||
           polly_has_fixed_size(LLVMTypeOf(LLVMGetOperand(instruction, 0)));
  for (int i = 0; i < polly_operand_count(instruction); i++)
    if (!polly_has_fixed_size(LLVMTypeOf(LLVMGetOperand(instruction, i))))
      return false;
  return polly_has_fixed_size(type);
}

static bool refuse_allocation(struct model *m, LLVMValueRef at) {
  return polly_refuse(
             m, at, "Alloca",
             "the loop has a variable-length array, or calls alloca") ||
         polly_hint(m, "give it a constant size (an enum or a macro), or "
                       "declare it ahead of the loops");
}

/* What is left of a variable-length array whose size has proved constant. */
static bool is_idle_scope(struct model *m, LLVMValueRef call) {
  LLVMValueRef save =
      polly_operand_count(call) ? LLVMGetOperand(call, 0) : call;
  const struct block *block = polly_block_of(m->graph, save);
  if (!polly_is_inside(m, save) || block->loop == m->start->parent)
    return false;
  for (LLVMUseRef use = LLVMGetFirstUse(save); use; use = LLVMGetNextUse(use)) {
    const struct block *user = polly_block_of(m->graph, LLVMGetUser(use));
    if (!polly_is_intrinsic(LLVMGetUser(use), "stackrestore") ||
        (user && !polly_loop_has(block->loop, user)))
      return false;
  }
  return true;
}

static bool screen_call(struct model *m, LLVMValueRef call) {
  if (polly_classify_call(m->graph->host, call).kind != CALL_UNKNOWN ||
      polly_manages_work_array(m, call))
    return true;
  if (polly_is_intrinsic(call, "stacksave") ||
      polly_is_intrinsic(call, "stackrestore"))
    return is_idle_scope(m, call) || refuse_allocation(m, call);
  if (polly_calls_new_code(call))
    return polly_refuse(m, call, "FuncCall", "%s", "");
  if (LLVMIsAInlineAsm(LLVMGetCalledValue(call)))
    return polly_refuse(m, call, "FuncCall", "the loop has inline assembly");
  if (!*polly_callee_name(call))
    return polly_refuse(m, call, "FuncCall",
                        "the loop calls through a pointer");
  const char *name = polly_demangled(m->arena, polly_callee_name(call));
  return polly_refuse(m, call, "FuncCall",
                      "the loop calls '%s', which may have side effects", name);
}

static bool screen_instruction(struct model *m, LLVMValueRef instruction) {
  enum polly_opcode opcode;
  if (!has_fixed_sizes(instruction) && !LLVMIsATerminatorInst(instruction))
    return polly_refuse(m, instruction, "UnknownInst",
                        "the loop has values of no fixed size");
  switch (LLVMGetInstructionOpcode(instruction)) {
  case LLVMBr:
  case LLVMSwitch:
  case LLVMPHI:
    return true;
  case LLVMCall:
    return screen_call(m, instruction);
  case LLVMInvoke:
    return polly_manages_work_array(m, instruction) ||
           polly_refuse(m, instruction, "FuncCall",
                        "the loop makes a call that may throw");
  case LLVMAlloca:
    return refuse_allocation(m, instruction);
  case LLVMLoad:
  case LLVMStore:
    if (polly_is_plain_access(instruction))
      return true;
    /* fall through */
  case LLVMAtomicRMW:
  case LLVMAtomicCmpXchg:
  case LLVMFence:
    return polly_refuse(m, instruction, "NonSimpleMemoryAccess",
                        "the loop has a volatile or atomic access");
  default:
    if (LLVMIsATerminatorInst(instruction))
      return polly_refuse(m, instruction, "InvalidTerminator",
                          "the loop has a computed jump or an exception");
    return polly_classify(m->graph->host, instruction, &opcode) ||
           polly_refuse(m, instruction, "UnknownInst",
                        "the loop has an instruction that cannot be modelled");
  }
}

/* Clang turns each pragma into one of these; passes add only the others. */
static const char *objection_to(const char *name, LLVMValueRef argument) {
  static const char *const pragmas[] = {
      "llvm.loop.disable_nonforced",    "llvm.loop.distribute.enable",
      "llvm.loop.vectorize.width",      "llvm.loop.interleave.count",
      "llvm.loop.unroll.count",         "llvm.loop.unroll.full",
      "llvm.loop.unroll.enable",        "llvm.loop.unroll_and_jam.enable",
      "llvm.loop.unroll_and_jam.count", "llvm.loop.unroll_and_jam.disable"};
  static const char obeys[] = "a pragma says how to transform the loop";
  int64_t enabled;
  if (strcmp(name, POLLY_FALLBACK_MARK) == 0)
    return ""; /* nothing is said of the fall-back of an earlier run */
  if (strcmp(name, "llvm.loop.isvectorized") == 0)
    return "the loop is already vectorized";
  if (strcmp(name, "llvm.loop.vectorize.enable") == 0)
    return argument && polly_is_number(argument, &enabled) && enabled ? NULL
                                                                      : obeys;
  for (size_t i = 0; i < sizeof pragmas / sizeof *pragmas; i++)
    if (strcmp(name, pragmas[i]) == 0)
      return obeys;
  return NULL;
}

static bool screen_pragmas(struct model *m, LLVMValueRef latch) {
  LLVMValueRef id = polly_loop_metadata(latch);
  for (int i = 1; id && i < LLVMGetNumOperands(id); i++) {
    LLVMValueRef option = LLVMGetOperand(id, i);
    int count =
        option && LLVMIsAMDNode(option) ? LLVMGetNumOperands(option) : 0;
    LLVMValueRef key = count ? LLVMGetOperand(option, 0) : NULL;
    if (!key || !LLVMIsAMDString(key))
      continue;
    unsigned length;
    const char *name = LLVMGetMDString(key, &length);
    const char *objection =
        objection_to(polly_arena_printf(m->arena, "%.*s", (int)length, name),
                     count > 1 ? LLVMGetOperand(option, 1) : NULL);
    if (objection && (*objection || !m->settings->sequels.count))
      return polly_refuse(m, latch, "Pragma", "%s", objection);
  }
  return true;
}

bool polly_screen_block(struct model *m, const struct block *block) {
  if (block->irreducible)
    return polly_refuse(m, polly_terminator(block), "IrreducibleRegion",
                        "a jump enters a loop in the middle");
  if (block->claimed)
    return polly_refuse(m, polly_terminator(block), "Entry",
                        "the loop runs on into another region");
  for (int i = 0; i < block->in.count; i++)
    if (polly_is_back_edge(block->in.at[i]) &&
        !screen_pragmas(m, polly_terminator(block->in.at[i]->from)))
      return false;
  POLLY_EACH_INSTRUCTION(instruction, block->ref) {
    if (!screen_instruction(m, instruction))
      return false;
  }
  return true;
}

/* A varying load or floating-point test that `value` is computed from. */
static LLVMValueRef data_in(struct model *m, LLVMValueRef value, int *budget) {
  if (--*budget < 0 || !polly_is_inside(m, value) || LLVMIsAPHINode(value) ||
      polly_invariant(m, value))
    return NULL;
  if (LLVMIsAFCmpInst(value) ||
      (LLVMIsALoadInst(value) && !polly_is_pointer(value)))
    return value;
  LLVMValueRef found = NULL;
  for (int i = 0; !found && i < polly_operand_count(value); i++)
    found = data_in(m, LLVMGetOperand(value, i), budget);
  return found;
}

bool polly_screen_loop(struct model *m, struct nest *nest) {
  if (!nest->back || !nest->exits.count)
    return polly_refuse(m, polly_terminator(nest->loop->header),
                        "LoopHasNoExit", "the loop has no ordinary exit");
  for (int i = 0; i < nest->exits.count; i++) {
    LLVMValueRef branch = polly_terminator(nest->exits.at[i]->from);
    int budget = 64;
    LLVMValueRef data = data_in(m, branch, &budget);
    nest->ends_early |= data != NULL;
    if (data && !polly_may_end_early(m, nest->loop))
      return polly_refuse(m, branch, "LoopBound", "the loop's end %s",
                          polly_explain(m, data));
  }
  return true;
}
