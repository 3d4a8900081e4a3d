/* New code has constants where the source has none: a counter at the edge of a
 * tile, or an argument in the copy of a routine. LLVM would round with those in
 * another way: it takes a known product out of llvm.fmuladd, and squares for
 * pow(x, 2). */
#include "../Analysis/Instruction.h"
#include "Emitter.h"
#include "polly/Commit.h"
#include "polly/Table.h"
#include <llvm-c/Target.h>
#include <string.h>

struct hiding {
  struct polly_emitter e;
  struct polly_table answers; /* each value's is itself if it may be folded */
  struct polly_table stores;  /* by the root of their address */
};

struct stored {
  LLVMValueRef value;
  const struct stored *next;
};

static LLVMValueRef root_of(const struct hiding *h, LLVMValueRef pointer) {
  return polly_root(LLVMGetModuleDataLayout(h->e.module), pointer).pointer;
}

/* Sums start from zero, and a product with it rounds nothing. */
static void note_store(struct hiding *h, LLVMValueRef store) {
  LLVMValueRef value = LLVMGetOperand(store, 0),
               root = root_of(h, LLVMGetOperand(store, 1));
  if (LLVMIsAConstant(value) && LLVMIsNull(value))
    return;
  struct stored *own = POLLY_NEW(h->e.arena, struct stored, 1);
  *own = (struct stored){value, polly_table_get(&h->stores, root)};
  polly_table_put(h->e.arena, &h->stores, root, own);
}

static bool may_be_folded(struct hiding *h, LLVMValueRef value);

/* Of a pointer: may it lead to constants, wherever in its array it points? */
static bool has_known_cells(struct hiding *h, LLVMValueRef pointer) {
  LLVMValueRef root = root_of(h, pointer);
  if (root != pointer)
    return may_be_folded(h, root);
  for (const struct stored *s = polly_table_get(&h->stores, root); s;
       s = s->next)
    if (may_be_folded(h, s->value))
      return true;
  if (LLVMIsAGlobalVariable(root))
    return LLVMIsGlobalConstant(root);
  for (int i = 0; LLVMIsAInstruction(root) && i < polly_operand_count(root);
       i++)
    if (polly_is_pointer(LLVMGetOperand(root, i)) &&
        may_be_folded(h, LLVMGetOperand(root, i)))
      return true;
  return false;
}

static bool has_known_operands(struct hiding *h, LLVMValueRef value) {
  if (LLVMIsALoadInst(value) || polly_is_intrinsic(value, "masked.load"))
    return may_be_folded(h, LLVMGetOperand(value, 0));
  /* A counter may start from the alignment of an array, which LLVM may know. */
  if (LLVMIsAPtrToIntInst(value) ||
      (LLVMIsAPHINode(value) && polly_is_integer(value)))
    return true;
  if (LLVMIsASelectInst(value))
    return may_be_folded(h, LLVMGetOperand(value, 0)) &&
           (may_be_folded(h, LLVMGetOperand(value, 1)) ||
            may_be_folded(h, LLVMGetOperand(value, 2)));
  for (int i = 0; i < polly_operand_count(value); i++)
    if (!may_be_folded(h, LLVMGetOperand(value, i)))
      return false;
  return true;
}

static bool may_be_folded(struct hiding *h, LLVMValueRef value) {
  bool is_pointer = polly_is_pointer(value);
  /* The tests on the way to a tile may tell a size. */
  if (!is_pointer && !LLVMIsAInstruction(value))
    return LLVMIsAConstant(value) || polly_is_integer(value);
  void *answer = polly_table_get(&h->answers, value);
  if (!answer) {
    /* A loop with a known start may be unrolled. */
    polly_table_put(h->e.arena, &h->answers, value,
                    is_pointer ? (void *)h : value);
    answer = (is_pointer ? has_known_cells : has_known_operands)(h, value)
                 ? (void *)value
                 : h;
    polly_table_put(h->e.arena, &h->answers, value, answer);
  }
  return answer == value;
}

static LLVMTypeRef lane_type(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return polly_lane_count(value) > 1 ? LLVMGetElementType(type) : type;
}

static bool is_real(LLVMValueRef value) {
  LLVMTypeKind kind = LLVMGetTypeKind(lane_type(value));
  return kind >= LLVMHalfTypeKind && kind <= LLVMPPC_FP128TypeKind;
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

/* It costs nothing to hide a literal, and little beside a call. */
static void protect(struct hiding *h, LLVMValueRef call) {
  if (is_named(call, "llvm.fmuladd")) {
    LLVMValueRef left = LLVMGetOperand(call, 0),
                 right = LLVMGetOperand(call, 1);
    if (LLVMIsAConstant(left) || LLVMIsAConstant(right) ||
        (may_be_folded(h, left) && may_be_folded(h, right)))
      hide(h, call, LLVMIsAConstant(right) != NULL);
  }
  for (int i = 0; may_call_libm(call) && i < (int)LLVMGetNumArgOperands(call);
       i++)
    if (is_real(LLVMGetOperand(call, i)))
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
  value_list calls = {0};
  for (LLVMBasicBlockRef block = entry; block;
       block = LLVMGetNextBasicBlock(block))
    POLLY_EACH_INSTRUCTION(at, block) {
      if (LLVMIsAStoreInst(at) || polly_is_intrinsic(at, "masked.store"))
        note_store(&h, at);
      else if (LLVMIsACallInst(at))
        POLLY_PUSH(arena, calls, at);
    }
  for (int i = 0; i < calls.count; i++)
    protect(&h, calls.at[i]);
  LLVMDisposeBuilder(h.e.builder);
}
