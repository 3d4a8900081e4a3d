/* The attributes of new functions, and of those that call them. */
#include "../Driver/Attributes.h"
#include "CommitFunction.h"
#include "polly/Callers.h"
#include "polly/Table.h"
#include <string.h>

static const char *const OPTIMIZED_MARK = "polly-optimized";

/* 0 if this host has no such attribute. */
static unsigned kind_named(const char *name) {
  return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

/* Those that say how to compile code, rather than what one function does. */
static bool is_inherited(LLVMAttributeRef attribute) {
  static const char *const kinds[] = {"disable_sanitizer_instrumentation",
                                      "fn_ret_thunk_extern",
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
                                      "skipprofile",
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
                                    "alloc-",
                                    "dontcall-",
                                    "modular-format",
                                    "thunk",
                                    "wasm-",
                                    "coroutine",
                                    "interrupt",
                                    "signal",
                                    "hot-patch",
                                    "cmse_",
                                    "aarch64_",
                                    "stackrealign"};
  if (LLVMIsStringAttribute(attribute)) {
    unsigned length;
    const char *key = LLVMGetStringAttributeKind(attribute, &length);
    for (size_t i = 0; i < POLLY_LENGTH(own); i++)
      if (length >= strlen(own[i]) && memcmp(key, own[i], strlen(own[i])) == 0)
        return false;
    return true;
  }
  for (size_t i = 0; i < POLLY_LENGTH(kinds); i++)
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

void polly_add_attribute(LLVMValueRef value, const char *name) {
  LLVMAttributeRef attribute = LLVMCreateEnumAttribute(
      LLVMGetTypeContext(LLVMTypeOf(value)), kind_named(name), 0);
  if (LLVMIsACallInst(value))
    LLVMAddCallSiteAttribute(value, LLVMAttributeFunctionIndex, attribute);
  else
    LLVMAddAttributeAtIndex(value, LLVMAttributeFunctionIndex, attribute);
}

static void remove_attribute(LLVMValueRef function, unsigned index,
                             const char *name) {
  if (kind_named(name))
    LLVMRemoveEnumAttributeAtIndex(function, index, kind_named(name));
}

/* New code may allocate, and may read cells that the original only wrote. */
static void weaken(LLVMValueRef caller) {
  static const char *const untrue[] = {
      "memory",   "argmemonly",   "readnone",
      "readonly", "writeonly",    "nofree",
      "nosync",   "speculatable", "inaccessiblemem_or_argmemonly"};
  for (size_t i = 0; i < POLLY_LENGTH(untrue); i++)
    remove_attribute(caller, LLVMAttributeFunctionIndex, untrue[i]);
  for (unsigned i = 0; i < LLVMCountParams(caller); i++)
    remove_attribute(caller, i + 1, "writeonly");
}

void polly_mark_optimized(LLVMValueRef caller) {
  weaken(caller);
  LLVMAddTargetDependentFunctionAttr(caller, OPTIMIZED_MARK, "conure");
}

/* NULL unless `user` is a call of `function`. */
static LLVMValueRef caller_at(LLVMValueRef user, LLVMValueRef function) {
  return (LLVMIsACallInst(user) || LLVMIsAInvokeInst(user)) &&
                 LLVMGetCalledValue(user) == function
             ? LLVMGetBasicBlockParent(LLVMGetInstructionParent(user))
             : NULL;
}

bool polly_weaken_callers(LLVMModuleRef module) {
  struct polly_arena *arena = polly_arena_create();
  struct polly_table seen = {0};
  POLLY_LIST(LLVMValueRef) found = {0};
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    if (polly_attribute_text(function, OPTIMIZED_MARK))
      POLLY_PUSH(arena, found, function);
  for (int i = 0; i < found.count; i++)
    for (LLVMUseRef use = LLVMGetFirstUse(found.at[i]); use;
         use = LLVMGetNextUse(use)) {
      LLVMValueRef caller = caller_at(LLVMGetUser(use), found.at[i]);
      if (!caller || polly_table_get(&seen, caller))
        continue;
      weaken(caller);
      polly_table_put(arena, &seen, caller, caller);
      POLLY_PUSH(arena, found, caller);
    }
  polly_arena_destroy(arena);
  return seen.count;
}
