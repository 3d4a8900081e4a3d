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

/* Does the function have lines but no variables, as with -Rpass but no -g? */
bool polly_debug_has_only_lines(LLVMValueRef function);

/* In such a function, says that a variable lives in the alloca `slot`. */
void polly_debug_declare(LLVMValueRef slot, const char *name, unsigned line);
/* Takes back all that came of that. */
void polly_debug_undeclare(LLVMValueRef function);

LLVM_C_EXTERN_C_END
#endif
