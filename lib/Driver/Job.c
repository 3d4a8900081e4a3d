/* Taking one region through the steps of a pipeline. */
#include "Driver.h"

#include "polly/Normalise.h"
#include <stdlib.h>

void polly_job_remark(const struct polly_job *job, enum polly_remark_kind kind,
                      const char *pass, const char *name, const char *text) {
  if (!job->replaying)
    polly_report_text(job->host, job->region->scop->arena,
                      (struct polly_remark){kind, pass, .name = name},
                      job->region->first, text);
}

const struct polly_dependences *polly_job_dependences(struct polly_job *job) {
  if (!job->known.has_dependences)
    job->known.dependences = polly_dependences_compute(
        job->region->scop, polly_quota(polly_options.dependence_quota));
  job->known.has_dependences = true;
  return job->known.dependences;
}

static void copy_sizes(int sizes[POLLY_MAX_DEPTH],
                       const struct polly_words *flag) {
  for (int i = 0; i < flag->count && i < POLLY_MAX_DEPTH; i++)
    sizes[i] = (int)strtol(flag->at[i], NULL, 0);
}

static struct polly_thread_settings
thread_settings(const struct polly_target *target) {
  const struct polly_options *flags = &polly_options;
  return (struct polly_thread_settings){
      .enabled = flags->parallel && target->may_fork,
      .force = flags->parallel_force || flags->force,
      .calls_libomp = flags->backend == POLLY_BACKEND_LLVM,
      .count = flags->threads > 0 ? flags->threads : 0,
      .is_dynamic = flags->scheduling == POLLY_DYNAMIC ||
                    flags->scheduling == POLLY_GUIDED,
      .is_guided = flags->scheduling == POLLY_GUIDED,
      .chunk = flags->chunk > 0 ? flags->chunk : 0};
}

static struct polly_plan_settings
plan_settings(const struct polly_target *target) {
  const struct polly_options *flags = &polly_options;
  struct polly_plan_settings settings = {
      .force = flags->force || !flags->prune,
      .reschedule = flags->reschedule,
      .tile = flags->postopts && flags->tile,
      .vectorize = flags->postopts && flags->register_tile &&
                   flags->vectorizer != POLLY_VECTORIZER_NONE,
      .default_tile_size = flags->default_tile_size,
      .default_inner_tile_size = flags->default_inner_tile_size,
      .default_register_tile_size = flags->default_register_tile_size,
      .threads = thread_settings(target),
      .quota = polly_quota(flags->plan_quota)};
  copy_sizes(settings.tile_sizes, &flags->tile_sizes);
  copy_sizes(settings.inner_tile_sizes, &flags->inner_tile_sizes);
  copy_sizes(settings.register_tile_sizes, &flags->register_tile_sizes);
  return settings;
}

/* An imported order is kept. */
bool polly_job_is_optimized(const struct polly_job *job) {
  return job->wants_optimizer && !job->imported.order;
}

static const struct polly_plan *optimize(struct polly_job *job) {
  bool is_large = job->region->scop->statements.count > POLLY_MAX_PIECES;
  const struct polly_dependences *dependences =
      is_large ? NULL : polly_job_dependences(job);
  if (!dependences && !is_large) {
    job->known.why_no_plan = (struct polly_obstacle){
        POLLY_TOO_COSTLY, "the dependences take too long to compute",
        "split the nest, or raise -polly-dependences-computeout"};
    return NULL;
  }
  struct polly_plan_settings settings = plan_settings(job->target);
  return polly_plan_optimize(job->region->scop, dependences, job->target,
                             &settings, &job->known.why_no_plan);
}

static isl_schedule *given_order(const struct polly_job *job) {
  const struct polly_scop *scop = job->region->scop;
  return job->imported.order
             ? job->imported.order
             : POLLY_KEEP(scop->arena, polly_shown_source_order(scop));
}

static const struct polly_plan *follow(struct polly_job *job) {
  const struct polly_scop *scop = job->region->scop;
  return polly_plan_follow(
      scop, polly_order_to_model(scop, isl_schedule_copy(given_order(job))),
      polly_quota(polly_options.plan_quota), &job->known.why_no_plan);
}

const struct polly_plan *polly_job_plan(struct polly_job *job) {
  if (!job->known.has_plan)
    job->known.plan = polly_job_is_optimized(job) ? optimize(job) : follow(job);
  job->known.has_plan = true;
  return job->known.plan;
}

isl_schedule *polly_job_order(struct polly_job *job) {
  const struct polly_scop *scop = job->region->scop;
  const struct polly_plan *plan =
      polly_job_is_optimized(job) ? polly_job_plan(job) : NULL;
  isl_schedule *order = plan ? polly_plan_schedule(plan) : NULL;
  return order ? POLLY_KEEP(scop->arena, polly_order_to_shown(scop, order))
               : given_order(job);
}

/* These rely on the source order, so they end where an import begins. */
static void normalise(struct polly_job *job,
                      int (*step)(struct polly_scop *, unsigned long)) {
  if (!job->imported.order &&
      job->region->scop->statements.count <= POLLY_MAX_NORMALISED &&
      step(job->region->scop, polly_quota(polly_options.model_quota)))
    job->known = (struct polly_findings){0};
}

void polly_job_step(struct polly_job *job, enum polly_step step) {
  switch (step) {
  case POLLY_STEP_SIMPLIFY:
    normalise(job, polly_normalise_simplify);
    break;
  case POLLY_STEP_OPTREE:
    normalise(job, polly_normalise_reload);
    break;
  case POLLY_STEP_DELICM:
    normalise(job, polly_normalise_home);
    break;
  case POLLY_STEP_DCE:
    normalise(job, polly_drop_dead_writes);
    break;
  case POLLY_STEP_IMPORT:
    polly_job_import(job);
    break;
  case POLLY_STEP_OPTIMIZE:
    job->known.has_plan &= job->wants_optimizer;
    job->wants_optimizer = true;
    break;
  case POLLY_STEP_PRINT_MODEL:
  case POLLY_STEP_PRINT_DEPENDENCES:
  case POLLY_STEP_PRINT_SCHEDULE:
  case POLLY_STEP_PRINT_AST:
    polly_job_print(job, step);
    break;
  case POLLY_STEP_EXPORT:
    polly_job_export(job);
    break;
  default: /* not a step for one region */
    break;
  }
}
