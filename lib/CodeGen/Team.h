/* What the files that emit threads share. */
#ifndef POLLY_TEAM_H
#define POLLY_TEAM_H
#include "Emitter.h"

/* The words through which threads talk. Each has a line of its own, which is
 * long enough for cores that fetch cache lines in pairs. All start as zero. */
enum { POLLY_LINE_BYTES = 128 };
enum polly_line {
  POLLY_LINE_ARRIVALS, /* at barriers, since the start */
  POLLY_LINE_TICKETS,  /* tiles taken under dynamic scheduling */
  POLLY_LINE_ERRNO,
  POLLY_LINE_RAISED,   /* floating-point exceptions */
  POLLY_LINE_PROGRESS, /* one for each thread */
};

/* One thread's view of its team. All are i64, or slots that hold one. */
struct polly_team {
  LLVMValueRef thread, size, lines;
  /* Slots. Every thread counts every tile and stage, its own or not. */
  LLVMValueRef arrivals, ticket, own_ticket, stage;
  /* In a dealt tile: into how many parts the next one should cut it. */
  LLVMValueRef parts;
  const struct polly_node *phase;
};

/* Sharing.c: who runs a tile, and who waits for whom. */
void polly_team_prepare(struct polly_emitter *e);
/* The address of an i64. */
LLVMValueRef polly_line_word(const struct polly_emitter *e, LLVMValueRef lines,
                             LLVMValueRef line, int word);
/* Around the loop of a shared tile. Returns its step, at most `size`. */
LLVMValueRef polly_sharing_begin(struct polly_emitter *e,
                                 const struct polly_node *tile,
                                 LLVMValueRef first, LLVMValueRef last,
                                 LLVMValueRef size);
void polly_sharing_end(struct polly_emitter *e, const struct polly_node *tile);
/* Around its body, for the values up to `end`. */
struct polly_detour polly_turn_begin(struct polly_emitter *e,
                                     const struct polly_node *tile,
                                     LLVMValueRef end);
void polly_turn_end(struct polly_emitter *e, const struct polly_node *tile,
                    LLVMValueRef end, struct polly_detour turn);

/* Threads.c: runs the plan on as many threads as its work is worth. */
void polly_emit_with_threads(struct polly_emitter *e,
                             LLVMBasicBlockRef give_up);
/* A new function like the emitter's own, and an emitter at its start. */
struct polly_emitter polly_helper_begin(const struct polly_emitter *e,
                                        const char *suffix,
                                        LLVMTypeRef *parameters, int count);
/* Ends the helper. Returns a frame with the values that it uses from outside,
 * which it expects as its last argument. */
LLVMValueRef polly_helper_end(const struct polly_emitter *e,
                              const struct polly_emitter *helper);

/* OpenMP.c: the calls of the runtime. */
LLVMValueRef polly_openmp_limit(const struct polly_emitter *e);
/* Calls `body(thread, size, frame)` on `size` threads, at most `wanted`. */
void polly_openmp_run(const struct polly_emitter *e, LLVMValueRef body,
                      LLVMValueRef frame, LLVMValueRef wanted,
                      LLVMValueRef lines);

/* Loops.c: the place for amounts, and the plan's loops. */
void polly_emit_setup(struct polly_emitter *e);
void polly_emit_loops(struct polly_emitter *e);

#endif
