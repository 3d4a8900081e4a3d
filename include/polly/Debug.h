/* What names and remarks need of debug information beyond LLVM's C API. A
 * location is a DILocation. */
#ifndef POLLY_DEBUG_H
#define POLLY_DEBUG_H
#include <llvm-c/Core.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

/* A source variable that holds a value, or lives at it. */
struct polly_variable {
  const char *name;
  unsigned line;
  LLVMMetadataRef location;
  bool is_part; /* the value is only one of its members */
};
/* Finds at most `room` of them. */
int polly_debug_variables(LLVMValueRef value, struct polly_variable *found,
                          int room);

/* The name of the source function that `location` is in. */
const char *polly_debug_function(LLVMMetadataRef location);

/* Did clang make it? Its columns point at the very name that is read. */
bool polly_debug_is_from_clang(LLVMMetadataRef location);

/* Was it compiled with -g, rather than with lines alone? */
bool polly_debug_has_variables(LLVMMetadataRef location);

/* Says that a variable lives in an alloca, or has the value of another
 * instruction, which must not end its block. */
void polly_debug_declare(LLVMValueRef value, const char *name, unsigned line);
/* Takes back all that came of that. */
void polly_debug_undeclare(LLVMValueRef function);

LLVM_C_EXTERN_C_END
#endif
