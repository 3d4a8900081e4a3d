/* Turning a function's plans into code, and saying how that went. */
#include "Compat.h"
#include "Run.h"
#include "polly/Commit.h"
#include "polly/Emit.h"
#include <llvm-c/Analysis.h>

/* Nests of two loops cost as much to compile as deep ones, and gain far less.
 */
enum { MAX_NEW_NESTS = 24, MAX_WITH_SHALLOW_NESTS = 12, SHALLOW = 2 };

/* The emitter leaves register tiles in allocas and shares no address
 * arithmetic, and the host has no such passes left when it comes to us. */
static const char clean_up[] =
    "early-cse<memssa>," POLLY_INSTCOMBINE ",simplifycfg,loop-mssa(licm)";

/* Might parts of a region that got no new code do better? */
static bool shrinks(const struct polly_job *job) {
  return job->known.plan || job->region->is_irregular ||
         job->known.why_no_plan.kind != POLLY_NO_GAIN;
}

static bool has_next_round(const struct run *run, const struct polly_job *job) {
  return run->pipeline->standard && !job->imported.order && run->rounds_left;
}

static void add_sequels(struct run *run, const struct polly_job *job,
                        bool made) {
  bool wants_parts = !made && shrinks(job);
  if (!has_next_round(run, job) || (wants_parts && run->pipeline->tentative))
    return;
  polly_sequel_list own =
      wants_parts ? job->region->parts : job->region->versions;
  for (int i = 0; i < own.count; i++)
    POLLY_PUSH(run->arena, run->sequels, own.at[i]);
}

static struct polly_refusal refusal_of(const struct polly_job *job) {
  if (job->known.plan)
    return (struct polly_refusal){
        .name = "TooComplex",
        .reason = "the new code or its run-time check would be too complex",
        .hint =
            "keep sizes and pointers in local variables, or split the nest"};
  struct polly_obstacle why = job->known.why_no_plan;
  bool is_costly = why.kind == POLLY_TOO_COSTLY;
  if (is_costly && !why.hint)
    why.hint = "split the nest, or raise -polly-schedule-computeout";
  return (struct polly_refusal){.name =
                                    is_costly ? "TooComplex" : "Unprofitable",
                                .reason = why.reason,
                                .hint = why.hint};
}

/* Nests that are tried again get their remarks then. */
static void report_failure(struct run *run, const struct polly_job *job) {
  bool is_retried = has_next_round(run, job) && shrinks(job);
  if (run->pipeline->tentative || (is_retried && job->region->parts.count > 1))
    return;
  polly_report_declined(&run->reporter,
                        job->known.plan ? "polly-codegen" : "polly-opt-isl",
                        job->region, refusal_of(job),
                        is_retried && job->region->origin->depth > 2);
}

static LLVMValueRef commit(struct run *run, int index) {
  struct polly_job *job = &run->jobs.at[index];
  const struct polly_plan *plan = polly_job_plan(job);
  if (!plan ||
      (run->trial && !polly_options.force && !polly_reorders_calls(run, job)))
    return NULL;
  polly_topic_list topics = {0};
  struct polly_commit_settings settings = {
      polly_options.trace, polly_options.count_runs, run->reporter.sources,
      index + 1, &topics};
  polly_job_reserve_buffers(job);
  LLVMValueRef made = polly_commit(job->region, plan, job->target, &settings);
  if (made)
    polly_report_optimized(&run->reporter, job->region, plan, topics);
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

/* Most compile time goes into new code, so a function gets only so much of it.
 * The deepest nests come first. */
static void keep_within_budget(struct run *run) {
  int nests = 0;
  for (int depth = POLLY_MAX_DEPTH; depth > 0; depth--)
    for (int i = 0; i < run->jobs.count; i++) {
      struct polly_job *job = &run->jobs.at[i];
      if (job->failed || job->region->origin->depth != depth ||
          job->imported.order)
        continue;
      job->failed =
          nests >= (depth > SHALLOW ? MAX_NEW_NESTS : MAX_WITH_SHALLOW_NESTS);
      if (!job->failed && polly_job_plan(job))
        nests += job->region->parts.count;
      if (job->failed && !run->pipeline->tentative)
        polly_report_declined(
            &run->reporter, "polly-opt-isl", job->region,
            (struct polly_refusal){
                .name = "TooComplex",
                .reason = polly_arena_printf(
                    run->arena,
                    "%d nests of this function are optimized already", nests),
                .hint = "split the function"},
            false);
    }
}

bool polly_generate_code(struct run *run) {
  keep_within_budget(run);
  POLLY_LIST(LLVMValueRef) made = {0};
  for (int i = 0; i < run->jobs.count; i++) {
    if (run->jobs.at[i].failed)
      continue;
    LLVMValueRef function = commit(run, i);
    add_sequels(run, &run->jobs.at[i], function);
    if (function)
      POLLY_PUSH(run->arena, made, function);
    else
      report_failure(run, &run->jobs.at[i]);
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
    polly_host_run_passes(run->host, made.at[i], "sroa");
    polly_hide_constants(run->arena, made.at[i]);
    polly_host_run_passes(run->host, made.at[i], clean_up);
  }
  return true;
}
