/* clang passes a small structure in registers, and after inlining it still
 * moves that way: std::complex<float> as a vector of two, a pixel as an integer
 * of 24 bits. The model gets the fields. If nothing comes of it, the old
 * instructions are put back. */
#include "../Analysis/Instruction.h"
#include "Run.h"

enum { PAIR = 2, TRIPLE = 3, FLOAT_BYTES = 4 };

struct splitter {
  struct polly_arena *arena;
  LLVMBuilderRef builder;
  LLVMTypeRef index;
  struct splitting *done;
  /* Of the instruction in hand. */
  int count;
  LLVMTypeRef field;
  unsigned field_bytes;
};

static bool is_pair(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(type) == LLVMVectorTypeKind &&
         LLVMGetVectorSize(type) == PAIR &&
         LLVMGetTypeKind(LLVMGetElementType(type)) == LLVMFloatTypeKind;
}

static bool is_triple(LLVMValueRef value) {
  return polly_is_integer(value) && (polly_width(value) == TRIPLE * 8 ||
                                     polly_width(value) == TRIPLE * 16);
}

static LLVMValueRef moved_value(LLVMValueRef instruction) {
  return LLVMIsAStoreInst(instruction) ? LLVMGetOperand(instruction, 0)
                                       : instruction;
}

/* An assignment of a whole pair is one of a word with a float's alignment. */
static bool moves_word(LLVMValueRef access) {
  return polly_is_plain_access(access) &&
         polly_is_integer(moved_value(access)) &&
         polly_width(moved_value(access)) == 8 * PAIR * FLOAT_BYTES &&
         LLVMGetAlignment(access) == FLOAT_BYTES;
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
  if (is_triple(value))
    return polly_is_plain_access(at);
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

static value_list find_structures(const struct run *run) {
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
      is_in_loop |= !moves_word(at) && polly_ir_loop_of(run->host, block);
    }
  return is_in_loop ? found : (value_list){0};
}

static LLVMValueRef made(struct splitter *s, LLVMValueRef value) {
  if (LLVMIsAInstruction(value))
    POLLY_PUSH(s->arena, s->done->made, value);
  return value;
}

static LLVMValueRef cast(struct splitter *s, LLVMValueRef value,
                         LLVMTypeRef type) {
  return LLVMTypeOf(value) == type
             ? value
             : made(s, LLVMBuildBitCast(s->builder, value, type, ""));
}

static LLVMValueRef shifted(struct splitter *s, LLVMOpcode opcode,
                            LLVMValueRef whole, int field) {
  LLVMValueRef bits =
      LLVMConstInt(LLVMTypeOf(whole), 8ULL * s->field_bytes * field, false);
  return field ? made(s, LLVMBuildBinOp(s->builder, opcode, whole, bits, ""))
               : whole;
}

static LLVMValueRef field_of(struct splitter *s, LLVMValueRef whole,
                             int field) {
  if (s->count == TRIPLE)
    return made(s,
                LLVMBuildTrunc(s->builder, shifted(s, LLVMLShr, whole, field),
                               s->field, ""));
  LLVMValueRef pair = LLVMIsABitCastInst(whole) && !is_pair(whole)
                          ? LLVMGetOperand(whole, 0)
                          : cast(s, whole, LLVMVectorType(s->field, PAIR));
  return made(s, LLVMBuildExtractElement(s->builder, pair,
                                         LLVMConstInt(s->index, field, 0), ""));
}

static LLVMValueRef with_field(struct splitter *s, LLVMValueRef whole,
                               LLVMValueRef value, int field) {
  if (s->count == PAIR)
    return made(s,
                LLVMBuildInsertElement(s->builder, whole, value,
                                       LLVMConstInt(s->index, field, 0), ""));
  value = made(s, LLVMBuildZExt(s->builder, value, LLVMTypeOf(whole), ""));
  return field ? made(s, LLVMBuildOr(s->builder, whole,
                                     shifted(s, LLVMShl, value, field), ""))
               : value;
}

static LLVMValueRef access_field(struct splitter *s, LLVMValueRef access,
                                 int field) {
  bool is_store = LLVMIsAStoreInst(access);
  LLVMValueRef address = LLVMGetOperand(access, is_store),
               place = LLVMConstInt(s->index, field, 0);
  address =
      cast(s, address,
           LLVMPointerType(s->field,
                           LLVMGetPointerAddressSpace(LLVMTypeOf(address))));
  if (field)
    address =
        made(s, LLVMBuildGEP2(s->builder, s->field, address, &place, 1, ""));
  LLVMValueRef own =
      is_store
          ? LLVMBuildStore(s->builder, field_of(s, moved_value(access), field),
                           address)
          : LLVMBuildLoad2(s->builder, s->field, address, "");
  unsigned alignment = LLVMGetAlignment(access);
  LLVMSetAlignment(own,
                   alignment < s->field_bytes ? alignment : s->field_bytes);
  return own;
}

static LLVMValueRef select_field(struct splitter *s, LLVMValueRef select,
                                 int field) {
  LLVMValueRef if_true = field_of(s, LLVMGetOperand(select, 1), field);
  return LLVMBuildSelect(s->builder, LLVMGetOperand(select, 0), if_true,
                         field_of(s, LLVMGetOperand(select, 2), field), "");
}

static LLVMValueRef phi_field(struct splitter *s, LLVMValueRef phi, int field) {
  LLVMPositionBuilderBefore(s->builder, phi);
  LLVMValueRef own = LLVMBuildPhi(s->builder, s->field, "");
  struct polly_table by_block = {0};
  for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
    LLVMBasicBlockRef from = LLVMGetIncomingBlock(phi, i);
    LLVMPositionBuilderBefore(s->builder, LLVMGetBasicBlockTerminator(from));
    LLVMValueRef value = polly_table_get(&by_block, from);
    if (!value)
      value = field_of(s, LLVMGetIncomingValue(phi, i), field);
    polly_table_put(s->arena, &by_block, from, value);
    LLVMAddIncoming(own, &value, &from, 1);
  }
  return own;
}

static LLVMValueRef join(struct splitter *s, LLVMValueRef old,
                         LLVMValueRef *fields) {
  LLVMValueRef place = old;
  while (LLVMIsAPHINode(place) || LLVMIsALandingPadInst(place))
    place = LLVMGetNextInstruction(place);
  LLVMPositionBuilderBefore(s->builder, place);
  LLVMValueRef whole = LLVMGetPoison(
      s->count == PAIR ? LLVMVectorType(s->field, PAIR) : LLVMTypeOf(old));
  for (int field = 0; field < s->count; field++)
    whole = with_field(s, whole, fields[field], field);
  return cast(s, whole, LLVMTypeOf(old));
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
  LLVMValueRef fields[TRIPLE], value = moved_value(old);
  LLVMContextRef llvm = LLVMGetTypeContext(s->index);
  s->count = is_triple(value) ? TRIPLE : PAIR;
  s->field_bytes =
      is_triple(value) ? polly_width(value) / TRIPLE / 8 : FLOAT_BYTES;
  s->field = is_triple(value) ? LLVMIntTypeInContext(llvm, 8 * s->field_bytes)
                              : LLVMFloatTypeInContext(llvm);
  LLVMPositionBuilderBefore(s->builder, old);
  for (int field = 0; field < s->count; field++)
    fields[field] =
        made(s, LLVMIsAPHINode(old)      ? phi_field(s, old, field)
                : LLVMIsASelectInst(old) ? select_field(s, old, field)
                                         : access_field(s, old, field));
  struct hidden hidden = {old, .anchor = fields[s->count - 1]};
  if (!LLVMIsAStoreInst(old))
    hidden.stand_in = join(s, old, fields);
  hide(s->arena, &hidden);
  POLLY_PUSH(s->arena, s->done->hidden, hidden);
}

static LLVMContextRef context_of(const struct run *run) {
  return LLVMGetTypeContext(LLVMTypeOf(polly_host_function(run->host)));
}

struct splitting polly_split_structures(const struct run *run) {
  struct splitting done = {0};
  LLVMModuleRef module = LLVMGetGlobalParent(polly_host_function(run->host));
  value_list found = find_structures(run);
  if (!found.count ||
      LLVMByteOrder(LLVMGetModuleDataLayout(module)) != LLVMLittleEndian)
    return done;
  LLVMContextRef llvm = context_of(run);
  struct splitter s = {run->arena, LLVMCreateBuilderInContext(llvm),
                       LLVMInt64TypeInContext(llvm), .done = &done};
  for (int i = 0; i < found.count; i++)
    split(&s, found.at[i]);
  LLVMDisposeBuilder(s.builder);
  polly_host_invalidate(run->host);
  return done;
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

void polly_settle_structures(const struct run *run,
                             const struct splitting *done, bool stay_split) {
  if (!done->hidden.count)
    return;
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context_of(run));
  for (int i = done->hidden.count - 1; i >= 0; i--)
    if (stay_split)
      polly_ir_delete(done->hidden.at[i].instruction);
    else
      put_back(builder, &done->hidden.at[i]);
  LLVMDisposeBuilder(builder);
  for (int i = done->made.count - 1; !stay_split && i >= 0; i--) {
    LLVMValueRef value = done->made.at[i];
    if (LLVMGetFirstUse(value))
      LLVMReplaceAllUsesWith(value, LLVMGetPoison(LLVMTypeOf(value)));
    LLVMInstructionEraseFromParent(value);
  }
  polly_host_invalidate(run->host);
}
