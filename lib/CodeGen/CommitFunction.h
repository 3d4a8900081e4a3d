/* The function that holds a region's new code. It is first built as a draft
 * that uses the caller's values directly, and then given parameters for them.
 */
#ifndef POLLY_CODEGEN_COMMIT_FUNCTION_H
#define POLLY_CODEGEN_COMMIT_FUNCTION_H
#include "polly/Arena.h"
#include <llvm-c/Core.h>

struct outlined {
  LLVMValueRef function; /* returns an i1: did the new code run? */
  POLLY_LIST(LLVMValueRef) arguments;
};

LLVMValueRef polly_draft_function(struct polly_arena *arena,
                                  LLVMValueRef caller);
/* Deletes `draft`. */
struct outlined polly_outline(struct polly_arena *arena, LLVMValueRef draft,
                              LLVMValueRef caller);

/* Calls the C library's `name`, with at most three arguments. */
LLVMValueRef polly_call_library(LLVMBuilderRef builder, const char *name,
                                LLVMTypeRef result, LLVMValueRef *arguments,
                                unsigned count);

/* Turns intrinsics such as llvm.log into the calls that they would become.
 * LLVM would move them past their guards, where they may set errno. */
void polly_pin_libm_calls(struct polly_arena *arena, LLVMValueRef function);

/* Says that `caller` has new code, and takes back what that makes untrue. */
void polly_mark_optimized(LLVMValueRef caller);

#endif
