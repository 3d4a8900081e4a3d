/* The function that holds a region's new code. It is first built as a draft
 * that uses the caller's values directly, and then given parameters for them.
 */
#ifndef POLLY_CODEGEN_COMMIT_FUNCTION_H
#define POLLY_CODEGEN_COMMIT_FUNCTION_H
#include "polly/Arena.h"
#include <llvm-c/Core.h>
#include <stdbool.h>

struct outlined {
  LLVMValueRef function; /* returns an i1: did the new code run? */
  POLLY_LIST(LLVMValueRef) arguments;
};

LLVMValueRef polly_draft_function(struct polly_arena *arena,
                                  LLVMValueRef caller);
/* Deletes `draft`. */
struct outlined polly_outline(struct polly_arena *arena, LLVMValueRef draft,
                              LLVMValueRef caller);
LLVMValueRef polly_call_outlined(struct polly_arena *arena,
                                 LLVMBuilderRef builder,
                                 const struct outlined *outlined);

bool polly_belongs_to(LLVMValueRef value, LLVMValueRef function);

/* One operand that is to become a parameter. */
struct foreign {
  LLVMValueRef user;
  int operand, argument;
};
typedef POLLY_LIST(struct foreign) foreign_list;

/* Lists in `outlined` each operand for which `is_wanted(operand, owner)`. */
foreign_list polly_find_arguments(struct polly_arena *arena, LLVMValueRef draft,
                                  bool (*is_wanted)(LLVMValueRef, LLVMValueRef),
                                  LLVMValueRef owner,
                                  struct outlined *outlined);

/* Attributes.c. Copies either `all`, or those that say how to compile code. */
void polly_copy_attributes(struct polly_arena *arena, LLVMValueRef to,
                           LLVMValueRef from, bool all);
/* To a function or a call. */
void polly_add_attribute(LLVMValueRef value, const char *name);
/* Says that `caller` has new code, and takes back what that makes untrue. */
void polly_mark_optimized(LLVMValueRef caller);

/* Library.c */
LLVMValueRef polly_library_function(LLVMModuleRef module, const char *name,
                                    LLVMTypeRef type);
/* Calls the C library's `name`, with at most four arguments. */
LLVMValueRef polly_call_library(LLVMBuilderRef builder, const char *name,
                                LLVMTypeRef result, LLVMValueRef *arguments,
                                unsigned count);
/* These three need a C library that has __errno_location. */
LLVMValueRef polly_errno(LLVMBuilderRef builder);
void polly_set_errno(LLVMBuilderRef builder, LLVMValueRef value);
/* For malloc and free, which may set errno even when they succeed. */
LLVMValueRef polly_call_keeping_errno(LLVMBuilderRef builder, const char *name,
                                      LLVMTypeRef result,
                                      LLVMValueRef argument);

/* Turns intrinsics such as llvm.log into the calls that they would become.
 * LLVM would move them past their guards, where they may set errno. */
void polly_pin_libm_calls(struct polly_arena *arena, LLVMValueRef function);

#endif
