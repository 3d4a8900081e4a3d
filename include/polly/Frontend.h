/* What must be taken from the IR while it is as the front end made it. */
#ifndef POLLY_FRONTEND_H
#define POLLY_FRONTEND_H
#include <llvm-c/Core.h>

LLVM_C_EXTERN_C_BEGIN

/* At the start of the host's pipeline: carries the user's marks over to loops,
 * and gives variables their names if remarks will need them. Neither changes
 * the code. */
void polly_frontend_begin(LLVMModuleRef module);

/* At its end: takes those names away again. */
void polly_frontend_end(LLVMModuleRef module);

LLVM_C_EXTERN_C_END
#endif
