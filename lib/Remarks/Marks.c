#include "polly/Marks.h"
#include "Place.h"
#include "polly/Analyses.h"
#include <string.h>

static bool is_text(LLVMValueRef pointer, const char *text) {
  while (LLVMIsAConstantExpr(pointer))
    pointer = LLVMGetOperand(pointer, 0);
  LLVMValueRef bytes =
      LLVMIsAGlobalVariable(pointer) ? LLVMGetInitializer(pointer) : NULL;
  size_t length = 0;
  if (!LLVMIsAConstantDataArray(bytes) || !LLVMIsConstantString(bytes))
    return false;
  const char *found = LLVMGetAsString(bytes, &length);
  return length == strlen(text) + 1 && !memcmp(found, text, length);
}

/* An entry of llvm.global.annotations starts with the function, perhaps cast,
 * and the text. */
static bool has_entry(LLVMValueRef function, const char *annotation) {
  for (LLVMUseRef use = LLVMGetFirstUse(function); use;
       use = LLVMGetNextUse(use)) {
    LLVMValueRef user = LLVMGetUser(use);
    if (LLVMIsAConstantExpr(user)
            ? has_entry(user, annotation)
            : LLVMIsAConstantStruct(user) && LLVMGetNumOperands(user) > 3 &&
                  is_text(LLVMGetOperand(user, 1), annotation))
      return true;
  }
  return false;
}

bool polly_is_annotated(LLVMValueRef function, const char *annotation) {
  return LLVMGetNamedGlobal(LLVMGetGlobalParent(function),
                            "llvm.global.annotations") &&
         has_entry(function, annotation);
}

bool polly_is_in_skipped_loop(struct polly_host *host, LLVMBasicBlockRef loop) {
  while ((loop = polly_ir_parent_loop(host, loop))) {
    LLVMValueRef option =
        polly_loop_option(loop, "llvm.loop.distribute.enable");
    if (option && LLVMGetNumOperands(option) > 1 &&
        LLVMIsNull(LLVMGetOperand(option, 1)))
      return true;
  }
  return false;
}
