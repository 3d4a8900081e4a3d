/* What the user says to us in the source. */
#ifndef POLLY_MARKS_H
#define POLLY_MARKS_H
#include <llvm-c/Core.h>
#include <stdbool.h>

/* For __attribute__((annotate(...))) on a function. */
#define POLLY_SKIP_ANNOTATION "polly.skip"
#define POLLY_EXPECT_ANNOTATION "polly.expect"
bool polly_is_annotated(LLVMValueRef function, const char *annotation);

struct polly_host;

/* Does `#pragma clang loop distribute(disable)` stand on a loop around this
 * one? */
bool polly_is_in_skipped_loop(struct polly_host *host, LLVMBasicBlockRef loop);

#endif
