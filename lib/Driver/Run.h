/* One pipeline on one function. */
#ifndef POLLY_DRIVER_RUN_H
#define POLLY_DRIVER_RUN_H
#include "Driver.h"

struct opened {
  LLVMValueRef call;
  LLVMBasicBlockRef rest; /* of its block */
};

/* An attempt at a loop with calls. */
struct trial {
  struct polly_opening opening;
  POLLY_LIST(struct opened) calls;
  struct polly_table around; /* the origins of the loops around those */
};

struct hidden {
  LLVMValueRef instruction, *operands;
  LLVMValueRef anchor, stand_in; /* in its place, and for its value */
};

/* What it takes to undo the splitting of structures. */
struct splitting {
  POLLY_LIST(struct hidden) hidden;
  POLLY_LIST(LLVMValueRef) made;
};

struct run {
  const struct polly_pipeline *pipeline;
  struct polly_host *host;
  struct polly_arena *arena;
  struct polly_reporter reporter;
  struct polly_detection detection;
  struct polly_target target;
  POLLY_LIST(struct polly_job) jobs;
  polly_sequel_list sequels; /* for the next round */
  int rounds_left;
  const struct trial *trial; /* if so, only its loop is modelled */
};

/* Run.c and Calls.c. Did the IR change? */
bool polly_work_in_rounds(struct run *run);
bool polly_work_through_calls(struct run *run);
/* Does the job's plan tile, jam or vectorize a loop around an opened call? */
bool polly_reorders_calls(const struct run *run, const struct polly_job *job);

/* Arguments.c. */
void polly_pass_arguments(struct run *run, struct opened opened,
                          struct trial *trial);

/* Structures.c. */
struct splitting polly_split_structures(const struct run *run);
void polly_settle_structures(const struct run *run,
                             const struct splitting *done, bool stay_split);

/* Generate.c: commits each job that has a plan. Did the IR change? */
bool polly_generate_code(struct run *run);

#endif
