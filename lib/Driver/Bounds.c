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

static int count_predecessors(LLVMBasicBlockRef block) {
  int count = 0;
  for (LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block)); use;
       use = LLVMGetNextUse(use))
    count++;
  return count;
}

static LLVMBasicBlockRef sole_predecessor(LLVMBasicBlockRef block) {
  if (count_predecessors(block) != 1)
    return NULL;
  LLVMValueRef branch =
      LLVMGetUser(LLVMGetFirstUse(LLVMBasicBlockAsValue(block)));
  return LLVMIsAInstruction(branch) ? LLVMGetInstructionParent(branch) : NULL;
}

/* The block that `block` runs straight into, if it has no effect. */
static LLVMBasicBlockRef straight_after(LLVMBasicBlockRef block) {
  bool straight = only_computes(block) && !LLVMIsConditional(branch_of(block));
  return straight ? LLVMGetSuccessor(branch_of(block), 0) : NULL;
}

/* The successor of `guard` that `exit` runs straight into, or NULL. */
static LLVMBasicBlockRef join_of(LLVMValueRef guard, LLVMBasicBlockRef exit) {
  for (int i = 0; i < MAX_BLOCKS && exit; i++, exit = straight_after(exit))
    if (LLVMGetSuccessor(guard, 0) == exit ||
        LLVMGetSuccessor(guard, 1) == exit)
      return exit;
  return NULL;
}

struct polly_bounds polly_region_bounds(const struct polly_region *region) {
  struct polly_bounds bounds = {region->entry, region->exit};
  int ways_out = 1;
  LLVMBasicBlockRef block = region->origin->entry.from;
  for (int i = 0; i < MAX_BLOCKS && block && only_computes(block); i++) {
    if (LLVMIsConditional(branch_of(block))) {
      LLVMBasicBlockRef join = join_of(branch_of(block), bounds.exit);
      if (!join)
        break;
      ways_out = join == bounds.exit ? ways_out + 1 : 2;
      bounds = (struct polly_bounds){block, join};
    }
    block = sole_predecessor(block);
  }
  for (int i = 0; i < MAX_BLOCKS && straight_after(bounds.exit) &&
                  count_predecessors(bounds.exit) == ways_out;
       i++, ways_out = 1)
    bounds.exit = straight_after(bounds.exit);
  return bounds;
}
