/* What new code changes for the functions that lead to it. */
#ifndef POLLY_CALLERS_H
#define POLLY_CALLERS_H
#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

/* Takes back what LLVM has inferred of them, which only a pass over the module
 * may do. Otherwise a link step that inlines the program's own malloc keeps its
 * state in registers across them. False if there are none. */
bool polly_weaken_callers(LLVMModuleRef module);

LLVM_C_EXTERN_C_END
#endif
