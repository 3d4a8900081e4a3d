/* Calls from new code to the C library and the OpenMP runtimes. */
#include "CommitFunction.h"
#include <string.h>

static LLVMValueRef global_named(LLVMModuleRef module, const char *name) {
  LLVMValueRef found = LLVMGetNamedFunction(module, name);
  found = found ? found : LLVMGetNamedGlobal(module, name);
  return found ? found : LLVMGetNamedGlobalAlias(module, name, strlen(name));
}

/* A file's own `static` of that name gives way, and gets a suffix. */
LLVMValueRef polly_library_function(LLVMModuleRef module, const char *name,
                                    LLVMTypeRef type) {
  LLVMValueRef known = global_named(module, name);
  if (known && LLVMGetLinkage(known) != LLVMInternalLinkage)
    return LLVMConstBitCast(
        known,
        LLVMPointerType(type, LLVMGetPointerAddressSpace(LLVMTypeOf(known))));
  if (known)
    LLVMSetValueName2(known, "", 0);
  LLVMValueRef function = LLVMAddFunction(module, name, type);
  if (known)
    LLVMSetValueName2(known, name, strlen(name));
  return function;
}

LLVMValueRef polly_call_library(LLVMBuilderRef builder, const char *name,
                                LLVMTypeRef result, LLVMValueRef *arguments,
                                unsigned count) {
  LLVMModuleRef module =
      LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  LLVMTypeRef types[4];
  for (unsigned i = 0; i < count; i++)
    types[i] = LLVMTypeOf(arguments[i]);
  LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
  return LLVMBuildCall2(builder, type,
                        polly_library_function(module, name, type), arguments,
                        count, "");
}

static LLVMTypeRef errno_type(LLVMBuilderRef builder) {
  LLVMValueRef block = LLVMBasicBlockAsValue(LLVMGetInsertBlock(builder));
  return LLVMInt32TypeInContext(LLVMGetTypeContext(LLVMTypeOf(block)));
}

static LLVMValueRef errno_address(LLVMBuilderRef builder) {
  return polly_call_library(builder, "__errno_location",
                            LLVMPointerType(errno_type(builder), 0), NULL, 0);
}

LLVMValueRef polly_errno(LLVMBuilderRef builder) {
  LLVMValueRef value =
      LLVMBuildLoad2(builder, errno_type(builder), errno_address(builder), "");
  LLVMSetVolatile(value, true);
  return value;
}

void polly_set_errno(LLVMBuilderRef builder, LLVMValueRef value) {
  LLVMSetVolatile(LLVMBuildStore(builder, value, errno_address(builder)), true);
}

LLVMValueRef polly_call_keeping_errno(LLVMBuilderRef builder, const char *name,
                                      LLVMTypeRef result,
                                      LLVMValueRef argument) {
  LLVMValueRef saved = polly_errno(builder);
  LLVMValueRef value = polly_call_library(builder, name, result, &argument, 1);
  polly_set_errno(builder, saved);
  return value;
}

static const char *libm_name(struct polly_arena *arena, LLVMValueRef call) {
  static const char *const names[] = {"acos", "asin", "cos",   "cosh", "exp",
                                      "exp2", "log",  "log10", "log2", "pow",
                                      "sin",  "sinh", "tan"};
  size_t length;
  const char *own = LLVMGetValueName2(LLVMGetCalledValue(call), &length);
  for (size_t i = 0; i < POLLY_LENGTH(names); i++)
    for (int single = 0; single < 2; single++)
      if (strcmp(own, polly_arena_printf(arena, "llvm.%s.f%d", names[i],
                                         64 >> single)) == 0)
        return polly_arena_printf(arena, "%s%s", names[i], single ? "f" : "");
  return NULL;
}

void polly_pin_libm_calls(struct polly_arena *arena, LLVMValueRef function) {
  LLVMBuilderRef builder =
      LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(function)));
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
         at = LLVMGetNextInstruction(at)) {
      const char *name = LLVMIsAIntrinsicInst(at) ? libm_name(arena, at) : NULL;
      if (!name)
        continue;
      LLVMPositionBuilderBefore(builder, at);
      LLVMValueRef call = polly_call_library(
          builder, name, LLVMTypeOf(at),
          (LLVMValueRef[]){LLVMGetOperand(at, 0), LLVMGetOperand(at, 1)},
          LLVMGetNumArgOperands(at));
      polly_add_attribute(call, "nobuiltin");
      LLVMReplaceAllUsesWith(at, call);
      LLVMInstructionEraseFromParent(at);
      at = call;
    }
  LLVMDisposeBuilder(builder);
}
