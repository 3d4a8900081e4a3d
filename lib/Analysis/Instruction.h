/* What single instructions are and do. */
#ifndef POLLY_ANALYSIS_INSTRUCTION_H
#define POLLY_ANALYSIS_INSTRUCTION_H
#include "polly/Analyses.h"
#include "polly/Scop.h"
#include <llvm-c/Target.h>

#define POLLY_EACH_INSTRUCTION(name, block)                                    \
  for (LLVMValueRef name = LLVMGetFirstInstruction(block); name;               \
       (name) = LLVMGetNextInstruction(name))
#define POLLY_EACH_PHI(name, block)                                            \
  for (LLVMValueRef name = LLVMGetFirstInstruction(block);                     \
       LLVMIsAPHINode(name); (name) = LLVMGetNextInstruction(name))

typedef POLLY_LIST(LLVMValueRef) value_list;

/* A scalar integer of at most 64 bits. */
bool polly_is_integer(LLVMValueRef value);
bool polly_is_pointer(LLVMValueRef value);
/* LLVM aborts if it is asked for the size of any other type. */
bool polly_has_fixed_size(LLVMTypeRef type);
/* A load or store that is neither volatile nor atomic. */
bool polly_is_plain_access(LLVMValueRef value);
/* The float that was put into the lane that an extractelement takes, or NULL.
 */
LLVMValueRef polly_inserted_element(LLVMValueRef extraction);
unsigned polly_width(LLVMValueRef integer);
bool polly_is_number(LLVMValueRef value, int64_t *number);

/* The opcode of an instruction or a constant expression, or 0. */
LLVMOpcode polly_opcode_of(LLVMValueRef value);

/* Not counting a callee. */
int polly_operand_count(LLVMValueRef instruction);

LLVMValueRef polly_incoming(LLVMValueRef phi, LLVMBasicBlockRef from);

/* That of the loop which `branch` closes, or NULL. */
LLVMValueRef polly_loop_metadata(LLVMValueRef branch);

/* A C++ or Fortran symbol as the source spells it. */
const char *polly_demangled(struct polly_arena *arena, const char *symbol);

/* The name of a direct call's callee, or "". */
const char *polly_callee_name(LLVMValueRef call);
/* Is `value` a call of the intrinsic llvm.`name`? */
bool polly_is_intrinsic(LLVMValueRef value, const char *name);

/* As in `struct polly_op`. */
int polly_extremum(LLVMValueRef value);

/* Logic on an i1, in any of its spellings. A freeze is a one-sided AND. */
struct connective {
  enum { CONNECTIVE_NONE, CONNECTIVE_NOT, CONNECTIVE_AND, CONNECTIVE_OR } kind;
  LLVMValueRef left, right;
};
struct connective polly_connective(LLVMValueRef value);

enum errno_effect {
  ERRNO_UNTOUCHED = 0,
  ERRNO_DOMAIN = 1, /* may set EDOM */
  ERRNO_RANGE = 2,  /* may set ERANGE */
};

struct call_kind {
  enum {
    CALL_UNKNOWN,
    CALL_HINT,     /* no effect and no value */
    CALL_FUNCTION, /* a function of its arguments, which may set errno */
    CALL_MEMORY,   /* memset, memcpy, memmove */
  } kind;
  enum polly_opcode opcode;
  enum errno_effect sets;
};
struct call_kind polly_classify_call(struct polly_host *host,
                                     LLVMValueRef call);

/* Does a copy of its body follow `call`, and stand in for it? */
bool polly_is_opened(LLVMValueRef call);

/* Is it a call of malloc or operator new; of free or operator delete? */
bool polly_allocates(struct polly_host *host, LLVMValueRef value);
bool polly_frees(struct polly_host *host, LLVMValueRef value);

bool polly_is_pointer_difference(LLVMValueRef value);

/* Or divides them. */
bool polly_multiplies_reals(LLVMValueRef instruction);

/* Does it call the new code of an earlier region or version? */
bool polly_calls_new_code(LLVMValueRef call);
bool polly_is_new_code(LLVMValueRef function);

/* A sine or cosine. */
bool polly_is_wave(struct polly_host *host, LLVMValueRef call);

/* The kind of operation that repeats `instruction`; false if there is none. */
bool polly_classify(struct polly_host *host, LLVMValueRef instruction,
                    enum polly_opcode *opcode);

/* May it run where the original would not have run it? */
bool polly_is_harmless(LLVMValueRef instruction);

/* A getelementptr or a cast of a pointer, as a constant plus multiples of its
 * other indices. */
struct displacement {
  int64_t constant;
  int count;
  LLVMValueRef indices[POLLY_MAX_RANK];
  int64_t scales[POLLY_MAX_RANK];
  bool of_aggregates[POLLY_MAX_RANK];
};
bool polly_displacement(LLVMTargetDataRef layout, LLVMValueRef gep,
                        struct displacement *result);

/* What is left of a pointer without its casts and getelementptrs. */
struct root {
  LLVMValueRef pointer;
  bool is_constant; /* `offset` is all that was added */
  int64_t offset;
};
struct root polly_root(LLVMTargetDataRef layout, LLVMValueRef pointer);
/* Is it loaded from where a Fortran descriptor has the bytes between adjacent
 * elements? */
bool polly_is_first_stride(LLVMTargetDataRef layout, LLVMValueRef value);
/* Are they known to lie less than `bytes` apart? */
bool polly_is_near(struct root a, struct root b, int64_t bytes);

/* `name` with only the characters that isl takes in an identifier. */
const char *polly_identifier(struct polly_arena *arena, const char *name);

#endif
