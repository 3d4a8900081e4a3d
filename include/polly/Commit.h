/* Putting a plan's code in front of the region that it replaces. */
#ifndef POLLY_COMMIT_H
#define POLLY_COMMIT_H
#include "polly/Topic.h"

struct polly_commit_settings {
  /* Should the program say on stderr which code it takes: at each visit, or in
   * sum at exit? */
  bool traces, counts_runs;
  struct polly_sources *sources; /* for the names in that */
  int number;                    /* of the region in its function, from 1 */
  polly_topic_list *topics;      /* gets those of the check */
};

/* Returns the new function that holds the check and the plan's loops. On
 * failure, returns NULL and leaves the module as it was. Regions of one
 * detection may be committed in any order; after the first success, the
 * host's analyses of the function are stale and are not used here. */
LLVMValueRef polly_commit(const struct polly_region *region,
                          const struct polly_plan *plan,
                          const struct polly_target *target,
                          const struct polly_commit_settings *settings);

/* Call it after the function's last commit, and before anything else looks at
 * the function: hands the values that new code leaves behind to their users. */
void polly_commit_finish(const struct polly_detection *detection);

/* Keeps LLVM from rounding new code in other ways for what it knows of its
 * operands. `function` must have its variables in registers. */
void polly_hide_constants(struct polly_arena *arena, LLVMValueRef function);

#endif
