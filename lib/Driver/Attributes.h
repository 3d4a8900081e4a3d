/* Reading a function's attributes, and its module, by name. */
#ifndef POLLY_DRIVER_ATTRIBUTES_H
#define POLLY_DRIVER_ATTRIBUTES_H
#include <limits.h>
#include <llvm-c/Core.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

/* For the attributes that LLVM defines, such as optnone. */
static inline bool polly_has_attribute(LLVMValueRef function,
                                       const char *name) {
  return LLVMGetEnumAttributeAtIndex(
      function, LLVMAttributeFunctionIndex,
      LLVMGetEnumAttributeKindForName(name, strlen(name)));
}

/* The value of a quoted attribute, or NULL if the function does not have it. */
static inline const char *polly_attribute_text(LLVMValueRef function,
                                               const char *name) {
  LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(
      function, LLVMAttributeFunctionIndex, name, strlen(name));
  if (!attribute)
    return NULL;
  unsigned length = 0;
  const char *text = LLVMGetStringAttributeValue(attribute, &length);
  return length ? text : "";
}

static inline bool polly_is_for_x86_64(LLVMValueRef function) {
  const char *triple = LLVMGetTarget(LLVMGetGlobalParent(function));
  return strncmp(triple, "x86_64", strlen("x86_64")) == 0;
}

/* On x86, this decides in which registers the widest vectors are passed. */
static inline long polly_legal_vector_bits(LLVMValueRef function) {
  const char *bits = polly_attribute_text(function, "min-legal-vector-width");
  return bits ? strtol(bits, NULL, 0) : LONG_MAX;
}

/* Is `function` compiled along with a body for the function called `name`? */
static inline bool polly_module_defines(LLVMValueRef function,
                                        const char *name) {
  LLVMValueRef other =
      LLVMGetNamedFunction(LLVMGetGlobalParent(function), name);
  return other && !LLVMIsDeclaration(other);
}

#endif
