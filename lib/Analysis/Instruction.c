#include "Instruction.h"
#include "polly/Inlining.h"
#include <ctype.h>
#include <string.h>

bool polly_is_integer(LLVMValueRef value) {
  LLVMTypeRef type = LLVMTypeOf(value);
  return LLVMGetTypeKind(type) == LLVMIntegerTypeKind &&
         LLVMGetIntTypeWidth(type) <= 64;
}

bool polly_is_pointer(LLVMValueRef value) {
  return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMPointerTypeKind;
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

const char *polly_callee_name(LLVMValueRef call) {
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  size_t length;
  return callee ? LLVMGetValueName2(callee, &length) : "";
}

/* Is the first `length` of `word` among `words`, which spaces surround? */
static bool is_among(const char *word, size_t length, const char *words) {
  for (const char *at = words; length && at[1]; at = strchr(at + 1, ' '))
    if (strncmp(at + 1, word, length) == 0 && at[1 + length] == ' ')
      return true;
  return false;
}

/* What follows "llvm." in the name of an intrinsic, or "". */
static const char *intrinsic_name(LLVMValueRef value) {
  return LLVMIsAIntrinsicInst(value) ? polly_callee_name(value) + 5 : "";
}

bool polly_is_intrinsic(LLVMValueRef value, const char *name) {
  const char *actual = intrinsic_name(value);
  size_t length = strlen(name);
  return strncmp(actual, name, length) == 0 &&
         (actual[length] == '.' || !actual[length]);
}

int polly_extremum(LLVMValueRef value) {
  static const char *const names[] = {"smin", "smax", "umin", "umax"};
  for (int i = 0; i < 4; i++)
    if (polly_is_intrinsic(value, names[i]))
      return i + 1;
  return 0;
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

static enum polly_opcode intrinsic_opcode(LLVMValueRef call) {
  static const struct {
    enum polly_opcode opcode;
    const char *names;
  } kinds[] = {
      {POLLY_OP_FMA, " fmuladd fma "},
      {POLLY_OP_SQRT, " sqrt "},
      {POLLY_OP_SIMPLE, " fabs abs "},
      {POLLY_OP_MINMAX,
       " smin smax umin umax minnum maxnum minimum maximum minimumnum "
       "maximumnum "},
      {POLLY_OP_INTRINSIC,
       " copysign floor ceil trunc rint nearbyint round roundeven fshl fshr "
       "ctpop bswap bitreverse "},
  };
  const char *name = intrinsic_name(call);
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
    if (is_among(name, strcspn(name, "."), kinds[i].names))
      return kinds[i].opcode;
  bool saturates = polly_is_intrinsic(call, "sadd.sat") ||
                   polly_is_intrinsic(call, "uadd.sat") ||
                   polly_is_intrinsic(call, "ssub.sat") ||
                   polly_is_intrinsic(call, "usub.sat");
  return saturates ? POLLY_OP_INTRINSIC : POLLY_OP_SCALAR;
}

/* The errors are those of C11 7.12; results that underflow may set ERANGE. */
static enum errno_effect libm_errors(const char *name) {
  static const struct {
    enum errno_effect sets;
    const char *names;
  } kinds[] = {
      {ERRNO_DOMAIN, " sqrt cos acos acosh "},
      {ERRNO_RANGE, " exp exp2 exp10 expm1 cosh sinh tanh atan asinh cbrt erf "
                    "hypot ldexp fdim "},
      {ERRNO_DOMAIN | ERRNO_RANGE, " log log2 log10 log1p pow sin tan asin "
                                   "atan2 atanh fmod remainder tgamma "},
  };
  size_t length = strlen(name);
  bool has_suffix = length && strchr("fl", name[length - 1]);
  for (size_t i = 0; i < sizeof kinds / sizeof *kinds; i++)
    if (is_among(name, length, kinds[i].names) ||
        (has_suffix && is_among(name, length - 1, kinds[i].names)))
      return kinds[i].sets;
  return ERRNO_UNTOUCHED;
}

bool polly_is_opened(LLVMValueRef call) {
  return LLVMGetCallSiteStringAttribute(call, LLVMAttributeFunctionIndex,
                                        POLLY_OPENED_MARK,
                                        strlen(POLLY_OPENED_MARK));
}

bool polly_multiplies_reals(LLVMValueRef instruction) {
  LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
  return opcode == LLVMFMul || opcode == LLVMFDiv ||
         polly_is_intrinsic(instruction, "fmuladd");
}

bool polly_calls_new_code(LLVMValueRef call) {
  static const char mark[] = "polly.skip.fn";
  return strstr(polly_callee_name(call), ".polly") &&
         LLVMGetStringAttributeAtIndex(LLVMGetCalledValue(call),
                                       LLVMAttributeFunctionIndex, mark,
                                       sizeof mark - 1);
}

static bool is_hint(LLVMValueRef call) {
  return polly_is_opened(call) || LLVMIsADbgInfoIntrinsic(call) ||
         polly_is_intrinsic(call, "assume") ||
         polly_is_intrinsic(call, "prefetch") ||
         polly_is_intrinsic(call, "lifetime") ||
         polly_is_intrinsic(call, "pseudoprobe") ||
         polly_is_intrinsic(call, "experimental.noalias.scope.decl");
}

struct call_kind polly_classify_call(struct polly_host *host,
                                     LLVMValueRef call) {
  struct call_kind result = {CALL_UNKNOWN, POLLY_OP_SCALAR, ERRNO_UNTOUCHED};
  const char *name = polly_callee_name(call);
  if (is_hint(call)) {
    result.kind = CALL_HINT;
  } else if (polly_is_intrinsic(call, "memset") ||
             polly_is_intrinsic(call, "memcpy") ||
             polly_is_intrinsic(call, "memmove")) {
    if (LLVMIsAMemIntrinsic(call) && is_truth(LLVMGetOperand(call, 3), false))
      result.kind = CALL_MEMORY;
  } else if (!*name || polly_operand_count(call) > POLLY_MAX_OPERANDS ||
             LLVMGetTypeKind(LLVMTypeOf(call)) == LLVMVoidTypeKind) {
    return result;
  } else if (polly_ir_is_pure_call(call) ||
             is_among(name, strlen(name),
                      " __mulsc3 __muldc3 __divsc3 __divdc3 ")) {
    result.kind = CALL_FUNCTION;
    result.opcode = intrinsic_opcode(call);
  } else if (libm_errors(name) && polly_ir_is_library_call(host, call)) {
    result.kind = CALL_FUNCTION;
    result.sets = libm_errors(name);
    if (is_among(name, strlen(name), " sqrt sqrtf "))
      result.opcode = POLLY_OP_SQRT;
  }
  return result;
}

static bool calls_one_of(struct polly_host *host, LLVMValueRef call,
                         const char *names) {
  const char *name = LLVMIsACallInst(call) || LLVMIsAInvokeInst(call)
                         ? polly_callee_name(call)
                         : "";
  return is_among(name, strlen(name), names) &&
         polly_ir_is_library_call(host, call);
}

bool polly_allocates(struct polly_host *host, LLVMValueRef value) {
  return calls_one_of(host, value, " malloc _Znwm _Znam ");
}

bool polly_frees(struct polly_host *host, LLVMValueRef value) {
  return LLVMIsACallInst(value) &&
         calls_one_of(host, value, " free _ZdlPv _ZdlPvm _ZdaPv _ZdaPvm ");
}

bool polly_is_pointer_difference(LLVMValueRef value) {
  return polly_opcode_of(value) == LLVMSub &&
         LLVMIsAPtrToIntInst(LLVMGetOperand(value, 0)) &&
         LLVMIsAPtrToIntInst(LLVMGetOperand(value, 1));
}

bool polly_is_wave(struct polly_host *host, LLVMValueRef call) {
  return polly_is_intrinsic(call, "sin") || polly_is_intrinsic(call, "cos") ||
         calls_one_of(host, call, " sin sinf cos cosf ");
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

/* An intrinsic such as llvm.log becomes a call that sets errno for arguments
 * that the original never gave it. */
bool polly_is_harmless(LLVMValueRef instruction) {
  bool may_call = LLVMIsACallInst(instruction)
                      ? intrinsic_opcode(instruction) == POLLY_OP_SCALAR
                      : LLVMGetInstructionOpcode(instruction) == LLVMFRem;
  return !may_call && polly_ir_is_speculatable(instruction);
}

static bool add_index(LLVMTargetDataRef layout, LLVMTypeRef type,
                      LLVMValueRef index, struct displacement *result) {
  LLVMTypeKind kind = LLVMGetTypeKind(type);
  if (kind == LLVMScalableVectorTypeKind || !polly_is_integer(index))
    return false;
  int64_t scale = (int64_t)LLVMABISizeOfType(layout, type), number;
  if (polly_is_number(index, &number))
    return !__builtin_mul_overflow(number, scale, &number) &&
           !__builtin_add_overflow(result->constant, number, &result->constant);
  if (result->count == POLLY_MAX_RANK)
    return false;
  result->indices[result->count] = index;
  result->scales[result->count] = scale;
  result->of_aggregates[result->count++] =
      kind == LLVMArrayTypeKind || kind == LLVMStructTypeKind;
  return true;
}

bool polly_displacement(LLVMTargetDataRef layout, LLVMValueRef gep,
                        struct displacement *result) {
  result->constant = result->count = 0;
  if (polly_opcode_of(gep) == LLVMBitCast)
    return true;
  LLVMTypeRef type = LLVMGetGEPSourceElementType(gep);
  for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
    LLVMValueRef index = LLVMGetOperand(gep, i);
    int64_t field;
    if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
      if (!polly_is_number(index, &field) ||
          __builtin_add_overflow(
              result->constant,
              LLVMOffsetOfElement(layout, type, (unsigned)field),
              &result->constant))
        return false;
      type = LLVMStructGetTypeAtIndex(type, (unsigned)field);
      continue;
    }
    if (i > 1 && LLVMGetTypeKind(type) != LLVMArrayTypeKind)
      return false;
    if (i > 1)
      type = LLVMGetElementType(type);
    if (!add_index(layout, type, index, result))
      return false;
  }
  return polly_is_pointer(gep);
}

struct root polly_root(LLVMTargetDataRef layout, LLVMValueRef pointer) {
  struct root root = {pointer, true, 0};
  for (;;) {
    LLVMOpcode opcode = polly_opcode_of(root.pointer);
    struct displacement step;
    if (opcode == LLVMGetElementPtr)
      root.is_constant &=
          polly_displacement(layout, root.pointer, &step) && !step.count &&
          !__builtin_add_overflow(root.offset, step.constant, &root.offset);
    else if (opcode != LLVMBitCast)
      return root;
    root.pointer = LLVMGetOperand(root.pointer, 0);
  }
}

/* That is dim[0].sm in flang's ISO_Fortran_binding.h. */
bool polly_is_first_stride(LLVMTargetDataRef layout, LLVMValueRef value) {
  enum { STRIDE_OFFSET = 40 };
  if (!LLVMIsALoadInst(value) || !polly_is_integer(value) ||
      polly_width(value) != 64)
    return false;
  struct root cell = polly_root(layout, LLVMGetOperand(value, 0));
  return cell.is_constant && cell.offset == STRIDE_OFFSET;
}

bool polly_is_near(struct root a, struct root b, int64_t bytes) {
  int64_t gap;
  return a.pointer == b.pointer && a.is_constant && b.is_constant &&
         !__builtin_sub_overflow(a.offset, b.offset, &gap) && -bytes < gap &&
         gap < bytes;
}

const char *polly_identifier(struct polly_arena *arena, const char *name) {
  char *text =
      polly_arena_printf(arena, "%s%s", isdigit(*name & 127) ? "_" : "", name);
  for (char *at = text; *at; at++)
    if ((*at & 128) || !isalnum(*at))
      *at = '_';
  return text;
}
