/* The files that we read and write: JScop, graphs and dumps of the IR. */
#include "Driver.h"
#include <errno.h>
#include <string.h>

static void complain(struct polly_host *host, struct polly_arena *arena,
                     const char *verb, const char *path, const char *problem) {
  polly_host_error(host, polly_arena_printf(arena, "polly: cannot %s '%s': %s",
                                            verb, path, problem));
}

static void announce(const struct polly_job *job, const struct polly_view *view,
                     const char *verb, const char *preposition,
                     const char *path) {
  if (!job->replaying)
    polly_host_print(polly_arena_printf(
                         view->scop->arena,
                         "%s JScop '%s' in function '%s' %s '%s'.\n", verb,
                         view->region, view->scop->function, preposition, path),
                     true);
}

static struct polly_view view_for_exchange(struct polly_job *job) {
  if (polly_add_size_parameters(job->region))
    job->known = (struct polly_findings){0};
  return polly_view_region(job->region, true);
}

void polly_job_export(struct polly_job *job) {
  struct polly_view view = view_for_exchange(job);
  const char *path = polly_jscop_path(&view, polly_options.jscop_folder, NULL);
  announce(job, &view, "Writing", "to", path);
  const char *problem = polly_jscop_write(&view, polly_job_order(job), path);
  if (problem)
    complain(job->host, view.scop->arena, "write", path, problem);
  job->failed = problem;
}

static const char *check_order(struct polly_job *job) {
  if (polly_options.trust_schedule)
    return NULL;
  const struct polly_dependences *dependences = polly_job_dependences(job);
  if (!dependences)
    return "the dependences take too long to compute, so the schedule cannot "
           "be checked";
  struct polly_view view = polly_view_region(job->region, true);
  return polly_check_order(&view, dependences, job->imported.order);
}

static const char *import(struct polly_job *job, const struct polly_view *view,
                          FILE *file) {
  const char *problem = polly_jscop_read(view, file, &job->imported);
  job->known = (struct polly_findings){0};
  return problem ? problem : check_order(job);
}

void polly_job_import(struct polly_job *job) {
  struct polly_view view = view_for_exchange(job);
  struct polly_arena *arena = view.scop->arena;
  const char *path = polly_jscop_path(&view, polly_options.jscop_folder,
                                      polly_options.jscop_postfix);
  FILE *file = fopen(path, "rb");
  if (!file && (errno == ENOENT || errno == ENAMETOOLONG)) {
    polly_job_remark(
        job, POLLY_REMARK_MISSED, "polly-import-jscop", "NoFile",
        polly_arena_printf(arena, "nothing imported: there is no file '%s'",
                           path));
    return;
  }
  const char *problem = file ? NULL : strerror(errno);
  if (file) {
    announce(job, &view, "Reading", "from", path);
    problem = import(job, &view, file);
    fclose(file);
  }
  if (problem && !job->replaying)
    complain(job->host, arena, "import", path, problem);
  job->failed = problem;
}

void polly_write_file(struct polly_host *host, struct polly_arena *arena,
                      const char *path, const char *text) {
  FILE *file = fopen(path, "w");
  bool written = file && fputs(text, file) >= 0;
  if (!file || fclose(file) != 0 || !written)
    complain(host, arena, "write", path, strerror(errno));
}

static void write_module(struct polly_host *host, struct polly_arena *arena,
                         const char *path, LLVMModuleRef module) {
  polly_write_file(host, arena, path,
                   polly_message_text(arena, LLVMPrintModuleToString(module)));
}

/* STEM-FUNCTION-before.ll, in the current folder. */
static void dump_function(struct polly_host *host, struct polly_arena *arena,
                          const char *when) {
  LLVMValueRef function = polly_host_function(host);
  size_t length = 0;
  const char *source =
      basename(LLVMGetModuleIdentifier(LLVMGetGlobalParent(function), &length));
  const char *dot = strrchr(source, '.');
  const char *name =
      polly_arena_printf(arena, "%.*s-%s-%s.ll",
                         (int)(dot ? (size_t)(dot - source) : strlen(source)),
                         source, polly_symbol(function), when);
  LLVMModuleRef part = polly_host_extract(host);
  write_module(host, arena, polly_file_name(arena, name), part);
  LLVMDisposeModule(part);
}

/* Does no function that we work on follow, in the direction of `next`? */
static bool is_outermost(LLVMValueRef function,
                         LLVMValueRef (*next)(LLVMValueRef)) {
  do
    function = next(function);
  while (function && !polly_is_candidate(function));
  return !function;
}

void polly_dump(struct polly_host *host, struct polly_arena *arena,
                bool after) {
  const struct polly_options *flags = &polly_options;
  if (after ? flags->dump_after : flags->dump_before)
    dump_function(host, arena, after ? "after" : "before");
  const struct polly_words *files =
      after ? &flags->dump_after_files : &flags->dump_before_files;
  LLVMValueRef function = polly_host_function(host);
  for (int i = 0; i < files->count; i++)
    if (is_outermost(function,
                     after ? LLVMGetNextFunction : LLVMGetPreviousFunction))
      write_module(host, arena, files->at[i], LLVMGetGlobalParent(function));
}
