/* What the tool that loaded us offers while we work on one function. */
#ifndef POLLY_HOST_H
#define POLLY_HOST_H
#include "polly/Target.h"
#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

struct polly_host;

LLVMValueRef polly_host_function(const struct polly_host *host);

/* Drops every analysis of the function. Call it after changing the IR: handles
 * that came from an analysis die here. */
void polly_host_invalidate(struct polly_host *host);

/* Runs `pipeline`, function passes in opt's -passes syntax, on `function`,
 * which is the host's own or a new one in the same module. */
void polly_host_run_passes(struct polly_host *host, LLVMValueRef function,
                           const char *pipeline);

struct polly_remark {
  enum polly_remark_kind {
    POLLY_REMARK_PASSED,
    POLLY_REMARK_MISSED,
    POLLY_REMARK_ANALYSIS,
  } kind;
  const char *pass; /* what -Rpass matches; a string literal */
  const char *name; /* the key in optimization records */
  /* An instruction, or the header of a loop, which stands for the line where
   * the loop starts. */
  LLVMValueRef at;
  const char *text;
};
void polly_host_remark(struct polly_host *host,
                       const struct polly_remark *remark);

/* What LLVM knows of the machine that the function is compiled for. */
struct polly_machine {
  int vector_bits; /* the width that LLVM's own vectorizer uses; 0: none */
  int vector_registers, scalar_registers;
  bool has_allocator; /* malloc and free are the C library's */
};
struct polly_machine polly_host_machine(struct polly_host *host);

/* The machine as the planner sees it, after the -polly-target-* flags. */
struct polly_target polly_target_describe(struct polly_host *host);

LLVM_C_EXTERN_C_END
#endif
