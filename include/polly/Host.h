/* What the tool that loaded us offers while we work on one function. */
#ifndef POLLY_HOST_H
#define POLLY_HOST_H
#include "polly/Target.h"
#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

struct polly_host;
struct polly_pipeline;

LLVMValueRef polly_host_function(const struct polly_host *host);

/* Drops every analysis of the function. Call it after changing the IR: handles
 * that came from an analysis die here. */
void polly_host_invalidate(struct polly_host *host);

bool polly_host_has_loops(struct polly_host *host);

/* Leaves only the allocas in the entry block; the rest moves to ENTRY.split. */
void polly_host_split_entry(struct polly_host *host);

/* A copy of the module that defines only the function, the functions that we
 * made for it, and variables. The caller disposes of it. */
LLVMModuleRef polly_host_extract(struct polly_host *host);

/* Runs `pipeline`, function passes in opt's -passes syntax, on `function`,
 * which is the host's own or a new one in the same module. */
void polly_host_run_passes(struct polly_host *host, LLVMValueRef function,
                           const char *pipeline);

struct polly_argument {
  const char *key, *value;
};
struct polly_arguments {
  const struct polly_argument *at;
  int count;
};

struct polly_remark {
  enum polly_remark_kind {
    POLLY_REMARK_PASSED,
    POLLY_REMARK_MISSED,
    POLLY_REMARK_ANALYSIS,
    POLLY_REMARK_WARNING, /* shown unasked; clang's -Wpass-failed */
  } kind;
  const char *pass; /* what -Rpass matches; a string literal */
  const char *name; /* the key in optimization records */
  LLVMBasicBlockRef block;
  LLVMMetadataRef location; /* may be NULL */
  /* The values of the first make up the text. Records get both. */
  struct polly_arguments shown, recorded;
};
void polly_host_remark(struct polly_host *host,
                       const struct polly_remark *remark);

/* Would a remark of that pass be shown or recorded? */
bool polly_host_wants_remarks(LLVMModuleRef module, const char *pass);

/* True only the first time that it is given `key` for this module. */
bool polly_host_first_time(struct polly_host *host, const char *key);

/* Fails the compilation: the host exits with status 1, now or at its end. */
void polly_host_error(struct polly_host *host, const char *text);

/* How the IR refers to `value`: "%n", "%4", "@a". Give it to
 * LLVMDisposeMessage. */
char *polly_host_operand(LLVMValueRef value);

/* Writes to stderr if `errors`, else to stdout, through the host's own streams,
 * so that output keeps its order. */
void polly_host_print(const char *text, bool errors);

/* Opens a viewer on a graph in the dot language. */
void polly_host_show_graph(const char *graph);

/* The steps that earlier passes applied to the function's models. It empties
 * when the IR changes. */
struct polly_pipeline *polly_host_history(struct polly_host *host);

/* What LLVM knows of the machine that the function is compiled for. */
struct polly_machine {
  int vector_bits; /* the width that LLVM's own vectorizer uses */
  int vector_registers, scalar_registers;
  bool masks_bytes, masks_words; /* masked stores of i8, of i32 */
  bool has_fma;
  bool orders_reductions; /* LLVM vectorizes sums that must keep their order */
  bool has_allocator;     /* malloc and free are the C library's */
  bool is_gpu;
};
struct polly_machine polly_host_machine(struct polly_host *host);

/* The machine as the planner sees it, after the -polly-target-* flags. */
struct polly_target polly_target_describe(struct polly_host *host);

LLVM_C_EXTERN_C_END
#endif
