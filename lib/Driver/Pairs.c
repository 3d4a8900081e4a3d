/* On x86-64, clang passes two adjacent floats of a structure as one vector, and
 * after inlining std::complex<float> or a 3-D point still moves that way. The
 * model gets the two floats. If nothing comes of it, the pairs are put back. */
#include "../Analysis/Instruction.h"
#include "Run.h"

enum { HALVES = 2, HALF_BYTES = 4 };

struct splitter {
  struct polly_arena *arena;
  LLVMBuilderRef builder;
  LLVMTypeRef real, index;
  struct pairs *pairs;
};

static bool is_pair(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind &&
         LLVMGetVectorSize(type) == HALVES &&
         LLVMGetTypeKind(LLVMGetElementType(type)) == LLVMFloatTypeKind;
}

static LLVMValueRef moved_value(LLVMValueRef instruction) {
  return LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0)
                                       : instruction;
}

/* An assignment of a whole pair is one of a word with a float's alignment. */
static bool moves_word(LLVMValueRef access) {
  return polly_is_plain_access(access) &&
         polly_is_integer(moved_value(access)) &&
         polly_width(moved_value(access)) == 8 * HALVES * HALF_BYTES &&
         LLVMGetAlignment(access) == HALF_BYTES;
}

static bool is_copied_word(LLVMValueRef load) {
  if (!LLVMIsALoadInst(load) || !moves_word(load))
    return false;
  for (LLVMUseRef use = LLVMGetFirstUse(load); use; use = LLVMGetNextUse(use))
    if (!LLVMIsAStoreInst(LLVMGetUser(use)) || !moves_word(LLVMGetUser(use)))
      return false;
  return true;
}

static bool is_to_split(LLVMValueRef at) {
  LLVMValueRef value = moved_value(at);
  if (is_pair(value))
    return polly_is_plain_access(at) || LLVMIsAPHINode(at) ||
           (LLVMIsASelectInst(at) && polly_is_integer(LLVMGetOperand(at, 0)) &&
            !LLVMIsAConstant(LLVMGetOperand(at, 0)));
  return moves_word(at) && (LLVMIsAConstantInt(value) || is_copied_word(value));
}

/* Vectors that are computed with are the user's own. The others leave no place
 * for a new instruction. */
static bool forbids_splitting(LLVMValueRef at) {
  return LLVMIsACatchSwitchInst(at) || LLVMIsAFuncletPadInst(at) ||
         (is_pair(at) &&
          (LLVMIsABinaryOperator(at) || LLVMIsAIntrinsicInst(at) ||
           LLVMIsATerminatorInst(at)));
}

static value_list find_pairs(const struct run *run) {
  value_list found = {0};
  bool is_in_loop = false;
  for (LLVMBasicBlockRef block =
           LLVMGetFirstBasicBlock(polly_host_function(run->host));
       block; block = LLVMGetNextBasicBlock(block))
    POLLY_EACH_INSTRUCTION(at, block) {
      if (forbids_splitting(at))
        return (value_list){0};
      if (!is_to_split(at))
        continue;
      POLLY_PUSH(run->arena, found, at);
      is_in_loop |=
          is_pair(moved_value(at)) && polly_ir_loop_of(run->host, block);
    }
  return is_in_loop ? found : (value_list){0};
}

static LLVMValueRef made(struct splitter *s, LLVMValueRef value) {
  if (LLVMIsAInstruction(value))
    POLLY_PUSH(s->arena, s->pairs->made, value);
  return value;
}

static LLVMValueRef cast(struct splitter *s, LLVMValueRef value,
                         LLVMTypeRef type) {
  return LLVMTypeOf(value) == type
             ? value
             : made(s, LLVMBuildBitCast(s->builder, value, type, ""));
}

static LLVMValueRef half_of(struct splitter *s, LLVMValueRef whole, int half) {
  LLVMValueRef pair = LLVMIsABitCastInst(whole) && !is_pair(whole)
                          ? LLVMGetOperand(whole, 0)
                          : cast(s, whole, LLVMVectorType(s->real, HALVES));
  return made(s, LLVMBuildExtractElement(s->builder, pair,
                                         LLVMConstInt(s->index, half, 0), ""));
}

static LLVMValueRef access_half(struct splitter *s, LLVMValueRef access,
                                int half) {
  bool is_store = LLVMIsAStoreInst(access);
  LLVMValueRef address = LLVMGetOperand(access, is_store),
               one = LLVMConstInt(s->index, 1, 0);
  address = cast(s, address,
                 LLVMPointerType(
                     s->real, LLVMGetPointerAddressSpace(LLVMTypeOf(address))));
  if (half)
    address = made(s, LLVMBuildGEP2(s->builder, s->real, address, &one, 1, ""));
  LLVMValueRef own =
      is_store ? LLVMBuildStore(s->builder,
                                half_of(s, moved_value(access), half), address)
               : LLVMBuildLoad2(s->builder, s->real, address, "");
  unsigned alignment = LLVMGetAlignment(access);
  LLVMSetAlignment(own, alignment < HALF_BYTES ? alignment : HALF_BYTES);
  return own;
}

static LLVMValueRef select_half(struct splitter *s, LLVMValueRef select,
                                int half) {
  LLVMValueRef if_true = half_of(s, LLVMGetOperand(select, 1), half);
  return LLVMBuildSelect(s->builder, LLVMGetOperand(select, 0), if_true,
                         half_of(s, LLVMGetOperand(select, 2), half), "");
}

static LLVMValueRef phi_half(struct splitter *s, LLVMValueRef phi, int half) {
  LLVMPositionBuilderBefore(s->builder, phi);
  LLVMValueRef own = LLVMBuildPhi(s->builder, s->real, "");
  struct polly_table by_block = {0};
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    LLVMPositionBuilderBefore(s->builder, LLVMGetBasicBlockTerminator(from));
    LLVMValueRef value = polly_table_get(&by_block, from);
    if (!value)
      value = half_of(s, LLVMGetIncomingValue(phi, i), half);
    polly_table_put(s->arena, &by_block, from, value);
    LLVMAddIncoming(own, &value, &from, 1);
  }
  return own;
}

static LLVMValueRef join(struct splitter *s, LLVMValueRef old,
                         LLVMValueRef *halves) {
  LLVMValueRef place = old;
  while (LLVMIsAPHINode(place) || LLVMIsALandingPadInst(place))
    place = LLVMGetNextInstruction(place);
  LLVMPositionBuilderBefore(s->builder, place);
  LLVMValueRef pair = LLVMGetPoison(LLVMVectorType(s->real, HALVES));
  for (int half = 0; half < HALVES; half++)
    pair = made(s, LLVMBuildInsertElement(s->builder, pair, halves[half],
                                          LLVMConstInt(s->index, half, 0), ""));
  return cast(s, pair, LLVMTypeOf(old));
}

/* Nothing may lead to it, not even the list of its operands' uses. */
static void hide(struct polly_arena *arena, struct hidden *hidden) {
  LLVMValueRef old = hidden->instruction;
  if (hidden->stand_in)
    LLVMReplaceAllUsesWith(old, hidden->stand_in);
  hidden->operands = POLLY_NEW(arena, LLVMValueRef, LLVMGetNumOperands(old));
  for (int i = 0; i < LLVMGetNumOperands(old); i++) {
    hidden->operands[i] = LLVMGetOperand(old, i);
    LLVMSetOperand(old, i, LLVMGetPoison(LLVMTypeOf(hidden->operands[i])));
  }
  LLVMInstructionRemoveFromParent(old);
}

static void split(struct splitter *s, LLVMValueRef old) {
  LLVMValueRef halves[HALVES];
  LLVMPositionBuilderBefore(s->builder, old);
  for (int half = 0; half < HALVES; half++)
    halves[half] =
        made(s, LLVMIsAPHINode(old)      ? phi_half(s, old, half)
                : LLVMIsASelectInst(old) ? select_half(s, old, half)
                                         : access_half(s, old, half));
  struct hidden hidden = {old, .anchor = halves[1]};
  if (!LLVMIsAStoreInst(old))
    hidden.stand_in = join(s, old, halves);
  hide(s->arena, &hidden);
  POLLY_PUSH(s->arena, s->pairs->hidden, hidden);
}

static LLVMContextRef context_of(const struct run *run) {
  return LLVMGetTypeContext(LLVMTypeOf(polly_host_function(run->host)));
}

struct pairs polly_split_pairs(const struct run *run) {
  struct pairs pairs = {0};
  value_list found = find_pairs(run);
  if (!found.count)
    return pairs;
  LLVMContextRef llvm = context_of(run);
  struct splitter s = {run->arena, LLVMCreateBuilderInContext(llvm),
                       LLVMFloatTypeInContext(llvm),
                       LLVMInt64TypeInContext(llvm), &pairs};
  for (int i = 0; i < found.count; i++)
    split(&s, found.at[i]);
  LLVMDisposeBuilder(s.builder);
  polly_host_invalidate(run->host);
  return pairs;
}

static void put_back(LLVMBuilderRef builder, const struct hidden *hidden) {
  LLVMValueRef old = hidden->instruction;
  size_t length;
  LLVMPositionBuilderBefore(builder, hidden->anchor);
  LLVMSetCurrentDebugLocation2(builder, NULL); /* so it keeps its own */
  LLVMInsertIntoBuilderWithName(builder, old, LLVMGetValueName2(old, &length));
  for (int i = 0; i < LLVMGetNumOperands(old); i++)
    LLVMSetOperand(old, i, hidden->operands[i]);
  if (hidden->stand_in)
    LLVMReplaceAllUsesWith(hidden->stand_in, old);
}

void polly_settle_pairs(const struct run *run, const struct pairs *pairs,
                        bool stay_split) {
  if (!pairs->hidden.count)
    return;
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context_of(run));
  for (int i = pairs->hidden.count - 1; i >= 0; i--)
    if (stay_split)
      polly_ir_delete(pairs->hidden.at[i].instruction);
    else
      put_back(builder, &pairs->hidden.at[i]);
  LLVMDisposeBuilder(builder);
  for (int i = pairs->made.count - 1; !stay_split && i >= 0; i--) {
    LLVMValueRef value = pairs->made.at[i];
    if (LLVMGetFirstUse(value))
      LLVMReplaceAllUsesWith(value, LLVMGetPoison(LLVMTypeOf(value)));
    LLVMInstructionEraseFromParent(value);
  }
  polly_host_invalidate(run->host);
}
