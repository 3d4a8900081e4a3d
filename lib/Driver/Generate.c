/* Turning a function's plans into code, and saying how that went. */
#include "Compat.h"
#include "Run.h"
#include "polly/Commit.h"
#include "polly/Emit.h"
#include <llvm-c/Analysis.h>
#include <string.h>

/* The emitter leaves register tiles in allocas and shares no address
 * arithmetic, and the host has no such passes left when it comes to us. */
static const char clean_up[] =
    "sroa,early-cse<memssa>," POLLY_INSTCOMBINE ",simplifycfg,loop-mssa(licm)";

static void report_no_plan(struct run *run, const struct polly_job *job) {
  struct polly_refusal refusal = {.name = "Unprofitable",
                                  .reason = job->known.why_no_plan};
  if (strstr(refusal.reason, "too long")) {
    refusal.name = "TooComplex";
    refusal.hint =
        job->known.dependences || !job->known.has_dependences
            ? "split the nest, or raise -polly-schedule-computeout"
            : "split the nest, or raise -polly-dependences-computeout";
  }
  polly_report_declined(&run->reporter, "polly-opt-isl", job->region, refusal);
}

static LLVMValueRef commit(struct run *run, int index) {
  struct polly_job *job = &run->jobs.at[index];
  const struct polly_plan *plan = polly_job_plan(job);
  if (!plan) {
    if (!run->pipeline->tentative)
      report_no_plan(run, job);
    return NULL;
  }
  polly_topic_list topics = {0};
  struct polly_commit_settings settings = {
      polly_options.trace, polly_options.count_runs, run->reporter.sources,
      index + 1, &topics};
  polly_job_reserve_buffers(job);
  LLVMValueRef made = polly_commit(job->region, plan, job->target, &settings);
  if (made)
    polly_report_optimized(&run->reporter, job->region, plan, topics);
  else if (!run->pipeline->tentative)
    polly_report_declined(
        &run->reporter, "polly-codegen", job->region,
        (struct polly_refusal){
            .name = "TooComplex",
            .reason = "the new code or its run-time check would be too complex",
            .hint = "keep sizes and pointers in local variables, or split the "
                    "nest"});
  polly_job_settle_buffers(job, made);
  return made;
}

static void verify(const struct run *run, LLVMValueRef function) {
  if (polly_options.verify &&
      LLVMVerifyFunction(function, LLVMPrintMessageAction))
    polly_host_error(run->host,
                     polly_arena_printf(run->arena,
                                        "polly: the new IR of '%s' is invalid",
                                        polly_symbol(function)));
}

static void add_sequels(struct run *run, const struct polly_job *job,
                        bool made) {
  bool shrinks = !made && (job->known.plan || job->region->is_irregular ||
                           !strstr(job->known.why_no_plan, "faster"));
  if (!run->pipeline->standard || job->imported.order ||
      (shrinks && run->pipeline->tentative))
    return;
  polly_sequel_list own = shrinks ? job->region->parts : job->region->versions;
  for (int i = 0; i < own.count; i++)
    POLLY_PUSH(run->arena, run->sequels, own.at[i]);
}

bool polly_generate_code(struct run *run) {
  POLLY_LIST(LLVMValueRef) made = {0};
  for (int i = 0; i < run->jobs.count; i++) {
    LLVMValueRef function = run->jobs.at[i].failed ? NULL : commit(run, i);
    if (!run->jobs.at[i].failed)
      add_sequels(run, &run->jobs.at[i], function);
    if (function)
      POLLY_PUSH(run->arena, made, function);
    if (function && polly_options.parallel && polly_team_body(function))
      POLLY_PUSH(run->arena, made, polly_team_body(function));
  }
  if (!made.count)
    return false;
  polly_commit_finish(&run->detection);
  polly_host_invalidate(run->host);
  verify(run, polly_host_function(run->host));
  for (int i = 0; i < made.count; i++) {
    verify(run, made.at[i]);
    polly_host_run_passes(run->host, made.at[i], clean_up);
  }
  return true;
}
