/* Making the program say which code it took. */
#ifndef POLLY_CODEGEN_TRACE_H
#define POLLY_CODEGEN_TRACE_H
#include "polly/Commit.h"

/* Outcome 0 is that the new code ran, and 1 + i that topic i did not hold. */
struct polly_trace {
  const struct polly_commit_settings *settings;
  struct polly_arena *arena;
  LLVMBuilderRef builder;
  const char *function, *title;
  POLLY_LIST(const char *) failures; /* by outcome; NULL if it cannot occur */
  bool has_versions; /* others may stand between this and the original */
  LLVMValueRef counts;
};

struct polly_trace
polly_trace_begin(const struct polly_commit_settings *settings,
                  const struct polly_speaker *speaker, polly_topic_list topics,
                  LLVMBuilderRef builder);

/* At the builder, prints or counts `outcome`, an i32. */
void polly_trace_visit(const struct polly_trace *trace, LLVMValueRef outcome);

#endif
