#include "Instruction.h"

#include <ctype.h>
#include <string.h>

bool polly_is_integer(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind &&
         LLVMGetIntTypeWidth(type) <= 64;
}

bool polly_is_plain_access(LLVMValueRef value) {
  return (LLVMIsALoadInst(value) || LLVMIsAStoreInst(value)) &&
         !LLVMGetVolatile(value) &&
         LLVMGetOrdering(value) == LLVMAtomicOrderingNotAtomic;
}

LLVMValueRef polly_inserted_element(LLVMValueRef extraction) {
  int64_t wanted, lane;
  if (!LLVMIsAExtractElementInst(extraction) ||
      LLVMGetTypeKind(LLVMTypeOf(extraction)) != LLVMFloatTypeKind ||
      !polly_is_number(LLVMGetOperand(extraction, 1), &wanted))
    return NULL;
  for (LLVMValueRef vector = LLVMGetOperand(extraction, 0);
       LLVMIsAInsertElementInst(vector) &&
       polly_is_number(LLVMGetOperand(vector, 2), &lane);
       vector = LLVMGetOperand(vector, 0))
    if (lane == wanted)
      return LLVMGetOperand(vector, 1);
  return NULL;
}

bool polly_is_pointer(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
}

bool polly_has_fixed_size(LLVMTypeRef type) {
  switch (LLVMGetTypeKind(type)) {
  case LLVMStructTypeKind:
    for (unsigned i = 0; i < LLVMCountStructElementTypes(type); i++)
      if (!polly_has_fixed_size(LLVMStructGetTypeAtIndex(type, i)))
        return false;
    return LLVMTypeIsSized(type);
  case LLVMArrayTypeKind:
    return polly_has_fixed_size(LLVMGetElementType(type));
  case LLVMIntegerTypeKind:
  case LLVMPointerTypeKind:
  case LLVMHalfTypeKind:
  case LLVMBFloatTypeKind:
  case LLVMFloatTypeKind:
  case LLVMDoubleTypeKind:
  case LLVMX86_FP80TypeKind:
  case LLVMFP128TypeKind:
  case LLVMPPC_FP128TypeKind:
  case LLVMVectorTypeKind:
    return true;
  default:
    return false;
  }
}

unsigned polly_width(LLVMValueRef integer) {
  return LLVMGetIntTypeWidth(LLVMTypeOf(integer));
}

bool polly_is_number(LLVMValueRef value, int64_t *number) {
  if (!LLVMIsAConstantInt(value) || !polly_is_integer(value))
    return false;
  *number = LLVMConstIntGetSExtValue(value);
  return true;
}

LLVMOpcode polly_opcode_of(LLVMValueRef value) {
  return LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value)
                                    : LLVMGetInstructionOpcode(value);
}

int polly_operand_count(LLVMValueRef instruction) {
  return LLVMIsACallInst(instruction) || LLVMIsAInvokeInst(instruction)
             ? (int)LLVMGetNumArgOperands(instruction)
             : LLVMGetNumOperands(instruction);
}

LLVMValueRef polly_incoming(LLVMValueRef phi, LLVMBasicBlockRef from) {
  unsigned i = 0;
  while (LLVMGetIncomingBlock(phi, i) != from)
    i++;
  return LLVMGetIncomingValue(phi, i);
}

LLVMValueRef polly_loop_metadata(LLVMValueRef branch) {
  static const char name[] = "llvm.loop";
  LLVMContextRef llvm = LLVMGetTypeContext(LLVMTypeOf(branch));
  return LLVMGetMetadata(branch,
                         LLVMGetMDKindIDInContext(llvm, name, strlen(name)));
}

const char *polly_demangled(struct polly_arena *arena, const char *symbol) {
  enum { MAX_BYTES = 200 };
  char name[MAX_BYTES];
  polly_ir_demangle(symbol, name, sizeof name);
  /* flang puts a capital before each scope, and before the name itself. */
  const char *own = name;
  for (const char *at = name; !strncmp(name, "_Q", 2) && name[2] != 'Q' && *at;
       at++)
    own = isupper(*at & 127) && at[1] ? at + 1 : own;
  return polly_arena_printf(arena, "%s", own);
}

static bool is_truth(LLVMValueRef value, bool truth) {
  int64_t number;
  return polly_is_number(value, &number) && (number != 0) == truth;
}

struct connective polly_connective(LLVMValueRef value) {
  struct connective none = {CONNECTIVE_NONE, NULL, NULL};
  if (!LLVMIsAInstruction(value) || !polly_is_integer(value) ||
      polly_width(value) != 1)
    return none;
  LLVMValueRef operands[3] = {NULL};
  for (int i = 0; i < 3 && i < LLVMGetNumOperands(value); i++)
    operands[i] = LLVMGetOperand(value, i);
  switch (LLVMGetInstructionOpcode(value)) {
  case LLVMFreeze:
  case LLVMAnd:
    return (struct connective){CONNECTIVE_AND, operands[0], operands[1]};
  case LLVMOr:
    return (struct connective){CONNECTIVE_OR, operands[0], operands[1]};
  case LLVMXor:
    return is_truth(operands[1], true)
               ? (struct connective){CONNECTIVE_NOT, operands[0], NULL}
               : none;
  case LLVMSelect:
    if (is_truth(operands[2], false))
      return (struct connective){CONNECTIVE_AND, operands[0], operands[1]};
    return is_truth(operands[1], true)
               ? (struct connective){CONNECTIVE_OR, operands[0], operands[2]}
               : none;
  default:
    return none;
  }
}

bool polly_multiplies_reals(LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  return opcode == LLVMFMul || opcode == LLVMFDiv ||
         polly_is_intrinsic(instruction, "fmuladd");
}

bool polly_is_pointer_difference(LLVMValueRef value) {
  return polly_opcode_of(value) == LLVMSub &&
         LLVMIsAPtrToIntInst(LLVMGetOperand(value, 0)) &&
         LLVMIsAPtrToIntInst(LLVMGetOperand(value, 1));
}

static bool classify_plain(LLVMOpcode llvm, enum polly_opcode *opcode) {
  static const struct {
    enum polly_opcode opcode;
    int members[12]; /* up to the first 0 */
  } kinds[] = {
      {POLLY_OP_SELECT, {LLVMSelect}},
      {POLLY_OP_ADD, {LLVMAdd, LLVMFAdd}},
      {POLLY_OP_MUL, {LLVMMul, LLVMFMul}},
      {POLLY_OP_RESIZE, {LLVMTrunc, LLVMZExt, LLVMSExt}},
      {POLLY_OP_SIMPLE,
       {LLVMSub, LLVMFSub, LLVMFNeg, LLVMAnd, LLVMOr, LLVMXor, LLVMShl,
        LLVMLShr, LLVMAShr, LLVMFreeze}},
      {POLLY_OP_COMPARE, {LLVMICmp, LLVMFCmp}},
      {POLLY_OP_CONVERT,
       {LLVMFPToUI, LLVMFPToSI, LLVMUIToFP, LLVMSIToFP, LLVMFPTrunc, LLVMFPExt,
        LLVMBitCast}},
      {POLLY_OP_DIVIDE, {LLVMUDiv, LLVMSDiv, LLVMFDiv, LLVMURem, LLVMSRem}},
      {POLLY_OP_SCALAR,
       {LLVMFRem, LLVMGetElementPtr, LLVMPtrToInt, LLVMIntToPtr,
        LLVMExtractElement, LLVMInsertElement, LLVMShuffleVector,
        LLVMExtractValue, LLVMInsertValue}},
  };
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
    for (const int *member = kinds[i].members; *member; member++)
      if (*member == (int)llvm) {
        *opcode = kinds[i].opcode;
        return true;
      }
  return false;
}

bool polly_classify(struct polly_host *host, LLVMValueRef instruction,
                    enum polly_opcode *opcode) {
  if (!LLVMIsACallInst(instruction))
    return classify_plain(LLVMGetInstructionOpcode(instruction), opcode);
  struct call_kind call = polly_classify_call(host, instruction);
  *opcode = call.opcode;
  return call.kind == CALL_FUNCTION;
}

const char *polly_identifier(struct polly_arena *arena, const char *name) {
  char *text =
      polly_arena_printf(arena, "%s%s", isdigit(*name & 127) ? "_" : "", name);
  for (char *at = text; *at; at++)
    if ((*at & 128) || !isalnum(*at))
      *at = '_';
  return text;
}
