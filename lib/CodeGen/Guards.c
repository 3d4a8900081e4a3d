/* LLVM learns a loop's bounds from the tests on the way to it, but only back to
 * the first place where two ways join. The run-time check makes such a place,
 * so the tests before it are repeated as assumptions. InstCombine takes those
 * for redundant, so they are made once for the vectorizer and again at the end.
 */
#include "../Analysis/Folding.h"
#include "../Analysis/Outcome.h"
#include "../Driver/Attributes.h"
#include "polly/Callers.h"
#include "polly/Host.h"
#include <string.h>

enum { MOST_BLOCKS = 12, MOST_LEVELS = 3 };

struct restating {
  struct polly_arena *arena;
  const struct graph *graph; /* only ahead of the vectorizer */
  LLVMBuilderRef builder;
  value_list made; /* comparisons and assumptions, in that order */
};

static void assume(struct restating *r, LLVMIntPredicate predicate,
                   LLVMValueRef left, LLVMValueRef right) {
  static const char name[] = "llvm.assume";
  LLVMBuilderRef builder = r->builder;
  LLVMValueRef condition = LLVMBuildICmp(builder, predicate, left, right, "");
  if (LLVMIsAConstant(condition))
    return;
  LLVMValueRef callee = LLVMGetIntrinsicDeclaration(
      LLVMGetGlobalParent(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder))),
      LLVMLookupIntrinsicID(name, strlen(name)), NULL, 0);
  LLVMValueRef call = LLVMBuildCall2(builder, LLVMGlobalGetValueType(callee),
                                     callee, &condition, 1, "");
  POLLY_PUSH(r->arena, r->made, condition);
  POLLY_PUSH(r->arena, r->made, call);
}

static LLVMIntPredicate negation(LLVMIntPredicate predicate) {
  static const LLVMIntPredicate pairs[][2] = {{LLVMIntEQ, LLVMIntNE},
                                              {LLVMIntULT, LLVMIntUGE},
                                              {LLVMIntUGT, LLVMIntULE},
                                              {LLVMIntSLT, LLVMIntSGE},
                                              {LLVMIntSGT, LLVMIntSLE}};
  size_t i = 0;
  while (pairs[i][0] != predicate && pairs[i][1] != predicate)
    i++;
  return pairs[i][pairs[i][0] == predicate];
}

/* SCEV loses a signed bound under an unsigned one, such as the unroller's. */
static void restate_comparison(struct restating *r, LLVMIntPredicate predicate,
                               LLVMValueRef left, LLVMValueRef right) {
  assume(r, predicate, left, right);
  int64_t bound;
  if ((predicate != LLVMIntSGT && predicate != LLVMIntSGE) ||
      !polly_is_number(right, &bound) || bound < 0)
    return;
  LLVMTypeRef type = LLVMTypeOf(left);
  LLVMValueRef largest = LLVMBuildLShr(r->builder, LLVMConstAllOnes(type),
                                       LLVMConstInt(type, 1, false), "");
  assume(r, LLVMIntULE, left, largest);
}

static void restate(struct restating *r, LLVMValueRef test, bool holds,
                    int levels) {
  if (r->graph && polly_limit_of(&(struct test){test, .outcome = holds}).value)
    return;
  if (LLVMIsAICmpInst(test)) {
    LLVMIntPredicate predicate = LLVMGetICmpPredicate(test);
    restate_comparison(r, holds ? predicate : negation(predicate),
                       LLVMGetOperand(test, 0), LLVMGetOperand(test, 1));
    return;
  }
  struct connective parts = polly_connective(test);
  /* What holds of a frozen value need not hold of its operand. */
  if (!levels || !parts.right ||
      parts.kind != (holds ? CONNECTIVE_AND : CONNECTIVE_OR))
    return;
  restate(r, parts.left, holds, levels - 1);
  restate(r, parts.right, holds, levels - 1);
}

/* The branch that alone leads to `block`, and in one way, or NULL. */
static LLVMValueRef only_way_to(LLVMBasicBlockRef block) {
  LLVMUseRef use = LLVMGetFirstUse(LLVMBasicBlockAsValue(block));
  return use && !LLVMGetNextUse(use) ? LLVMIsABranchInst(LLVMGetUser(use))
                                     : NULL;
}

/* A use of its counter outside would change how the loop is vectorized. */
static bool ends_loop(const struct restating *r, LLVMValueRef branch,
                      LLVMValueRef next) {
  const struct block *from = r->graph ? polly_block_of(r->graph, branch) : NULL;
  return from && !polly_loop_has(from->loop, polly_block_of(r->graph, next));
}

static void restate_before(struct restating *r, LLVMValueRef call) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
  for (int i = 0; i < MOST_BLOCKS && only_way_to(block); i++) {
    LLVMValueRef branch = only_way_to(block),
                 first = LLVMGetFirstInstruction(block);
    while (LLVMIsAPHINode(first))
      first = LLVMGetNextInstruction(first);
    LLVMPositionBuilderBefore(r->builder, first);
    if (LLVMIsConditional(branch) && !ends_loop(r, branch, first))
      restate(r, LLVMGetCondition(branch), LLVMGetSuccessor(branch, 0) == block,
              MOST_LEVELS);
    block = LLVMGetInstructionParent(branch);
  }
}

static value_list restate_in(struct polly_arena *arena, LLVMValueRef caller,
                             const struct graph *graph) {
  struct restating r = {arena, graph,
                        .builder = LLVMCreateBuilderInContext(
                            LLVMGetTypeContext(LLVMTypeOf(caller)))};
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(caller); block;
       block = LLVMGetNextBasicBlock(block))
    POLLY_EACH_INSTRUCTION(call, block) {
      if (LLVMIsACallInst(call) && polly_calls_new_code(call))
        restate_before(&r, call);
    }
  LLVMDisposeBuilder(r.builder);
  return r.made;
}

/* An assumption reaches past joins where its test does not. A loop that it
 * alone shows to be short would be unrolled, and might round in another way.
 * So upper limits are left out, and all is undone if a bound still shrinks. */
void polly_restate_guards_for_vectorizer(struct polly_host *host) {
  struct polly_arena *arena = polly_arena_create();
  LLVMValueRef caller = polly_host_function(host);
  polly_host_invalidate(host);
  const struct graph *graph = polly_graph_build(host, caller, arena);
  const unsigned *before = polly_graph_most_steps(graph, arena);
  value_list made = restate_in(arena, caller, graph);
  polly_host_invalidate(host);
  const unsigned *after = polly_graph_most_steps(graph, arena);
  bool shortens = false;
  for (int i = 0; i < graph->count; i++)
    shortens |= after[i] != before[i] && after[i] <= SMALL_SIZE;
  while (shortens && made.count)
    LLVMInstructionEraseFromParent(made.at[--made.count]);
  polly_host_invalidate(host);
  polly_arena_destroy(arena);
}

bool polly_restate_guards(LLVMModuleRef module) {
  struct polly_arena *arena = polly_arena_create();
  bool found = false;
  for (LLVMValueRef function = LLVMGetFirstFunction(module); function;
       function = LLVMGetNextFunction(function))
    if (polly_attribute_text(function, "polly-optimized"))
      found |= restate_in(arena, function, NULL).count > 0;
  polly_arena_destroy(arena);
  return found;
}
