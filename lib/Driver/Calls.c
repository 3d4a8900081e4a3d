/* Loops that call routines which LLVM has not inlined, as a time loop calls its
 * sweeps. Such a loop is modelled with copies of their bodies, which are then
 * removed: the original keeps its calls, whether or not it gets new code. */
#include "../Analysis/Instruction.h"
#include "Attributes.h"
#include "Run.h"

#include "polly/Inlining.h"

enum { MAX_TRIALS = 4, MAX_INSTRUCTIONS = 3000, MAX_NESTING = 3 };
/* A deeper callee has loops enough of its own to reorder. */
enum { MAX_CALLEE_DEPTH = 4 };
/* Only wider vectors depend on a function's asking for them. */
enum { ALWAYS_LEGAL_BITS = 256 };

/* What some calls lead to. */
struct contents {
  bool is_opaque;
  int instructions, depth;
  bool computes_reals;
};

struct candidate {
  LLVMBasicBlockRef header;
  value_list calls;
  struct contents contents;
};
typedef POLLY_LIST(struct candidate *) candidate_list;

static int depth_of(struct polly_host *host, LLVMBasicBlockRef block) {
  int depth = 0;
  for (LLVMBasicBlockRef loop = polly_ir_loop_of(host, block); loop;
       loop = polly_ir_parent_loop(host, loop))
    depth++;
  return depth;
}

static void add_contents(struct contents *to, struct contents more, int depth) {
  to->instructions += more.instructions;
  to->is_opaque |= more.is_opaque || to->instructions > MAX_INSTRUCTIONS;
  to->computes_reals |= more.computes_reals;
  to->depth = more.depth + depth > to->depth ? more.depth + depth : to->depth;
}

/* The check rules out the ways to a throw or an abort. */
static bool is_in_the_way(struct polly_host *host, LLVMValueRef value) {
  if (polly_allocates(host, value) || polly_frees(host, value))
    return false;
  return LLVMIsAInvokeInst(value) ||
         (LLVMIsACallInst(value) &&
          polly_classify_call(host, value).kind == CALL_UNKNOWN &&
          !LLVMIsAUnreachableInst(
              LLVMGetBasicBlockTerminator(LLVMGetInstructionParent(value))));
}

static const char *setting(LLVMValueRef function, const char *key) {
  const char *text = polly_attribute_text(function, key);
  return text && strcmp(text, "false") != 0 ? text : "";
}

/* New code is built as the caller is. Other features or modes might round in
 * another way, and what the callee forbids must stay forbidden. */
static bool is_built_alike(LLVMValueRef caller, LLVMValueRef callee) {
  static const char *const keys[] = {
      "target-cpu",          "target-features",    "denormal-fp-math",
      "unsafe-fp-math",      "no-infs-fp-math",    "no-nans-fp-math",
      "approx-func-fp-math", "less-precise-fpmad", "no-signed-zeros-fp-math"};
  static const char *const demands[] = {
      "noimplicitfloat", "null_pointer_is_valid", "speculative_load_hardening"};
  for (size_t i = 0; i < POLLY_LENGTH(keys); i++)
    if (strcmp(setting(caller, keys[i]), setting(callee, keys[i])) != 0)
      return false;
  for (size_t i = 0; i < POLLY_LENGTH(demands); i++)
    if (polly_has_attribute(callee, demands[i]) &&
        !polly_has_attribute(caller, demands[i]))
      return false;
  long bits = polly_legal_vector_bits(callee);
  if (bits > ALWAYS_LEGAL_BITS && bits > polly_legal_vector_bits(caller))
    return false;
  return !polly_has_attribute(callee, "strictfp") &&
         !polly_has_attribute(callee, "optsize");
}

static struct contents contents_of(struct polly_host *host, LLVMValueRef call,
                                   int nesting) {
  LLVMValueRef callee = LLVMIsAFunction(LLVMGetCalledValue(call));
  if (nesting == MAX_NESTING || !LLVMIsACallInst(call) || !callee ||
      !polly_is_candidate(callee) ||
      !is_built_alike(polly_host_function(host), callee))
    return (struct contents){.is_opaque = true};
  struct contents all = {0};
  for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(callee); block;
       block = LLVMGetNextBasicBlock(block))
    POLLY_EACH_INSTRUCTION(at, block) {
      struct contents own = {LLVMIsAAllocaInst(at) != NULL,
                             !LLVMIsADbgInfoIntrinsic(at),
                             .computes_reals = polly_multiplies_reals(at) ||
                                               polly_opcode_of(at) == LLVMFAdd};
      if (is_in_the_way(host, at))
        own = contents_of(host, at, nesting + 1);
      bool counts = own.depth || LLVMIsATerminatorInst(at);
      add_contents(&all, own, counts ? depth_of(host, block) : 0);
      if (all.is_opaque)
        return all;
    }
  all.is_opaque = all.depth > MAX_CALLEE_DEPTH || !polly_ir_may_open(call);
  return all;
}

struct survey {
  struct polly_host *host;
  struct polly_arena *arena;
  struct polly_table by_header;
  candidate_list loops; /* each before those inside it */
};

static struct candidate *candidate_for(struct survey *s,
                                       LLVMBasicBlockRef header) {
  struct candidate *loop =
      header ? polly_table_get(&s->by_header, header) : NULL;
  if (loop || !header)
    return loop;
  candidate_for(s, polly_ir_parent_loop(s->host, header));
  loop = POLLY_NEW(s->arena, struct candidate, 1);
  loop->header = header;
  polly_table_put(s->arena, &s->by_header, header, loop);
  POLLY_PUSH(s->arena, s->loops, loop);
  return loop;
}

static void note_call(struct survey *s, LLVMValueRef call,
                      struct candidate *loop) {
  if (loop->contents.is_opaque)
    return;
  struct contents contents = contents_of(s->host, call, 0);
  for (int depth = 1; loop; depth++) {
    add_contents(&loop->contents, contents, depth);
    POLLY_PUSH(s->arena, loop->calls, call);
    loop = candidate_for(s, polly_ir_parent_loop(s->host, loop->header));
  }
}

static candidate_list find_candidates(const struct run *run) {
  struct survey s = {.host = run->host, .arena = run->arena};
  for (LLVMBasicBlockRef block =
           LLVMGetFirstBasicBlock(polly_host_function(s.host));
       block; block = LLVMGetNextBasicBlock(block)) {
    LLVMBasicBlockRef header = polly_ir_loop_of(s.host, block);
    POLLY_EACH_INSTRUCTION(at, block) {
      if (header && is_in_the_way(s.host, at))
        note_call(&s, at, candidate_for(&s, header));
    }
  }
  return s.loops;
}

/* Loops around searches, hashes and copies are many, and do not gain. */
static bool is_promising(struct contents contents) {
  return !contents.is_opaque && contents.depth >= 3 - contents.computes_reals;
}

static void open_call(struct run *run, struct trial *trial, LLVMValueRef call) {
  LLVMBasicBlockRef block = LLVMGetInstructionParent(call);
  struct opened opened = {call, polly_ir_open(call)};
  POLLY_PUSH(run->arena, trial->calls, opened);
  polly_table_put(run->arena, &trial->opening.calls, opened.rest, call);
  if (polly_is_opened(call))
    polly_pass_arguments(run, opened, trial);
  value_list inner = {0};
  while (polly_is_opened(call) &&
         (block = LLVMGetNextBasicBlock(block)) != opened.rest)
    POLLY_EACH_INSTRUCTION(at, block) {
      if (is_in_the_way(run->host, at) && polly_ir_may_open(at))
        POLLY_PUSH(run->arena, inner, at);
    }
  for (int i = 0; i < inner.count; i++)
    open_call(run, trial, inner.at[i]);
}

static void find_loops_around(struct run *run, struct trial *trial) {
  for (int i = 0; i < trial->calls.count; i++)
    for (LLVMBasicBlockRef header = polly_ir_loop_of(
             run->host, LLVMGetInstructionParent(trial->calls.at[i].call));
         header; header = polly_ir_parent_loop(run->host, header))
      polly_table_put(run->arena, &trial->around,
                      LLVMGetBasicBlockTerminator(header), header);
}

static bool try_loop(struct run *run, const struct candidate *loop) {
  struct trial trial = {.opening.loop = loop->header};
  for (int i = 0; i < loop->calls.count; i++)
    open_call(run, &trial, loop->calls.at[i]);
  polly_host_invalidate(run->host);
  find_loops_around(run, &trial);
  run->trial = &trial;
  bool changed = polly_work_in_rounds(run);
  run->trial = NULL;
  for (int i = trial.calls.count - 1; i >= 0; i--)
    polly_ir_close(trial.calls.at[i].call, trial.calls.at[i].rest);
  polly_host_invalidate(run->host);
  return changed;
}

bool polly_work_through_calls(struct run *run) {
  if (!polly_host_has_loops(run->host))
    return false;
  candidate_list loops = find_candidates(run);
  struct polly_table done = {0};
  for (int i = 0, trials = 0; i < loops.count && trials < MAX_TRIALS; i++) {
    const struct candidate *loop = loops.at[i];
    if (!is_promising(loop->contents) ||
        polly_table_get(&done, loop->calls.at[0]))
      continue;
    trials++;
    if (try_loop(run, loop))
      for (int j = 0; j < loop->calls.count; j++)
        polly_table_put(run->arena, &done, loop->calls.at[j], run);
  }
  return done.count;
}

/* Otherwise the callees gain as much by themselves. */
bool polly_reorders_calls(const struct run *run, const struct polly_job *job) {
  const struct polly_region *region = job->region;
  for (int i = 0; i < region->scop->loops.count; i++) {
    int origin = region->scop->loops.at[i].origin;
    if (polly_table_get(&run->trial->around,
                        region->origin->values.at[origin]) &&
        polly_plan_cuts(job->known.plan, origin))
      return true;
  }
  return false;
}
