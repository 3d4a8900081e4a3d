/* New code has constants where the source has none: a counter at the edge of a
 * tile, or an argument in the copy of a routine. LLVM would round with those in
 * another way: it takes a known product out of llvm.fmuladd, and squares for
 * pow(x, 2). */
#include "Emitter.h"
#include "polly/Commit.h"
#include "polly/Table.h"
#include <llvm-c/Target.h>
#include <string.h>

struct hiding {
  struct polly_emitter e;
  struct polly_table answers; /* each value's is itself if it may be folded */
};

static bool may_be_folded(struct hiding *h, LLVMValueRef value);

static bool has_known_operands(struct hiding *h, LLVMValueRef value) {
  if (LLVMIsASelectInst(value))
    return may_be_folded(h, LLVMGetOperand(value, 0)) &&
           (may_be_folded(h, LLVMGetOperand(value, 1)) ||
            may_be_folded(h, LLVMGetOperand(value, 2)));
  for (int i = 0; i < LLVMGetNumOperands(value); i++)
    if (!may_be_folded(h, LLVMGetOperand(value, i)))
      return false;
  return true;
}

static bool may_be_folded(struct hiding *h, LLVMValueRef value) {
  if (LLVMIsAGlobalVariable(value))
    return LLVMIsGlobalConstant(value);
  if (!LLVMIsAInstruction(value) && !LLVMIsAConstantExpr(value))
    return LLVMIsAConstant(value);
  if (LLVMIsAAllocaInst(value))
    return false;
  void *answer = polly_table_get(&h->answers, value);
  if (!answer) {
    /* A loop with a known start may be unrolled. */
    polly_table_put(h->e.arena, &h->answers, value, value);
    answer = has_known_operands(h, value) ? (void *)value : h;
    polly_table_put(h->e.arena, &h->answers, value, answer);
  }
  return answer == value;
}

static LLVMTypeRef lane_type(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return polly_lane_count(value) > 1 ? LLVMGetElementType(type) : type;
}

static bool is_known_real(struct hiding *h, LLVMValueRef value) {
  LLVMTypeKind kind = LLVMGetTypeKind(lane_type(value));
  return kind >= LLVMHalfTypeKind && kind <= LLVMPPC_FP128TypeKind &&
         may_be_folded(h, value);
}

static void hide(struct hiding *h, LLVMValueRef call, int operand) {
  struct polly_emitter *e = &h->e;
  LLVMValueRef value = LLVMGetOperand(call, operand);
  LLVMTypeRef word = LLVMIntTypeInContext(
      e->context, (unsigned)LLVMSizeOfTypeInBits(
                      LLVMGetModuleDataLayout(e->module), lane_type(value)));
  polly_hidden_ones(e, e->i64); /* the first call moves the builder */
  LLVMPositionBuilderBefore(e->builder, call);
  LLVMValueRef ones =
      polly_spread(e, polly_hidden_ones(e, word), polly_lane_count(value));
  LLVMValueRef bits = LLVMBuildAnd(
      e->builder, LLVMBuildBitCast(e->builder, value, LLVMTypeOf(ones), ""),
      ones, "");
  LLVMSetOperand(call, operand,
                 LLVMBuildBitCast(e->builder, bits, LLVMTypeOf(value), ""));
}

static bool is_named(LLVMValueRef call, const char *prefix) {
  size_t length;
  return !strncmp(LLVMGetValueName2(LLVMGetCalledValue(call), &length), prefix,
                  strlen(prefix));
}

/* The other intrinsics have only one right result. */
static bool may_call_libm(LLVMValueRef call) {
  static const char *const prefixes[] = {"llvm.acos", "llvm.asin", "llvm.atan",
                                         "llvm.cos",  "llvm.exp",  "llvm.log",
                                         "llvm.pow.", "llvm.sin",  "llvm.tan"};
  for (size_t i = 0; i < POLLY_LENGTH(prefixes); i++)
    if (is_named(call, prefixes[i]))
      return true;
  return !LLVMIsAIntrinsicInst(call);
}

static void protect(struct hiding *h, LLVMValueRef call) {
  if (is_named(call, "llvm.fmuladd") &&
      is_known_real(h, LLVMGetOperand(call, 0)) &&
      is_known_real(h, LLVMGetOperand(call, 1)))
    hide(h, call, LLVMIsAConstant(LLVMGetOperand(call, 1)) != NULL);
  for (int i = 0; may_call_libm(call) && i < (int)LLVMGetNumArgOperands(call);
       i++)
    if (is_known_real(h, LLVMGetOperand(call, i)))
      hide(h, call, i);
}

void polly_hide_constants(struct polly_arena *arena, LLVMValueRef function) {
  LLVMContextRef llvm = LLVMGetTypeContext(LLVMTypeOf(function));
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(function);
  struct hiding h = {.e = {.arena = arena,
                           .builder = LLVMCreateBuilderInContext(llvm),
                           .context = llvm,
                           .module = LLVMGetGlobalParent(function),
                           .function = function,
                           .i32 = LLVMInt32TypeInContext(llvm),
                           .i64 = LLVMInt64TypeInContext(llvm),
                           .setup = LLVMGetFirstInstruction(entry)}};
  LLVMPositionBuilderAtEnd(h.e.builder, entry);
  for (LLVMBasicBlockRef block = entry; block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
         at = LLVMGetNextInstruction(at))
      if (LLVMIsACallInst(at))
        protect(&h, at);
  LLVMDisposeBuilder(h.e.builder);
}
