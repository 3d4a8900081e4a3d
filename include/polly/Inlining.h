/* Putting a copy of a callee's body behind a call, and taking it out again. */
#ifndef POLLY_INLINING_H
#define POLLY_INLINING_H
#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

/* The attribute of a call that its body stands in for. */
#define POLLY_OPENED_MARK "polly.opened"

/* Could LLVM inline `call`, with no change to its function but new blocks? */
bool polly_ir_may_open(LLVMValueRef call);

/* Puts the body into new blocks, which lie between that of `call` and the one
 * that is returned, and gives its value to the users of `call`. */
LLVMBasicBlockRef polly_ir_open(LLVMValueRef call);

/* Undoes that exactly. The call that was opened last is closed first. */
void polly_ir_close(LLVMValueRef call, LLVMBasicBlockRef rest);

LLVM_C_EXTERN_C_END
#endif
