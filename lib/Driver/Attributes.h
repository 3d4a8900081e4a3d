/* Reading a function's attributes, and its module, by name. */
#ifndef POLLY_DRIVER_ATTRIBUTES_H
#define POLLY_DRIVER_ATTRIBUTES_H
#include <llvm-c/Core.h>
#include <stdbool.h>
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

/* Is `function` compiled along with a body for the function called `name`? */
static inline bool polly_module_defines(LLVMValueRef function,
                                        const char *name) {
  LLVMValueRef other =
      LLVMGetNamedFunction(LLVMGetGlobalParent(function), name);
  return other && !LLVMIsDeclaration(other);
}

#endif
