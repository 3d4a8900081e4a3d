/* LLVM learns a loop's bounds from the tests on the way to it, but only back to
 * the first place where two ways join. The run-time check makes such a place,
 * so the tests before it are repeated as assumptions. InstCombine takes those
 * for redundant, so they are made once for the vectorizer and again at the end.
 */
#include "../Analysis/Instruction.h"
#include "../Driver/Attributes.h"
#include "polly/Callers.h"
#include <string.h>

enum { MOST_BLOCKS = 12, MOST_LEVELS = 3 };

static void assume(LLVMBuilderRef builder, LLVMValueRef condition) {
  static const char name[] = "llvm.assume";
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
      LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder))),
      LLVMLookupIntrinsicID(name, strlen(name)), NULL, 0);
  LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee), callee, &condition, 1,
                 "");
}

static LLVMIntPredicate negation(LLVMIntPredicate predicate) {
  static const LLVMIntPredicate pairs[][2] = {{LLVMIntEQ, LLVMIntNE},
                                              {LLVMIntULT, LLVMIntUGE},
                                              {LLVMIntUGT, LLVMIntULE},
                                              {LLVMIntSLT, LLVMIntSGE},
                                              {LLVMIntSGT, LLVMIntSLE}};
  size_t i = 0;
  while (pairs[i][0] != predicate && pairs[i][1] != predicate)
    i++;
  return pairs[i][pairs[i][0] == predicate];
}

/* SCEV loses a signed bound under an unsigned one, such as the unroller's. */
static void restate_comparison(LLVMBuilderRef builder,
                               LLVMIntPredicate predicate, LLVMValueRef left,
                               LLVMValueRef right) {
  assume(builder, LLVMBuildICmp(builder, predicate, left, right, ""));
  int64_t bound;
  if ((predicate != LLVMIntSGT && predicate != LLVMIntSGE) ||
      !polly_is_number(right, &bound) || bound < 0)
    return;
  LLVMTypeRef type = LLVMTypeOf(left);
  LLVMValueRef largest = LLVMBuildLShr(builder, LLVMConstAllOnes(type),
                                       LLVMConstInt(type, 1, false), "");
  assume(builder, LLVMBuildICmp(builder, LLVMIntULE, left, largest, ""));
}

static void restate(LLVMBuilderRef builder, LLVMValueRef test, bool holds,
                    int levels) {
  if (LLVMIsAICmpInst(test)) {
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    restate_comparison(builder, holds ? predicate : negation(predicate),
                       LLVMGetOperand(test, 0), LLVMGetOperand(test, 1));
    return;
  }
  struct connective parts = polly_connective(test);
  /* What holds of a frozen value need not hold of its operand. */
  if (!levels || !parts.right ||
      parts.kind != (holds ? CONNECTIVE_AND : CONNECTIVE_OR))
    return;
  restate(builder, parts.left, holds, levels - 1);
  restate(builder, parts.right, holds, levels - 1);
}

/* The branch that alone leads to `block`, and in one way, or NULL. */
static LLVMValueRef only_way_to(LLVMBasicBlockRef block) {
  LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
  return use && !LLVMGetNextUse(use) ? LLVMIsABranchInst(LLVMGetUser(use))
                                     : NULL;
}

static void restate_before(LLVMValueRef call) {
  LLVMBuilderRef builder =
      LLVMCreateBuilderInContext(LLVMGetTypeContext(LLVMTypeOf(call)));
  LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
  for (int i = 0; i < MOST_BLOCKS && only_way_to(block); i++) {
    LLVMValueRef branch = only_way_to(block),
                 first = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(first))
      first = LLVMGetNextInstruction(first);
    LLVMPositionBuilderBefore(builder, first);
    if (LLVMIsConditional(branch))
      restate(builder, LLVMGetCondition(branch),
              LLVMGetSuccessor(branch, 0) == block, MOST_LEVELS);
    block = LLVMGetInstructionParent(branch);
  }
  LLVMDisposeBuilder(builder);
}

void polly_restate_guards_of(LLVMValueRef caller) {
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(caller); block;
       block = LLVMGetNextBasicBlock(block))
    POLLY_EACH_INSTRUCTION(call, block) {
      if (LLVMIsACallInst(call) && polly_calls_new_code(call))
        restate_before(call);
    }
}

bool polly_restate_guards(LLVMModuleRef module) {
  bool found = false;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    if (polly_attribute_text(function, "polly-optimized")) {
      polly_restate_guards_of(function);
      found = true;
    }
  return found;
}
