/* The names that Polly 14 and 19 give to passes, as steps. */
#include "Phases.h"
#include <string.h>

struct pass {
  const char *name;
  enum polly_step steps[2];
};

/* Analyses are computed when a step needs them, so require<> only has to
 * detect, and invalidate<> has nothing to drop. */
static const struct pass function_passes[] = {
    {"polly-canonicalize", {POLLY_STEP_CANONICALIZE}},
    {"polly-prepare", {POLLY_STEP_PREPARE}},
    {"print<polly-detect>", {POLLY_STEP_PRINT_DETECT}},
    {"print<polly-function-scops>", {POLLY_STEP_PRINT_MODEL}},
    {"polly-scop-printer", {POLLY_STEP_DOT}},
    {"polly-scop-only-printer", {POLLY_STEP_DOT_ONLY}},
    {"polly-scop-viewer", {POLLY_STEP_SHOW}},
    {"polly-scop-only-viewer", {POLLY_STEP_SHOW_ONLY}},
    {"require<polly-detect>", {POLLY_STEP_DETECT}},
    {"require<polly-function-scops>", {POLLY_STEP_DETECT}},
    {"require<polly-scop-analyses>", {POLLY_STEP_DETECT}},
    {"invalidate<polly-detect>", {POLLY_STEP_NONE}},
    {"invalidate<polly-function-scops>", {POLLY_STEP_NONE}},
    {"invalidate<polly-scop-analyses>", {POLLY_STEP_NONE}},
    {.name = NULL},
};

/* Scalars are expanded when the model is built, and the optimizer weighs the
 * gain itself, so polly-mse and polly-prune-unprofitable find no work left. */
static const struct pass scop_passes[] = {
    {"polly-simplify", {POLLY_STEP_SIMPLIFY}},
    {"polly-optree", {POLLY_STEP_OPTREE}},
    {"polly-delicm", {POLLY_STEP_DELICM}},
    {"polly-dce", {POLLY_STEP_DCE}},
    {"polly-mse", {POLLY_STEP_DETECT}},
    {"polly-prune-unprofitable", {POLLY_STEP_DETECT}},
    {"polly-opt-isl", {POLLY_STEP_OPTIMIZE}},
    {"polly-import-jscop", {POLLY_STEP_IMPORT}},
    {"polly-export-jscop", {POLLY_STEP_EXPORT}},
    {"polly-codegen", {POLLY_STEP_CODEGEN}},
    {"print<polly-ast>", {POLLY_STEP_PRINT_AST}},
    {"print<polly-dependences>", {POLLY_STEP_PRINT_DEPENDENCES}},
    {"print<polly-opt-isl>", {POLLY_STEP_OPTIMIZE, POLLY_STEP_PRINT_SCHEDULE}},
    {"print<polly-simplify>", {POLLY_STEP_SIMPLIFY, POLLY_STEP_PRINT_MODEL}},
    {"print<polly-optree>", {POLLY_STEP_OPTREE, POLLY_STEP_PRINT_MODEL}},
    {"print<polly-delicm>", {POLLY_STEP_DELICM, POLLY_STEP_PRINT_MODEL}},
    {"print<polly-mse>", {POLLY_STEP_PRINT_MODEL}},
    {"require<polly-ast>", {POLLY_STEP_DETECT}},
    {"require<polly-dependences>", {POLLY_STEP_DETECT}},
    {"require<pass-instrumentation>", {POLLY_STEP_NONE}},
    {"invalidate<polly-ast>", {POLLY_STEP_NONE}},
    {"invalidate<polly-dependences>", {POLLY_STEP_NONE}},
    {"invalidate<pass-instrumentation>", {POLLY_STEP_NONE}},
    {.name = NULL},
};

const struct polly_legacy_pass polly_legacy_passes[POLLY_LEGACY_PASSES] = {
    {"polly-canonicalize", .steps = {POLLY_STEP_CANONICALIZE}},
    {"polly-prepare", .steps = {POLLY_STEP_PREPARE}},
    {"polly-detect", {POLLY_STEP_DETECT}, POLLY_STEP_PRINT_DETECT},
    {"polly-scops", {POLLY_STEP_DETECT}, POLLY_STEP_PRINT_MODEL},
    {"polly-function-scops", {POLLY_STEP_DETECT}, POLLY_STEP_PRINT_MODEL},
    {"polly-dependences", .analyze = POLLY_STEP_PRINT_DEPENDENCES},
    {"polly-function-dependences", .analyze = POLLY_STEP_PRINT_DEPENDENCES},
    {"polly-simplify", {POLLY_STEP_SIMPLIFY}, POLLY_STEP_PRINT_MODEL},
    {"polly-optree", {POLLY_STEP_OPTREE}, POLLY_STEP_PRINT_MODEL},
    {"polly-delicm", {POLLY_STEP_DELICM}, POLLY_STEP_PRINT_MODEL},
    {"polly-dce", .steps = {POLLY_STEP_DCE}},
    {"polly-mse", .analyze = POLLY_STEP_PRINT_MODEL},
    {"polly-flatten-schedule", .analyze = POLLY_STEP_PRINT_MODEL},
    {"polly-prune-unprofitable", .steps = {POLLY_STEP_NONE}},
    {"polly-opt-isl", {POLLY_STEP_OPTIMIZE}, POLLY_STEP_PRINT_SCHEDULE},
    {"polly-import-jscop", {POLLY_STEP_IMPORT}, POLLY_STEP_PRINT_MODEL},
    {"polly-export-jscop", {POLLY_STEP_EXPORT}, POLLY_STEP_PRINT_MODEL},
    {"polly-ast", .analyze = POLLY_STEP_PRINT_AST},
    {"polly-codegen", .steps = {POLLY_STEP_CODEGEN}},
    {"polyhedral-info", .analyze = POLLY_STEP_PRINT_AST},
    {"print-polyhedral-info", .steps = {POLLY_STEP_PRINT_AST}},
    {"dot-scops", .steps = {POLLY_STEP_DOT}},
    {"dot-scops-only", .steps = {POLLY_STEP_DOT_ONLY}},
    {"view-scops", .steps = {POLLY_STEP_SHOW}},
    {"view-scops-only", .steps = {POLLY_STEP_SHOW_ONLY}},
    {"polly-print-detect", .steps = {POLLY_STEP_PRINT_DETECT}},
    {"polly-print-scops", .steps = {POLLY_STEP_PRINT_MODEL}},
    {"polly-print-function-scops", .steps = {POLLY_STEP_PRINT_MODEL}},
    {"polly-print-dependences", .steps = {POLLY_STEP_PRINT_DEPENDENCES}},
    {"polly-print-function-dependences",
     .steps = {POLLY_STEP_PRINT_DEPENDENCES}},
    {"polly-print-import-jscop",
     .steps = {POLLY_STEP_IMPORT, POLLY_STEP_PRINT_MODEL}},
    {"polly-print-simplify",
     .steps = {POLLY_STEP_SIMPLIFY, POLLY_STEP_PRINT_MODEL}},
    {"polly-print-optree",
     .steps = {POLLY_STEP_OPTREE, POLLY_STEP_PRINT_MODEL}},
    {"polly-print-delicm",
     .steps = {POLLY_STEP_DELICM, POLLY_STEP_PRINT_MODEL}},
    {"polly-print-flatten-schedule", .steps = {POLLY_STEP_PRINT_MODEL}},
    {"polly-print-opt-isl",
     .steps = {POLLY_STEP_OPTIMIZE, POLLY_STEP_PRINT_SCHEDULE}},
    {"polly-print-ast", .steps = {POLLY_STEP_PRINT_AST}},
};

bool polly_pipeline_add(struct polly_pipeline *pipeline, enum polly_step step) {
  if (step == POLLY_STEP_NONE)
    return true;
  if (pipeline->count == POLLY_MAX_STEPS)
    return false;
  pipeline->steps[pipeline->count++] = step;
  return true;
}

bool polly_pipeline_has(const struct polly_pipeline *pipeline,
                        enum polly_step first, enum polly_step last) {
  for (int i = 0; i < pipeline->count; i++)
    if (first <= pipeline->steps[i] && pipeline->steps[i] <= last)
      return true;
  return false;
}

bool polly_pipeline_changes_ir(const struct polly_pipeline *pipeline) {
  return polly_pipeline_has(pipeline, POLLY_STEP_CANONICALIZE,
                            POLLY_STEP_PREPARE) ||
         polly_pipeline_has(pipeline, POLLY_STEP_CODEGEN, POLLY_STEP_CODEGEN);
}

static const struct pass *find(const struct pass *table, const char *name) {
  while (table->name && strcmp(table->name, name) != 0)
    table++;
  return table->name ? table : NULL;
}

bool polly_is_scop_pass(const char *name) { return find(scop_passes, name); }

static void add_pass(struct polly_parsed *parsed, const struct pass *pass) {
  if (!polly_pipeline_add(&parsed->pipeline, pass->steps[0]) ||
      !polly_pipeline_add(&parsed->pipeline, pass->steps[1]))
    POLLY_REFUSE(parsed, "'%s' is past the limit of %d steps in one scop(...)",
                 pass->name, POLLY_MAX_STEPS);
}

static void parse_scop(struct polly_parsed *parsed,
                       const struct polly_element *element) {
  for (int i = 0; i < element->inner_count && !*parsed->error; i++) {
    const struct pass *pass = find(scop_passes, element->inner[i]);
    if (pass)
      add_pass(parsed, pass);
    else
      POLLY_REFUSE(parsed, "unknown scop pass '%s'", element->inner[i]);
  }
}

struct polly_parsed polly_pipeline_parse(const struct polly_element *element) {
  const struct pass *pass = find(function_passes, element->name);
  struct polly_parsed parsed = {.ours = true};
  if (!strcmp(element->name, "scop")) {
    parse_scop(&parsed, element);
  } else if (!pass && !polly_is_phase_list(element->name)) {
    parsed.ours = false;
  } else if (element->inner_count) {
    POLLY_REFUSE(&parsed, "'%s' takes no passes in parentheses", element->name);
  } else if (pass) {
    parsed.pipeline.bare = true;
    add_pass(&parsed, pass);
  } else {
    polly_phases_parse(&parsed, element->name);
  }
  return parsed;
}
