/* What calls do: intrinsics, libm, and the allocator. */
#include "Instruction.h"
#include "polly/Inlining.h"
#include <string.h>

/* Is the first `length` of `word` among `words`, which spaces surround? */
static bool is_among(const char *word, size_t length, const char *words) {
  for (const char *at = words; length && at[1]; at = strchr(at + 1, ' '))
    if (strncmp(at + 1, word, length) == 0 && at[1 + length] == ' ')
      return true;
  return false;
}

const char *polly_callee_name(LLVMValueRef call) {
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  size_t length;
  return callee ? LLVMGetValueName2(callee, &length) : "";
}

/* What follows "llvm." in the name of an intrinsic, or "". */
static const char *intrinsic_name(LLVMValueRef value) {
  const char *name =
      LLVMIsAIntrinsicInst(value) ? polly_callee_name(value) : "";
  return *name ? name + 5 : name;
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

bool polly_is_new_code(LLVMValueRef function) {
  static const char mark[] = "polly.skip.fn";
  size_t length;
  return LLVMIsAFunction(function) &&
         strstr(LLVMGetValueName2(function, &length), ".polly") &&
         LLVMGetStringAttributeAtIndex(function, LLVMAttributeFunctionIndex,
                                       mark, sizeof mark - 1);
}

bool polly_calls_new_code(LLVMValueRef call) {
  return polly_is_new_code(LLVMGetCalledValue(call));
}

static bool is_hint(LLVMValueRef call) {
  return polly_is_opened(call) || LLVMIsADbgInfoIntrinsic(call) ||
         polly_is_intrinsic(call, "assume") ||
         polly_is_intrinsic(call, "prefetch") ||
         polly_is_intrinsic(call, "lifetime") ||
         polly_is_intrinsic(call, "pseudoprobe") ||
         polly_is_intrinsic(call, "experimental.noalias.scope.decl");
}

/* It touches no memory, but new code would ask about its own frame. */
static bool asks_about_frame(LLVMValueRef call) {
  const char *name = intrinsic_name(call);
  return is_among(
      name, strcspn(name, "."),
      " returnaddress addressofreturnaddress frameaddress sponentry "
      "localaddress eh swift ");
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
    if (LLVMIsAMemIntrinsic(call) && LLVMIsNull(LLVMGetOperand(call, 3)))
      result.kind = CALL_MEMORY;
  } else if (!*name || polly_operand_count(call) > POLLY_MAX_OPERANDS ||
             asks_about_frame(call) ||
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

bool polly_is_wave(struct polly_host *host, LLVMValueRef call) {
  return polly_is_intrinsic(call, "sin") || polly_is_intrinsic(call, "cos") ||
         calls_one_of(host, call, " sin sinf cos cosf ");
}

/* An intrinsic such as llvm.log becomes a call that sets errno for arguments
 * that the original never gave it. */
bool polly_is_harmless(LLVMValueRef instruction) {
  bool may_call = LLVMIsACallInst(instruction)
                      ? intrinsic_opcode(instruction) == POLLY_OP_SCALAR
                      : LLVMGetInstructionOpcode(instruction) == LLVMFRem;
  return !may_call && polly_ir_is_speculatable(instruction);
}
