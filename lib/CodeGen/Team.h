/* What the files that emit threads share. */
#ifndef POLLY_TEAM_H
#define POLLY_TEAM_H
#include "Emitter.h"

/* The words through which threads talk. Each has a line of its own, which is
 * long enough for cores that fetch cache lines in pairs. All start as zero. */
enum { POLLY_LINE_BYTES = 128 };
enum polly_line {
  POLLY_LINE_ARRIVALS,  /* at barriers, since the start */
  POLLY_LINE_TICKETS,   /* tiles taken under dynamic scheduling */
  POLLY_LINE_GREETINGS, /* arrivals while the threads find their cores */
  POLLY_LINE_CORE,      /* the caller's */
  POLLY_LINE_ERRNO,
  POLLY_LINE_RAISED,   /* floating-point exceptions */
  POLLY_LINE_PROGRESS, /* one for each thread */
};

/* The words of a line. The last is a futex, which is odd if someone may sleep
 * on it, and only grows. The first three are for a thread's own line. */
enum {
  POLLY_WORD_STAGE,
  POLLY_WORD_DISTANCE,
  POLLY_WORD_CLAIMS,
  POLLY_WORD_BELL
};

/* One thread's view of its team. All are i64, or slots that hold one. */
struct polly_team {
  LLVMValueRef thread, size, lines;
  /* Slots. Every thread counts every tile and stage, its own or not. */
  LLVMValueRef arrivals, ticket, own_ticket, stage;
  LLVMValueRef spins;  /* the most before it sleeps */
  LLVMValueRef sleeps; /* a slot: how often it had to, of late */
  /* In a dealt tile: into how many parts the next one should cut it. */
  LLVMValueRef parts;
  const struct polly_node *phase;
};

static inline LLVMValueRef polly_plus(const struct polly_emitter *e,
                                      LLVMValueRef value, long constant) {
  return LLVMBuildAdd(e->builder, value, polly_i64(e, constant), "");
}

static inline LLVMValueRef polly_times(const struct polly_emitter *e,
                                       LLVMValueRef value, long constant) {
  return LLVMBuildMul(e->builder, value, polly_i64(e, constant), "");
}

static inline LLVMValueRef polly_compare(const struct polly_emitter *e,
                                         LLVMValueRef left,
                                         LLVMIntPredicate test,
                                         LLVMValueRef right) {
  return LLVMBuildICmp(e->builder, test, left, right, "");
}

static inline LLVMValueRef polly_slot_get(const struct polly_emitter *e,
                                          LLVMValueRef slot) {
  return LLVMBuildLoad2(e->builder, e->i64, slot, "");
}

/* Returns `value`. */
static inline LLVMValueRef polly_slot_set(const struct polly_emitter *e,
                                          LLVMValueRef slot,
                                          LLVMValueRef value) {
  LLVMBuildStore(e->builder, value, slot);
  return value;
}

static inline LLVMValueRef polly_slot_new(const struct polly_emitter *e,
                                          LLVMValueRef value) {
  LLVMValueRef slot = polly_stack_slot(e, e->i64);
  polly_slot_set(e, slot, value);
  return slot;
}

/* Calls `int name(void)`, and widens the answer to i64. */
static inline LLVMValueRef polly_ask(const struct polly_emitter *e,
                                     const char *name) {
  return LLVMBuildSExt(e->builder,
                       polly_call_library(e->builder, name, e->i32, NULL, 0),
                       e->i64, "");
}

/* Waiting.c. A word is the address of an i64. */
LLVMValueRef polly_line_word(const struct polly_emitter *e, LLVMValueRef lines,
                             LLVMValueRef line, int word);
LLVMValueRef polly_team_word(const struct polly_emitter *e,
                             enum polly_line line);
LLVMValueRef polly_word_acquire(const struct polly_emitter *e,
                                LLVMValueRef word);
void polly_word_release(const struct polly_emitter *e, LLVMValueRef word,
                        LLVMValueRef value);
/* Returns the old value. */
LLVMValueRef polly_word_add(const struct polly_emitter *e, LLVMValueRef word,
                            LLVMValueRef value);
/* Threads that have to share cores do not spin. */
void polly_wait_prepare(const struct polly_emitter *e, LLVMValueRef is_crowded);
/* Code between these two is repeated until `is_over`. Whoever makes that true
 * must then ring the line. */
struct polly_wait {
  LLVMValueRef spins, asked;
};
struct polly_wait polly_wait_begin(const struct polly_emitter *e);
void polly_wait_until(const struct polly_emitter *e, struct polly_wait wait,
                      LLVMValueRef line, LLVMValueRef is_over);
void polly_line_ring(const struct polly_emitter *e, LLVMValueRef line);
/* Arrives, and waits until the line has counted that many. */
void polly_team_meet(const struct polly_emitter *e, enum polly_line line,
                     LLVMValueRef arrivals);

/* Startup.c. Both are i1: may a call use threads, and is it the first? */
struct polly_startup {
  LLVMValueRef is_due, is_first;
};
/* For a call with `work` cycles, which is enough for threads that exist. */
struct polly_startup polly_startup_weigh(const struct polly_emitter *e,
                                         LLVMValueRef work);
/* An i1: is this the process that starts them, or that has? */
LLVMValueRef polly_startup_owns_threads(const struct polly_emitter *e);
/* How many threads to ask libgomp for. */
LLVMValueRef polly_startup_crowd(const struct polly_emitter *e,
                                 LLVMValueRef is_first, LLVMValueRef usual);
/* For all of a team: those on the caller's core move to another. */
void polly_startup_spread(const struct polly_emitter *e, LLVMValueRef is_first);

/* Sharing.c: who runs a tile, and who waits for whom. */
void polly_team_prepare(struct polly_emitter *e);
/* Around the loop of a shared tile. Returns its step, at most `size`. */
LLVMValueRef polly_sharing_begin(struct polly_emitter *e,
                                 const struct polly_node *tile,
                                 LLVMValueRef first, LLVMValueRef last,
                                 LLVMValueRef size);
void polly_sharing_end(struct polly_emitter *e, const struct polly_node *tile);
/* The step for the turn that begins at `first`: at least the loop's own. */
LLVMValueRef polly_turn_step(const struct polly_emitter *e,
                             const struct polly_node *tile, LLVMValueRef first,
                             LLVMValueRef last, LLVMValueRef step);
/* Around its body, for the values up to `end`. */
struct polly_detour polly_turn_begin(struct polly_emitter *e,
                                     const struct polly_node *tile,
                                     LLVMValueRef end);
void polly_turn_end(struct polly_emitter *e, const struct polly_node *tile,
                    LLVMValueRef end, struct polly_detour turn);

/* Threads.c: runs the plan on as many threads as its work is worth. */
void polly_emit_with_threads(struct polly_emitter *e,
                             LLVMBasicBlockRef give_up);

/* Helper.c: a new function like the emitter's own, and an emitter at its start.
 */
struct polly_emitter polly_helper_begin(const struct polly_emitter *e,
                                        const char *suffix,
                                        LLVMTypeRef *parameters, int count);
/* Ends the helper. Returns a frame with the values that it uses from outside,
 * which it expects as its last argument. */
LLVMValueRef polly_helper_end(const struct polly_emitter *e,
                              const struct polly_emitter *helper);

/* OpenMP.c: the calls of the runtime. */
LLVMValueRef polly_openmp_limit(const struct polly_emitter *e);
LLVMValueRef polly_openmp_cores(const struct polly_emitter *e);
/* Calls `body(thread, size, frame)` on `size` threads, at most `wanted`. */
struct polly_task {
  LLVMValueRef body, frame, wanted, lines, is_first;
};
void polly_openmp_run(const struct polly_emitter *e, struct polly_task task);

/* Loops.c: the place for amounts, and the plan's loops. */
void polly_emit_setup(struct polly_emitter *e);
void polly_emit_loops(struct polly_emitter *e);
/* Both, with scratch memory, for a plan without threads. */
void polly_emit_serial(struct polly_emitter *e, LLVMBasicBlockRef give_up);

#endif
