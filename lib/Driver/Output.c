/* What the printing steps print, and where. */
#include "Driver.h"
#include "polly/Print.h"
#include <stdlib.h>

static const char *bounds_text(struct polly_arena *arena,
                               const struct polly_region *region) {
  struct polly_bounds bounds = polly_region_bounds(region);
  return polly_arena_printf(arena, "%s => %s",
                            polly_block_text(arena, bounds.entry),
                            polly_block_text(arena, bounds.exit));
}

void polly_print_detection(struct polly_host *host, struct polly_arena *arena,
                           const struct polly_detection *detection, bool bare) {
  polly_host_print(polly_arena_printf(arena, "Detected Scops in Function %s\n",
                                      polly_symbol(polly_host_function(host))),
                   bare);
  for (int i = 0; i < detection->regions.count; i++)
    polly_host_print(
        polly_arena_printf(arena, "Valid Region for Scop: %s\n",
                           bounds_text(arena, &detection->regions.at[i])),
        bare);
  polly_host_print("\n", bare);
}

static void print_title(FILE *out, const struct polly_job *job,
                        const char *title) {
  const struct polly_scop *scop = job->region->scop;
  if (!job->bare)
    fprintf(
        out,
        "Printing analysis 'Polly - %s' for region: '%s' in function '%s':\n",
        title, bounds_text(scop->arena, job->region), scop->function);
}

/* A plan prints its own tiles and kernels. Notes on single statements and
 * loops need them spelled out by isl instead. */
static void print_ast(FILE *out, struct polly_job *job,
                      const struct polly_view *view) {
  const struct polly_options *flags = &polly_options;
  const struct polly_plan *plan = polly_job_plan(job);
  if (!plan) {
    fprintf(out,
            ":: isl ast generation and code generation was skipped!\n\n"
            ":: %s\n\n",
            job->known.why_no_plan.reason);
    return;
  }
  struct polly_ast_notes notes = {
      flags->print_accesses,
      flags->print_parallel ? polly_job_dependences(job) : NULL};
  bool by_plan =
      polly_job_is_optimized(job) && !notes.accesses && !notes.dependences;
  polly_print_ast(out, view,
                  by_plan ? polly_plan_text(plan, 4)
                          : polly_ast_text(view, polly_job_order(job), &notes));
}

static void print_step(FILE *out, struct polly_job *job, enum polly_step step) {
  struct polly_view view = polly_view_region(job->region, false);
  if (step == POLLY_STEP_PRINT_MODEL) {
    print_title(out, job, "Create polyhedral description of Scops");
    polly_print_model(out, &view, polly_job_order(job),
                      polly_options.print_instructions);
  } else if (step == POLLY_STEP_PRINT_DEPENDENCES) {
    polly_print_dependences(out, view.scop, polly_job_dependences(job));
  } else if (step == POLLY_STEP_PRINT_SCHEDULE) {
    print_title(out, job, "Optimize schedule of SCoP");
    polly_print_schedule(out, view.scop,
                         polly_job_plan(job) ? polly_job_order(job) : NULL);
  } else {
    print_ast(out, job, &view);
  }
}

void polly_job_print(struct polly_job *job, enum polly_step step) {
  char *text = NULL;
  size_t length = 0;
  FILE *out = open_memstream(&text, &length);
  if (!out)
    abort();
  print_step(out, job, step);
  fclose(out);
  polly_host_print(text, job->bare);
  free(text);
}

static void report_lines(const struct polly_region *region) {
  struct polly_arena *arena = region->scop->arena;
  struct polly_lines lines = polly_region_lines(region);
  const char *where =
      lines.file
          ? polly_arena_printf(arena,
                               "%s:%u: Start of scop\n%s:%u: End of scop",
                               lines.file, lines.first, lines.file, lines.last)
          : "Its source lines are unknown: compile with -g.";
  polly_host_print(polly_arena_printf(
                       arena,
                       "note: Polly detected an optimizable loop region (scop) "
                       "in function '%s'\n%s\n",
                       region->scop->function, where),
                   true);
}

void polly_job_announce(const struct polly_job *job) {
  static const char pass[] = "polly-scops";
  const struct polly_scop *scop = job->region->scop;
  if (polly_options.report)
    report_lines(job->region);
  if (!polly_host_wants_remarks(
          LLVMGetGlobalParent(polly_host_function(job->host)), pass))
    return;
  polly_job_remark(job, POLLY_REMARK_ANALYSIS, pass, "ScopEntry",
                   "SCoP begins here.");
  if (isl_set_plain_is_universe(scop->context) == isl_bool_false)
    polly_job_remark(
        job, POLLY_REMARK_ANALYSIS, pass, "AssumpRestrict",
        polly_arena_printf(
            scop->arena, "Run-time checked assumption:\t%s",
            polly_set_text(scop->arena, isl_set_copy(scop->context))));
  polly_report_text(
      job->host, scop->arena,
      (struct polly_remark){POLLY_REMARK_ANALYSIS, pass, .name = "ScopEnd"},
      job->region->last, "SCoP ends here.");
}
