/* Memory for temporaries: on the stack if small, else one allocation. */
#include "Emitter.h"
#include <llvm-c/Target.h>
#include <string.h>

enum { STACK_BYTES = 10 * 1024, ALIGNMENT = 64 };
/* The original code needs none, so it is the better choice beyond this. */
static const long HEAP_LIMIT = 1L << 29;

static LLVMValueRef call(const struct polly_emitter *e, const char *name,
                         LLVMTypeRef result, LLVMValueRef argument) {
  LLVMTypeRef parameter = argument ? LLVMTypeOf(argument) : NULL;
  LLVMTypeRef type = LLVMFunctionType(result, &parameter, argument != 0, false);
  LLVMValueRef callee = LLVMGetNamedFunction(e->module, name);
  if (!callee)
    callee = LLVMAddFunction(e->module, name, type);
  callee = LLVMConstPointerCast(callee, LLVMPointerType(type, 0));
  return LLVMBuildCall2(e->builder, type, callee, &argument, argument != 0, "");
}

/* malloc and free may set errno even when they succeed. */
static LLVMValueRef call_keeping_errno(const struct polly_emitter *e,
                                       const char *name, LLVMTypeRef result,
                                       LLVMValueRef argument) {
  LLVMValueRef address =
      call(e, "__errno_location", LLVMPointerType(e->i32, 0), NULL);
  LLVMValueRef saved = LLVMBuildLoad2(e->builder, e->i32, address, "");
  LLVMSetVolatile(saved, true);
  LLVMValueRef value = call(e, name, result, argument);
  LLVMSetVolatile(LLVMBuildStore(e->builder, saved, address), true);
  return value;
}

static LLVMValueRef advance(const struct polly_emitter *e, LLVMValueRef pointer,
                            LLVMValueRef bytes) {
  return LLVMBuildGEP2(e->builder, e->i8, pointer, &bytes, 1, "");
}

static void require(const struct polly_emitter *e, LLVMValueRef condition,
                    LLVMBasicBlockRef give_up) {
  LLVMBasicBlockRef next = polly_new_block(e, "polly.scratch");
  polly_expect(e, LLVMBuildCondBr(e->builder, condition, next, give_up), true);
  LLVMPositionBuilderAtEnd(e->builder, next);
}

static LLVMValueRef is_at_most(const struct polly_emitter *e,
                               LLVMValueRef bytes, long limit) {
  return LLVMBuildICmp(e->builder, LLVMIntULE, bytes, polly_i64(e, limit), "");
}

static LLVMValueRef obtain(struct polly_emitter *e, LLVMValueRef bytes,
                           LLVMBasicBlockRef give_up) {
  LLVMValueRef stack = polly_stack_slot(e, LLVMArrayType(e->i8, STACK_BYTES));
  LLVMSetAlignment(stack, ALIGNMENT);
  stack = LLVMBuildPointerCast(e->builder, stack, e->byte_pointer, "");
  LLVMValueRef fits = is_at_most(e, bytes, STACK_BYTES);
  if (!e->target->may_allocate) {
    require(e, fits, give_up);
    return stack;
  }
  require(e, is_at_most(e, bytes, HEAP_LIMIT), give_up);
  struct polly_detour large =
      polly_detour_begin(e, LLVMBuildNot(e->builder, fits, ""));
  LLVMTypeRef size =
      LLVMIntPtrTypeInContext(e->context, LLVMGetModuleDataLayout(e->module));
  bytes = LLVMBuildAdd(e->builder, bytes, polly_i64(e, ALIGNMENT), "");
  LLVMValueRef heap =
      call_keeping_errno(e, "malloc", e->byte_pointer,
                         LLVMBuildIntCast2(e->builder, bytes, size, false, ""));
  require(e, LLVMBuildIsNotNull(e->builder, heap, ""), give_up);
  e->heap = polly_detour_end(e, large, heap, NULL);
  LLVMValueRef address = LLVMBuildPtrToInt(e->builder, e->heap, e->i64, "");
  LLVMValueRef padding =
      LLVMBuildAnd(e->builder, LLVMBuildNeg(e->builder, address, ""),
                   polly_i64(e, ALIGNMENT - 1), "");
  return polly_select(e, fits, stack, advance(e, e->heap, padding));
}

void polly_scratch_acquire(struct polly_emitter *e, LLVMBasicBlockRef give_up) {
  int count = e->plan->storage.count;
  e->scratch = POLLY_NEW(e->arena, LLVMValueRef, count);
  LLVMValueRef total = NULL;
  for (int i = 0; i < count; i++) {
    struct polly_amount *amount = e->plan->storage.at[i]->bytes;
    if (!amount)
      continue;
    amount = polly_combine(e->arena, POLLY_AMOUNT_MINIMUM, amount,
                           polly_constant(e->arena, 2 * HEAP_LIMIT));
    e->scratch[i] = total ? total : polly_i64(e, 0);
    total = LLVMBuildAdd(
        e->builder, e->scratch[i],
        polly_emit_amount(e, polly_round_up(e->arena, amount, ALIGNMENT)), "");
  }
  if (!total)
    return;
  LLVMValueRef memory = obtain(e, total, give_up);
  for (int i = 0; i < count; i++)
    if (e->scratch[i])
      e->scratch[i] = advance(e, memory, e->scratch[i]);
}

void polly_scratch_release(struct polly_emitter *e) {
  if (!e->heap)
    return;
  struct polly_detour large =
      polly_detour_begin(e, LLVMBuildIsNotNull(e->builder, e->heap, ""));
  call_keeping_errno(e, "free", LLVMVoidTypeInContext(e->context), e->heap);
  polly_detour_end(e, large, NULL, NULL);
}
