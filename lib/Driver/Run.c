/* Running a pipeline on one function. */
#include "Run.h"
#include "Attributes.h"
#include "Compat.h"
#include "polly/Callers.h"
#include "polly/Marks.h"

/* For IR that comes straight from a front end. */
static const char canonical_form[] =
    "sroa,early-cse<memssa>," POLLY_INSTCOMBINE ",simplifycfg,"
    "loop-mssa(licm,loop-rotate)," POLLY_INSTCOMBINE ",loop(indvars)";

/* A region that is too complex, or has versions, leads to another round. */
enum { MAX_ROUNDS = 4 };

bool polly_is_candidate(LLVMValueRef function) {
  const struct polly_options *flags = &polly_options;
  const char *symbol = polly_symbol(function);
  return !LLVMIsDeclaration(function) &&
         !polly_has_attribute(function, "optnone") &&
         !polly_attribute_text(function, "polly.skip.fn") &&
         !polly_is_annotated(function, POLLY_SKIP_ANNOTATION) &&
         (!flags->only_functions.count ||
          polly_patterns_match(&flags->only_functions, symbol)) &&
         !polly_patterns_match(&flags->ignored_functions, symbol);
}

/* Under LTO, only its attributes tell how a function was to be compiled. */
static bool is_built_for_speed(struct polly_host *host) {
  LLVMValueRef function = polly_host_function(host);
  return !polly_has_attribute(function, "optsize") &&
         !polly_has_attribute(function, "minsize") &&
         !polly_has_attribute(function, "optdebug") &&
         LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage &&
         !(polly_host_has_loops(host) && polly_host_machine(host).is_gpu);
}

static bool prepare(const struct run *run) {
  const struct polly_pipeline *pipeline = run->pipeline;
  if (!polly_pipeline_has(pipeline, POLLY_STEP_CANONICALIZE,
                          POLLY_STEP_PREPARE) ||
      (pipeline->standard && !polly_host_has_loops(run->host)))
    return false;
  for (int i = 0; i < pipeline->count; i++)
    if (pipeline->steps[i] == POLLY_STEP_CANONICALIZE)
      polly_host_run_passes(run->host, polly_host_function(run->host),
                            canonical_form);
    else if (pipeline->steps[i] == POLLY_STEP_PREPARE)
      polly_host_split_entry(run->host);
  polly_host_invalidate(run->host);
  return true;
}

static void apply_context_flag(struct polly_job *job) {
  struct polly_scop *scop = job->region->scop;
  const char *problem = polly_narrow_context(scop, polly_options.context);
  if (problem)
    polly_host_print(polly_arena_printf(scop->arena,
                                        "warning: -polly-context is ignored in "
                                        "function '%s': %s\n",
                                        scop->function, problem),
                     true);
}

static bool is_selected(const struct polly_region *region) {
  const char *wanted = polly_options.only_region;
  return !wanted || strstr(polly_block_text(region->scop->arena,
                                            polly_region_bounds(region).entry),
                           wanted);
}

/* A pragma on a loop also holds for the nests inside it. */
static void select_regions(struct run *run) {
  struct polly_detection all = run->detection, kept = {0};
  for (int i = 0; i < all.refusals.count; i++)
    if (!polly_is_in_skipped_loop(run->host, all.refusals.at[i].nest))
      POLLY_PUSH(run->arena, kept.refusals, all.refusals.at[i]);
  for (int i = 0; i < all.regions.count; i++) {
    struct polly_region region = all.regions.at[i];
    if (polly_is_in_skipped_loop(run->host, region.entry))
      continue;
    if (!polly_options.check_overlap && region.origin->rivals.count)
      POLLY_PUSH(
          run->arena, kept.refusals,
          (struct polly_refusal){
              region.first, "Alias",
              "its arrays may overlap, and run-time checks are switched off",
              "declare the pointers restrict", region.entry});
    else if (is_selected(&region))
      POLLY_PUSH(run->arena, kept.regions, region);
  }
  run->detection = kept;
}

/* Otherwise someone expects one model of the IR as it is. */
static bool has_free_hand(const struct polly_pipeline *pipeline) {
  return pipeline->standard &&
         !polly_pipeline_has(pipeline, POLLY_STEP_IMPORT, POLLY_STEP_IMPORT) &&
         !polly_pipeline_has(pipeline, POLLY_STEP_EXPORT, POLLY_STEP_EXPORT);
}

static void detect(struct run *run) {
  const struct polly_options *flags = &polly_options;
  struct polly_detect_settings settings = {
      .force = flags->force,
      .use_llvm_names = flags->use_llvm_names,
      .ignore_aliasing = flags->ignore_aliasing,
      .fuses = polly_host_machine(run->host).has_fma,
      .makes_versions = has_free_hand(run->pipeline),
      .sequels = run->sequels,
      .opening = run->trial ? run->trial->opening : (struct polly_opening){0},

      .sources = run->reporter.sources,
      .quota = polly_quota(flags->model_quota)};
  run->detection = polly_detect(run->host, polly_host_function(run->host),
                                run->arena, &settings);
  select_regions(run);
  run->sequels = (polly_sequel_list){0};
  run->jobs = (__typeof__(run->jobs)){0};
  if (run->detection.regions.count)
    run->target = polly_target_describe(run->host);
  for (int i = 0; i < run->detection.regions.count; i++) {
    struct polly_job job = {run->host, &run->detection.regions.at[i],
                            &run->target, .bare = run->pipeline->bare};
    if (flags->context)
      apply_context_flag(&job);
    POLLY_PUSH(run->arena, run->jobs, job);
  }
}

static void report_detection(struct run *run) {
  polly_report_refusals(&run->reporter, &run->detection);
  for (int i = 0; i < run->jobs.count; i++)
    polly_job_announce(&run->jobs.at[i]);
}

static void show_detection(const struct run *run, enum polly_step step) {
  if (step == POLLY_STEP_PRINT_DETECT)
    polly_print_detection(run->host, run->arena, &run->detection,
                          run->pipeline->bare);
  else if (POLLY_STEP_DOT <= step && step <= POLLY_STEP_SHOW_ONLY)
    polly_draw_detection(run->host, run->arena, &run->detection, step);
}

/* Code generation ends a region's pipeline: the model is then out of date. */
static void take_steps(struct polly_job *job,
                       const struct polly_pipeline *pipeline) {
  for (int i = 0; i < pipeline->count && !job->failed &&
                  pipeline->steps[i] != POLLY_STEP_CODEGEN;
       i++)
    polly_job_step(job, pipeline->steps[i]);
}

/* Models do not outlive a pass: the next one builds them again, and repeats
 * what was done to them. */
static void remember(struct polly_pipeline *history,
                     const struct polly_pipeline *pipeline) {
  if (!history->count)
    polly_pipeline_add(history, POLLY_STEP_DETECT);
  for (int i = 0; i < pipeline->count; i++)
    if (POLLY_STEP_SIMPLIFY <= pipeline->steps[i] &&
        pipeline->steps[i] <= POLLY_STEP_OPTIMIZE)
      polly_pipeline_add(history, pipeline->steps[i]);
}

static bool work_on_regions(struct run *run) {
  const struct polly_pipeline *pipeline = run->pipeline;
  struct polly_pipeline *history = polly_host_history(run->host);
  detect(run);
  /* Rewriting part of a nest now would keep the later run from all of it. */
  if (pipeline->tentative && run->detection.refusals.count)
    return false;
  if (!history->count && !run->trial)
    report_detection(run);
  for (int i = 0; i < pipeline->count; i++)
    show_detection(run, pipeline->steps[i]);
  for (int i = 0; i < run->jobs.count; i++) {
    struct polly_job *job = &run->jobs.at[i];
    job->replaying = true;
    take_steps(job, history);
    job->replaying = false;
    take_steps(job, pipeline);
  }
  if (polly_pipeline_has(pipeline, POLLY_STEP_CODEGEN, POLLY_STEP_CODEGEN)) {
    history->count = 0;
    return polly_generate_code(run);
  }
  remember(history, pipeline);
  return false;
}

bool polly_work_in_rounds(struct run *run) {
  run->rounds_left = MAX_ROUNDS - 1;
  bool changed = work_on_regions(run);
  while (run->sequels.count && run->rounds_left--)
    changed |= work_on_regions(run);
  return changed;
}

static bool work_on_scalars(struct run *run) {
  struct splitting done = {0};
  if (has_free_hand(run->pipeline) && polly_host_has_loops(run->host))
    done = polly_split_structures(run);
  bool changed = polly_work_in_rounds(run);
  polly_settle_structures(run, &done, changed);
  if (changed && run->pipeline->standard)
    polly_restate_guards_for_vectorizer(run->host);
  return changed;
}

/* Is this the last chance of a function that is marked to be optimized? */
static bool disappoints(const struct run *run) {
  LLVMValueRef function = polly_host_function(run->host);
  return run->reporter.is_expected && !run->pipeline->tentative &&
         polly_pipeline_has(run->pipeline, POLLY_STEP_CODEGEN,
                            POLLY_STEP_CODEGEN) &&
         LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage &&
         !polly_attribute_text(function, "polly-optimized");
}

bool polly_pipeline_run(const struct polly_pipeline *pipeline,
                        struct polly_host *host) {
  if (!polly_is_candidate(polly_host_function(host)))
    return false;
  struct run run = {pipeline, host, .arena = polly_arena_create()};
  run.reporter = polly_reporter(host, run.arena);
  bool changed = false, dumps = pipeline->standard && !pipeline->opens_calls;
  if (dumps)
    polly_dump(host, run.arena, false);
  if (!pipeline->standard || is_built_for_speed(host)) {
    changed = prepare(&run);
    if (pipeline->opens_calls)
      changed |= polly_work_through_calls(&run);
    else if (polly_pipeline_has(pipeline, POLLY_STEP_DETECT,
                                POLLY_STEP_CODEGEN))
      changed |= work_on_scalars(&run);
  } else {
    run.reporter.excuse = "it is not compiled for speed";
  }
  if (disappoints(&run))
    polly_report_disappointment(&run.reporter);
  if (dumps)
    polly_dump(host, run.arena, true);
  polly_arena_destroy(run.arena);
  return changed;
}
