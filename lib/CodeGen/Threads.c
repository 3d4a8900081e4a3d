/* Puts a plan's loops in a function that each thread of a team runs. */
#include "Team.h"
#include <math.h>
#include <string.h>

enum { MAX_THREADS = 4096 };

static const char *const BODY_MARK = "polly.team";

struct polly_emitter polly_helper_begin(const struct polly_emitter *e,
                                        const char *suffix,
                                        LLVMTypeRef *parameters, int count) {
  LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(e->context),
                                      parameters, count, false);
  struct polly_emitter helper = polly_emitter_at(e->site);
  helper.plan = e->plan;
  helper.target = e->target;
  helper.function = LLVMAddFunction(
      e->module,
      polly_arena_printf(e->arena, "%s%s", e->site->scop->function, suffix),
      type);
  LLVMSetLinkage(helper.function, LLVMInternalLinkage);
  polly_copy_attributes(e->arena, helper.function, e->function, true);
  helper.builder = LLVMCreateBuilderInContext(e->context);
  LLVMPositionBuilderAtEnd(helper.builder,
                           polly_new_block(&helper, "polly.par.setup"));
  return helper;
}

/* A thread-local address must be the calling thread's. */
static bool is_thread_local(LLVMValueRef value) {
  bool found = LLVMIsAGlobalVariable(value) && LLVMIsThreadLocal(value);
  bool is_derived = LLVMIsAConstantExpr(value) || LLVMIsAGlobalAlias(value);
  for (int i = 0; is_derived && i < LLVMGetNumOperands(value); i++)
    found |= is_thread_local(LLVMGetOperand(value, i));
  return found;
}

static bool is_foreign(LLVMValueRef value, LLVMValueRef function) {
  if (LLVMIsAArgument(value) || LLVMIsAInstruction(value))
    return !polly_belongs_to(value, function);
  return is_thread_local(value);
}

static LLVMValueRef field(LLVMBuilderRef builder, LLVMTypeRef type,
                          LLVMValueRef frame, int index) {
  frame = LLVMBuildPointerCast(builder, frame, LLVMPointerType(type, 0), "");
  return LLVMBuildStructGEP2(builder, type, frame, index, "");
}

LLVMValueRef polly_helper_end(const struct polly_emitter *e,
                              const struct polly_emitter *helper) {
  LLVMBuildRetVoid(helper->builder);
  struct outlined outside = {0};
  foreign_list uses = polly_find_arguments(
      e->arena, helper->function, is_foreign, helper->function, &outside);
  int count = outside.arguments.count;
  LLVMValueRef *values = outside.arguments.at;
  LLVMTypeRef *types = POLLY_NEW(e->arena, LLVMTypeRef, count);
  for (int i = 0; i < count; i++)
    types[i] = LLVMTypeOf(values[i]);
  LLVMTypeRef type = LLVMStructTypeInContext(e->context, types, count, false);
  LLVMValueRef frame = polly_stack_slot(e, type);
  LLVMPositionBuilderBefore(
      helper->builder,
      LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(helper->function)));
  LLVMValueRef passed = LLVMGetLastParam(helper->function);
  for (int i = 0; i < count; i++) {
    LLVMBuildStore(e->builder, values[i], field(e->builder, type, frame, i));
    values[i] = LLVMBuildLoad2(helper->builder, types[i],
                               field(helper->builder, type, passed, i), "");
  }
  for (int i = 0; i < uses.count; i++)
    LLVMSetOperand(uses.at[i].user, uses.at[i].operand,
                   values[uses.at[i].argument]);
  LLVMDisposeBuilder(helper->builder);
  return LLVMBuildPointerCast(e->builder, frame, e->byte_pointer, "");
}

/* In integers, as floating point would raise exceptions. Each of the `count`
 * terms is kept small enough for the sum not to overflow. */
static LLVMValueRef sum_of(struct polly_emitter *e,
                           const struct polly_estimate *terms, int count,
                           double scale) {
  struct polly_arena *arena = e->arena;
  LLVMValueRef sum = polly_i64(e, 0);
  for (int i = 0; i < count; i++) {
    double factor = terms[i].factor * scale;
    double whole = fmin(round(factor < 1 ? 1 / factor : factor), INT32_MAX);
    struct polly_amount *term = polly_combine(
        arena, factor < 1 ? POLLY_AMOUNT_QUOTIENT : POLLY_AMOUNT_PRODUCT,
        terms[i].amount, polly_constant(arena, (long)whole));
    term = polly_combine(arena, POLLY_AMOUNT_MINIMUM, term,
                         polly_constant(arena, POLLY_AMOUNT_LIMIT / count));
    sum = LLVMBuildAdd(e->builder, sum, polly_emit_amount(e, term), "");
  }
  return sum;
}

static LLVMValueRef threads_with_work(struct polly_emitter *e) {
  const struct polly_plan *plan = e->plan;
  LLVMValueRef most = polly_i64(e, MAX_THREADS);
  if (plan->threads->force)
    return most;
  LLVMValueRef work =
      sum_of(e, plan->shared_cycles.at, plan->shared_cycles.count, 1);
  LLVMValueRef overhead = LLVMBuildAdd(
      e->builder, polly_i64(e, POLLY_THREAD_CYCLES),
      sum_of(e, plan->barriers.at, plan->barriers.count, POLLY_BARRIER_CYCLES),
      "");
  return polly_intrinsic(e, "llvm.smin",
                         LLVMBuildUDiv(e->builder, work, overhead, ""), most);
}

static LLVMValueRef is_several(const struct polly_emitter *e,
                               LLVMValueRef threads) {
  return LLVMBuildICmp(e->builder, LLVMIntSGT, threads, polly_i64(e, 1), "");
}

static LLVMValueRef choose_threads(struct polly_emitter *e) {
  LLVMValueRef busy = threads_with_work(e);
  struct polly_detour asks = polly_detour_begin(e, is_several(e, busy));
  return polly_detour_end(
      e, asks, polly_intrinsic(e, "llvm.smin", busy, polly_openmp_limit(e)),
      polly_i64(e, 1));
}

void polly_emit_with_threads(struct polly_emitter *e,
                             LLVMBasicBlockRef give_up) {
  LLVMValueRef threads = choose_threads(e);
  if (e->plan->needs_threads)
    polly_give_up_unless(e, is_several(e, threads), give_up);
  LLVMValueRef line_bytes = LLVMBuildMul(
      e->builder, polly_i64(e, POLLY_LINE_BYTES),
      LLVMBuildAdd(e->builder, threads, polly_i64(e, POLLY_LINE_PROGRESS), ""),
      "");
  struct polly_scratch scratch =
      polly_scratch_acquire(e, threads, line_bytes, give_up);
  LLVMBuildMemSet(e->builder, scratch.memory, LLVMConstNull(e->i8), line_bytes,
                  8);

  struct polly_emitter body = polly_helper_begin(
      e, "_polly_subfn", (LLVMTypeRef[]){e->i64, e->i64, e->byte_pointer}, 3);
  LLVMAddTargetDependentFunctionAttr(body.function, BODY_MARK, "");
  body.team = &(struct polly_team){.thread = LLVMGetParam(body.function, 0),
                                   .size = LLVMGetParam(body.function, 1),
                                   .lines = scratch.memory};
  polly_emit_setup(&body);
  polly_team_prepare(&body);
  polly_scratch_assign(&body, &scratch, body.team->thread);
  polly_emit_loops(&body);
  LLVMValueRef frame = polly_helper_end(e, &body);

  struct polly_detour forks = polly_detour_begin(e, is_several(e, threads));
  polly_openmp_run(e, body.function, frame, threads, scratch.memory);
  polly_detour_otherwise(e, forks);
  LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(body.function),
                 body.function,
                 (LLVMValueRef[]){polly_i64(e, 0), threads, frame}, 3, "");
  polly_detour_end(e, forks, NULL, NULL);
  polly_scratch_release(e);
}

LLVMValueRef polly_team_body(LLVMValueRef function) {
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
         at = LLVMGetNextInstruction(at)) {
      LLVMValueRef callee =
          LLVMIsACallInst(at) ? LLVMIsAFunction(LLVMGetCalledValue(at)) : NULL;
      if (callee &&
          LLVMGetStringAttributeAtIndex(callee, LLVMAttributeFunctionIndex,
                                        BODY_MARK, strlen(BODY_MARK)))
        return callee;
    }
  return NULL;
}
