#include "Hints.h"
#include "../Analysis/Instruction.h"
#include "polly/Analyses.h"
#include <llvm-c/Target.h>
#include <string.h>

static bool starts_with(const char *text, const char *start) {
  return !strncmp(text, start, strlen(start));
}

static bool manages_memory(const char *symbol) {
  static const char *const names[] = {"malloc", "calloc", "realloc", "free",
                                      "aligned_alloc"};
  static const char *const operators[] = {"_Znw", "_Zna", "_Zdl", "_Zda"};
  bool found = false;
  for (size_t i = 0; i < POLLY_LENGTH(names); i++)
    found |= !strcmp(symbol, names[i]);
  for (size_t i = 0; i < POLLY_LENGTH(operators); i++)
    found |= starts_with(symbol, operators[i]);
  return found;
}

static const char *hint_for_call(struct polly_host *host, LLVMValueRef call) {
  static const char move[] = "move it out of the nest";
  LLVMValueRef callee = LLVMGetCalledValue(call);
  if (!LLVMIsAFunction(callee))
    return LLVMIsAInlineAsm(callee)
               ? move
               : "call the function by its name, so that it can be inlined";
  size_t length = 0;
  const char *symbol = LLVMGetValueName2(callee, &length);
  if (manages_memory(symbol))
    return "allocate before the nest, and free after it";
  if (starts_with(symbol, "_FortranA") && !starts_with(symbol, "_FortranAio"))
    return "write the array operation as do loops";
  if (!LLVMIsDeclaration(callee))
    return "if it only computes, have it inlined with always_inline; otherwise "
           "move it out of the nest";
  if (polly_ir_is_library_call(host, call) || LLVMGetIntrinsicID(callee) ||
      LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind)
    return move;
  return "if it only computes from its arguments, declare it "
         "__attribute__((const)); otherwise move it out of the nest";
}

/* NULL unless the pointer comes from a choice or from the iteration before. */
static const char *hint_for_pointer(struct polly_host *host,
                                    LLVMValueRef access) {
  LLVMModuleRef module = LLVMGetGlobalParent(polly_host_function(host));
  LLVMValueRef root =
      polly_root(LLVMGetModuleDataLayout(module),
                 LLVMGetOperand(access, LLVMIsAStoreInst(access) ? 1 : 0))
          .pointer;
  if (!LLVMIsAPHINode(root) && !LLVMIsASelectInst(root))
    return NULL;
  LLVMBasicBlockRef block = LLVMGetInstructionParent(root);
  return LLVMIsAPHINode(root) && polly_ir_loop_of(host, block) == block
             ? "subscript a pointer that stays fixed, rather than moving it"
             : "let the tests choose a subscript, and access one array once "
               "after them";
}

const char *polly_usual_hint(struct polly_host *host,
                             const struct polly_refusal *refusal) {
  static const char count[] = "count by a constant step to a bound that is "
                              "known before the loop starts";
  static const char structure[] = "write the jumps as plain loops and tests";
  static const struct {
    const char *name, *hint;
  } hints[] = {
      {"LoopBound", count},
      {"LoopHasNoExit", count},
      {"NonAffineAccess", "make the subscript a sum of counters times fixed "
                          "sizes, or move that access to a loop of its own"},
      {"VariantBasePtr", "keep the elements in one flat array"},
      {"DifferentArrayElementSize",
       "access the array with one type of element"},
      {"NonSimpleMemoryAccess", "work on a plain copy inside the nest"},
      {"UnreachableInExit",
       "test the data before the nest, or drop asserts with -DNDEBUG"},
      {"IrreducibleRegion", structure},
      {"InvalidTerminator", structure},
      {"NonAffBranch", "give each case a nest of its own"},
      {"Alloca", "allocate before the nest"},
      {"Alias", "declare the pointers restrict"},
      {"TooComplex", "split the nest"},
  };
  LLVMValueRef at = refusal->location;
  const char *hint = NULL;
  if (!strcmp(refusal->name, "FuncCall") &&
      (LLVMIsACallInst(at) || LLVMIsAInvokeInst(at)))
    hint = hint_for_call(host, at);
  else if (!strcmp(refusal->name, "VariantBasePtr") &&
           (LLVMIsALoadInst(at) || LLVMIsAStoreInst(at)))
    hint = hint_for_pointer(host, at);
  for (size_t i = 0; !hint && i < POLLY_LENGTH(hints); i++)
    if (!strcmp(refusal->name, hints[i].name))
      hint = hints[i].hint;
  return hint;
}
