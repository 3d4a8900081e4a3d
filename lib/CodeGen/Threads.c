/* Decides for each call how many threads run a plan, and starts them. */
#include "Team.h"
#include <math.h>

enum { MAX_THREADS = 4096 };
static const double MOVE_CYCLES_PER_BYTE = 0.75;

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

/* Results that fit the caller's cache would have stayed there, and now go to
 * other cores and back. */
static LLVMValueRef cycles_to_move(struct polly_emitter *e) {
  return polly_intrinsic(
      e, "llvm.smin",
      sum_of(e, e->plan->written_bytes.at, e->plan->written_bytes.count,
             MOVE_CYCLES_PER_BYTE),
      polly_i64(e, (long)((double)e->target->l2_bytes * MOVE_CYCLES_PER_BYTE)));
}

/* Unlike a failure, neither way is rare. */
static void go_on_if(const struct polly_emitter *e, LLVMValueRef condition,
                     LLVMBasicBlockRef otherwise) {
  LLVMBasicBlockRef next = polly_new_block(e, "polly.par");
  LLVMBuildCondBr(e->builder, condition, next, otherwise);
  LLVMPositionBuilderAtEnd(e->builder, next);
}

/* Goes on only if the call has work for several threads, and they exist. */
static struct polly_task choose_threads(struct polly_emitter *e,
                                        LLVMBasicBlockRef alone) {
  const struct polly_plan *plan = e->plan;
  LLVMValueRef work = polly_i64(e, POLLY_AMOUNT_LIMIT), each = polly_i64(e, 1);
  LLVMValueRef moving = polly_i64(e, 0);
  if (!plan->threads->force) {
    work = sum_of(e, plan->shared_cycles.at, plan->shared_cycles.count, 1);
    each = polly_plus(e,
                      sum_of(e, plan->barriers.at, plan->barriers.count,
                             POLLY_BARRIER_CYCLES),
                      POLLY_THREAD_CYCLES);
    moving = cycles_to_move(e);
  }
  go_on_if(e,
           polly_compare(e, LLVMBuildSub(e->builder, work, moving, ""),
                         LLVMIntSGE, polly_times(e, each, plan->least_threads)),
           alone);
  struct polly_startup startup = polly_startup_weigh(e, work);
  go_on_if(e, startup.is_due, alone);
  LLVMValueRef limit = polly_openmp_limit(e);
  if (!plan->threads->force)
    limit = polly_intrinsic(e, "llvm.smin", limit, polly_openmp_cores(e));
  go_on_if(
      e, polly_compare(e, limit, LLVMIntSGE, polly_i64(e, plan->least_threads)),
      alone);
  if (!plan->threads->calls_libomp)
    go_on_if(e, polly_startup_owns_threads(e), alone);
  limit = polly_intrinsic(e, "llvm.smin", limit, polly_i64(e, MAX_THREADS));
  return (struct polly_task){
      .wanted = polly_intrinsic(e, "llvm.smin", limit,
                                LLVMBuildUDiv(e->builder, work, each, "")),
      .is_first = startup.is_first};
}

static void run_team(struct polly_emitter *e, struct polly_task task,
                     LLVMBasicBlockRef alone) {
  polly_emit_setup(e);
  LLVMValueRef line_bytes = polly_times(
      e, polly_plus(e, task.wanted, POLLY_LINE_PROGRESS), POLLY_LINE_BYTES);
  struct polly_scratch scratch =
      polly_scratch_acquire(e, task.wanted, line_bytes, alone);
  LLVMBuildMemSet(e->builder, scratch.memory, LLVMConstNull(e->i8), line_bytes,
                  8);

  struct polly_emitter body = polly_helper_begin(
      e, "_polly_subfn", (LLVMTypeRef[]){e->i64, e->i64, e->byte_pointer}, 3);
  body.team = &(struct polly_team){.thread = LLVMGetParam(body.function, 0),
                                   .size = LLVMGetParam(body.function, 1),
                                   .lines = scratch.memory};
  polly_emit_setup(&body);
  polly_team_prepare(&body);
  polly_scratch_assign(&body, &scratch, body.team->thread);
  polly_emit_loops(&body);
  task.frame = polly_helper_end(e, &body);
  task.body = body.function;
  task.lines = scratch.memory;
  polly_openmp_run(e, task);
  polly_scratch_release(e);
}

void polly_emit_with_threads(struct polly_emitter *e,
                             LLVMBasicBlockRef give_up) {
  const struct polly_plan *serial = e->plan->serial;
  LLVMBasicBlockRef alone =
      serial ? polly_new_block(e, "polly.alone") : give_up;
  struct polly_emitter own = *e;
  run_team(e, choose_threads(e, alone), alone);
  if (!serial)
    return;
  LLVMBasicBlockRef done = polly_new_block(e, "polly.done");
  LLVMBuildBr(e->builder, done);
  LLVMPositionBuilderAtEnd(e->builder, alone);
  own.plan = serial;
  own.stack = e->stack;
  polly_emit_serial(&own, give_up);
  LLVMBuildBr(e->builder, done);
  LLVMPositionBuilderAtEnd(e->builder, done);
}
