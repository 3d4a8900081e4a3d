/* What modelling and the commit need of LLVM beyond its C API. */
#ifndef POLLY_ANALYSES_H
#define POLLY_ANALYSES_H
#include "polly/Host.h"

LLVM_C_EXTERN_C_BEGIN

/* Loops go by their headers; NULL is no loop. They may be in any function. */

LLVMBasicBlockRef polly_ir_loop_of(struct polly_host *host,
                                   LLVMBasicBlockRef block);
LLVMBasicBlockRef polly_ir_parent_loop(struct polly_host *host,
                                       LLVMBasicBlockRef header);
/* For each block that heads a loop, the bound on its iterations that LLVM's
 * unroller knows. Else 0. */
void polly_ir_most_steps(struct polly_host *host,
                         const LLVMBasicBlockRef *blocks, int count,
                         unsigned *steps);
bool polly_ir_dominates(struct polly_host *host, LLVMBasicBlockRef a,
                        LLVMBasicBlockRef b);

struct polly_flags {
  bool no_signed_wrap, no_unsigned_wrap, non_negative, disjoint;
  /* The fast-math flags with which LLVM reorders a sum, or a minimum. */
  bool reassociates, ignores_nan_and_sign;
  bool contracts; /* a product and a sum may be rounded as one */
};
struct polly_flags polly_ir_flags(LLVMValueRef instruction);

/* Do the two instructions differ in their operands alone, and not in flags? */
bool polly_ir_do_the_same(LLVMValueRef a, LLVMValueRef b);

/* In bytes, of the pointer that is that operand of a load, store or call. */
int polly_ir_alignment(LLVMValueRef access, int operand);

/* May `instruction` run where the program would not have run it? */
bool polly_ir_is_speculatable(LLVMValueRef instruction);

/* Does `call` return, having touched no memory? */
bool polly_ir_is_pure_call(LLVMValueRef call);

/* Is `call` to the C library's function of its name? */
bool polly_ir_is_library_call(struct polly_host *host, LLVMValueRef call);

/* Does -fveclib name a routine that does `call` for a vector? */
bool polly_ir_has_vector_routine(struct polly_host *host, LLVMValueRef call);

/* Is nothing that is written through one pointer accessed through the other? */
bool polly_ir_objects_differ(struct polly_host *host, LLVMValueRef a,
                             LLVMValueRef b);

/* Do the source language's types keep a load and a store apart? */
bool polly_ir_types_differ(struct polly_host *host, LLVMValueRef load,
                           LLVMValueRef store);

/* A C++ symbol as the source spells it, cut to fit `size` bytes. */
void polly_ir_demangle(const char *symbol, char *name, size_t size);

/* What `instruction` gives for constant operands, or NULL. */
LLVMValueRef polly_ir_fold(LLVMValueRef instruction, LLVMValueRef *operands);

/* The value that takes a switch to its successor of that number, from 1. */
LLVMValueRef polly_ir_case(LLVMValueRef branch, unsigned successor);

/* A test of two values of `type` for equality, in no block, to be copied. */
LLVMValueRef polly_ir_create_equality(LLVMTypeRef type);
/* Of an instruction that is in no block. */
void polly_ir_delete(void *instruction);

/* A copy in no block, without the metadata and attributes that held only where
 * the original is. */
LLVMValueRef polly_ir_copy_bare(LLVMValueRef instruction);

/* Some debug location of `block`; NULL only in a function that has none. */
LLVMMetadataRef polly_ir_location_near(LLVMBasicBlockRef block);

/* Adds an option with no value to the metadata of the loop of `latch`. */
void polly_ir_add_loop_option(LLVMBasicBlockRef latch, const char *option);

/* A new block on every edge from `from` to `to`. */
LLVMBasicBlockRef polly_ir_split_edge(LLVMBasicBlockRef from,
                                      LLVMBasicBlockRef to, const char *name);

/* Makes each use of `value` see `replacement` on paths that came through
 * `block` since the definition. */
void polly_ir_merge_value(LLVMValueRef value, LLVMBasicBlockRef block,
                          LLVMValueRef replacement);

/* Gives `outlined`, which holds instructions copied from `function`, a debug
 * scope of its own, and moves their locations into it. */
void polly_ir_adopt_locations(LLVMValueRef outlined, LLVMValueRef function);

LLVM_C_EXTERN_C_END
#endif
