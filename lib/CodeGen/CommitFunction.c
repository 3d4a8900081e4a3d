#include "CommitFunction.h"
#include "polly/Analyses.h"
#include "polly/Table.h"
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

static LLVMContextRef context_of(LLVMValueRef value) {
  return LLVMGetTypeContext(LLVMTypeOf(value));
}

/* 0 if this host has no such attribute. */
static unsigned kind_named(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

/* Those that say how to compile code, rather than what one function does. */
static bool is_inherited(LLVMAttributeRef attribute) {
  static const char *const kinds[] = {"fn_ret_thunk_extern",
                                      "nocf_check",
                                      "noimplicitfloat",
                                      "noredzone",
                                      "noprofile",
                                      "null_pointer_is_valid",
                                      "safestack",
                                      "sanitize_address",
                                      "sanitize_hwaddress",
                                      "sanitize_memory",
                                      "sanitize_memtag",
                                      "sanitize_thread",
                                      "shadowcallstack",
                                      "ssp",
                                      "speculative_load_hardening",
                                      "sspreq",
                                      "sspstrong",
                                      "uwtable",
                                      "vscale_range",
                                      "optsize",
                                      "nosanitize_coverage"};
  static const char *const own[] = {"polly",
                                    "instrument-function",
                                    "function-instrument",
                                    "alloc-family",
                                    "wasm-",
                                    "coroutine",
                                    "interrupt",
                                    "hot-patch",
                                    "cmse_",
                                    "aarch64_",
                                    "stackrealign"};
  if (LLVMIsStringAttribute(attribute)) {
    unsigned length;
    const char *key = LLVMGetStringAttributeKind(attribute, &length);
    for (size_t i = 0; i < COUNT(own); i++)
      if (length >= strlen(own[i]) && memcmp(key, own[i], strlen(own[i])) == 0)
        return false;
    return true;
  }
  for (size_t i = 0; i < COUNT(kinds); i++)
    if (LLVMGetEnumAttributeKind(attribute) == kind_named(kinds[i]))
      return true;
  return false;
}

void polly_copy_attributes(struct polly_arena *arena, LLVMValueRef to,
                           LLVMValueRef from, bool all) {
  unsigned count =
      LLVMGetAttributeCountAtIndex(from, LLVMAttributeFunctionIndex);
  LLVMAttributeRef *attributes = POLLY_NEW(arena, LLVMAttributeRef, count);
  LLVMGetAttributesAtIndex(from, LLVMAttributeFunctionIndex, attributes);
  for (unsigned i = 0; i < count; i++)
    if (all || is_inherited(attributes[i]))
      LLVMAddAttributeAtIndex(to, LLVMAttributeFunctionIndex, attributes[i]);
}

void polly_add_attribute(LLVMValueRef function, const char *name) {
  LLVMAddAttributeAtIndex(
      function, LLVMAttributeFunctionIndex,
      LLVMCreateEnumAttribute(context_of(function), kind_named(name), 0));
}

static LLVMValueRef add_function(LLVMValueRef caller, const char *name,
                                 LLVMTypeRef *parameters, int count) {
  LLVMTypeRef type = LLVMFunctionType(LLVMInt1TypeInContext(context_of(caller)),
                                      parameters, (unsigned)count, false);
  LLVMValueRef function =
      LLVMAddFunction(LLVMGetGlobalParent(caller), name, type);
  LLVMSetLinkage(function, LLVMInternalLinkage);
  LLVMSetUnnamedAddress(function, LLVMGlobalUnnamedAddr);
  return function;
}

LLVMValueRef polly_draft_function(struct polly_arena *arena,
                                  LLVMValueRef caller) {
  LLVMValueRef draft = add_function(caller, "", NULL, 0);
  polly_copy_attributes(arena, draft, caller, false);
  polly_add_attribute(draft, "noinline");
  polly_add_attribute(draft, "nounwind");
  LLVMAddTargetDependentFunctionAttr(draft, "polly.skip.fn", "");
  return draft;
}

bool polly_belongs_to(LLVMValueRef value, LLVMValueRef function) {
  if (LLVMIsAArgument(value))
    return LLVMGetParamParent(value) == function;
  return LLVMIsAInstruction(value) &&
         LLVMGetBasicBlockParent(LLVMGetInstructionParent(value)) == function;
}

foreign_list polly_find_arguments(struct polly_arena *arena, LLVMValueRef draft,
                                  bool (*is_wanted)(LLVMValueRef, LLVMValueRef),
                                  LLVMValueRef owner,
                                  struct outlined *outlined) {
  foreign_list uses = {0};
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(draft); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef user = LLVMGetFirstInstruction(block); user;
         user = LLVMGetNextInstruction(user))
      for (int i = 0; i < LLVMGetNumOperands(user); i++) {
        LLVMValueRef value = LLVMGetOperand(user, i);
        if (!is_wanted(value, owner))
          continue;
        int argument = 0;
        while (argument < outlined->arguments.count &&
               outlined->arguments.at[argument] != value)
          argument++;
        if (argument == outlined->arguments.count)
          POLLY_PUSH(arena, outlined->arguments, value);
        POLLY_PUSH(arena, uses, (struct foreign){user, i, argument});
      }
  return uses;
}

struct outlined polly_outline(struct polly_arena *arena, LLVMValueRef draft,
                              LLVMValueRef caller) {
  struct outlined outlined = {0};
  foreign_list uses =
      polly_find_arguments(arena, draft, polly_belongs_to, caller, &outlined);
  LLVMTypeRef *types = POLLY_NEW(arena, LLVMTypeRef, outlined.arguments.count);
  for (int i = 0; i < outlined.arguments.count; i++)
    types[i] = LLVMTypeOf(outlined.arguments.at[i]);
  size_t length;
  const char *name =
      polly_arena_printf(arena, "%s.polly", LLVMGetValueName2(caller, &length));
  outlined.function =
      add_function(caller, name, types, outlined.arguments.count);
  polly_copy_attributes(arena, outlined.function, draft, true);
  if (LLVMGetSection(caller))
    LLVMSetSection(outlined.function, LLVMGetSection(caller));
  for (LLVMBasicBlockRef block; (block = LLVMGetFirstBasicBlock(draft));) {
    LLVMRemoveBasicBlockFromParent(block);
    LLVMAppendExistingBasicBlock(outlined.function, block);
  }
  LLVMDeleteFunction(draft);
  for (int i = 0; i < uses.count; i++)
    LLVMSetOperand(uses.at[i].user, uses.at[i].operand,
                   LLVMGetParam(outlined.function, uses.at[i].argument));
  polly_ir_adopt_locations(outlined.function, caller);
  return outlined;
}

LLVMValueRef polly_library_function(LLVMModuleRef module, const char *name,
                                    LLVMTypeRef type) {
  LLVMValueRef known = LLVMGetNamedFunction(module, name);
  return known ? LLVMConstBitCast(known, LLVMPointerType(type, 0))
               : LLVMAddFunction(module, name, type);
}

LLVMValueRef polly_call_library(LLVMBuilderRef builder, const char *name,
                                LLVMTypeRef result, LLVMValueRef *arguments,
                                unsigned count) {
  LLVMModuleRef module =
      LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
  LLVMTypeRef types[4];
  for (unsigned i = 0; i < count; i++)
    types[i] = LLVMTypeOf(arguments[i]);
  LLVMTypeRef type = LLVMFunctionType(result, types, count, false);
  return LLVMBuildCall2(builder, type,
                        polly_library_function(module, name, type), arguments,
                        count, "");
}

static const char *libm_name(struct polly_arena *arena, LLVMValueRef call) {
  static const char *const names[] = {"acos", "asin", "cos",   "cosh", "exp",
                                      "exp2", "log",  "log10", "log2", "pow",
                                      "sin",  "sinh", "tan"};
  size_t length;
  const char *own = LLVMGetValueName2(LLVMGetCalledValue(call), &length);
  for (size_t i = 0; i < COUNT(names); i++)
    for (int single = 0; single < 2; single++)
      if (strcmp(own, polly_arena_printf(arena, "llvm.%s.f%d", names[i],
                                         64 >> single)) == 0)
        return polly_arena_printf(arena, "%s%s", names[i], single ? "f" : "");
  return NULL;
}

void polly_pin_libm_calls(struct polly_arena *arena, LLVMValueRef function) {
  LLVMBuilderRef builder = LLVMCreateBuilderInContext(context_of(function));
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
       block = LLVMGetNextBasicBlock(block))
    for (LLVMValueRef at = LLVMGetFirstInstruction(block); at;
         at = LLVMGetNextInstruction(at)) {
      const char *name = LLVMIsAIntrinsicInst(at) ? libm_name(arena, at) : NULL;
      if (!name)
        continue;
      LLVMPositionBuilderBefore(builder, at);
      LLVMValueRef call = polly_call_library(
          builder, name, LLVMTypeOf(at),
          (LLVMValueRef[]){LLVMGetOperand(at, 0), LLVMGetOperand(at, 1)},
          LLVMGetNumArgOperands(at));
      LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex,
                               LLVMCreateEnumAttribute(context_of(call),
                                                       kind_named("nobuiltin"),
                                                       0));
      LLVMReplaceAllUsesWith(at, call);
      LLVMInstructionEraseFromParent(at);
      at = call;
    }
  LLVMDisposeBuilder(builder);
}

static void remove_attribute(LLVMValueRef function, unsigned index,
                             const char *name) {
  if (kind_named(name))
    LLVMRemoveEnumAttributeAtIndex(function, index, kind_named(name));
}

/* New code may allocate, and may read cells that the original only wrote. */
void polly_mark_optimized(LLVMValueRef caller) {
  static const char *const untrue[] = {
      "memory",   "argmemonly",   "readnone",
      "readonly", "writeonly",    "nofree",
      "nosync",   "speculatable", "inaccessiblemem_or_argmemonly"};
  for (size_t i = 0; i < COUNT(untrue); i++)
    remove_attribute(caller, LLVMAttributeFunctionIndex, untrue[i]);
  for (unsigned i = 0; i < LLVMCountParams(caller); i++)
    remove_attribute(caller, i + 1, "writeonly");
  LLVMAddTargetDependentFunctionAttr(caller, "polly-optimized", "conure");
}
