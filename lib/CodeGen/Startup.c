/* The first parallel region of a program also starts the threads. This decides
 * when that is worth it, and keeps it from taking milliseconds: Linux often
 * queues a new thread behind its busy parent until a timer tick moves it. */
#include "Team.h"

/* One call must bring this much work. Shorter ones count for a part of theirs,
 * so that little is lost if the one that starts the threads is the last. */
enum { START_CYCLES = 8000000, DISCOUNT = 8 };
/* The size of cpu_set_t. */
enum { CORES = 1024, WORD_BITS = 64 };

/* State that outlives a call. A whole library has one word of each name. */
static LLVMValueRef lasting_word(const struct polly_emitter *e,
                                 const char *name) {
  LLVMValueRef global = LLVMGetNamedGlobal(e->module, name);
  if (global)
    return global;
  global = LLVMAddGlobal(e->module, e->i64, name);
  LLVMSetInitializer(global, polly_i64(e, 0));
  LLVMSetLinkage(global, LLVMLinkOnceODRLinkage);
  LLVMSetVisibility(global, LLVMHiddenVisibility);
  return global;
}

struct polly_startup polly_startup_weigh(const struct polly_emitter *e,
                                         LLVMValueRef work) {
  LLVMValueRef word = lasting_word(e, "polly.missed_cycles");
  LLVMValueRef enough = polly_i64(e, START_CYCLES);
  LLVMValueRef missed = polly_word_acquire(e, word);
  LLVMValueRef is_first = polly_compare(e, missed, LLVMIntSLT, enough);
  LLVMValueRef is_due = polly_compare(
      e, LLVMBuildAdd(e->builder, missed, work, ""), LLVMIntSGE, enough);
  struct polly_detour counts = polly_detour_begin(e, is_first);
  polly_word_add(e, word,
                 polly_select(e, is_due, enough,
                              LLVMBuildUDiv(e->builder, work,
                                            polly_i64(e, DISCOUNT), "")));
  polly_detour_end(e, counts, NULL, NULL);
  return (struct polly_startup){is_due, is_first};
}

/* After a fork, libgomp would wait for threads that the child does not have. */
LLVMValueRef polly_startup_owns_threads(const struct polly_emitter *e) {
  LLVMValueRef word = lasting_word(e, "polly.starter");
  LLVMValueRef self = polly_ask(e, "getpid");
  struct polly_detour starts = polly_detour_begin(
      e, LLVMBuildIsNull(e->builder, polly_word_acquire(e, word), ""));
  polly_word_release(e, word, self);
  polly_detour_end(e, starts, NULL, NULL);
  return polly_compare(e, polly_word_acquire(e, word), LLVMIntEQ, self);
}

/* libgomp's caller spins until the new threads have reported, and so keeps them
 * off its core. With more threads than cores it sleeps, as GOMP_SPINCOUNT's
 * manual says. A spare thread would upset the places of bound ones. */
LLVMValueRef polly_startup_crowd(const struct polly_emitter *e,
                                 LLVMValueRef is_first, LLVMValueRef usual) {
  struct polly_detour first = polly_detour_begin(e, is_first);
  LLVMValueRef cores = polly_openmp_cores(e);
  LLVMValueRef needs_spare = LLVMBuildAnd(
      e->builder, polly_compare(e, polly_openmp_limit(e), LLVMIntEQ, cores),
      LLVMBuildIsNull(e->builder, polly_ask(e, "omp_get_proc_bind"), ""), "");
  return polly_detour_end(
      e, first, polly_select(e, needs_spare, polly_plus(e, cores, 1), usual),
      usual);
}

static LLVMValueRef affinity(const struct polly_emitter *e, const char *name,
                             LLVMValueRef set) {
  return polly_call_library(
      e->builder, name, e->i32,
      (LLVMValueRef[]){LLVMConstNull(e->i32), polly_i64(e, CORES / 8), set}, 3);
}

/* Forbids the core for a moment. The thread ends with the set that it had. */
static void leave_core(const struct polly_emitter *e, LLVMValueRef core) {
  LLVMValueRef set = LLVMBuildPointerCast(
      e->builder, polly_stack_slot(e, LLVMArrayType(e->i64, CORES / WORD_BITS)),
      LLVMPointerType(e->i64, 0), "");
  struct polly_detour is_known = polly_detour_begin(
      e,
      LLVMBuildIsNull(e->builder, affinity(e, "sched_getaffinity", set), ""));
  LLVMValueRef bits = polly_i64(e, WORD_BITS);
  LLVMValueRef index = LLVMBuildUDiv(e->builder, core, bits, "");
  LLVMValueRef word = LLVMBuildGEP2(e->builder, e->i64, set, &index, 1, "");
  LLVMValueRef allowed = LLVMBuildLoad2(e->builder, e->i64, word, "");
  LLVMValueRef bit =
      LLVMBuildShl(e->builder, polly_i64(e, 1),
                   LLVMBuildURem(e->builder, core, bits, ""), "");
  LLVMBuildStore(
      e->builder,
      LLVMBuildAnd(e->builder, allowed, LLVMBuildNot(e->builder, bit, ""), ""),
      word);
  affinity(e, "sched_setaffinity", set);
  LLVMBuildStore(e->builder, allowed, word);
  affinity(e, "sched_setaffinity", set);
  polly_detour_end(e, is_known, NULL, NULL);
}

/* On a busy machine, threads that were woken end up there too. The runtimes
 * then spin through a time slice for each region. */
void polly_startup_spread(const struct polly_emitter *e,
                          LLVMValueRef is_first) {
  polly_wait_prepare(e, is_first);
  LLVMValueRef word = polly_team_word(e, POLLY_LINE_CORE);
  struct polly_detour is_caller =
      polly_detour_begin(e, LLVMBuildIsNull(e->builder, e->team->thread, ""));
  polly_word_release(e, word, polly_ask(e, "sched_getcpu"));
  polly_detour_end(e, is_caller, NULL, NULL);
  polly_team_meet(e, POLLY_LINE_GREETINGS, e->team->size);
  LLVMValueRef core = polly_ask(e, "sched_getcpu");
  LLVMValueRef is_beside_caller = LLVMBuildAnd(
      e->builder, LLVMBuildIsNotNull(e->builder, e->team->thread, ""),
      polly_compare(e, core, LLVMIntEQ, polly_word_acquire(e, word)), "");
  struct polly_detour moves = polly_detour_begin(
      e, LLVMBuildAnd(e->builder, is_beside_caller,
                      polly_compare(e, core, LLVMIntULT, polly_i64(e, CORES)),
                      ""));
  leave_core(e, core);
  polly_detour_end(e, moves, NULL, NULL);
  polly_team_meet(e, POLLY_LINE_GREETINGS, polly_times(e, e->team->size, 2));
}
