#include "Trace.h"
#include "CommitFunction.h"
#include "polly/Build.h"
#include "polly/Remarks.h"
#include <inttypes.h>
#include <llvm-c/Target.h>
#include <string.h>

enum { STANDARD_ERROR = 2 };

#define TEXT(...) polly_arena_printf(t->arena, __VA_ARGS__)

static LLVMModuleRef module_at(LLVMBuilderRef builder) {
  return LLVMGetGlobalParent(
      LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)));
}

static LLVMValueRef size(LLVMBuilderRef builder, size_t value) {
  LLVMModuleRef module = module_at(builder);
  return LLVMConstInt(LLVMIntPtrTypeInContext(LLVMGetModuleContext(module),
                                              LLVMGetModuleDataLayout(module)),
                      value, false);
}

static LLVMValueRef integer(LLVMBuilderRef builder, int value) {
  return LLVMConstInt(
      LLVMInt32TypeInContext(LLVMGetModuleContext(module_at(builder))),
      (unsigned)value, false);
}

static LLVMValueRef string(LLVMBuilderRef builder, const char *text) {
  return LLVMBuildGlobalStringPtr(builder, text, "polly.trace");
}

static const char *code_of(int outcome) {
  return outcome ? "original code" : "new code";
}

static LLVMValueRef count_of(const struct polly_trace *t,
                             LLVMBuilderRef builder, LLVMValueRef outcome) {
  return LLVMBuildGEP2(builder, LLVMGlobalGetValueType(t->counts), t->counts,
                       (LLVMValueRef[]){integer(builder, 0), outcome}, 2, "");
}

/* Named after the words that go with them, so that the linker joins the counts
 * of a nest that several objects have. */
static LLVMValueRef create_counts(const struct polly_trace *t) {
  uint64_t hash = UINT64_C(14695981039346656037); /* FNV-1a */
  for (int i = 0; i < t->failures.count; i++)
    for (const char *at = TEXT("%s%s\n", t->title, t->failures.at[i]); *at;
         at++)
      hash = (hash ^ (unsigned char)*at) * UINT64_C(1099511628211);
  const char *name = TEXT("polly.counts.%016" PRIx64, hash);
  LLVMModuleRef module = module_at(t->builder);
  LLVMValueRef counts = LLVMGetNamedGlobal(module, name);
  if (counts)
    return counts;
  LLVMTypeRef type = LLVMArrayType(LLVMTypeOf(size(t->builder, 0)),
                                   (unsigned)t->failures.count);
  counts = LLVMAddGlobal(module, type, name);
  LLVMSetInitializer(counts, LLVMConstNull(type));
  LLVMSetLinkage(counts, LLVMLinkOnceAnyLinkage);
  LLVMSetVisibility(counts, LLVMHiddenVisibility);
  return counts;
}

/* The module's one destructor. As optnone, it stays a single block. */
static LLVMBasicBlockRef printer_of(LLVMModuleRef module,
                                    LLVMBuilderRef builder) {
  static const char name[] = "polly.print_counts";
  LLVMContextRef llvm = LLVMGetModuleContext(module);
  LLVMValueRef printer = LLVMGetNamedFunction(module, name);
  if (printer)
    return LLVMGetLastBasicBlock(printer);
  printer = LLVMAddFunction(
      module, name,
      LLVMFunctionType(LLVMVoidTypeInContext(llvm), NULL, 0, false));
  LLVMSetLinkage(printer, LLVMInternalLinkage);
  polly_add_attribute(printer, "noinline");
  polly_add_attribute(printer, "optnone");
  polly_build_destructor(printer);
  LLVMPositionBuilderAtEnd(builder,
                           LLVMAppendBasicBlockInContext(llvm, printer, ""));
  LLVMBuildRetVoid(builder);
  return LLVMGetLastBasicBlock(printer);
}

/* A count is cleared as it is read, so only one object prints it. */
static void print_at_exit(const struct polly_trace *t) {
  LLVMModuleRef module = module_at(t->builder);
  LLVMBuilderRef builder =
      LLVMCreateBuilderInContext(LLVMGetModuleContext(module));
  LLVMPositionBuilderBefore(
      builder, LLVMGetBasicBlockTerminator(printer_of(module, builder)));
  LLVMValueRef nothing = string(builder, ""), title = string(builder, t->title);
  LLVMValueRef format = string(builder, "polly: %s: %s %zu %s%s\n");
  LLVMValueRef once = string(builder, "time"), often = string(builder, "times");
  LLVMTypeRef fixed[] = {LLVMTypeOf(integer(builder, 0)), LLVMTypeOf(format)};
  LLVMTypeRef type = LLVMFunctionType(fixed[0], fixed, 2, true);
  for (int i = 0; i < t->failures.count; i++) {
    if (!t->failures.at[i])
      continue;
    LLVMValueRef count = LLVMBuildAtomicRMW(
        builder, LLVMAtomicRMWBinOpXchg,
        count_of(t, builder, integer(builder, i)), size(builder, 0),
        LLVMAtomicOrderingMonotonic, false);
    LLVMValueRef arguments[] = {
        integer(builder, STANDARD_ERROR),
        LLVMBuildSelect(builder, LLVMBuildIsNull(builder, count, ""), nothing,
                        format, ""),
        title,
        string(builder, i && t->has_versions ? "left to the next version"
                                             : TEXT("%s ran", code_of(i))),
        count,
        LLVMBuildSelect(
            builder,
            LLVMBuildICmp(builder, LLVMIntEQ, count, size(builder, 1), ""),
            once, often, ""),
        string(builder, t->failures.at[i])};
    LLVMBuildCall2(builder, type,
                   polly_library_function(module, "dprintf", type), arguments,
                   POLLY_LENGTH(arguments), "");
  }
  LLVMDisposeBuilder(builder);
}

struct polly_trace
polly_trace_begin(const struct polly_commit_settings *settings,
                  const struct polly_speaker *speaker, polly_topic_list topics,
                  LLVMBuilderRef builder) {
  const struct polly_scop *scop = speaker->region->scop;
  struct polly_trace trace = {
      settings,
      scop->arena,
      builder,
      scop->function,
      .has_versions = speaker->region->versions.count,
      .title = polly_region_title(speaker->region, settings->number)};
  const struct polly_trace *t = &trace;
  POLLY_PUSH(t->arena, trace.failures, "");
  for (int i = 0; i < topics.count; i++)
    POLLY_PUSH(t->arena, trace.failures,
               topics.at[i].is_tested || topics.at[i].kind == POLLY_TOPIC_MEANS
                   ? TEXT("; this did not hold: %s",
                          polly_topic_text(speaker, &topics.at[i]))
                   : NULL);
  if (settings->counts_runs) {
    trace.counts = create_counts(t);
    print_at_exit(t);
  }
  return trace;
}

/* write(2) leaves errno alone and needs no buffer. */
static void print_now(const struct polly_trace *t, LLVMValueRef outcome) {
  LLVMBuilderRef builder = t->builder;
  LLVMValueRef arguments[3] = {integer(builder, STANDARD_ERROR)};
  for (int i = 0; i < t->failures.count; i++) {
    if (!t->failures.at[i] || (i && LLVMIsAConstant(outcome)))
      continue;
    const char *line =
        TEXT("polly: %s: %s%s\n", t->function, code_of(i), t->failures.at[i]);
    LLVMValueRef own[] = {string(builder, line), size(builder, strlen(line))};
    LLVMValueRef is_own =
        LLVMBuildICmp(builder, LLVMIntEQ, outcome, integer(builder, i), "");
    for (int k = 0; k < 2; k++)
      arguments[k + 1] =
          i ? LLVMBuildSelect(builder, is_own, own[k], arguments[k + 1], "")
            : own[k];
  }
  polly_call_library(builder, "write", LLVMTypeOf(arguments[2]), arguments, 3);
}

void polly_trace_visit(const struct polly_trace *t, LLVMValueRef outcome) {
  if (t->settings->traces)
    print_now(t, outcome);
  if (t->counts)
    LLVMBuildAtomicRMW(t->builder, LLVMAtomicRMWBinOpAdd,
                       count_of(t, t->builder, outcome), size(t->builder, 1),
                       LLVMAtomicOrderingMonotonic, false);
}
