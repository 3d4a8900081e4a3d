/* The blocks that name a region. Ours start at a loop's header; Polly's take in
 * the tests that guard a rotated loop, and JScop files are named after those.
 */
#include "Driver.h"

/* So that a cycle of empty blocks ends the search. */
enum { MAX_BLOCKS = 16 };

static LLVMValueRef branch_of(LLVMBasicBlockRef block) {
  return LLVMIsABranchInst(LLVMGetBasicBlockTerminator(block));
}

static bool only_computes(LLVMBasicBlockRef block) {
  for (LLVMValueRef each = LLVMGetFirstInstruction(block); each;
       each = LLVMGetNextInstruction(each))
    if (LLVMIsAStoreInst(each) ||
        (LLVMIsACallInst(each) && !LLVMIsAIntrinsicInst(each)))
      return false;
  return branch_of(block) &&
         block != LLVMGetEntryBasicBlock(LLVMGetBasicBlockParent(block));
}

static LLVMBasicBlockRef sole_predecessor(LLVMBasicBlockRef block) {
  LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
  bool sole =
      use && !LLVMGetNextUse(use) && LLVMIsAInstruction(LLVMGetUser(use));
  return sole ? LLVMGetInstructionParent(LLVMGetUser(use)) : NULL;
}

/* The successor of `guard` that `exit` runs straight into, or NULL. */
static LLVMBasicBlockRef join_of(LLVMValueRef guard, LLVMBasicBlockRef exit) {
  for (int i = 0; i < MAX_BLOCKS; i++) {
    if (LLVMGetSuccessor(guard, 0) == exit ||
        LLVMGetSuccessor(guard, 1) == exit)
      return exit;
    if (!only_computes(exit) || LLVMIsConditional(branch_of(exit)))
      break;
    exit = LLVMGetSuccessor(branch_of(exit), 0);
  }
  return NULL;
}

struct polly_bounds polly_region_bounds(const struct polly_region *region) {
  struct polly_bounds bounds = {region->entry, region->exit};
  LLVMBasicBlockRef block = region->origin->entry.from;
  for (int i = 0; i < MAX_BLOCKS && block && only_computes(block); i++) {
    if (LLVMIsConditional(branch_of(block))) {
      LLVMBasicBlockRef join = join_of(branch_of(block), bounds.exit);
      if (!join)
        break;
      bounds = (struct polly_bounds){block, join};
    }
    block = sole_predecessor(block);
  }
  return bounds;
}
