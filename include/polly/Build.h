/* The instructions that LLVM-C cannot build alike on every host. */
#ifndef POLLY_BUILD_H
#define POLLY_BUILD_H
#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

/* `address` is one pointer, or a vector of them for a gather or a scatter.
 * Lanes that are off read as zero. */
LLVMValueRef polly_build_masked_load(LLVMBuilderRef builder, LLVMTypeRef type,
                                     LLVMValueRef address, unsigned alignment,
                                     LLVMValueRef mask);
LLVMValueRef polly_build_masked_store(LLVMBuilderRef builder,
                                      LLVMValueRef value, LLVMValueRef address,
                                      unsigned alignment, LLVMValueRef mask);

/* Wrap, exactness and fast-math flags. `to` may have folded to a constant. */
void polly_copy_flags(LLVMValueRef from, LLVMValueRef to);

/* Has `function` called when the program exits or its library is unloaded. */
void polly_build_destructor(LLVMValueRef function);

LLVM_C_EXTERN_C_END
#endif
