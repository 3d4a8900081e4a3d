/* Memory for temporaries: on the stack if small, else one allocation. */
#include "Emitter.h"
#include <llvm-c/Target.h>

enum { STACK_BYTES = 8 * 1024, ALIGNMENT = 64 };
/* The original code needs none, so it is the better choice beyond this. */
static const long HEAP_LIMIT = 1L << 29;

void polly_give_up_unless(const struct polly_emitter *e, LLVMValueRef condition,
                          LLVMBasicBlockRef give_up) {
  LLVMBasicBlockRef next = polly_new_block(e, "polly.scratch");
  polly_expect(LLVMBuildCondBr(e->builder, condition, next, give_up), true);
  LLVMPositionBuilderAtEnd(e->builder, next);
}

static LLVMValueRef is_at_most(const struct polly_emitter *e,
                               LLVMValueRef bytes, long limit) {
  return LLVMBuildICmp(e->builder, LLVMIntULE, bytes, polly_i64(e, limit), "");
}

LLVMValueRef polly_scratch_obtain(struct polly_emitter *e, LLVMValueRef bytes,
                                  LLVMBasicBlockRef give_up) {
  if (!e->stack)
    e->stack = polly_stack_slot(e, LLVMArrayType(e->i8, STACK_BYTES));
  LLVMSetAlignment(e->stack, ALIGNMENT);
  LLVMValueRef stack =
      LLVMBuildPointerCast(e->builder, e->stack, e->byte_pointer, "");
  LLVMValueRef fits = is_at_most(e, bytes, STACK_BYTES);
  if (!e->target->may_allocate) {
    polly_give_up_unless(e, fits, give_up);
    return stack;
  }
  polly_give_up_unless(e, is_at_most(e, bytes, HEAP_LIMIT), give_up);
  struct polly_detour large =
      polly_detour_begin(e, LLVMBuildNot(e->builder, fits, ""));
  LLVMTypeRef size =
      LLVMIntPtrTypeInContext(e->context, LLVMGetModuleDataLayout(e->module));
  bytes = LLVMBuildAdd(e->builder, bytes, polly_i64(e, ALIGNMENT), "");
  LLVMValueRef heap = polly_call_keeping_errno(
      e->builder, "malloc", e->byte_pointer,
      LLVMBuildIntCast2(e->builder, bytes, size, false, ""));
  polly_give_up_unless(e, LLVMBuildIsNotNull(e->builder, heap, ""), give_up);
  e->heap = polly_detour_end(e, large, heap, NULL);
  LLVMValueRef address = LLVMBuildPtrToInt(e->builder, e->heap, e->i64, "");
  LLVMValueRef padding =
      LLVMBuildAnd(e->builder, LLVMBuildNeg(e->builder, address, ""),
                   polly_i64(e, ALIGNMENT - 1), "");
  return polly_select(e, fits, stack, polly_advance(e, e->heap, padding));
}

/* Places the shared storage, or the rest, from `start` on. Returns the end,
 * which like `start` is NULL for nothing. */
static LLVMValueRef place(struct polly_emitter *e, LLVMValueRef *offsets,
                          bool is_shared, LLVMValueRef start) {
  for (int i = 0; i < e->plan->storage.count; i++) {
    struct polly_amount *amount = e->plan->storage.at[i]->bytes;
    if (!amount || e->plan->storage.at[i]->is_shared != is_shared)
      continue;
    amount = polly_combine(e->arena, POLLY_AMOUNT_MINIMUM, amount,
                           polly_constant(e->arena, 2 * HEAP_LIMIT));
    offsets[i] = start ? start : polly_i64(e, 0);
    start = LLVMBuildAdd(
        e->builder, offsets[i],
        polly_emit_amount(e, polly_round_up(e->arena, amount, ALIGNMENT)), "");
  }
  return start;
}

struct polly_scratch polly_scratch_acquire(struct polly_emitter *e,
                                           LLVMValueRef threads,
                                           LLVMValueRef spare,
                                           LLVMBasicBlockRef give_up) {
  struct polly_scratch scratch = {
      .offsets = POLLY_NEW(e->arena, LLVMValueRef, e->plan->storage.count)};
  LLVMValueRef shared = place(e, scratch.offsets, true, spare);
  LLVMValueRef total = place(e, scratch.offsets, false, shared);
  if (threads) {
    scratch.stride = LLVMBuildSub(e->builder, total, shared, "");
    total =
        LLVMBuildAdd(e->builder, shared,
                     LLVMBuildMul(e->builder, scratch.stride, threads, ""), "");
  }
  if (total)
    scratch.memory = polly_scratch_obtain(e, total, give_up);
  return scratch;
}

void polly_scratch_assign(struct polly_emitter *e,
                          const struct polly_scratch *scratch,
                          LLVMValueRef thread) {
  e->scratch = POLLY_NEW(e->arena, LLVMValueRef, e->plan->storage.count);
  for (int i = 0; i < e->plan->storage.count; i++) {
    if (!scratch->offsets[i])
      continue;
    e->scratch[i] = polly_advance(e, scratch->memory, scratch->offsets[i]);
    if (thread && !e->plan->storage.at[i]->is_shared)
      e->scratch[i] =
          polly_advance(e, e->scratch[i],
                        LLVMBuildMul(e->builder, scratch->stride, thread, ""));
  }
}

void polly_scratch_release(struct polly_emitter *e) {
  if (!e->heap)
    return;
  struct polly_detour large =
      polly_detour_begin(e, LLVMBuildIsNotNull(e->builder, e->heap, ""));
  polly_call_keeping_errno(e->builder, "free",
                           LLVMVoidTypeInContext(e->context), e->heap);
  polly_detour_end(e, large, NULL, NULL);
}
