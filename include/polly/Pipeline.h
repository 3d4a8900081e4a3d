/* Every spelling of a pipeline means one list of steps. */
#ifndef POLLY_PIPELINE_H
#define POLLY_PIPELINE_H
#include <llvm-c/ExternC.h>
#include <stdbool.h>

LLVM_C_EXTERN_C_BEGIN

enum polly_step {
  POLLY_STEP_NONE,

  /* On the function's IR, before detection. */
  POLLY_STEP_CANONICALIZE,
  POLLY_STEP_PREPARE,

  /* On all that detection found. */
  POLLY_STEP_DETECT,
  POLLY_STEP_PRINT_DETECT,
  POLLY_STEP_DOT,
  POLLY_STEP_DOT_ONLY,
  POLLY_STEP_SHOW,
  POLLY_STEP_SHOW_ONLY,

  /* On each region: these change its model or its order. */
  POLLY_STEP_SIMPLIFY,
  POLLY_STEP_OPTREE,
  POLLY_STEP_DELICM,
  POLLY_STEP_DCE,
  POLLY_STEP_IMPORT,
  POLLY_STEP_OPTIMIZE,

  /* On each region: these make something of it. */
  POLLY_STEP_PRINT_MODEL,
  POLLY_STEP_PRINT_DEPENDENCES,
  POLLY_STEP_PRINT_SCHEDULE,
  POLLY_STEP_PRINT_AST,
  POLLY_STEP_EXPORT,
  POLLY_STEP_CODEGEN,
};

enum { POLLY_MAX_STEPS = 64 };

struct polly_pipeline {
  enum polly_step steps[POLLY_MAX_STEPS];
  int count;
  /* Added by -polly, not named by the user: it respects -Os and the like. */
  bool standard;
  /* A later run will see the function again, after inlining. */
  bool tentative;
  /* It takes only loops with calls, and looks into their callees. */
  bool opens_calls;
  /* Printers write as Polly's function passes do: to stderr, with no title. */
  bool bare;
};

/* Adds `step` unless it is POLLY_STEP_NONE. False if there is no room. */
bool polly_pipeline_add(struct polly_pipeline *pipeline, enum polly_step step);

/* Does it have a step from `first` to `last`, in the order of the enum? */
bool polly_pipeline_has(const struct polly_pipeline *pipeline,
                        enum polly_step first, enum polly_step last);
bool polly_pipeline_changes_ir(const struct polly_pipeline *pipeline);

/* What the flags ask for within -O1, -O2 and -O3, at the start of the host's
 * pipeline if `early`. Empty if they ask for nothing there. */
struct polly_pipeline polly_pipeline_standard(bool early);

/* The same for loops with calls, while no function has been vectorized. */
struct polly_pipeline polly_pipeline_for_calls(void);

/* One element of opt's -passes, with the names within its parentheses. */
struct polly_element {
  const char *name;
  const char *const *inner;
  int inner_count;
};

struct polly_parsed {
  bool ours;
  struct polly_pipeline pipeline;
  char error[256]; /* empty, or a line that names the bad part */
};

/* Reads a function pass: `scop(...)`, `polly<...>`, `polly-prepare`, ... */
struct polly_parsed polly_pipeline_parse(const struct polly_element *element);

bool polly_is_scop_pass(const char *name);

/* Is this `polly` or `polly-custom`, with or without parameters? */
bool polly_is_phase_list(const char *name);

/* A pass of the legacy pass manager. With -analyze, `analyze` follows it. */
struct polly_legacy_pass {
  const char *flag;
  enum polly_step steps[2], analyze;
};
enum { POLLY_LEGACY_PASSES = 37 };
extern const struct polly_legacy_pass polly_legacy_passes[POLLY_LEGACY_PASSES];

struct polly_host;

/* Returns whether the IR changed. */
bool polly_pipeline_run(const struct polly_pipeline *pipeline,
                        struct polly_host *host);

LLVM_C_EXTERN_C_END
#endif
