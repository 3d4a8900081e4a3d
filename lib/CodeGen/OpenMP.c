/* Borrows threads from an OpenMP runtime. They take on the caller's
 * floating-point modes, and hand errno and the exception flags back. */
#include "Team.h"

/* An x86 environment in 64 bits: MXCSR, the x87 control word and its status
 * word. The first and the last both begin with the six flags. */
enum { STATUS_SHIFT = 48, FLAGS = 0x3f };

static LLVMValueRef save_environment(const struct polly_emitter *e) {
  LLVMValueRef slot = polly_stack_slot(e, e->i64);
  polly_assembly(e, "stmxcsr ($0); fnstcw 4($0); fnstsw 6($0)", slot);
  return polly_slot_get(e, slot);
}

static LLVMValueRef flags_in(const struct polly_emitter *e,
                             LLVMValueRef environment) {
  LLVMValueRef status =
      LLVMBuildLShr(e->builder, environment, polly_i64(e, STATUS_SHIFT), "");
  return LLVMBuildAnd(e->builder,
                      LLVMBuildOr(e->builder, environment, status, ""),
                      polly_i64(e, FLAGS), "");
}

/* The x87 flags move to MXCSR, where fetestexcept finds them as well. */
static void load_environment(const struct polly_emitter *e,
                             LLVMValueRef environment) {
  LLVMValueRef slot = polly_slot_new(
      e, LLVMBuildOr(e->builder, environment, flags_in(e, environment), ""));
  polly_assembly(e, "ldmxcsr ($0); fnclex; fldcw 4($0)", slot);
}

static LLVMValueRef ask_keeping_errno(const struct polly_emitter *e,
                                      const char *name) {
  LLVMValueRef saved = polly_errno(e->builder), answer = polly_ask(e, name);
  polly_set_errno(e->builder, saved);
  return answer;
}

LLVMValueRef polly_openmp_limit(const struct polly_emitter *e) {
  return e->plan->threads->count ? polly_i64(e, e->plan->threads->count)
                                 : ask_keeping_errno(e, "omp_get_max_threads");
}

LLVMValueRef polly_openmp_cores(const struct polly_emitter *e) {
  return ask_keeping_errno(e, "omp_get_num_procs");
}

/* All calls of a shared plan set errno to the same value, or on one thread. */
static void hand_back(const struct polly_emitter *e, LLVMValueRef lines,
                      enum polly_line line, LLVMAtomicRMWBinOp merge,
                      LLVMValueRef value) {
  LLVMBuildAtomicRMW(e->builder, merge,
                     polly_line_word(e, lines, polly_i64(e, line), 0), value,
                     LLVMAtomicOrderingMonotonic, false);
}

static LLVMValueRef handed_back(const struct polly_emitter *e,
                                LLVMValueRef lines, enum polly_line line) {
  return LLVMBuildLoad2(e->builder, e->i64,
                        polly_line_word(e, lines, polly_i64(e, line), 0), "");
}

/* A serial program's stubs, or a second runtime that it links, answer that
 * every thread is alone. Then only one of them may work. */
static LLVMValueRef claim(const struct polly_emitter *e, LLVMValueRef lines,
                          LLVMValueRef thread, LLVMValueRef size) {
  struct polly_detour is_wanted =
      polly_detour_begin(e, polly_compare(e, thread, LLVMIntSLT, size));
  LLVMValueRef word = polly_line_word(
      e, lines, polly_plus(e, thread, POLLY_LINE_PROGRESS), POLLY_WORD_CLAIMS);
  LLVMValueRef earlier = polly_word_add(e, word, polly_i64(e, 1));
  return polly_detour_end(e, is_wanted,
                          LLVMBuildIsNull(e->builder, earlier, ""), NULL);
}

/* The runtime may give fewer threads than it has. It is never asked for fewer,
 * as changing the size of its team costs more than idle threads do. */
static void emit_member(struct polly_emitter *e, const struct polly_task *task,
                        LLVMValueRef environment) {
  LLVMValueRef thread = polly_ask(e, "omp_get_thread_num");
  LLVMValueRef size = polly_intrinsic(e, "llvm.smin", task->wanted,
                                      polly_ask(e, "omp_get_num_threads"));
  struct polly_detour works =
      polly_detour_begin(e, claim(e, task->lines, thread, size));
  LLVMValueRef own = save_environment(e), own_errno = polly_errno(e->builder);
  e->team = POLLY_NEW(e->arena, struct polly_team, 1);
  *e->team =
      (struct polly_team){.thread = thread, .size = size, .lines = task->lines};
  /* A forced team may not fit the cores at all. */
  struct polly_detour spreads =
      polly_detour_begin(e, e->plan->threads->force ? task->is_first : NULL);
  polly_startup_spread(e, task->is_first);
  polly_detour_end(e, spreads, NULL, NULL);
  load_environment(e, environment);
  polly_set_errno(e->builder, LLVMConstNull(e->i32));
  LLVMBuildCall2(e->builder, LLVMGlobalGetValueType(task->body), task->body,
                 (LLVMValueRef[]){thread, size, task->frame}, 3, "");
  hand_back(e, task->lines, POLLY_LINE_ERRNO, LLVMAtomicRMWBinOpUMax,
            LLVMBuildZExt(e->builder, polly_errno(e->builder), e->i64, ""));
  hand_back(e, task->lines, POLLY_LINE_RAISED, LLVMAtomicRMWBinOpOr,
            flags_in(e, save_environment(e)));
  load_environment(e, own);
  polly_set_errno(e->builder, own_errno);
  polly_detour_end(e, works, NULL, NULL);
}

static LLVMValueRef i32(const struct polly_emitter *e, int value) {
  return LLVMConstInt(e->i32, value, false);
}

static LLVMValueRef constant(const struct polly_emitter *e,
                             LLVMValueRef value) {
  LLVMValueRef global =
      LLVMAddGlobal(e->module, LLVMTypeOf(value), "polly.location");
  LLVMSetInitializer(global, value);
  LLVMSetGlobalConstant(global, true);
  LLVMSetLinkage(global, LLVMPrivateLinkage);
  return LLVMConstPointerCast(global, e->byte_pointer);
}

/* An ident_t that names no place in the source. */
static LLVMValueRef location(const struct polly_emitter *e) {
  enum { IDENT_KMPC = 2 };
  static const char text[] = ";unknown;unknown;0;0;;";
  LLVMValueRef fields[] = {
      i32(e, 0), i32(e, IDENT_KMPC), i32(e, 0), i32(e, sizeof text - 1),
      constant(e, LLVMConstStringInContext(e->context, text, sizeof text - 1,
                                           false))};
  return constant(e, LLVMConstStructInContext(e->context, fields, 5, false));
}

static void fork_llvm(const struct polly_emitter *e, LLVMValueRef member,
                      LLVMValueRef frame) {
  LLVMTypeRef none = LLVMVoidTypeInContext(e->context);
  LLVMValueRef where = location(e);
  if (e->plan->threads->count) {
    LLVMValueRef self = polly_call_library(
        e->builder, "__kmpc_global_thread_num", e->i32, &where, 1);
    polly_call_library(
        e->builder, "__kmpc_push_num_threads", none,
        (LLVMValueRef[]){where, self, i32(e, e->plan->threads->count)}, 3);
  }
  LLVMTypeRef type = LLVMFunctionType(
      none, (LLVMTypeRef[]){e->byte_pointer, e->i32, e->byte_pointer}, 3, true);
  LLVMBuildCall2(e->builder, type,
                 polly_library_function(e->module, "__kmpc_fork_call", type),
                 (LLVMValueRef[]){where, i32(e, 1), member, frame}, 4, "");
}

static void fork_gnu(const struct polly_emitter *e, LLVMValueRef member,
                     LLVMValueRef frame, LLVMValueRef is_first) {
  LLVMValueRef count =
      polly_startup_crowd(e, is_first, polly_i64(e, e->plan->threads->count));
  polly_call_library(
      e->builder, "GOMP_parallel", LLVMVoidTypeInContext(e->context),
      (LLVMValueRef[]){member, frame,
                       LLVMBuildTrunc(e->builder, count, e->i32, ""),
                       i32(e, 0)},
      4);
}

void polly_openmp_run(const struct polly_emitter *e, struct polly_task task) {
  bool is_llvm = e->plan->threads->calls_libomp;
  LLVMValueRef saved = polly_errno(e->builder);
  LLVMValueRef environment = save_environment(e);
  /* libomp first passes the addresses of two thread numbers. */
  LLVMTypeRef pointers[] = {e->byte_pointer, e->byte_pointer, e->byte_pointer};
  struct polly_emitter member =
      polly_helper_begin(e, "_polly_thread", pointers, is_llvm ? 3 : 1);
  emit_member(&member, &task, environment);
  LLVMValueRef frame = polly_helper_end(e, &member);
  LLVMValueRef entry = LLVMConstPointerCast(member.function, e->byte_pointer);
  if (is_llvm)
    fork_llvm(e, entry, frame);
  else
    fork_gnu(e, entry, frame, task.is_first);
  load_environment(e, LLVMBuildOr(e->builder, environment,
                                  handed_back(e, task.lines, POLLY_LINE_RAISED),
                                  ""));
  LLVMValueRef set = LLVMBuildTrunc(
      e->builder, handed_back(e, task.lines, POLLY_LINE_ERRNO), e->i32, "");
  polly_set_errno(
      e->builder,
      polly_select(e, LLVMBuildIsNull(e->builder, set, ""), saved, set));
}
