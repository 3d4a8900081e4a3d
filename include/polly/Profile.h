/* What -fprofile-use and its kin say about the function. */
#ifndef POLLY_PROFILE_H
#define POLLY_PROFILE_H
#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

struct polly_host;

/* Do LLVM's own passes optimize this block for size, given the profile? */
bool polly_profile_is_cold(struct polly_host *host, LLVMBasicBlockRef block);

LLVM_C_EXTERN_C_END
#endif
