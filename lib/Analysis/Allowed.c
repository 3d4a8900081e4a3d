#include "Allowed.h"
#include "../Driver/Attributes.h"
#include "Instruction.h"
#include "polly/Host.h"
#include "polly/Profile.h"
#include <stdio.h>

static struct polly_refusal objection(const struct loop *nest, const char *name,
                                      const char *reason, const char *hint) {
  return (struct polly_refusal){.location =
                                    LLVMBasicBlockAsValue(nest->header->ref),
                                .name = name,
                                .reason = reason,
                                .hint = hint,
                                .nest = nest->header->ref};
}

/* Only x86-64 has SSE2 without being told so. */
static bool computes_on_x87(LLVMValueRef function) {
  const char *triple = LLVMGetTarget(LLVMGetGlobalParent(function));
  const char *features = polly_attribute_text(function, "target-features");
  if (!features || strstr(features, "+soft-float"))
    return false;
  if (polly_is_for_x86_64(function))
    return strstr(features, "-sse2");
  return triple[0] == 'i' && strstr(triple, "86-") == triple + 2 &&
         !strstr(features, "+sse2");
}

static bool computes_reals(const struct graph *graph) {
  for (int i = 0; i < graph->count; i++)
    POLLY_EACH_INSTRUCTION(instruction, graph->blocks[i]->ref) {
      LLVMTypeKind kind = LLVMGetTypeKind(LLVMTypeOf(instruction));
      if ((kind == LLVMFloatTypeKind || kind == LLVMDoubleTypeKind) &&
          !LLVMIsALoadInst(instruction))
        return true;
    }
  return false;
}

/* The layout's entry is p:SIZE:ALIGNMENT:PREFERRED:INDEX. */
static bool has_narrow_index(LLVMValueRef function) {
  const char *layout = LLVMGetDataLayoutStr(LLVMGetGlobalParent(function));
  for (const char *at = layout; (at = strchr(at, 'p')); at++) {
    unsigned size, index;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion)
    if (sscanf(at + 1 + (at[1] == '0'), ":%u:%*u:%*u:%u", &size, &index) == 2)
      return index != size;
  }
  return false;
}

/* Its back end stops with an error at wide products and at many arguments. */
static bool is_for_bpf(LLVMValueRef function) {
  return strncmp(LLVMGetTarget(LLVMGetGlobalParent(function)), "bpf", 3) == 0;
}

/* Sanitizers and fuzzers are there to watch the accesses and branches that the
 * source makes, and some do not look into gathers. */
static bool is_watched(LLVMValueRef function) {
  static const char *const watchers[] = {
      "sanitize_address", "sanitize_hwaddress", "sanitize_memory",
      "sanitize_thread",  "sanitize_type",      "sanitize_numerical_stability",
      "optforfuzzing"};
  for (size_t i = 0; i < sizeof watchers / sizeof *watchers; i++)
    if (polly_has_attribute(function, watchers[i]))
      return true;
  return false;
}

/* On Windows, LLVM deletes a call in a handler unless it names the handler. */
static bool may_be_in_funclet(const struct graph *graph,
                              const struct loop *nest) {
  if (!LLVMHasPersonalityFn(polly_host_function(graph->host)))
    return false;
  for (int i = 0; i < nest->begin; i++) {
    LLVMValueRef first = LLVMGetFirstInstruction(graph->blocks[i]->ref);
    while (LLVMIsAPHINode(first))
      first = LLVMGetNextInstruction(first);
    if (LLVMIsAFuncletPadInst(first) &&
        polly_ir_dominates(graph->host, graph->blocks[i]->ref,
                           nest->header->ref))
      return true;
  }
  return false;
}

static bool is_cold(const struct graph *graph, const struct loop *nest) {
  for (int i = nest->begin; i < nest->end; i++)
    if (!polly_profile_is_cold(graph->host, graph->blocks[i]->ref))
      return false;
  return true;
}

struct polly_refusal polly_objection(const struct graph *graph,
                                     const struct loop *nest, bool force) {
  LLVMValueRef function = polly_host_function(graph->host);
  if (polly_has_attribute(function, "strictfp"))
    return objection(nest, "UnknownInst",
                     "the function asks for strict floating point", NULL);
  /* A value is rounded when it is spilled, and any new code moves spills. */
  if (computes_on_x87(function) && computes_reals(graph))
    return objection(nest, "UnknownInst",
                     "x87 arithmetic would round differently in new code",
                     "compile with -msse2");
  if (has_narrow_index(function))
    return objection(nest, "NonSimpleMemoryAccess",
                     "the target's pointers are more than addresses", NULL);
  /* A collector would not know the pointers in new code's frame. */
  if (LLVMGetGC(function))
    return objection(nest, "NonSimpleMemoryAccess",
                     "the function has a garbage collector", NULL);
  if (is_for_bpf(function))
    return objection(nest, "UnknownInst", "BPF cannot hold new code", NULL);
  if (!force && is_watched(function))
    return objection(nest, "Unprofitable",
                     "the function is built for a sanitizer or a fuzzer", NULL);
  if (may_be_in_funclet(graph, nest))
    return objection(nest, "InvalidTerminator",
                     "the loop is in a Windows exception handler",
                     "move the loop into a function of its own");
  if (!force && is_cold(graph, nest))
    return objection(nest, "Unprofitable",
                     "the profile shows that the loop is cold", NULL);
  return (struct polly_refusal){0};
}
