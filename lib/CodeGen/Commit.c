/*   polly.split_new_and_old --- too little work ---+
 *      polly.start ------- the check failed --- polly.original
 *     polly.exiting                              (the region)
 *           +------------- the exit block -----------+              */
#include "polly/Commit.h"
#include "CommitFunction.h"
#include "Emitter.h"
#include "RuntimeCheck.h"
#include "Trace.h"
#include "polly/Analyses.h"
#include "polly/Ast.h"

enum { CHECK_QUOTA = 1000000 };

struct commit {
  const struct polly_region *region;
  struct polly_origin *origin;
  const struct polly_plan *plan;
  const struct polly_commit_settings *settings;
  struct polly_arena *arena;
  LLVMValueRef caller;
  LLVMContextRef llvm;
  LLVMBuilderRef builder;
  LLVMValueRef *slots;
  bool tests_profit; /* in the caller */
  polly_topic_list topics;
  int means;            /* the index of that topic */
  LLVMValueRef outcome; /* a slot for that of Trace.h, if it is wanted */
};

static LLVMValueRef truth(const struct commit *commit, bool value) {
  return LLVMConstInt(LLVMInt1TypeInContext(commit->llvm), value, false);
}

static void create_slots(struct commit *commit) {
  LLVMBasicBlockRef entry = LLVMGetEntryBasicBlock(commit->caller);
  LLVMPositionBuilderBefore(commit->builder, LLVMGetFirstInstruction(entry));
  LLVMSetCurrentDebugLocation2(commit->builder, NULL);
  commit->slots =
      POLLY_NEW(commit->arena, LLVMValueRef, commit->origin->results.count);
  for (int i = 0; i < commit->origin->results.count; i++)
    commit->slots[i] = LLVMBuildAlloca(
        commit->builder, LLVMTypeOf(commit->origin->results.at[i].value),
        "polly.slot");
  if (commit->settings->traces || commit->settings->counts_runs)
    commit->outcome = LLVMBuildAlloca(
        commit->builder, LLVMInt32TypeInContext(commit->llvm), "polly.outcome");
}

static bool fill_draft(struct commit *commit, LLVMValueRef draft,
                       const struct polly_target *target) {
  LLVMBuilderRef builder = commit->builder;
  LLVMBasicBlockRef entry =
      LLVMAppendBasicBlockInContext(commit->llvm, draft, "polly.check");
  LLVMBasicBlockRef give_up =
      LLVMAppendBasicBlockInContext(commit->llvm, draft, "polly.give_up");

  LLVMPositionBuilderAtEnd(builder, entry);
  struct checker c = polly_checker(commit->region, builder, give_up);
  for (int i = 0; i < commit->origin->results.count; i++)
    c.invariants[commit->origin->results.at[i].slot] = commit->slots[i];

  c.outcome = commit->outcome;
  polly_check_topic(&c, (struct polly_topic){.kind = POLLY_TOPIC_WORK});
  c.target = target;
  commit->tests_profit = polly_profit_is_ready(&c);
  isl_ctx *ctx = isl_set_get_ctx(commit->region->scop->context);
  polly_quota_begin(ctx, CHECK_QUOTA);
  bool checked =
      polly_emit_check(&c, commit->tests_profit ? NULL : commit->plan);
  if (polly_quota_end(ctx) != POLLY_DONE || !checked)
    return false;
  struct polly_site site = polly_check_site(&c, false);
  if (commit->plan->crowding.stride) {
    polly_check_topic(&c, (struct polly_topic){.kind = POLLY_TOPIC_CROWDING});
    polly_require(&c, polly_emit_crowding_test(&site, commit->plan));
    polly_check_branch(&c);
  }
  for (int i = 0; i < commit->origin->results.count; i++)
    if (commit->origin->results.at[i].invariant != POLLY_NONE)
      LLVMBuildStore(
          builder,
          LLVMBuildBitCast(
              builder,
              polly_check_origin(&c, commit->origin->results.at[i].invariant),
              LLVMTypeOf(commit->origin->results.at[i].value), ""),
          commit->slots[i]);
  polly_check_topic(&c, (struct polly_topic){.kind = POLLY_TOPIC_MEANS});
  polly_check_branch(&c);
  commit->topics = c.topics;
  commit->means = c.topic;
  LLVMUseRef ways_out = LLVMGetFirstUse(LLVMBasicBlockAsValue(give_up));
  if (!polly_emit_plan(&site, commit->plan, target, give_up))
    return false;
  commit->topics.at[commit->means].is_tested |=
      LLVMGetFirstUse(LLVMBasicBlockAsValue(give_up)) != ways_out;
  polly_check_return(&c, true);
  LLVMPositionBuilderAtEnd(builder, give_up);
  polly_check_return(&c, false);
  return true;
}

static LLVMBasicBlockRef destination(struct polly_edge edge) {
  return LLVMGetSuccessor(LLVMGetBasicBlockTerminator(edge.from),
                          edge.successor);
}

/* The block from which the first loop is entered. The commit of the region
 * before may have put a block of its own on that edge. */
static LLVMBasicBlockRef block_before(const struct polly_origin *origin) {
  LLVMBasicBlockRef next = destination(origin->entry);
  return next == origin->header ? origin->entry.from : next;
}

static void trace(const struct commit *commit, LLVMBasicBlockRef split,
                  LLVMBasicBlockRef start, LLVMBasicBlockRef exiting,
                  LLVMBasicBlockRef original) {
  LLVMBuilderRef builder = commit->builder;
  LLVMTypeRef type = LLVMInt32TypeInContext(commit->llvm);
  struct polly_speaker speaker = {commit->settings->sources, commit->region,
                                  commit->plan};
  LLVMPositionBuilderBefore(builder, LLVMGetFirstInstruction(start));
  /* Until the check says otherwise; imported arrays are allocated before it. */
  LLVMValueRef means = LLVMConstInt(type, 1 + commit->means, false);
  LLVMBuildStore(builder, means, commit->outcome);
  LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(split));
  LLVMBuildStore(builder,
                 commit->tests_profit ? LLVMConstInt(type, 1, false) : means,
                 commit->outcome);
  struct polly_trace trace =
      polly_trace_begin(commit->settings, &speaker, commit->topics, builder);
  LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(exiting));
  polly_trace_visit(&trace, LLVMConstNull(type));
  LLVMPositionBuilderBefore(builder, LLVMGetBasicBlockTerminator(original));
  polly_trace_visit(&trace, LLVMBuildLoad2(builder, type, commit->outcome, ""));
}

static void leave(struct commit *commit, LLVMBasicBlockRef exiting) {
  struct polly_origin *origin = commit->origin;
  LLVMBasicBlockRef exit = commit->region->exit;
  if (origin->exit.from)
    exit = polly_ir_split_edge(origin->exit.from, destination(origin->exit),
                               "polly.merge_new_and_old");
  LLVMPositionBuilderAtEnd(commit->builder, exiting);
  for (int i = 0; i < origin->results.count; i++) {
    struct polly_result *result = &origin->results.at[i];
    result->replacement = LLVMBuildLoad2(
        commit->builder, LLVMTypeOf(result->value), commit->slots[i], "");
    if (result->is_exit_phi)
      LLVMAddIncoming(result->value, &result->replacement, &exiting, 1);
  }
  LLVMBuildBr(commit->builder, exit);
  origin->leaving = exiting;
}

/* Only a small input feels a jump, a product, or what is saved for the call. */
static void test_profit(struct commit *commit, LLVMBasicBlockRef start,
                        LLVMBasicBlockRef original) {
  LLVMBuilderRef builder = commit->builder;
  struct checker c = polly_checker(commit->region, builder, NULL);
  struct polly_site site = polly_check_site(&c, true);
  LLVMValueRef may_gain = polly_emit_quick_test(&site, commit->plan);
  if (may_gain) {
    LLVMBasicBlockRef rest =
        LLVMInsertBasicBlockInContext(commit->llvm, start, "polly.weigh");
    polly_expect(LLVMBuildCondBr(builder, may_gain, rest, original), false);
    LLVMPositionBuilderAtEnd(builder, rest);
  }
  LLVMValueRef gains = polly_emit_profit_test(&site, commit->plan);
  commit->topics.at[0].is_tested = gains != truth(commit, true);
  polly_expect(LLVMBuildCondBr(builder, gains, start, original), false);
}

static void connect(struct commit *commit, const struct outlined *outlined) {
  LLVMBuilderRef builder = commit->builder;
  LLVMBasicBlockRef header = commit->origin->header,
                    before = block_before(commit->origin);
  LLVMBasicBlockRef original =
      polly_ir_split_edge(before, header, "polly.original");
  LLVMBasicBlockRef split =
      polly_ir_split_edge(before, original, "polly.split_new_and_old");
  LLVMBasicBlockRef start =
      LLVMInsertBasicBlockInContext(commit->llvm, original, "polly.start");
  LLVMBasicBlockRef exiting =
      LLVMInsertBasicBlockInContext(commit->llvm, original, "polly.exiting");
  LLVMInstructionEraseFromParent(LLVMGetBasicBlockTerminator(split));
  LLVMPositionBuilderAtEnd(builder, split);
  LLVMSetCurrentDebugLocation2(builder, polly_ir_location_near(header));
  if (commit->tests_profit)
    test_profit(commit, start, original);
  else
    LLVMBuildBr(builder, start);
  LLVMPositionBuilderAtEnd(builder, start);
  LLVMValueRef ran = polly_call_outlined(commit->arena, builder, outlined);
  LLVMBuildCondBr(builder, ran, exiting, original);
  leave(commit, exiting);
  if (commit->outcome)
    trace(commit, split, start, exiting, original);
}

static bool guards_calls(const struct polly_scop *scop) {
  for (int i = 0; i < scop->statements.count; i++)
    for (int j = 0; j < scop->statements.at[i].ops.count; j++) {
      const struct polly_op *op = &scop->statements.at[i].ops.at[j];
      if (op->opcode == POLLY_OP_SCALAR && op->guard != POLLY_NONE)
        return true;
    }
  return false;
}

LLVMValueRef polly_commit(const struct polly_region *region,
                          const struct polly_plan *plan,
                          const struct polly_target *target,
                          const struct polly_commit_settings *settings) {
  struct commit commit = {.region = region,
                          .origin = region->origin,
                          .plan = plan,
                          .settings = settings,
                          .arena = region->scop->arena,
                          .caller = LLVMGetBasicBlockParent(region->entry)};
  commit.llvm = LLVMGetTypeContext(LLVMTypeOf(commit.caller));
  commit.builder = LLVMCreateBuilderInContext(commit.llvm);
  create_slots(&commit);
  LLVMValueRef draft = polly_draft_function(commit.arena, commit.caller);
  struct outlined outlined = {0};
  if (fill_draft(&commit, draft, target)) {
    LLVMValueRef body = polly_team_body(draft);
    if (guards_calls(region->scop))
      polly_pin_libm_calls(commit.arena, draft);
    if (body && guards_calls(region->scop))
      polly_pin_libm_calls(commit.arena, body);
    if (body)
      polly_ir_adopt_locations(body, commit.caller);
    outlined = polly_outline(commit.arena, draft, commit.caller);
    connect(&commit, &outlined);
    *settings->topics = commit.topics;
    for (int i = 0; i < commit.origin->latches.count; i++)
      polly_ir_add_loop_option(commit.origin->latches.at[i],
                               POLLY_FALLBACK_MARK);
    polly_mark_optimized(commit.caller);
  } else {
    LLVMDeleteFunction(draft);
    for (int i = 0; i < commit.origin->results.count; i++)
      LLVMInstructionEraseFromParent(commit.slots[i]);
    if (commit.outcome)
      LLVMInstructionEraseFromParent(commit.outcome);
  }
  LLVMDisposeBuilder(commit.builder);
  return outlined.function;
}

/* New code has no markers, so these arrays must live throughout the function.
 */
static void erase_lifetimes(const struct polly_region *region,
                            struct polly_table *erased) {
  for (int i = 0; i < region->origin->lifetimes.count; i++) {
    LLVMValueRef marker = region->origin->lifetimes.at[i];
    if (!polly_table_get(erased, marker))
      LLVMInstructionEraseFromParent(marker);
    polly_table_put(region->scop->arena, erased, marker, marker);
  }
}

void polly_commit_finish(const struct polly_detection *detection) {
  struct polly_table erased = {0};
  for (int i = 0; i < detection->regions.count; i++) {
    const struct polly_origin *origin = detection->regions.at[i].origin;
    if (!origin->leaving)
      continue;
    erase_lifetimes(&detection->regions.at[i], &erased);
    for (int j = 0; j < origin->results.count; j++)
      if (!origin->results.at[j].is_exit_phi)
        polly_ir_merge_value(origin->results.at[j].value, origin->leaving,
                             origin->results.at[j].replacement);
  }
}
