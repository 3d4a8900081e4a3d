/* A single loop may be what is left of a nest whose inner loops LLVM has
 * unrolled: it then goes through structures, and computes much for each. A loop
 * with square roots that set errno is as far out of LLVM's reach. This takes
 * one look at the IR, and errs either way only in what gets modelled. */
#include "Graph.h"
#include "Instruction.h"
#include <stdlib.h>

/* LLVM's own vectorizer does well with up to this many fields. */
enum { FEW_FIELDS = 4 };
enum { LEAST_OPERATIONS = 12, MAX_VISITS = 16, FAR = 1 << 20 };

struct survey {
  struct polly_host *host;
  LLVMTargetDataRef layout;
  LLVMBasicBlockRef header;
  int operations, wide_accesses, stores;
  bool has_roots; /* which set errno, and so keep LLVM's vectorizer away */
  bool is_unfit;
};

static bool is_in_loop(const struct survey *s, LLVMValueRef value) {
  return LLVMIsAInstruction(value) &&
         polly_ir_loop_of(s->host, LLVMGetInstructionParent(value)) ==
             s->header;
}

/* Is `next` the phi plus something fixed, or a container's pointer once more?
 */
static bool advances(const struct survey *s, LLVMValueRef next,
                     LLVMValueRef phi) {
  LLVMOpcode opcode = polly_opcode_of(next);
  if (opcode == LLVMLoad)
    return polly_is_pointer(next) && !is_in_loop(s, LLVMGetOperand(next, 0));
  return (opcode == LLVMAdd || opcode == LLVMGetElementPtr) &&
         LLVMGetOperand(next, 0) == phi &&
         !is_in_loop(s, LLVMGetOperand(next, 1));
}

static LLVMValueRef next_value(const struct survey *s, LLVMValueRef phi) {
  return LLVMGetIncomingValue(
      phi,
      polly_ir_loop_of(s->host, LLVMGetIncomingBlock(phi, 0)) != s->header);
}

static int64_t magnitude(LLVMValueRef value) {
  int64_t number;
  return polly_is_number(value, &number) && number > -FAR && number < FAR
             ? llabs(number)
             : FAR;
}

static int64_t counter_step(const struct survey *s, LLVMValueRef phi) {
  LLVMValueRef next = next_value(s, phi);
  struct root root = polly_root(s->layout, next);
  if (LLVMIsALoadInst(next))
    return 0;
  if (!polly_is_pointer(phi))
    return magnitude(LLVMGetOperand(next, 1));
  return root.is_constant && root.offset > -FAR && root.offset < FAR
             ? llabs(root.offset)
             : FAR;
}

static int64_t capped(int64_t step) { return step < FAR ? step : FAR; }

/* Roughly how far `value` moves in an iteration; 0 if that is not regular. */
static int64_t step_of(const struct survey *s, LLVMValueRef value,
                       int *visits) {
  if (!is_in_loop(s, value) || --*visits < 0 || LLVMIsALoadInst(value))
    return 0;
  if (LLVMIsAPHINode(value))
    return LLVMGetInstructionParent(value) == s->header ? counter_step(s, value)
                                                        : 0;
  struct displacement d;
  int64_t step = step_of(s, LLVMGetOperand(value, 0), visits);
  switch (LLVMGetInstructionOpcode(value)) {
  case LLVMGetElementPtr:
    if (!polly_displacement(s->layout, value, &d))
      return 0;
    for (int i = 0; i < d.count; i++)
      step += capped(llabs(d.scales[i])) * step_of(s, d.indices[i], visits);
    return capped(step);
  case LLVMAdd:
  case LLVMSub:
  case LLVMOr:
    return capped(step + step_of(s, LLVMGetOperand(value, 1), visits));
  case LLVMMul:
    return capped(step * magnitude(LLVMGetOperand(value, 1)));
  case LLVMShl:
    return capped(step << magnitude(LLVMGetOperand(value, 1)) % 32);
  default:
    return LLVMIsACastInst(value) ? step : 0;
  }
}

static void add_access(struct survey *s, LLVMValueRef pointer,
                       LLVMValueRef value, bool is_store) {
  int visits = MAX_VISITS;
  int64_t step = step_of(s, pointer, &visits);
  s->is_unfit |= (is_store && !step) ||
                 !polly_has_fixed_size(LLVMTypeOf(value)) ||
                 LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind;
  s->stores += is_store;
  s->wide_accesses += !s->is_unfit && step < FAR &&
                      step > FEW_FIELDS * (int64_t)LLVMABISizeOfType(
                                              s->layout, LLVMTypeOf(value));
}

static void add_instruction(struct survey *s, LLVMValueRef instruction) {
  if (LLVMIsALoadInst(instruction)) {
    add_access(s, LLVMGetOperand(instruction, 0), instruction, false);
  } else if (LLVMIsAStoreInst(instruction)) {
    add_access(s, LLVMGetOperand(instruction, 1),
               LLVMGetOperand(instruction, 0), true);
  } else if (LLVMIsACallInst(instruction)) {
    struct call_kind call = polly_classify_call(s->host, instruction);
    s->is_unfit |= call.kind == CALL_UNKNOWN;
    s->operations += call.kind == CALL_FUNCTION;
    s->has_roots |= call.opcode == POLLY_OP_SQRT && call.sets;
  } else if (LLVMIsABinaryOperator(instruction)) {
    s->operations +=
        !polly_is_integer(instruction) || polly_width(instruction) < 64;
  }
}

static bool has_only_counters(const struct survey *s) {
  POLLY_EACH_PHI(phi, s->header) {
    if (LLVMCountIncoming(phi) != 2 || !advances(s, next_value(s, phi), phi))
      return false;
  }
  return true;
}

bool polly_seems_unrolled(struct polly_host *host, LLVMBasicBlockRef header) {
  LLVMModuleRef module = LLVMGetGlobalParent(LLVMGetBasicBlockParent(header));
  struct survey s = {host, LLVMGetModuleDataLayout(module), .header = header};
  s.is_unfit = !has_only_counters(&s);
  /* The blocks of a loop nearly always follow its header. */
  for (LLVMBasicBlockRef block = header; block && !s.is_unfit;
       block = LLVMGetNextBasicBlock(block)) {
    if (polly_ir_loop_of(host, block) != header)
      break;
    POLLY_EACH_INSTRUCTION(instruction, block) {
      add_instruction(&s, instruction);
    }
  }
  return !s.is_unfit && s.stores &&
         (s.has_roots ||
          (s.wide_accesses > FEW_FIELDS && s.operations >= LEAST_OPERATIONS));
}
