/* The last changes to new code, and to the functions that lead to it. */
#ifndef POLLY_CALLERS_H
#define POLLY_CALLERS_H
#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

/* Takes back what LLVM has inferred of them, which only a pass over the module
 * may do. Otherwise a link step that inlines the program's own malloc keeps its
 * state in registers across them. False if there are none. */
bool polly_weaken_callers(LLVMModuleRef module);

/* Tells the back end what holds on the way to each call of new code. False if
 * there is nothing to tell. */
bool polly_restate_guards(LLVMModuleRef module);
struct polly_host;
void polly_restate_guards_for_vectorizer(struct polly_host *host);

/* Readies new code for the back end. False for any other function. */
bool polly_freeze_bases(struct polly_host *host);

LLVM_C_EXTERN_C_END
#endif
